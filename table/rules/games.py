"""The games that the table knows, and making one from a table file or a saved record."""

import pkgutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from table.board.errors import BadInput
from table.board.fields import Json, fold, suggest
from table.board.reading import Document, read_toml
from table.rules.engine.rule_data import complete, merged, read_stock
from table.rules.engine.step_game import RECORD_VERSION, StepGame

DEFAULT_GAME = "skirmish"
GAMES = {
    "skirmish": "table.rules.skirmish.game:Skirmish",
    "open": "table.rules.open.game:OpenGame",
    "duel": "table.rules.duel.game:Duel",
    "warband": "table.rules.warband.game:Warband",
}
"""A game is imported only when it is played."""


def game_type(name: str) -> type[StepGame[Any, Any]]:
    if name not in GAMES:
        raise BadInput(f'there is no game "{name[:40]}"; {suggest(name, GAMES)}')
    found: type[StepGame[Any, Any]] = pkgutil.resolve_name(GAMES[name])
    return found


def load_game(path: Path) -> StepGame[Any, Any]:
    return game_from(read_toml(path), path.parent)


def game_from(document: Document, folder: Path) -> StepGame[Any, Any]:
    """`folder` holds the files that the document includes."""
    kind = _named_in(document)
    return kind(complete(document, folder, kind.stock, kind.book_type))


def restore_game(record: Json) -> StepGame[Any, Any]:
    """The game that `Game.record` saved. It reads none of the player's files."""
    version, table = record.get("version"), record.get("table")
    if isinstance(version, int) and version > RECORD_VERSION:
        raise BadInput("this game was saved by a newer Smart Table; update the program")
    if version != RECORD_VERSION or not isinstance(table, dict):
        raise BadInput("this saved game has lost its table file; start a new game")
    document = Document("the saved game", table)
    kind = _named_in(document)
    # A house number that did not exist when the game was saved takes its stock value.
    for name in kind.stock:
        if house := read_stock(name).data.get("house"):
            table = merged(table, {"house": house})
    return kind(replace(document, data=table))


def _named_in(document: Document) -> type[StepGame[Any, Any]]:
    try:
        return game_type(str(fold(document.data.get("rules", DEFAULT_GAME))))
    except BadInput as error:
        raise document.complaint(str(error), "rules") from None
