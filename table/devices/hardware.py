"""Every die and light of one table, running in threads of their own."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable, Sequence
from typing import Literal, Self

from firmware_bridge.device import CONNECTING, Device
from firmware_bridge.link import Link
from firmware_bridge.plain import PlainDice
from firmware_bridge.ports import Port
from firmware_bridge.rolls import Roll
from table.board.fields import Frozen
from table.board.glow import Glow
from table.board.hardware import LightEntry
from table.board.table_file import TableFile
from table.devices.layout import Layout, Places, Wiring
from table.devices.light_field import to_hex
from table.devices.lights import LEAVE_WITHIN, drive
from table.devices.scene import Scene

Kind = Literal["lights", "dice", "hub", "die"]

_LOOK_EVERY = 0.1

log = logging.getLogger(__name__)


class Throw(Frozen):
    die: str
    sides: int
    value: int
    side: str | None = None


class DeviceStatus(Frozen):
    name: str
    kind: Kind
    ok: bool
    text: str
    battery: int | None = None
    """Per cent."""
    signal: int | None = None
    """In dBm."""

    @property
    def connecting(self) -> bool:
        return self.text == CONNECTING


class Hardware:
    """A context manager. It never blocks or raises, and calls back from one thread of its own."""

    def __init__(
        self,
        table: TableFile,
        *,
        on_throw: Callable[[Throw], None],
        on_change: Callable[[], None],
        dice_ports: Sequence[str] = (),
        bluetooth: bool = False,
    ) -> None:
        self._table = table
        self._on_throw = on_throw
        self._on_change = on_change
        self._scene = Scene([model.side for model in table.model])
        self._rolls: queue.SimpleQueue[Roll | None] = queue.SimpleQueue()
        self._layouts = [Layout(light, table.board.grid) for light in table.light]
        self._devices: list[tuple[Kind, Device, str]] = []
        for light, layout in zip(table.light, self._layouts, strict=True):
            self._devices.append(("lights", self._drive(light, layout), f"{light.leds} LEDs"))
        taken = [light.port for light in table.light]
        for port in dict.fromkeys([*table.dice.ports, *dice_ports]):
            if port not in taken:
                link = Link(Port(port), PlainDice(port, self._rolls.put))
                self._devices.append(("dice", link, "listening"))
        self._teller = threading.Thread(target=self._tell, name="hardware", daemon=True)

    def __enter__(self) -> Self:
        for _, device, _ in self._devices:
            device.start()
        self._teller.start()
        return self

    def __exit__(self, *_: object) -> None:
        deadline = time.monotonic() + LEAVE_WITHIN
        for _kind, device, _text in self._devices:
            device.stop()
        for _kind, device, _text in self._devices:
            device.join(deadline - time.monotonic())
        self._rolls.put(None)
        self._teller.join(LEAVE_WITHIN)

    def show(self, glows: Sequence[Glow], places: Places) -> None:
        """Light these glows. A hit or a fall flashes once, when it first appears among them."""
        self._scene = self._scene.then(glows, places, time.monotonic())
        for _, device, _ in self._devices:
            device.wake()

    def want(self, dice: Sequence[tuple[int, str | None]]) -> None:
        """The dice that a ruling waits for, as their sides and their player's side."""

    def leds(self) -> list[tuple[float, float, str]]:
        """The place and colour of every LED that is on the board."""
        scene, now = self._scene, time.monotonic()
        return [
            (round(x, 1), round(y, 1), to_hex(colour))
            for layout in self._layouts
            for (x, y), colour in zip(
                layout.locate(scene.places)[0].tolist(),
                scene.snapshot(layout, now).tolist(),
                strict=True,
            )
            if not math.isnan(x)
        ]

    def status(self) -> list[DeviceStatus]:
        return [
            DeviceStatus(name=device.name, kind=kind, ok=not trouble, text=trouble or text)
            for kind, device, text in self._devices
            for trouble in [device.trouble]
        ]

    def _drive(self, light: LightEntry, layout: Layout) -> Device:
        wiring = Wiring(light)

        def paint() -> bytes:
            return wiring.encode(self._scene.colours(layout, time.monotonic()))

        return drive(light, paint, PlainDice(light.where, self._rolls.put))

    def _tell(self) -> None:
        told: list[DeviceStatus] = []
        while True:
            try:
                if (status := self.status()) != told:
                    told = status
                    self._on_change()
                if (roll := self._rolls.get(timeout=_LOOK_EVERY)) is None:
                    return
                self._on_throw(self._throw(roll))
            except queue.Empty:
                continue
            except Exception:
                log.exception("a roll or a device's status was not taken")

    def _throw(self, roll: Roll) -> Throw:
        names = [name.casefold() for name in roll.names]
        entry = next((die for die in self._table.die if die.address.casefold() in names), None)
        name = (entry and entry.name) or roll.names[0]
        return Throw(die=name, sides=roll.sides, value=roll.value, side=entry and entry.side)
