"""Watches the dice tray, and gives each throw once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Camera
from table.board.hardware import TrayEntry
from table.board.table_file import TableFile
from table.vision.dice.reading import LONGEST_SIDE, read_dice
from table.vision.dice.seen import FEWEST_PIXELS_A_DIE, Floats, Image, SeenDie
from table.vision.sources import Frame

USUAL_DIE = 16.0
"""Millimetres a side."""
DIE_IN_VIEW = 25
"""Pixels a side."""
SETTLE = 0.4
"""Seconds for which nothing in the tray may move."""
PATIENCE = 4.0
"""Seconds after which a large thing that lies still is no hand, but part of the tray."""

_STILLS_APART = 2.5
_CHANGE = 18
"""Levels of 255."""
_HAND = 5 * DIE_IN_VIEW**2
"""Pixels of change, outside the dice, that show something else to be in the tray."""
_NUDGE = 1.2
"""In sides of a die."""
_CLOSE_UP = 240


@dataclass(frozen=True)
class TrayDie:
    value: int
    sure: bool
    """If not, its face is a guess, or it may not have been thrown: ask the player."""
    close_up: bytes
    """A JPEG."""


class TrayWatcher:
    """Compares each settled, clear view of the tray with the one before."""

    def __init__(self, table: TableFile) -> None:
        self.advice: tuple[str, ...] = ()
        self._tray = table.tray
        self._camera: Camera | None = None
        self._pixels = np.zeros((0, 0, 2), np.float32)
        self._now = 0.0
        self._still: Image | None = None
        self._still_since = 0.0
        self._read_at = 0.0
        self._clear: Image | None = None
        self._lying: list[SeenDie] = []

    def watch(self, frame: Frame, camera: Camera) -> list[TrayDie]:
        """The dice of a throw that has just settled. Give it every frame, steady or not."""
        if self._tray is None or frame.image.shape[1::-1] != camera.lens.size:
            return []
        if camera != self._camera:
            self._aim(self._tray, camera)
        self._now = self._now + _STILLS_APART if frame.time is None else frame.time
        across, down = cv2.split(self._pixels)
        view = np.asarray(cv2.remap(frame.image, across, down, cv2.INTER_CUBIC), np.uint8)
        if self._still is None or _changed(self._still, view).any():
            self._still, self._still_since = view, self._now
            self._read_at = 0 if frame.time is None else SETTLE
        waited = self._now - self._still_since
        if waited < self._read_at:
            return []
        thrown = self._throw(view, patient=waited < PATIENCE)
        self._read_at = PATIENCE if thrown is None else math.inf
        return [TrayDie(die.value, die.sure, _close_up(view, die)) for die in thrown or ()]

    def _throw(self, view: Image, patient: bool) -> list[SeenDie] | None:
        """None while a hand is in the way."""
        if self._clear is None:
            self._clear, self._lying = view, read_dice(view)
            return []
        changed = _changed(self._clear, view)
        if not changed.any():
            return []
        seen = read_dice(view)
        covered = _besides(changed, seen + self._lying).sum() > _HAND
        if covered and patient:
            return None
        untouched = [die for die in self._lying if not _touched(changed, die)]
        gone = [die for die in self._lying if die not in untouched]
        come = [die for die in seen if _touched(changed, die) and not _near(die, untouched, 0.5)]
        # What has come to stay may hide dice that are still there.
        hidden = [die for die in gone if covered and not _near(die, come, _NUDGE)]
        self._clear, self._lying = view, untouched + come + hidden
        return _thrown(come, gone)

    def _aim(self, tray: TrayEntry, camera: Camera) -> None:
        """Maps the tray at the height of a die's top, with the far side up."""
        (x, y), (width, depth) = tray.at, tray.size
        step = max(USUAL_DIE / DIE_IN_VIEW, max(width, depth) / LONGEST_SIDE)
        across = x + np.arange(-width / 2, width / 2, step)
        away = y - np.arange(-depth / 2, depth / 2, step)
        points = np.dstack(np.meshgrid(across, away, [USUAL_DIE]))
        pixels = camera.project(points).reshape(len(away), -1, 2).astype(np.float32)
        self._camera, self._pixels = camera, pixels
        self.advice = tuple(_advise(pixels, camera, USUAL_DIE * camera.scale_at(tray.at)))


