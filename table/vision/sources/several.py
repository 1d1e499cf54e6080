"""Several sources read as one: folders picture by picture, and videos and live feeds by time."""

import time
from collections.abc import Sequence
from typing import TypeAlias

from table.vision.sources.frame import Frame, Source
from table.vision.sources.live import PATIENCE, Live

Frames: TypeAlias = tuple[Frame | None, ...]
"""A frame for each camera, or None for one that has nothing new."""

_BETWEEN_POLLS = 0.005
_TOGETHER = 0.001


class Sources:
    """All of a table's cameras. One that stops or ends does not hold the others up."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._waiting: list[Frame | None] = [None] * len(sources)
        self.live = sources[0].live

    @property
    def description(self) -> str:
        return "; ".join(source.description for source in self._sources)

    @property
    def troubles(self) -> list[str]:
        return [trouble for source in self._sources if (trouble := source.trouble)]

    @property
    def has_failed(self) -> bool:
        """Whether every one of them is in trouble."""
        return len(self.troubles) == len(self._sources)

    def read(self) -> Frames | None:
        """None when all the files have ended, or when no live source has anything new."""
        feeds = [source for source in self._sources if isinstance(source, Live)]
        if len(feeds) > 1:
            return _newest(feeds)
        waiting = [
            f or source.read() for f, source in zip(self._waiting, self._sources, strict=True)
        ]
        first = min((frame.time or 0.0 for frame in waiting if frame), default=0.0)
        self._waiting = [f if f and (f.time or 0.0) > first + _TOGETHER else None for f in waiting]
        frames = tuple(None if w else f for f, w in zip(waiting, self._waiting, strict=True))
        return frames if any(frames) else None


def _newest(feeds: Sequence[Live]) -> Frames | None:
    until = time.monotonic() + PATIENCE
    while not any(frames := tuple(feed.read(patience=0) for feed in feeds)):
        if time.monotonic() > until:
            return None
        time.sleep(_BETWEEN_POLLS)
    return frames
