"""`smart-table replay`: step through a saved game in the browser."""

from pathlib import Path
from typing import Annotated

import typer

from table.cli.console import PLAYING, NoBrowserOption, PortOption


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=PLAYING)(replay)


def replay(
    game: Annotated[Path, typer.Argument(metavar="GAME", help="The saved game.")],
    http_port: PortOption = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Step through a saved game in the browser. The game is not changed."""
    from table.cli.serving.hosting import serve, start_logging
    from web_ui.routes.replay import open_replay
    from web_ui.server import Server

    with open_replay(game, verify=True), Server(http_port, lan=False) as server:
        start_logging()
        server.show_saved(game)
        serve(server, not no_browser)
