"""How a table file names a player's own rulebook, which they name from wherever they are."""

from contextlib import suppress
from pathlib import Path
from typing import cast

from table.board.fields import Json
from table.board.reading import Document, typed_path, unquoted
from table.rules.games import game_from
from table.rules.open.keys import OpenTable
from table.rules.open.rulebook.loading import names_a_file
from table.rules.starter import RULEBOOK_GAME


def find_rulebook(typed: str, folder: Path) -> str:
    """The `rulebook` of a table file in `folder`. A file is looked for there first."""
    if not names_a_file(name := unquoted(typed)):
        return name
    path = typed_path(name)
    # Whatever is wrong with the path is said when the file is read.
    with suppress(OSError, RuntimeError):
        is_here = path.is_file() and not (folder / path).is_file()
        return name_from(folder, path if is_here else folder / path)
    return name


def bare_table(rulebook: str | None, folder: Path, called: str) -> OpenTable:
    """An open table with nothing on it but this rulebook, which is checked on the way."""
    keys = {"rules": RULEBOOK_GAME, "board": {"size": [900, 900]}}
    keys |= {"rulebook": rulebook} if rulebook else {}
    return cast(OpenTable, game_from(Document(called, keys), folder).table)


def moved(data: Json, old: Path, new: Path) -> Json:
    """A table file that goes to another folder, and still names the same rulebook."""
    name = data.get("rulebook")
    if old == new or not (isinstance(name, str) and names_a_file(name)):
        return data
    return data | {"rulebook": name_from(new, old / name.strip().replace("\\", "/"))}


def copy_path(typed: str, folder: Path) -> Path:
    """A name with no folder is beside the table file."""
    path = typed_path(typed if names_a_file(unquoted(typed)) else f"{unquoted(typed)}.toml")
    return path if path.parent.parts else folder / path


def name_from(folder: Path, path: Path) -> str:
    """One in the table file's folder moves with it. Any other is named in full."""
    whole, base = path.resolve(), folder.resolve()
    return (whole.relative_to(base) if whole.is_relative_to(base) else whole).as_posix()
