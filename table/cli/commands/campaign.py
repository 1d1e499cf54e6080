"""`smart-table campaign`: manage warbands between games, in the browser."""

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
    from table.cli.serving.club import ClubOptions
    from table.cli.serving.guide import serve_guide
    from table.cli.serving.hosting import start_logging
    from table.cli.serving.open_table import InputOptions

    if file:
        store.load(file)
    start_logging()
    alone, named = ClubOptions(None, None, None, None), file and file.resolve()
    serve_guide(InputOptions(), alone, http_port, lan, not no_browser, "/campaign", named)
