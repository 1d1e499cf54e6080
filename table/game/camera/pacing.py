"""Playing a recording as a camera: no faster than it happened."""

import time

from table.vision.sources import Frame, Source

SECONDS_A_STILL = 1.0
_LONGEST_GAP = 5.0


class PacedSource:
    """A source that gives each frame of a file at its time. It drops none."""

    live = False

    def __init__(self, source: Source) -> None:
        self._source = source
        self._last: tuple[float, float | None] | None = None
        self.description = source.description
        self.trouble: str | None = None

    def read(self) -> Frame | None:
        frame = self._source.read()
        self.trouble = self._source.trouble
        if frame is None:
            return None
        due = time.monotonic()
        if self._last:
            given, stamp = self._last
            gap = SECONDS_A_STILL if frame.time is None or stamp is None else frame.time - stamp
            due = max(due, given + min(gap, _LONGEST_GAP))
            time.sleep(max(0.0, due - time.monotonic()))
        self._last = due, frame.time
        return frame

    def close(self) -> None:
        self._source.close()
