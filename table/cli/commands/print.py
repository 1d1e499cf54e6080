"""`smart-table print`: a PDF of a table's markers."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from table.board.errors import BadInput
from table.cli.console import SETTING_UP, TableArgument, say


def register(app: typer.Typer) -> None:
    app.command("print", rich_help_panel=SETTING_UP)(print_markers)


def print_markers(
    table: TableArgument,
    out: Annotated[Path, typer.Option(metavar="FILE.pdf", help="Where to save the PDF.")] = Path(
        "markers.pdf"
    ),
    paper: Annotated[
        Literal["a4", "letter"], typer.Option(case_sensitive=False, help="The printer's paper.")
    ] = "a4",
) -> None:
    """Make a PDF of the table's markers, at their true size.

    It also shows where the anchors go, and holds the board for `calibrate lens`.
    """
    from calibration.sheets import Paper
    from table.board.saving import replace_file
    from table.cli.loading import load_table
    from table.setup.printing import mirrorable_anchors, table_pdf

    if out.suffix.lower() != ".pdf":
        raise BadInput(f"{out}: this is not a PDF's name; end `--out` with .pdf")
    file = load_table(table)
    try:
        pdf = table_pdf(file, Paper(paper))
    except BadInput as error:
        raise BadInput(f"{table}: {error}") from None
    replace_file(out, pdf)
    for marker in mirrorable_anchors(file):
        say(f"Anchor {marker} can be misread by a camera that mirrors; another id would be safer.")
    say(f"Saved {out}. Print it at 100 %, and check the ruler at the foot of a page.")
