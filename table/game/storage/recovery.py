"""Copying what can be read of a damaged game into a new file."""

import json
import shutil
import sqlite3
import tempfile
import zlib
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from table.board.errors import BadInput
from table.game.storage.entries import Entry
from table.game.storage.journal import VERSION, Journal, checksum, entry_from
from table.game.storage.log import LoggedRuling

_HEADER = b"SQLite format 3\0"
_PAGE = 4096
_PAGE_COUNT = slice(28, 32)
_USER_VERSION = slice(60, 64)


def recover(damaged: Path, new: Path) -> int:
    """Copy every entry up to the first that is damaged. Returns how many there were."""
    if new.exists():
        raise BadInput(f"{new}: this file exists; name a new one")
    with tempfile.TemporaryDirectory() as scratch:
        copy = _repaired_copy(damaged, Path(scratch))
        with closing(sqlite3.connect(copy)) as db:
            _rows(db, "PRAGMA writable_schema = ON")
            entries = _readable(db)
            if not entries:
                raise BadInput(f"{damaged}: nothing in it can be read as a game; look for a copy")
            with Journal(new) as journal, journal.transaction():
                journal.create_tables()
                for record in _setups(db):
                    journal.add_setup(record)
                for entry, state in entries:
                    journal.add(entry, state)
    return len(entries)


def _repaired_copy(damaged: Path, scratch: Path) -> Path:
    """A copy that SQLite will open though its end is cut off. The original is never touched."""
    copy = scratch / "damaged.game"
    try:
        shutil.copyfile(damaged, copy)
    except OSError as error:
        raise BadInput(f"{damaged}: cannot read it ({error.strerror}); check the name") from None
    with suppress(OSError):
        shutil.copyfile(f"{damaged}-journal", f"{copy}-journal")
    with copy.open("r+b") as file:
        header = bytearray(file.read(100).ljust(100, b"\0"))
        if header.startswith(_HEADER) and int.from_bytes(header[_USER_VERSION]) > VERSION:
            raise BadInput(f"{damaged}: a newer version saved this game; update Smart Table")
        if not header.startswith(_HEADER):
            header = bytearray(_fresh_header(scratch))
        pages = -(-copy.stat().st_size // _PAGE)
        header[_PAGE_COUNT] = pages.to_bytes(4)
        file.seek(0)
        file.write(header)
        file.truncate(pages * _PAGE)
    return copy


def _fresh_header(scratch: Path) -> bytes:
    with Journal(scratch / "fresh.game") as journal, journal.transaction():
        journal.create_tables()
    return journal.path.read_bytes()[:100]


def _rows(db: sqlite3.Connection, query: str, *values: int) -> list[Any]:
    try:
        return db.execute(query, values).fetchall()
    except (sqlite3.DatabaseError, UnicodeError):
        return []


def _setups(db: sqlite3.Connection) -> list[Any]:
    records: list[Any] = []
    with suppress(zlib.error, TypeError):
        while rows := _rows(db, "SELECT record FROM setups WHERE number = ?", len(records) + 1):
            records.append(json.loads(zlib.decompress(rows[0][0])))
    return records


def _readable(db: sqlite3.Connection) -> list[tuple[Entry, str | None]]:
    columns = "listed, secret, ruling, rest, state, checksum"
    setups = len(_setups(db))
    entries: list[tuple[Entry, str | None]] = []
    with suppress(AttributeError, TypeError, ValueError):
        while rows := _rows(db, f"SELECT {columns} FROM entries WHERE number=?", len(entries) + 1):
            listed, secret, ruling, rest, state, stored = rows[0]
            if checksum(ruling.encode(), rest.encode(), state) != stored:
                break
            logged = LoggedRuling.model_validate_json(ruling)
            entry = entry_from(len(entries) + 1, listed, secret, logged, rest)
            if entry.change and entry.change.setup > setups:
                break
            entries.append((entry, state and zlib.decompress(state).decode()))
    return entries
