"""Adalight frames, for WLED and the classic sketches on a serial port."""

from collections.abc import Callable

from firmware_bridge.frames import Frames
from firmware_bridge.link import BITS_A_BYTE, WireProtocol

_SECONDS_AN_LED = 30e-6
_GAP = 0.002
# A WLED that has lost the framing obeys colours as commands, and 176 to 183 change its baud rate.
_HARMLESS = bytes.maketrans(bytes(range(176, 184)), bytes([175] * 4 + [184] * 4))


def encode(colours: bytes) -> bytes:
    high, low = divmod(len(colours) // 3 - 1, 256)
    return b"Ada" + bytes([high, low, high ^ low ^ 0x55]) + colours


def padding(colours: bytes) -> bytes:
    """Finishes a frame that was cut short, and is otherwise ignored."""
    return bytes(len(colours) + 3)


class Adalight(WireProtocol):
    """The Adalight protocol: a header and then every LED's colour, for each frame."""

    def __init__(self, paint: Callable[[], bytes], baud: int) -> None:
        self._frames = Frames(paint)
        self._baud = baud
        self._framed = False

    def interrupted(self) -> None:
        self._framed = False
        self._frames.repeat()

    def say(self, now: float) -> bytes:
        colours = self._frames.take(now)
        if colours is None:
            return b""
        data = self._wrap(colours)
        # The controller is deaf while it clocks a frame out to the LEDs.
        busy = len(data) * BITS_A_BYTE / self._baud + len(colours) / 3 * _SECONDS_AN_LED
        self._frames.hold(now + busy + _GAP)
        return data

    def pause(self, now: float) -> float:
        return self._frames.pause(now)

    def closing_bytes(self) -> bytes:
        return self._wrap(self._frames.dark())

    def _wrap(self, colours: bytes) -> bytes:
        lead = b"" if self._framed else padding(colours)
        self._framed = True
        return lead + encode(colours.translate(_HARMLESS))
