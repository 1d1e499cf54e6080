"""`smart-table new`: a table file to start from."""

from pathlib import Path
from typing import Annotated

import typer

from table.board.errors import BadInput
from table.cli.console import SETTING_UP, say


def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it.")] = Path(
        "table.toml"
    ),
    rules: Annotated[str, typer.Option(metavar="GAME", help="The game.")] = "skirmish",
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
        bool, typer.Option("--list", help="List the games, scenarios and forces instead.")
    ] = False,
) -> None:
    """Write a ready table file, with a board, anchors, terrain and two forces.

    It never overwrites a file.
    """
    from table.rules.starter import starter_file

    if listing:
        _list_starters()
        return
    _write_new(file, starter_file(rules, scenario, force or (), size))
    say(f"Wrote {file}. Make it match your table, and then `smart-table play` it.")


def _write_new(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise BadInput(
            f"{path}: it exists already, and is left as it is; pick another name"
        ) from None
    except OSError as error:
        advice = "pick a folder that exists and can be written to"
        raise BadInput(f"{path}: cannot write it ({error.strerror}); {advice}") from None


def _list_starters() -> None:
    from table.rules.games import game_type
    from table.rules.starter import games_with_starters, starters

    for rules in games_with_starters():
        stock = starters(rules)
        print(f"--rules {rules}: {game_type(rules).about}")
        for option, entries in (("scenario", stock.scenario), ("force", stock.force)):
            for entry in entries:
                print(f"  --{option} {entry.id}: {entry.about}")


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=SETTING_UP)(new)
