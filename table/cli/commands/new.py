"""`smart-table new`: a table file to start from."""

from pathlib import Path
from typing import Annotated

import typer

from table.cli.console import SETTING_UP


def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it.")] = Path(
        "table.toml"
    ),
    rules: Annotated[
        str | None,
        typer.Option(metavar="GAME", help="The game: skirmish, or with a rulebook open."),
    ] = None,
    rulebook: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A stock rulebook, or your own file ending in .toml."),
    ] = None,
    copy_rulebook: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Play by your own copy of the stock rulebook, beside the table."
        ),
    ] = None,
    scenario: Annotated[
        str | None, typer.Option(metavar="NAME", help="The board and its terrain.")
    ] = None,
    force: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Red's force. Give it again for blue's."),
    ] = None,
    size: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="WIDTH DEPTH", help="Your own board's size, such as 6ft 4ft."),
    ] = None,
    listing: Annotated[
        bool,
        typer.Option("--list", help="List the games, rulebooks, scenarios and forces instead."),
    ] = False,
) -> None:
    """Write a ready table file, with a board, anchors, terrain and two forces.

    It never overwrites a file.
    """
    from table.cli.new_table import NewTable, list_starters, write_table

    if listing:
        list_starters()
    else:
        write_table(NewTable(file, rules, rulebook, copy_rulebook, scenario, force or (), size))


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=SETTING_UP)(new)
