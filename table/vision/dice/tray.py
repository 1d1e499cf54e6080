"""Watches the dice tray, and gives each throw once."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Camera
from table.board.tray import TrayEntry
from table.vision.dice.arrivals import NUDGE, Arrival, arrivals
from table.vision.dice.reading import read_dice
from table.vision.dice.seen import Image, KnownFace, SeenDie
from table.vision.dice.tray_cut import BesideTheBoard, cut_area, shrunk, too_coarse
from table.vision.dice.twins import twins
from table.vision.sources import Frame

SETTLE = 0.4
"""Seconds for which nothing in the tray may move."""
PATIENCE = 4.0
"""Seconds after which a large thing that lies still is no hand, but part of the tray."""

_STILLS_APART = 2.5
_CHANGE = 18
"""Levels of 255."""
_COMPARED_AT = 640
"""Pixels along the longer side. Change shows as well in a small picture, for far less work."""
_HAND = 5
"""Dice's worth of change, outside the dice, that shows something else to be in the tray."""
_DICE_ACROSS = 12
"""How many are taken to span the tray's own picture, until one has been seen in it."""
_UNMOVED = 0.9
"""The correlation of two pictures of a die that only a shadow has touched."""
_CLOSE_UP = 240


@dataclass(frozen=True)
class TrayDie:
    """A die that has come to rest in a new place."""

    seen: SeenDie
    arrival: Arrival
    close_up: bytes
    """A JPEG."""
    twin_of: int | None = None
    """The place in its throw of the first unread die with this face, or else its own."""


@dataclass(frozen=True)
class TrayThrow:
    """What is new in the tray since it last lay still."""

    dice: tuple[TrayDie, ...]
    """From left to right."""
    picked_up: int = 0
    """How many dice have gone that are none of these, and so were taken by a hand."""


class TrayWatcher:
    """Compares each settled, clear view of the tray with the one before."""

    def __init__(self, tray: TrayEntry, known: Callable[[], Sequence[KnownFace]] = tuple) -> None:
        self.sides: Collection[int] = ()
        """The kinds of dice that the table is waiting for. Any thread may set it."""
        self.view: Image | None = None
        """The newest picture of the tray."""
        self.lying: list[SeenDie] = []
        """The dice in it when it last lay still."""
        self.moving = False
        self._tray, self._known = tray, known
        self._beside: BesideTheBoard | None = None
        self._widths: dict[int, float] = {}
        """The pixels across each kind of die, when one was last seen."""
        self._now = 0.0
        self._still: Image | None = None
        self._still_since = 0.0
        self._read_at = 0.0
        self._clear: Image | None = None

    def advice(self, kinds: Collection[int] = ()) -> tuple[str, ...]:
        """`kinds` are the dice that the game uses, by their sides."""
        if self._beside:
            return tuple(self._beside.advise(kinds))
        words = too_coarse(self._widths)
        return (f"{words} Bring its camera closer.",) if words else ()

    def watch(self, frame: Frame, camera: Camera | None = None) -> TrayThrow | None:
        """A throw that has just settled. Give it every frame, steady or not.

        A tray beside the board needs the pose of the board's `camera`.
        """
        view = self._cut(frame, camera)
        if view is None:
            return None
        if self.view is not None and view.shape != self.view.shape:
            # The phone has been turned, say. Whatever lies in the tray now was not thrown.
            self._still, self._clear, self.lying, self._widths = None, None, [], {}
        self.view, small = view, shrunk(view, _COMPARED_AT)
        self._now = self._now + _STILLS_APART if frame.time is None else frame.time
        if self._still is None or _changed(self._still, small).any():
            self._still, self._still_since, self.moving = small, self._now, True
            self._read_at = 0 if frame.time is None else SETTLE
        waited = self._now - self._still_since
        if waited < self._read_at:
            return None
        throw = self._throw(view, patient=waited < PATIENCE)
        self._read_at = PATIENCE if throw is None else math.inf
        self.moving = throw is None
        return throw if throw and throw.dice else None

    def _cut(self, frame: Frame, camera: Camera | None) -> Image | None:
        if self._tray.floor is None:
            return cut_area(frame.image, self._tray.area)
        if camera is None or frame.size != camera.lens.size:
            return None
        if self._beside is None or self._beside.camera != camera:
            self._beside = BesideTheBoard(*self._tray.floor, camera)
        return self._beside.cut(frame.image)

    def _throw(self, view: Image, patient: bool) -> TrayThrow | None:
        """None while a hand is in the way."""
        before, sides = self._clear, self.sides
        if before is None:
            self._note(view, self._read(view, sides))
            return TrayThrow(())
        small = _changed(shrunk(before, _COMPARED_AT), shrunk(view, _COMPARED_AT))
        if not small.any():
            return TrayThrow(())
        changed = cv2.resize(small.astype(np.uint8), view.shape[1::-1]) > 0
        seen = self._read(view, sides)
        covered = _besides(changed, seen + self.lying).sum() > _HAND * self._width(view, seen) ** 2
        if covered and patient:
            return None
        stayed, gone = list[SeenDie](), list[SeenDie]()
        for die in self.lying:
            (gone if _has_changed(die, changed, before, view) else stayed).append(die)
        come, overlooked = list[SeenDie](), list[SeenDie]()
        for die in sorted(seen, key=lambda die: die.at):
            if not _is_near(die, stayed, 0.5):
                (come if _has_changed(die, changed, before, view) else overlooked).append(die)
        # What has come to stay may hide dice that are still there.
        hidden = [die for die in gone if covered and not _is_near(die, come, NUDGE)]
        self._note(view, stayed + overlooked + come + hidden)
        hows, picked_up = arrivals(come, gone, sides)
        if all(how is Arrival.NUDGED for how in hows):
            return TrayThrow(())
        dice = map(TrayDie, come, hows, (_close_up(view, die) for die in come), twins(come))
        return TrayThrow(tuple(dice), picked_up)

    def _read(self, view: Image, sides: Collection[int]) -> list[SeenDie]:
        beside, dice = self._beside, read_dice(view, sides, self._known())
        return [replace(d, sure=False) if beside and beside.blurs(d.sides) else d for d in dice]

    def _note(self, view: Image, lying: list[SeenDie]) -> None:
        self._clear, self.lying = view, lying
        kinds = {die.sides for die in lying}
        widths = {k: float(np.median([d.side for d in lying if d.sides == k])) for k in kinds}
        self._widths = widths or self._widths

    def _width(self, view: Image, seen: list[SeenDie]) -> float:
        """Of a usual die in the view."""
        if self._beside:
            return self._beside.die
        widths = [die.side for die in seen + self.lying if die.sure] or [*self._widths.values()]
        return float(np.median(widths)) if widths else max(view.shape) / _DICE_ACROSS


