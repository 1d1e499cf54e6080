"""`smart-table dice`: try the dice without a game."""

import contextlib
import threading
from typing import Annotated

import typer

from table.board.errors import BadInput
from table.cli.console import CHECKING, JsonOption, emit, say


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=CHECKING)(dice)


def dice(
    port: Annotated[list[str], typer.Option(help="A serial port that prints lines: `d20 17`.")],
    json: JsonOption = False,
) -> None:
    """Print each roll of the dice, until stopped."""
    from firmware_bridge.device import CONNECTING
    from table.board.table_file import TableFile
    from table.devices.hardware import Hardware, Throw

    def show(throw: Throw) -> None:
        if json:
            emit(throw.model_dump(exclude_none=True))
        else:
            print(f"{throw.die}: {throw.value} on a d{throw.sides}", flush=True)

    table = TableFile.model_validate({"board": {"size": [100, 100]}})
    changed = threading.Event()
    hardware = Hardware(table, on_throw=show, on_change=changed.set, dice_ports=port)
    started = False
    with hardware, contextlib.suppress(KeyboardInterrupt):
        while True:
            if changed.wait(0.2):
                changed.clear()
                for status in hardware.status():
                    if not started and not status.ok and status.text != CONNECTING:
                        raise BadInput(f"{status.name}: {status.text}")
                    say(f"{status.name}: {status.text}")
                started |= all(status.ok for status in hardware.status())
