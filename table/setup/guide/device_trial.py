"""Running a draft's dice and lights, so that a player can see that they work."""

from collections import deque

from table.board.glow import Glow
from table.board.shapes import rectangle
from table.board.table_file import TableFile
from table.devices.hardware import Hardware, Throw

_THROWS_SHOWN = 6


class DeviceTrial:
    """A draft's devices with every LED lit, and the latest throws of its dice."""

    def __init__(self, table: TableFile) -> None:
        self.throws: deque[Throw] = deque(maxlen=_THROWS_SHOWN)
        self.hardware = Hardware(table, on_throw=self.throws.appendleft)
        width, depth = table.board.size
        everywhere = rectangle((width / 2, depth / 2), 3 * width, 3 * depth)
        self.hardware.show([Glow(meaning="reach", outlines=(everywhere,))], {})
