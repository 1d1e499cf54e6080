"""Listening to home-made dice and dice towers, which print plain lines."""

from collections.abc import Callable

from firmware_bridge.lines import Lines
from firmware_bridge.link import Talk
from firmware_bridge.rolls import Roll, read_line


class PlainDice(Talk):
    def __init__(self, port: str, on_roll: Callable[[Roll], None]) -> None:
        self._port = port
        self._on_roll = on_roll
        self._lines = Lines()

    def opened(self, now: float) -> None:
        self._lines = Lines()

    def hear(self, data: bytes, now: float) -> None:
        for line in self._lines.feed(data):
            if roll := read_line(line, self._port):
                self._on_roll(roll)
