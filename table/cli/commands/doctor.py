"""`smart-table doctor`: what is plugged in, whether it works, and how to fix it."""

from pathlib import Path
from typing import Annotated

import typer

from table.cli.console import SETTING_UP, say


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=SETTING_UP)(doctor)


def doctor(
    table: Annotated[
        Path | None,
        typer.Argument(metavar="TABLE", help="A table file, to test its lights and dice."),
    ] = None,
    camera: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE", help="Test this camera or stream.")
    ] = None,
    port: Annotated[
        list[str] | None,
        typer.Option(
            "--port", metavar="PORT", help="Test the hub or the dice on this serial port."
        ),
    ] = None,
    bluetooth: Annotated[
        bool, typer.Option("--bluetooth", help="Look for Pixels and GoDice, and test them.")
    ] = False,
    seconds: Annotated[float, typer.Option(min=0, help="How long to listen for dice.")] = 8,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save all this and the log, for a bug report."),
    ] = None,
) -> None:
    """List cameras, ports and dice, test the ones you name, and say how to fix what fails.

    It opens no serial port that you do not name, since opening one can reset the device on it.
    It exits with 1 if a test fails.
    """
    from table.board.saving import replace_file
    from table.cli.bug_report import bug_report
    from table.cli.diagnostics import Diagnostics

    diagnostics = Diagnostics(lambda line: print(line, flush=True))
    diagnostics.list_all()
    for source in camera or ():
        diagnostics.try_camera(source)
    if table or port or bluetooth:
        diagnostics.try_devices(table, port or [], bluetooth, seconds)
    elif not camera:
        say("\nTo test something, add a table file, --camera 0, --port PORT or --bluetooth.")
    if report:
        replace_file(report, bug_report(diagnostics.lines).encode())
        say(f"\nSaved {report}. It is plain text: read it before you send it.")
    raise typer.Exit(diagnostics.failed)