def _close_up(view: Image, die: SeenDie) -> bytes:
    crop = cv2.getRectSubPix(view, (round(2 * die.side),) * 2, die.at)
    large = cv2.resize(crop, (_CLOSE_UP,) * 2, interpolation=cv2.INTER_CUBIC)
    radius = round(0.42 * _CLOSE_UP)
    cv2.circle(large, (_CLOSE_UP // 2,) * 2, radius, (255, 255, 255), 2, cv2.LINE_AA)
    return cv2.imencode(".jpg", large)[1].tobytes()


def _is_near(die: SeenDie, others: list[SeenDie], widths: float) -> bool:
    return any(math.dist(die.at, other.at) < widths * die.side for other in others)


def _changed(before: Image, after: Image) -> NDArray[np.bool_]:
    """Where two views differ by more than noise and the camera's exposure explain."""
    old, new = (cv2.blur(view, (5, 5)) for view in (before, after))
    gains = np.median((old[::8, ::8] + 1.0) / (new[::8, ::8] + 1.0), axis=(0, 1))
    levelled = cv2.transform(new, np.diag(np.clip(gains, 0.4, 2.5)))
    blue, green, red = cv2.split(cv2.absdiff(old, levelled))
    return np.asarray(np.maximum(np.maximum(blue, green), red) > _CHANGE)


def _has_changed(die: SeenDie, changed: NDArray[np.bool_], before: Image, after: Image) -> bool:
    """Whether its place looks different, by more than a neighbour's shadow would make it."""
    reach = max(2, round(0.35 * die.side))
    x, y = (max(0, round(axis)) for axis in die.at)
    top = np.s_[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1]
    if changed[top].sum() <= 0.02 * die.side**2:
        return False
    old, new = (cv2.cvtColor(view[top], cv2.COLOR_BGR2GRAY) for view in (before, after))
    if min(old.std(), new.std()) < 1:
        return True
    return bool(cv2.matchTemplate(old, new, cv2.TM_CCOEFF_NORMED).item() < _UNMOVED)


def _besides(changed: NDArray[np.bool_], dice: list[SeenDie]) -> NDArray[np.bool_]:
    """The change that these dice and their shadows do not account for."""
    discs = np.zeros(changed.shape, np.uint8)
    for die in dice:
        cv2.circle(discs, (round(die.at[0]), round(die.at[1])), round(1.2 * die.side), 1, -1)
    return np.asarray(changed & (discs == 0))
