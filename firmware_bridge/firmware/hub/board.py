"""The hub on its board: the serial port, the LEDs' pin and the clock."""

import select
import sys
from time import ticks_diff, ticks_ms  # type: ignore[attr-defined]

import machine  # type: ignore[import-not-found]
import micropython  # type: ignore[import-not-found]

from .core import Hub
from .radio import Radio
from .wire import LONGEST_LINE

_WS2812_NANOSECONDS = (400, 850, 800, 450)
_CTRL_C = 3
_NEWLINE = 10
_IDLE_MS = 5


def _light(pin: int, data: bytearray) -> None:
    machine.bitstream(machine.Pin(pin, machine.Pin.OUT), 0, _WS2812_NANOSECONDS, data)


class UsbPort:
    """The hub's serial port. It reads a byte at a time, because a longer read waits for all."""

    def __init__(self) -> None:
        self._poll = select.poll()
        self._poll.register(sys.stdin.buffer, select.POLLIN)
        self._line = bytearray()

    def read_line(self) -> bytes:
        """A line, or nothing if none is complete yet."""
        # Names are bound once, and nothing is allocated for a byte: this loop sets the frame rate.
        ready = self._poll.ipoll  # type: ignore[attr-defined]
        read = sys.stdin.buffer.readinto  # type: ignore[union-attr]
        line, byte = self._line, bytearray(1)
        while len(line) <= LONGEST_LINE:
            if not any(ready(_IDLE_MS)) or not read(byte):
                return b""
            if byte[0] == _NEWLINE:
                break
            line.append(byte[0])
        self._line = bytearray()
        return bytes(line)


def _serve(hub: Hub) -> None:
    port, then = UsbPort(), ticks_ms()
    while True:
        hub.hear(port.read_line())
        now = ticks_ms()
        hub.tick(ticks_diff(now, then))
        then = now
        # During a game noise must not pass for Ctrl-C. Between games mpremote needs it.
        micropython.kbd_intr(-1 if hub.attended else _CTRL_C)


def run() -> None:
    hub = Hub(sys.stdout.buffer.write, _light, Radio())
    try:
        _serve(hub)
    except Exception as error:
        sys.print_exception(error)  # type: ignore[attr-defined]
    finally:
        micropython.kbd_intr(_CTRL_C)
        hub.blank()
    machine.reset()
