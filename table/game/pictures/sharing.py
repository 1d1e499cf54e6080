"""Who may see a picture that a table file names.

A stranger's table file can name a private photograph. So one from outside the table file's folder
and the data folder is shown only at the table's own computer, until the host agrees.
"""

import contextlib
from collections.abc import Collection
from pathlib import Path

from table.board.errors import BadInput
from table.board.fields import Frozen
from table.board.paths import is_on_another_computer, is_special, lies_within, real_path
from table.board.reading import read_toml
from table.board.table_file import TableFile
from table.game.pictures.agreed import agreed_paths, set_agreed
from table.game.pictures.decoding import decoded_picture
from table.game.storage.folders import data_folder
from table.game.storage.journal import Journal
from table.game.storage.saved_games import noted_table
from table.game.views.view import GameView


class OutsidePicture(Frozen):
    """A file that others see only if the host agrees."""

    path: str
    shared: bool


class TablePictures:
    """One game's map and portraits, and the recordings that its table file names as cameras."""

    def __init__(self, folder: Path, own_folder: Path | None = None) -> None:
        """Paths start from `folder`. Anybody may see what is in `own_folder`, if that differs."""
        self.folder = folder
        self.recordings: list[Path] = []
        self._own_folder = own_folder or folder
        self._outside: tuple[TableFile, dict[str, OutsidePicture]] | None = None

    def picture(self, name: str | None, *, host: bool = False) -> bytes | None:
        if not name:
            return None
        if outside := self._path_if_outside(name):
            looking_is_safe = not is_on_another_computer(name, self._own_folder)
            if not ((host and looking_is_safe) or outside in agreed_paths()):
                return None
        return decoded_picture(self.folder / name)

    def shows_camera(self, *, host: bool) -> bool:
        """A recording asks wherever it is, since a video can be a list of other files."""
        return host or all(str(real_path(one)) in agreed_paths() for one in self.recordings)

    def outside(self, table: TableFile) -> list[OutsidePicture]:
        found = {one.path: one for one in self._by_name(table).values()}
        for path in (str(real_path(recording)) for recording in self.recordings):
            found[path] = OutsidePicture(path=path, shared=path in agreed_paths())
        return list(found.values())

    def share(self, table: TableFile, paths: Collection[str], shared: bool) -> None:
        set_agreed([one.path for one in self.outside(table) if one.path in paths], shared)
        self._outside = None

    def for_others(self, view: GameView, table: TableFile) -> GameView:
        """Without the pictures that only the host may see, so that no page asks for them."""
        hidden = {name for name, one in self._by_name(table).items() if not one.shared}
        if not hidden:
            return view
        faceless = {model.id for model in table.model if model.portrait in hidden}
        models = (m.updated(portrait=False) if m.id in faceless else m for m in view.models)
        board = view.board.updated(picture=None) if view.board.picture in hidden else view.board
        return view.updated(board=board, models=tuple(models))

    def _by_name(self, table: TableFile) -> dict[str, OutsidePicture]:
        """Kept, because every view asks. What is sent is judged afresh by `picture`."""
        known = self._outside
        if known is None or known[0] is not table:
            names = (table.board.picture, *(model.portrait for model in table.model))
            agreed = agreed_paths()
            found = {
                name: OutsidePicture(path=path, shared=path in agreed)
                for name in dict.fromkeys(filter(None, names))
                if (path := self._path_if_outside(name))
                if is_on_another_computer(name, self._own_folder) or decoded_picture(Path(path))
            }
            known = self._outside = table, found
        return known[1]

    def _path_if_outside(self, name: str) -> str | None:
        if is_on_another_computer(name, self._own_folder):
            return name
        path = self.folder / name
        return None if lies_within(path, self._own_folder, data_folder()) else str(real_path(path))


def saved_pictures(journal: Journal) -> TablePictures:
    """For a game without its table file. It says where that was, but it too may be a stranger's."""
    table, beside = noted_table(journal), journal.path.parent
    if table is None or is_on_another_computer(str(table), beside):
        return TablePictures(beside)
    return TablePictures(table.parent, None if _is_a_table_file(table) else beside)


def _is_a_table_file(path: Path) -> bool:
    with contextlib.suppress(BadInput):
        return not is_special(path) and "board" in read_toml(path).data
    return False
