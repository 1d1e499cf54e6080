"""Which page is which camera.

A page keeps its camera while the table closes and opens it, as the guide does when a game begins.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

from table.board.errors import BadInput
from table.vision.sources.browser.camera import SILENCE, TRAY, BrowserCamera

Claim: TypeAlias = Literal["unused", "vacant", "first", "tray"]
"""Which camera a page may take, beside its own: one that no page has had, one whose page has
stopped too, or the first or the tray's whoever has it. Only a new page or a tap makes any but the
first claim, so that a phone that was left waiting does not take over when another dozes."""

_NOT_WANTED = (
    "The table is not using a browser as its camera just now. Open a table at its computer, and "
    "pick the phone as the camera. This page will start by itself."
)
_ONE_FOR_NOW = (
    "Another device is the camera, and one is enough for setting up. This one joins when the game "
    "begins, if the board has anchors."
)
_NO_ANCHORS = (
    "Another device is the camera. A second camera needs anchors, and this board has none."
)
_TRAY_ONLY = "Another device watches the dice tray, and the board needs no phone."
_FULL = "The table has as many cameras as it can take."


@dataclass
class _Holder:
    """The page that a camera is kept for, and when it was last heard."""

    page: str
    heard: float

    @property
    def stopped(self) -> bool:
        return time.monotonic() - self.heard > SILENCE


class BrowserPool:
    """The browser cameras of one web server. Safe to call from any thread."""

    _plugged_in: ClassVar[list["BrowserPool"]] = []

    def __init__(self, on_open: Callable[[], None] = lambda: None) -> None:
        self._on_open = on_open
        self._cameras: dict[int, BrowserCamera] = {}
        self._holders: dict[int, _Holder] = {}
        self._lock = threading.RLock()

    @classmethod
    def current(cls) -> "BrowserPool":
        if not cls._plugged_in:
            raise BadInput(
                "browser: this command serves no camera page; "
                "try the phone with `smart-table play --camera browser`"
            )
        return cls._plugged_in[-1]

    @contextmanager
    def plugged_in(self) -> Iterator[None]:
        """Its cameras can then be opened by name anywhere in the program, as webcams can."""
        self._plugged_in.append(self)
        try:
            yield
        finally:
            self._plugged_in.remove(self)

    @property
    def cameras(self) -> list[BrowserCamera]:
        """Those that are open, spare ones last. They close with the board's others."""
        with self._lock:
            cameras = [camera for camera in self._cameras.values() if not camera.closed]
            if all(camera.spare or camera.watches_tray for camera in cameras):
                cameras = [camera for camera in cameras if not camera.spare]
                self._cameras = {camera.number: camera for camera in cameras}
            return sorted(cameras, key=lambda camera: (camera.spare, camera.number))

    @property
    def first(self) -> BrowserCamera | None:
        """Of those that watch the board."""
        board = (camera for camera in self.cameras if not camera.watches_tray)
        return min(board, key=lambda camera: camera.number, default=None)

    @property
    def tray(self) -> BrowserCamera | None:
        return next((camera for camera in self.cameras if camera.watches_tray), None)

    @property
    def awaited(self) -> BrowserCamera | None:
        """The camera that the next page will be, if the table has asked for one that has none."""
        free = (camera for camera in self.cameras if camera.number not in self._holders)
        return next((camera for camera in free if not camera.spare), None)

    @property
    def refusal(self) -> str:
        """Why a page has no camera."""
        if (first := self.first) is None:
            return _TRAY_ONLY if self.tray else _NOT_WANTED
        table = first.playing
        return _ONE_FOR_NOW if table is None else _FULL if table.anchor else _NO_ANCHORS

    def open(self, number: int | None = None, spare: bool = False) -> BrowserCamera:
        """With no `number`, the first that is not open."""
        self._on_open()
        with self._lock:
            taken = {camera.number for camera in self.cameras}
            number = number or min(set(range(1, len(taken) + 2)) - taken)
            if number in taken:
                raise BadInput(f"browser:{number}: this source is given twice; give each once")
            if number in self._holders and self._holders[number].stopped:
                del self._holders[number]
            camera = self._cameras[number] = BrowserCamera(number, spare)
            return camera

    def join(self, page: str, last: int | None, claim: Claim) -> BrowserCamera | None:
        """The camera that a page is now. `last` is the one it was, perhaps before a restart."""
        with self._lock:
            if camera := self._choose(page, last, claim):
                if self._holders.get(camera.number, _Holder("", 0)).page != page:
                    camera.forget()
                    self._holders = {n: one for n, one in self._holders.items() if one.page != page}
                self._holders[camera.number] = _Holder(page, time.monotonic())
            return camera

    def leave(self, page: str) -> None:
        """So that the next page to be opened need not wait for its camera."""
        with self._lock:
            for holder in self._holders.values():
                if holder.page == page:
                    holder.heard = -math.inf

    def _choose(self, page: str, last: int | None, claim: Claim) -> BrowserCamera | None:
        if claim in ("first", "tray"):
            return self.first if claim == "first" else self.tray
        free = []
        for camera in self.cameras:
            holder = self._holders.get(camera.number)
            if holder and holder.page == page:
                return camera
            if holder is None or (holder.stopped and claim == "vacant"):
                free.append(camera)
        own = [camera for camera in free if camera.number == last]
        # After a restart the pages come back in any order, so each camera waits for its own.
        others = [c for c in free if last is None or time.monotonic() - c.opened > SILENCE]
        # A phone that stands over the tray is no use as a further camera of the board.
        others = [camera for camera in others if not (last == TRAY and camera.spare)]
        return next(iter(own + others), None)
