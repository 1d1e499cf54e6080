"""The guide's first page: the games to continue, and the tables to play on again."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from table.board.errors import BadInput
from table.game.storage.folders import data_folder
from table.game.storage.saved_games import unfinished_games
from table.rules.games import load_game
from table.setup.guide.library import TABLES
from table.setup.guide.views import HomeView, TableSummary, UnfinishedGame

_MOST_GAMES = 4
_MOST_TABLES = 12
_MOST_FILES_TRIED = 50


@dataclass(frozen=True)
class GameChoice:
    """What the players have chosen to play: a table file, or a saved game."""

    table: Path | None = None
    saved: Path | None = None
    rematch: bool = False
    """Deploy anywhere, whatever places the table file gives."""
    camera: str | None = None
    no_camera: bool = False


def view() -> HomeView:
    games = [
        UnfinishedGame(
            path=str(game.path),
            name=game.name,
            turn=game.turn,
            played=game.played.isoformat(),
            table=str(game.table) if game.table else None,
        )
        for game in unfinished_games()[:_MOST_GAMES]
    ]
    return HomeView(games=games, tables=known_tables(), trouble=TABLES.trouble())


def known_tables() -> list[TableSummary]:
    """The table files that the guide has saved or can find, the latest first."""
    known = [Path(table.id) for table in TABLES.entries()]
    for folder in (data_folder("tables"), Path()):
        known += islice(folder.glob("*.toml"), _MOST_FILES_TRIED)
    paths = sorted({p.resolve() for p in known if p.is_file()}, key=lambda p: -p.stat().st_mtime)
    return list(islice(filter(None, map(_table, paths)), _MOST_TABLES))


def _table(path: Path) -> TableSummary | None:
    try:
        table = load_game(path).table
    except BadInput:
        # Other programs' files lie about too. Opening one by name says what is wrong with it.
        return None
    return TableSummary(
        path=str(path),
        name=table.name or path.stem,
        rules=table.rules,
        board=table.board,
        models=len(table.model),
    )
