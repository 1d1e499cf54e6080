"""Gives the tray's pictures to its watcher, and reports the throws and how the camera is doing."""

import logging
import math
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Protocol

import cv2

from calibration.camera import Camera
from table.board.errors import BadInput
from table.board.shapes import rectangle
from table.board.tray import TrayEntry
from table.devices.dice_colours import owner_of
from table.game.camera.pacing import PacedSource
from table.game.tray.known_dice import KnownDice
from table.game.tray.picture import marked
from table.game.views.view import TrayView
from table.vision.dice import SeenDie
from table.vision.dice.tray import TrayThrow, TrayWatcher
from table.vision.dice.tray_cut import shrunk
from table.vision.sources import Frame, Source, is_browser, open_source
from table.vision.sources.browser.camera import BrowserCamera
from table.vision.sources.browser.framing import Framing

log = logging.getLogger(__name__)

_RETRY = 2.0
_BETWEEN_FRAMES = 0.07
"""Seconds. A webcam gives many more frames than it takes to see dice stop."""
_MOST_LISTED = 8
_PICTURE_WIDTH = 1280


class TrayListener(Protocol):
    """Whatever the tray reports to: in a game, the `LiveTable`."""

    def receive_tray_throw(self, throw: TrayThrow) -> None: ...
    def refresh(self) -> None: ...


class TrayWorker:
    """A tray with a camera of its own has a thread too. Any other is shown the board's frames."""

    def __init__(self, tray: TrayEntry, source: Source | None = None) -> None:
        """With no `source`, it opens the tray's `camera`, and keeps trying if that fails."""
        self.tray, self.known = tray, KnownDice()
        self.frame: Frame | None = None
        self._watcher = TrayWatcher(tray, self.known.for_reader)
        self._source = source
        self._listener: TrayListener | None = None
        self._kinds: frozenset[int] = frozenset()
        """Those that the game has asked for so far."""
        self._fault: str | None = None
        self._told: TrayView | None = None
        self._looked_at = -math.inf
        self._stop = threading.Event()

    @contextmanager
    def running(self, listener: TrayListener | None = None) -> Iterator[None]:
        self._listener = listener
        if self.tray.camera is None:
            yield
            return
        # At once, or its phone could be taken for one of the board's. A stream may take seconds.
        if self._source is None and is_browser(self.tray.camera):
            self._open(self.tray.camera)
        thread = threading.Thread(None, self._watch, "tray", [self.tray.camera], daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stop.set()
            thread.join(timeout=10)

    def want(self, kinds: Collection[int]) -> None:
        """The dice that the table is waiting for, by their sides."""
        self._watcher.sides = sorted(set(kinds))
        self._kinds = self._kinds.union(kinds)

    def look(self, frame: Frame, camera: Camera | None = None) -> None:
        if frame.time is not None and 0 <= frame.time - self._looked_at < _BETWEEN_FRAMES:
            return
        self.frame, self._looked_at = frame, frame.time or 0.0
        if (throw := self._watcher.watch(frame, camera)) and self._listener:
            self._listener.receive_tray_throw(throw)
        self._tell()

    def view(self) -> TrayView:
        learnt = len(self.known.faces)
        advice = (*self._watcher.advice(self._kinds), *filter(None, [self.known.trouble]))
        view = TrayView(state="watching", text=self._contents(), advice=advice, learnt=learnt)
        if trouble := self._fault or (self._source and self._source.trouble):
            return view.updated(state="trouble", text=trouble)
        if self._watcher.view is None:
            return view.updated(state="searching", text="Waiting for a picture of the tray.")
        return view

    def jpeg(self) -> bytes | None:
        """The tray, with what was read written beside each die."""
        watcher = self._watcher
        if (view := watcher.view) is None:
            return None
        return _jpeg(marked(view, () if watcher.moving else watcher.lying))

    def whole_jpeg(self) -> bytes | None:
        """All that its camera sees."""
        return _jpeg(shrunk(self.frame.image, _PICTURE_WIDTH)) if self.frame else None

    def _contents(self) -> str:
        dice = sorted(self._watcher.lying, key=lambda die: die.at)
        if not dice:
            return "No dice are in the tray."
        text = f"It sees {len(dice)} {'die' if len(dice) == 1 else 'dice'}"
        faces = ", ".join(map(self._described, dice))
        return f"{text}: {faces}" if len(dice) <= _MOST_LISTED else f"{text}."

    def _described(self, die: SeenDie) -> str:
        owner = owner_of(die.colour[::-1], self.tray.colours)
        return (str(die.value) if die.sure else "?") + (f" ({owner})" if owner else "")

    def _open(self, name: str) -> None:
        try:
            source = open_source(name, for_tray=True)
        except BadInput as error:
            self._fault = f"The tray's camera will not open. {error}"
        else:
            self._source, self._fault = source if source.live else PacedSource(source), None

    def _watch(self, name: str) -> None:
        while not self._stop.is_set():
            if self._source is None:
                self._open(name)
            has_more = self._source is not None and self._read(self._source)
            self._tell()
            if not has_more:
                self._stop.wait(_RETRY)
        if self._source:
            self._source.close()

    def _read(self, source: Source) -> bool:
        """False if there is no use in trying again at once."""
        try:
            if frame := source.read():
                self.look(frame)
                self._fault = None
        except Exception as error:
            fault = f"Reading the tray failed ({error}). It keeps trying; you can tap rolls in."
            if fault != self._fault:
                log.exception("Reading the tray failed")
            self._fault = fault
            return False
        return source.live or frame is not None

    def _tell(self) -> None:
        if (view := self.view()) == self._told:
            return
        self._told = view
        if isinstance(self._source, BrowserCamera):
            self._source.of_tray = self._framing()
        if self._listener:
            self._listener.refresh()

    def _framing(self) -> Framing:
        outline: tuple[tuple[float, float], ...] = ()
        if self.tray.area:
            (x, y), (to_x, to_y) = self.tray.area
            outline = rectangle(((x + to_x) / 2, (y + to_y) / 2), to_x - x, to_y - y)
        if not self._watcher.lying:
            text = "Fill the picture with the dice tray, from above. Put a die in it to check."
            return Framing(text=text, outline=outline)
        advice = self._watcher.advice()
        return Framing(text=self._contents(), good=not advice, advice=advice, outline=outline)


def _jpeg(image: cv2.typing.MatLike) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
