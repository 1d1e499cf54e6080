"""What all commands share: their two output streams and their common arguments."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

PLAYING = "Playing"
SETTING_UP = "Setting up"
CHECKING = "Trying one part"

TableArgument = Annotated[
    Path, typer.Argument(metavar="TABLE", help="The table file.", show_default=False)
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
PortOption = Annotated[
    int | None,
    typer.Option("--http-port", min=0, max=65535, metavar="N", help="The port to serve pages on."),
]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]
LanOption = Annotated[
    bool, typer.Option("--lan", help="Let phones on this network join, by QR codes.")
]
GameOption = Annotated[
    Path | None,
    typer.Option("--game", metavar="FILE", help="The saved game: made if new, resumed if not."),
]


def say(message: str) -> None:
    """Progress and errors, which stay out of standard output."""
    print(message, file=sys.stderr, flush=True)


def emit(value: object) -> None:
    """One line of JSON."""
    print(json.dumps(value), flush=True)
