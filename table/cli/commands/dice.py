"""`smart-table dice`: try the dice without a game."""

import contextlib
import queue
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from table.board.errors import BadInput
from table.cli.console import CHECKING, JsonOption, emit, say

if TYPE_CHECKING:
    from table.board.table_file import TableFile
    from table.devices.dice_owners import Throw


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=CHECKING)(dice)


def dice(
    table: Annotated[
        Path | None,
        typer.Argument(
            metavar="TABLE", help="A table file, for its dice's ports, names, shells and sides."
        ),
    ] = None,
    port: Annotated[
        list[str] | None,
        typer.Option(
            "--port",
            metavar="PORT",
            help="The port of a hub, or of a die that prints lines: `d20 17`.",
        ),
    ] = None,
    bluetooth: Annotated[
        bool, typer.Option("--bluetooth", help="Listen to Pixels and GoDice directly.")
    ] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the dice's raw traffic to this file.")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read a file that `--record` made.")
    ] = None,
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read the ordinary dice in a picture.")
    ] = None,
    sides: Annotated[
        list[int] | None,
        typer.Option(
            "--sides", metavar="N", help="The kind of dice in the picture: 6, 8, 10, 12 or 20."
        ),
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Forget the faces that the tray has learnt.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Print each roll of the dice, until stopped."""
    from table.cli.loading import load_table
    from table.devices import captures
    from table.devices.trial import NO_TABLE, only_dice

    def show(throw: "Throw") -> None:
        if json:
            owner = {"side": throw.side} if throw.side else {}
            emit({"die": throw.die, "sides": throw.sides, "value": throw.value, **owner})
        else:
            print(throw, flush=True)

    if forget:
        if table or port or bluetooth or record or replay or picture or sides:
            raise BadInput("--forget goes alone, and is for every table; leave out the others")
        _forget(json)
        return
    if sum(map(bool, (picture, replay, port or bluetooth or record))) > 1:
        raise BadInput("--picture and --replay each read only their file; leave out the others")
    if sides and not picture:
        raise BadInput("--sides says which dice are in a picture; add --picture FILE")
    loaded = load_table(table) if table else NO_TABLE
    if picture:
        _read_picture(picture, sides or [], json)
    elif not replay:
        _listen(only_dice(loaded, port or [], bluetooth), record, show)
    elif messages := captures.read_capture(replay, warn=say):
        captures.replay(messages, loaded, show)
    else:
        raise BadInput(f"{replay}: it holds no messages; record again, and roll the dice")


def _forget(json: bool) -> None:
    from table.game.tray.known_dice import KnownDice

    known = KnownDice()
    count = known.forget(lambda _: True)
    if known.trouble:
        raise BadInput(known.trouble)
    if json:
        emit({"forgotten": count})
    else:
        say(f"Forgot {count} learnt face{'s' * (count != 1)}" if count else "Nothing was learnt")


def _read_picture(path: Path, sides: list[int], json: bool) -> None:
    from table.game.tray.known_dice import KnownDice
    from table.vision.dice import KINDS, read_dice
    from table.vision.sources import read_picture

    for kind in sides:
        if kind not in KINDS:
            raise BadInput(f"--sides {kind}: the camera reads dice with 6, 8, 10, 12 or 20 sides")
    known = KnownDice()
    found = read_dice(read_picture(path), sides, known.for_reader())
    if known.trouble:
        say(f"Warning: {known.trouble}")
    for number, die in enumerate(found, 1):
        if json:
            name = "pips" if die.sides == 6 else f"d{die.sides}"
            named = {"die": f"{name}-{number}", "sides": die.sides}
            emit(named | {"value": die.value, "at": die.at, "sure": die.sure})
        else:
            x, y = die.at
            roll = die.value if die.sides == 6 else f"d{die.sides} {die.value}"
            print(f"{roll} at {x:.0f}, {y:.0f}" + ("" if die.sure else " (unsure)"))
    if not found:
        say(f"{path}: no dice found; photograph them from above, apart, and in even light")


def _listen(table: "TableFile", record: Path | None, show: Callable[["Throw"], None]) -> None:
    from table.devices.captures import recording
    from table.devices.hardware import Hardware
    from table.devices.trial import watch

    if not table.dice.ports and not table.dice.bluetooth:
        raise BadInput("say where the dice are: --port PORT, --bluetooth, --picture or --replay")
    # Printed from this thread, so that a closed pipe ends the command.
    throws: queue.SimpleQueue[Throw] = queue.SimpleQueue()

    def show_next(seconds: float) -> None:
        with contextlib.suppress(queue.Empty):
            show(throws.get(timeout=seconds))

    with (
        recording(record) if record else contextlib.nullcontext() as keep,
        Hardware(table, on_throw=throws.put, on_message=keep) as hardware,
    ):
        watch(hardware, say, wait=show_next)
