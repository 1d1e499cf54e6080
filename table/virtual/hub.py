"""A hub with no hardware: the real firmware's core, pretend Pixels dice, and a loopback socket."""

import contextlib
import hashlib
import socket
import struct
import threading
import time
from typing import TYPE_CHECKING, Self

from firmware_bridge.dice import pixels
from firmware_bridge.dice.die import value_of
from firmware_bridge.firmware.hub.core import Hub
from firmware_bridge.lines import Lines
from table.devices.led_colours import to_hex

if TYPE_CHECKING:
    from firmware_bridge.firmware.hub.core import News, Sighting

_POLL = 0.02
_BUILT = 1_736_549_040
_LONGEST_NAME = 31


class VirtualDice:
    """Stands in for the hub's radio. A die appears, already connected, when it is first rolled."""

    def __init__(self) -> None:
        self._news: list[News] = []
        self._linked: set[str] = set()

    def roll(self, sides: int, value: int, name: str) -> None:
        code, index = _face(sides, value)
        address = hashlib.sha256(f"{sides} {name}".encode()).digest()[:6].hex(":").upper()
        messages = [
            bytes([pixels.ROLL_STATE, state, index])
            for state in (pixels.RollState.ROLLING, pixels.RollState.ROLLED)
        ]
        if address not in self._linked:
            self._linked.add(address)
            self._news.append(("up", "pixels", address, b""))
            messages.insert(0, _introduction(code, sides, name))
        self._news += [("data", "pixels", address, message) for message in messages]

    def news(self, elapsed: int) -> "list[News]":
        news, self._news = self._news, []
        return news

    def hang_up(self) -> None:
        self._linked.clear()

    def sightings(self) -> "list[Sighting]":
        return []

    def link(self, kind: str, address: str, address_type: int, uuids: list[str]) -> None:
        """These dice never advertise, so no host asks for one."""

    def write(self, address: str, data: bytes) -> None:
        """They have no LEDs to blink, and a battery that stays full."""


class VirtualHub:
    """Runs the hub's firmware behind a loopback socket, which pyserial opens as a port."""

    driver = "hub"

    def __init__(self) -> None:
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(_POLL)
        self.url = f"socket://127.0.0.1:{self._server.getsockname()[1]}"
        self._wire: socket.socket | None = None
        self._frame = b""
        self._dice = VirtualDice()
        self._hub = Hub(self._send, self._light, self._dice)
        self._ticked = _milliseconds()
        self._lock = threading.Lock()
        self._connected = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="virtual hub", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        self._server.close()

    def wait_until_connected(self, timeout: float) -> bool:
        """A roll from before then belongs to no game."""
        return self._connected.wait(timeout)

    def roll(self, sides: int, value: int, name: str) -> None:
        with self._lock:
            self._dice.roll(sides, value, name)
        self._tick()

    def colours(self) -> list[str]:
        """The last frame, as "#rrggbb" for each LED."""
        frame = self._frame
        leds = zip(frame[1::3], frame[0::3], frame[2::3], strict=False)
        return [to_hex(led) for led in leds]

    def _send(self, data: bytes) -> None:
        if self._wire:
            with contextlib.suppress(OSError):
                self._wire.sendall(data)

    def _light(self, pin: int, data: bytearray) -> None:
        self._frame = bytes(data)

    def _serve(self) -> None:
        while not self._stopping.is_set():
            with contextlib.suppress(OSError), self._server.accept()[0] as self._wire:
                self._wire.settimeout(_POLL)
                self._wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                self._listen(self._wire)
            self._tick()

    def _listen(self, wire: socket.socket) -> None:
        lines = Lines()
        while not self._stopping.is_set():
            with contextlib.suppress(TimeoutError):
                if not (data := wire.recv(65536)):
                    return
                self._tick(*lines.feed(data))
            self._tick()

    def _tick(self, *lines: bytes) -> None:
        with self._lock:
            before, self._ticked = self._ticked, _milliseconds()
            for line in lines:
                self._hub.hear(line)
            self._hub.tick(self._ticked - before)
            if self._hub.attended:
                self._connected.set()
            else:
                self._connected.clear()


def _milliseconds() -> int:
    return time.monotonic_ns() // 1_000_000


def _face(sides: int, value: int) -> tuple[int, int]:
    """The type code of a Pixels die that can roll this, and the index of that face."""
    for code, shape in enumerate(pixels.SHAPES):
        if shape and pixels.SIDES[shape] == sides:
            for index in range(20):
                face = pixels.Identity(0, shape, sides, _BUILT).face(index)
                if face is not None and value_of(face, sides) == value:
                    return code, index
    raise ValueError(f"no Pixels die rolls {value} on a d{sides}")


def _introduction(code: int, leds: int, name: str) -> bytes:
    chunks = (
        struct.pack("<2xI8x", _BUILT),
        struct.pack("<5xBB2x", code, leds),
        bytes(_LONGEST_NAME),
        struct.pack(f"{_LONGEST_NAME}s", name.encode()),
        bytes(12),
        bytes([100, 0, pixels.RollState.ON_FACE, 0]),
    )
    return bytes([pixels.I_AM_A_DIE]) + b"".join(bytes([len(part) + 1]) + part for part in chunks)
