"""Naming and finding the saved games in the user's data folder."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from table.board.errors import BadInput
from table.game.storage.folders import data_folder
from table.game.storage.history import History
from table.game.storage.journal import Journal

_TABLE_NOTE = "table"
_MOST_LOOKED_AT = 20


@dataclass(frozen=True)
class SavedGame:
    """An unfinished game, with enough about it for a player to recognise it."""

    path: Path
    table: Path | None
    """The table file that it was last played with."""
    name: str
    turn: str
    played: datetime


def new_game_path(name: str) -> Path:
    folder = data_folder("games")
    stem = f"{name[:40]} {datetime.now():%Y-%m-%d %H.%M.%S}"
    path, copy = folder / f"{stem}.game", 1
    while path.exists():
        copy += 1
        path = folder / f"{stem} ({copy}).game"
    return path


def saved_games() -> list[Path]:
    """The last few, the latest first."""
    paths = sorted(data_folder("games").glob("*.game"), key=os.path.getmtime, reverse=True)
    return paths[:_MOST_LOOKED_AT]


def unfinished_games(table: Path | None = None) -> list[SavedGame]:
    """The latest first; with `table`, only those played with that file."""
    found = (_unfinished(path, table and table.resolve()) for path in saved_games())
    return [game for game in found if game]


def note_table(journal: Journal, table: Path) -> None:
    with journal.transaction():
        journal.write_note(_TABLE_NOTE, os.fsencode(table.resolve()))


def noted_table(journal: Journal) -> Path | None:
    note = journal.note(_TABLE_NOTE)
    return Path(note.decode(errors="replace")) if note else None


def _unfinished(path: Path, wanted: Path | None) -> SavedGame | None:
    try:
        with Journal(path, write=False) as journal:
            if journal.empty or wanted not in (None, table := noted_table(journal)):
                return None
            position = History(journal).latest()
    except BadInput:
        # It is no game to offer. Opening it by name says what is wrong with it.
        return None
    turn = position.game.turn(position.state)
    if turn.over or position.change.parent is None:
        return None
    name = position.game.table.name or (table or path).stem
    return SavedGame(path, table, name, turn.text, datetime.fromtimestamp(path.stat().st_mtime))
