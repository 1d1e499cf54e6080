"""Finds the pip dice in a picture, at every size, and reads the top face of each."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import expit, softmax

from table.vision.dice import network
from table.vision.dice.seen import FACE_SIZE, Floats, Image, KnownFace, SeenDie

LONGEST_SIDE = 1280
"""A larger picture is shrunk to this many pixels."""
MOST_DICE = 200

_SHRINK = 2**-0.5
_WORTH_A_LOOK = 0.3
_CLEAR_FACE = 0.3
_IS_A_DIE = 0.8
_SURE = 0.95
_APART = 0.65
"""Two centres nearer than this share of a side are one die."""
_LOOKS = [(45 * turn, (1.02, 1.12)[turn // 2 % 2]) for turn in range(8)]
"""Each die is read at these angles and sizes, and the readings are averaged."""


class _Find(NamedTuple):
    score: float
    x: float
    y: float
    side: float


class _Reading(NamedTuple):
    find: _Find
    chances: Floats
    """That it is no die, and that it shows 1 to 6."""

    @property
    def belief(self) -> float:
        """That it is a die. A clear face counts for more than a die's outline."""
        clear = float(self.chances[1:].max())
        return self.find.score * float(1 - self.chances[0]) + _CLEAR_FACE * clear

    def die(self, image: Image) -> SeenDie:
        value = int(self.chances[1:].argmax()) + 1
        at = round(self.find.x, 1), round(self.find.y, 1)
        sure, side = bool(self.chances[value] > _SURE), self.find.side
        face = cv2.resize(network.crop(image, *at, side), (FACE_SIZE, FACE_SIZE))
        blue, green, red = np.median(face[24:-24, 24:-24], axis=(0, 1)).astype(int).tolist()
        return SeenDie(value, 6, at, sure, side, (blue, green, red), np.asarray(face, np.uint8))


def read_dice(
    image: Image, sides: Collection[int] = (), known: Sequence[KnownFace] = ()
) -> list[SeenDie]:
    """The dice in a grey or BGR picture, from the top down.

    `sides` are the kinds of dice that were asked for, if that is known.
    """
    if image.ndim == 2:
        image = np.asarray(cv2.cvtColor(image, cv2.COLOR_GRAY2BGR), np.uint8)
    levels = dict(_pyramid(image))
    finds = [find for zoom, level in levels.items() for find in finds_in(level, zoom)]
    readings = [_Reading(find, _read(levels, find)) for find in _distinct(finds)[:MOST_DICE]]
    readings.sort(key=lambda reading: -reading.belief)
    likely = [reading.die(image) for reading in readings if reading.belief > _IS_A_DIE]
    dice: list[SeenDie] = []
    for die in likely:
        if not _is_a_tray(die, likely) and all(_beside(die, other) for other in dice):
            dice.append(die)
    return sorted(_of_a_size(dice), key=lambda die: die.at[::-1])


def _is_a_tray(die: SeenDie, others: list[SeenDie]) -> bool:
    """A tray of dice looks like a die with pips. But no real pip has pips of its own."""
    within = (other for other in others if other.side < die.side / 4 and not _beside(die, other))
    return any(other.sure and other.value > 1 for other in within)


def _beside(die: SeenDie, other: SeenDie) -> bool:
    return math.dist(die.at, other.at) > _APART * max(die.side, other.side)


def _pyramid(image: Image) -> Iterator[tuple[float, Image]]:
    zoom = min(1, LONGEST_SIDE / max(image.shape))
    while min(image.shape[:2]) * zoom >= network.DIE_IN_CROP:
        level = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        yield zoom, np.asarray(level, np.uint8)
        zoom *= _SHRINK


def finds_in(level: Image, zoom: float) -> Iterator[_Find]:
    cells = network.run("finder", network.contrasts(level)[None])[0]
    scores = cv2.GaussianBlur(expit(cells[..., 0]), (3, 3), 0.5)
    peaks = (scores > _WORTH_A_LOOK) & (scores == cv2.dilate(scores, np.ones((3, 3))))
    for row, column in np.argwhere(peaks):
        _, right, down, size = cells[row, column].tolist()
        x, y = (np.array([column + right, row + down]) * network.FINDER_STRIDE + 0.5) / zoom - 0.5
        side = network.DIE_IN_CROP * math.exp(min(size, 1)) / zoom
        yield _Find(float(scores[row, column]), float(x), float(y), side)


def _distinct(finds: list[_Find]) -> list[_Find]:
    """The best find of each die, best first."""
    kept: list[_Find] = []
    for find in sorted(finds, reverse=True)[: 10 * MOST_DICE]:
        rivals = (other for other in kept if _alike(find.side, other.side))
        if all(math.dist(find[1:3], other[1:3]) > _APART * other.side for other in rivals):
            kept.append(find)
    return kept


def _read(levels: dict[float, Image], find: _Find) -> Floats:
    sharp_enough = [zoom for zoom in levels if find.side * zoom >= network.DIE_IN_CROP]
    zoom = min(sharp_enough, default=max(levels))
    x, y = ((axis + 0.5) * zoom - 0.5 for axis in (find.x, find.y))
    crops = [
        network.contrasts(network.crop(levels[zoom], x, y, find.side * zoom * size, angle))
        for angle, size in _LOOKS
    ]
    scores = network.run("reader", np.stack(crops)).reshape(len(crops), -1)
    return np.asarray(softmax(scores, axis=1).mean(axis=0), np.float32)


def _alike(side: float, other: float) -> bool:
    return 0.5 < side / other < 2


def _of_a_size(dice: list[SeenDie]) -> list[SeenDie]:
    """Dice thrown together are much of a size, which a die-like tray or speck is not."""
    sides = [die.side for die in dice if die.sure]
    usual = float(np.median(sides)) if sides else None
    return [die for die in dice if not usual or die.sure or _alike(die.side, usual)]
