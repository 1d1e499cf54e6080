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


def say(message: str) -> None:
    """Progress and errors, which stay out of standard output."""
    print(message, file=sys.stderr, flush=True)


def emit(value: object) -> None:
    """One line of JSON."""
    print(json.dumps(value), flush=True)
