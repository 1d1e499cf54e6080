"""Running devices outside a game, for the commands that try them."""

import contextlib
import math
import time
from collections.abc import Callable, Sequence

from table.board.errors import BadInput
from table.board.hardware import DiceEntry
from table.board.table_file import TableFile
from table.devices.hardware import DeviceStatus, Hardware

NO_TABLE = TableFile.model_validate({"board": {"size": [100, 100]}})

_LOOK_EVERY = 0.05


def only_dice(table: TableFile, ports: Sequence[str], bluetooth: bool) -> TableFile:
    """The table with no lights, and with these ways to hear dice; or, given none, its own."""
    if not ports and not bluetooth:
        hubs = [light.where for light in table.light if light.driver == "hub"]
        ports, bluetooth = [*table.dice.ports, *hubs], table.dice.bluetooth
    dice = table.dice.model_copy(update={"ports": tuple(ports), "bluetooth": bluetooth})
    return table.model_copy(update={"light": (), "dice": dice})


def only_lights(table: TableFile) -> TableFile:
    return table.model_copy(update={"dice": DiceEntry(listed_only=True), "die": ()})


def describe(status: DeviceStatus) -> str:
    readings = (("battery", status.battery, "%"), ("signal", status.signal, "dBm"))
    extras = [f"{what} {value} {unit}" for what, value, unit in readings if value is not None]
    return ", ".join([f"{status.name}: {status.text}", *extras])


def settle(hardware: Hardware) -> list[DeviceStatus]:
    """Waits until every port, light and radio has either connected or failed."""
    while any(status.connecting for status in hardware.status()):
        time.sleep(_LOOK_EVERY)
    return [status for status in hardware.status() if status.kind != "die"]


def watch(
    hardware: Hardware,
    say: Callable[[str], None],
    seconds: float = math.inf,
    wait: Callable[[float], None] = time.sleep,
) -> None:
    """Says each change until the time is up or Ctrl-C. With nothing working, it does not begin."""
    with contextlib.suppress(KeyboardInterrupt):
        devices = settle(hardware)
        if not any(status.ok for status in devices):
            raise BadInput("\n".join(map(describe, devices)))
        end = time.monotonic() + seconds
        said: set[tuple[str, str]] = set()
        while time.monotonic() < end:
            now = {(status.name, status.text): status for status in hardware.status()}
            for status in (status for key, status in now.items() if key not in said):
                say(describe(status))
            said = set(now)
            wait(_LOOK_EVERY)
