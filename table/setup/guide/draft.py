"""The table file that the guide is working on. It is a playable table after every edit."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from table.board.fields import Json
from table.board.reading import Document, parse_toml, read_toml
from table.board.saving import replace_file
from table.game.storage.folders import data_folder
from table.rules.games import game_from
from table.setup.guide.pictures import PictureStore
from table.setup.rewriting import rewrite

FIRST_GAME = "open"

_MOST_UNDONE = 100
_NEW_FILE = f"""\
# A table for Smart Table. Edit it by hand or in the set-up guide, which keeps your comments.
# A bare length is millimetres; "36in", "3ft" and "2.5cm" work too, in quotes.
# Seen from above, [0, 0] is the board's near-left corner: x runs right and y runs away.

version = 1
rules = "{FIRST_GAME}"

[board]
size = [914.4, 914.4]
unit = "in"  # "in" or "mm": how rulings say lengths
"""


class TableDraft:
    """A table file being edited, with undo. An edit is kept only if the game accepts it."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.folder = path.parent if path else data_folder("tables")
        document = read_toml(path) if path else parse_toml(_NEW_FILE, "a new table")
        self.table = game_from(document, self.folder).table
        """Checked, with its profiles filled in."""
        self.data = self._saved = document.data
        """As it is written."""
        self.anchor_sizes = {anchor.marker: anchor.size for anchor in self.table.anchor}
        """As the file had them when it was opened."""
        self.pictures = PictureStore()
        self.pictures.load_from(self.folder, _pictured(self.data))
        self._text = document.text
        self._earlier: deque[Json] = deque(maxlen=_MOST_UNDONE)

    @property
    def unsaved(self) -> bool:
        return self.path is None or self.data != self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def entries(self, key: str) -> list[Json]:
        return list(self.data.get(key, []))

    @contextmanager
    def editing(self) -> Iterator[Json]:
        """A copy to change. It is taken only if the game accepts it."""
        data = deepcopy(self.data)
        yield data
        before = self.data
        self._take(_plain(data))
        if self.data != before:
            self._earlier.append(before)

    def undo(self) -> None:
        if self._earlier:
            self._take(self._earlier.pop())

    def save(self, path: Path) -> None:
        """Only the guide's own changes are written, so an edit made by hand meanwhile stays."""
        text = read_toml(path).text if path == self.path and path.exists() else self._text
        text = rewrite(text, self._saved, self.data)
        document = parse_toml(text, str(path))
        table = game_from(document, path.parent).table
        self.pictures.save_to(path.parent, _pictured(document.data))
        replace_file(path, text.encode())
        self.path, self.folder, self.table, self._text = path, path.parent, table, text
        self.data = self._saved = document.data

    def _take(self, data: Json) -> None:
        self.table = game_from(Document("This table", data), self.folder).table
        self.data = data


def put(entries: list[Json], entry: Json, key: str = "id") -> None:
    """In place of the entry with the same `key`, or else at the end."""
    same = (index for index, old in enumerate(entries) if str(old.get(key)) == str(entry[key]))
    index = next(same, len(entries))
    entries[index : index + 1] = [entry]


def _pictured(data: Json) -> list[Json]:
    return [*data.get("model", []), data["board"]]


def _plain(value: Any) -> Any:
    """As TOML has it: lists for tuples, and no key without a value."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
