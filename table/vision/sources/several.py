"""Several sources read as one: folders picture by picture, and videos and live feeds by time."""

import time
from collections.abc import Sequence
from typing import TypeAlias

from table.board.table_file import TableFile
from table.vision.geometry.pose import CameraPose
from table.vision.sources import MOST_CAMERAS
from table.vision.sources.browser.camera import BrowserCamera
from table.vision.sources.browser.pool import BrowserPool
from table.vision.sources.frame import Frame, Source
from table.vision.sources.live import PATIENCE, Live

Frames: TypeAlias = tuple[Frame | None, ...]
"""A frame for each camera, or None for one that has nothing new."""

_BETWEEN_POLLS = 0.005
_TOGETHER = 0.001


class Sources:
    """All of a table's cameras. One that stops or ends does not hold the others up."""

    def __init__(self, sources: Sequence[Source], table: TableFile | None = None) -> None:
        """If a browser is among them, further browsers may join a `table` that has anchors."""
        self._sources = list(sources)
        if table and table.anchor and any(isinstance(one, BrowserCamera) for one in sources):
            pool = BrowserPool.current()
            self._sources += [pool.open(spare=True) for _ in range(len(sources), MOST_CAMERAS)]
        self._browsers = {n: s for n, s in enumerate(self._sources) if isinstance(s, BrowserCamera)}
        for place, browser in self._browsers.items():
            browser.place, browser.playing = place, table
        self._waiting: list[Frame | None] = [None] * len(self._sources)
        self.live = sources[0].live

    @property
    def description(self) -> str:
        return "; ".join(source.description for source in self._in_use)

    @property
    def troubles(self) -> list[str]:
        return [trouble for source in self._sources if (trouble := source.trouble)]

    @property
    def has_failed(self) -> bool:
        """Whether every one of them is in trouble."""
        return len(self.troubles) == len(self._in_use)

    @property
    def connected(self) -> set[int]:
        """The browsers whose pages are still there, by their places among the frames."""
        return {place for place, browser in self._browsers.items() if browser.connected}

    @property
    def _in_use(self) -> list[Source]:
        return [s for s in self._sources if not isinstance(s, BrowserCamera) or s.in_use]

    def aim(self, poses: Sequence[CameraPose]) -> None:
        """Let each browser's page show where its camera finds the board."""
        for place, browser in self._browsers.items():
            if browser.playing and place < len(poses):
                browser.aim(browser.playing, poses[place])

    def read(self) -> Frames | None:
        """None when all the files have ended, or when no live source has anything new."""
        feeds = [source for source in self._sources if isinstance(source, Live | BrowserCamera)]
        if len(feeds) > 1:
            return _newest(feeds)
        waiting = [
            f or source.read() for f, source in zip(self._waiting, self._sources, strict=True)
        ]
        first = min((frame.time or 0.0 for frame in waiting if frame), default=0.0)
        self._waiting = [f if f and (f.time or 0.0) > first + _TOGETHER else None for f in waiting]
        frames = tuple(None if w else f for f, w in zip(waiting, self._waiting, strict=True))
        return frames if any(frames) else None


def _newest(feeds: Sequence[Live | BrowserCamera]) -> Frames | None:
    until = time.monotonic() + PATIENCE
    while not any(frames := tuple(feed.read(patience=0) for feed in feeds)):
        if time.monotonic() > until:
            return None
        time.sleep(_BETWEEN_POLLS)
    return frames
