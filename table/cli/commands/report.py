"""`smart-table report`: write a saved game's battle report."""

from pathlib import Path
from typing import Annotated

import typer

from table.board.errors import BadInput
from table.board.saving import replace_file
from table.cli.console import PLAYING, say


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=PLAYING)(report)


def report(
    game: Annotated[Path, typer.Argument(metavar="GAME", help="The saved game.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Where to write it. By default, beside the game."),
    ] = None,
) -> None:
    """Write a battle report as one HTML file: a map of each turn, and each side's dice luck."""
    from web_ui.report.page import battle_report
    from web_ui.routes.replay import open_replay

    with open_replay(game, verify=True) as replay:
        page = battle_report(replay)
    out = out or game.with_suffix(".html")
    if out.suffix.lower() not in (".html", ".htm") or out.resolve() == game.resolve():
        raise BadInput(f"{out}: a report is a page of its own; give --out a new name ending .html")
    replace_file(out, page.encode())
    say(f"The battle report is in {out}")
