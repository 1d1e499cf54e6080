"""Cutting a stream of bytes into lines, in bounded memory."""

import re

from firmware_bridge.firmware.hub.wire import LONGEST_LINE


class Lines:
    """Collects bytes, and gives each line once it is complete."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[bytes]:
        """The lines that `data` completes. One that is too long is dropped whole."""
        *lines, rest = re.split(rb"[\r\n]", self._rest + data)
        self._rest = rest[: LONGEST_LINE + 1]
        return [line for line in lines if 0 < len(line) <= LONGEST_LINE]