def _advise(pixels: Floats, camera: Camera, die: float) -> Iterator[str]:
    if (pixels < 0).any() or (pixels > camera.lens.size).any():
        yield "Part of the dice tray is out of the picture. Move the tray, or raise the camera."
    if die < FEWEST_PIXELS_A_DIE:
        yield (
            f"A die in the tray is {die:.0f} pixels wide and needs {FEWEST_PIXELS_A_DIE}. "
            "Lower the camera, or use a higher resolution or larger dice."
        )


def _close_up(view: Image, die: SeenDie) -> bytes:
    crop = cv2.getRectSubPix(view, (round(3 * die.side),) * 2, die.at)
    large = cv2.resize(crop, (_CLOSE_UP,) * 2, interpolation=cv2.INTER_CUBIC)
    cv2.circle(large, (_CLOSE_UP // 2,) * 2, _CLOSE_UP // 3, (255, 255, 255), 2, cv2.LINE_AA)
    return cv2.imencode(".jpg", large)[1].tobytes()


def _thrown(come: list[SeenDie], gone: list[SeenDie]) -> list[SeenDie]:
    """Of the dice in new places, those that were not just nudged there, from left to right."""
    gone, thrown, nudged = list(gone), [], []
    for die in sorted(come, key=lambda die: die.at):
        alike = [old for old in gone if old.value == die.value or not (old.sure and die.sure)]
        if old := _near(die, alike, _NUDGE):
            gone.remove(old)
            nudged.append(die)
        else:
            thrown.append(die)
    # Dice that move and all keep their faces may have been pushed.
    swept = sorted(die.value for die in thrown) == sorted(die.value for die in gone)
    # A die with a new face where one lay may have been knocked over.
    dice = [replace(die, sure=False) if swept or _near(die, gone, 0.5) else die for die in thrown]
    # When a handful is thrown again, one may well land beside an old die of the same face.
    return dice + [replace(die, sure=False) for die in nudged if thrown and gone]


def _near(die: SeenDie, others: list[SeenDie], sides: float) -> SeenDie | None:
    nearest = min(others, key=lambda other: math.dist(die.at, other.at), default=None)
    return nearest if nearest and math.dist(die.at, nearest.at) < sides * die.side else None


def _changed(before: Image, after: Image) -> NDArray[np.bool_]:
    """Where two views differ by more than noise and the camera's exposure explain."""
    old, new = (cv2.blur(view, (5, 5)) for view in (before, after))
    gains = np.median((old[::8, ::8] + 1.0) / (new[::8, ::8] + 1.0), axis=(0, 1))
    levelled = cv2.transform(new, np.diag(np.clip(gains, 0.4, 2.5)))
    blue, green, red = cv2.split(cv2.absdiff(old, levelled))
    return np.asarray(np.maximum(np.maximum(blue, green), red) > _CHANGE)


def _discs(shape: tuple[int, ...], dice: list[SeenDie], sides: float) -> NDArray[np.bool_]:
    mask = np.zeros(shape, np.uint8)
    for die in dice:
        cv2.circle(mask, (round(die.at[0]), round(die.at[1])), round(sides * die.side), 1, -1)
    return mask > 0


def _touched(changed: NDArray[np.bool_], die: SeenDie) -> bool:
    return bool((changed & _discs(changed.shape, [die], 0.5)).sum() > 0.02 * die.side**2)


def _besides(changed: NDArray[np.bool_], dice: list[SeenDie]) -> NDArray[np.bool_]:
    """The change that these dice and their shadows do not account for."""
    return changed & ~_discs(changed.shape, dice, 1.2)
