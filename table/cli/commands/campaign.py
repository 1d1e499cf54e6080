"""`smart-table campaign`"""

from pathlib import Path
from typing import Annotated

import typer

from table.cli.console import PLAYING, LanOption, NoBrowserOption, PortOption


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=PLAYING)(campaign)


def campaign(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[CAMPAIGN]",
            help="A campaign's file. With none, the page lists those on this computer.",
            show_default=False,
        ),
    ] = None,
    http_port: PortOption = None,
    no_browser: NoBrowserOption = False,
    lan: LanOption = False,
) -> None:
    """Start or continue a campaign of warbands, in the browser.

    Recruit, play the next game, roll for the fallen and the treasure, and print each warband.
    """
    from table.campaign import store
    from table.cli.games_room import GamesRoom
    from table.cli.hosting import keep_a_log, serve
    from table.cli.sitting_down import Senses

    if file:
        store.load(file)
    keep_a_log()
    with GamesRoom(Senses(), http_port, lan, campaign=file and file.resolve()) as room:
        serve(room.server, not no_browser, "/campaign")
