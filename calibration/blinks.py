"""Finds numbered lights in a camera's picture, from the code that each one blinks.

A code is a row of digits from 0 to 3. For each digit there are four pictures, and a light is on in
the one that its digit names. So only a quarter are on at once, which keeps glow and current low,
and every picture is about as bright as the last, which keeps the camera's exposure still. Room
light cancels out, since each pixel only has to say which of four pictures was its brightest.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from scipy import ndimage

from calibration.camera import Array, CalibrationError

Pixel: TypeAlias = tuple[float, float]
Show: TypeAlias = Callable[[Array], None]
"""Takes a byte each of red, green and blue for every light (N x 3)."""
Grab: TypeAlias = Callable[[], Array]
"""Waits for the camera's next picture, grey or BGR."""

MOST_LAG = 90
"""Pictures between showing something and seeing it."""

_BASE = 4
_SPARE_DIGITS = 3
"""So that few of the codes that noise or a blend of two lights spells belong to any light."""
_LEVELS = (255, 120, 55)
"""Dazzling lights run together in the picture, so they are tried again, dimmer."""
_FAINTEST, _CLEAR, _DAZZLING = 8, 20, 60
"""Levels of 255 by which a light stands out."""
_REFLECTION = 0.25
"""A light this much weaker than most is only the glow of one that is hidden."""


class _Spot(NamedTuple):
    pixel: Pixel
    strength: float


def find_lights(
    count: int, show: Show, grab: Grab, progress: Callable[[int, int], None] = lambda *_: None
) -> list[Pixel | None]:
    """Each light's pixel, or None if it is hidden. `progress` hears of each digit of each round."""
    digits = math.ceil(math.log(count, _BASE)) + _SPARE_DIGITS
    codes = np.random.default_rng(0).choice(_BASE**digits, count, replace=False)
    found: dict[int, _Spot] = {}
    strength = 0.0
    try:
        stage = _Stage(count, show, grab)
        for level in _LEVELS:
            seen = _locate(codes, *_watch(stage, codes, digits, level, progress))
            found = seen | found | {n: spot for n, spot in seen.items() if spot.strength > _CLEAR}
            brighter, strength = strength, _usual_strength(seen)
            if strength < min(brighter, _DAZZLING):
                break
    finally:
        show(np.zeros((count, 3), np.uint8))
    if not found:
        raise CalibrationError(
            "no light could be told apart; dim the room, and keep the table still"
        )
    return [found[index].pixel if index in found else None for index in range(count)]


class _Stage:
    """Shows a pattern, and waits until the camera has caught up with it."""

    def __init__(self, count: int, show: Show, grab: Grab) -> None:
        self._show, self._grab = show, grab
        dark = np.zeros(count, np.uint8)
        self._light(dark)
        quiet = [self._look() for _ in range(6)]
        noise = np.median([_difference(quiet[k], quiet[k + 1]) for k in range(5)])
        self._change = max(_FAINTEST, 2 * float(noise))
        self._last = quiet[-1]
        self._lag = 0
        for levels in (dark + 255, dark) * 2:
            waited = self._wait_for(levels, 0, MOST_LAG)
            if waited == MOST_LAG:
                raise CalibrationError(
                    "the camera does not see the lights blink; check that they have power and "
                    "are in the picture, and dim the room"
                )
            self._lag = max(self._lag, waited)

    def picture_of(self, levels: Array) -> Array:
        self._wait_for(levels, math.ceil(1.3 * self._lag), 2 * self._lag + 15)
        return self._last

    def _wait_for(self, levels: Array, least: int, most: int) -> int:
        """How many pictures came before the first that was different."""
        self._light(levels)
        waited = 0
        while waited < most:
            if _difference(self._look(), self._last) > self._change and waited >= least:
                break
            waited += 1
        # That first one may have been exposed partly to the old pattern, and may come twice.
        self._grab()
        self._last = self._look()
        return waited

    def _light(self, levels: Array) -> None:
        self._show(np.repeat(levels.astype(np.uint8)[:, None], 3, axis=1))

    def _look(self) -> Array:
        """What stands out from its surroundings, which flicker and broad glow do not."""
        picture = self._grab()
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture
        wide = 2 * (max(grey.shape) // 40) + 1
        near, around = (cv2.boxFilter(grey, cv2.CV_32F, (side, side)) for side in (3, wide))
        return np.asarray(near - around)


def _difference(first: Array, second: Array) -> float:
    """The most by which two pictures differ, beyond what a change of exposure explains."""
    a, b = first[::4, ::4], second[::4, ::4]
    gain = np.clip(np.sum(a * b) / (np.sum(b * b) + 1), 0.7, 1.4)
    return cv2.norm(first, second * np.float32(gain), cv2.NORM_INF)


def _watch(
    stage: _Stage, codes: Array, digits: int, level: int, progress: Callable[[int, int], None]
) -> tuple[Array, Array, Array]:
    """For each pixel, the code that it spelled, and the least and mean margins of its digits."""
    spelled, margins = [], []
    for place in range(digits):
        wanted = codes // _BASE**place % _BASE
        best = stage.picture_of(level * (wanted == 0))
        second, digit = np.full_like(best, -np.inf), np.zeros(best.shape, np.uint8)
        for value in range(1, _BASE):
            picture = stage.picture_of(level * (wanted == value))
            digit[picture > best] = value
            second, best = np.maximum(second, np.minimum(picture, best)), np.maximum(picture, best)
        spelled.append(digit)
        margins.append(best - second)
        progress(place + 1, digits)
    code = sum(digit.astype(np.int32) * _BASE**place for place, digit in enumerate(spelled))
    return np.asarray(code), np.min(margins, axis=0), np.mean(margins, axis=0)


def _locate(codes: Array, spelled: Array, least: Array, mean: Array) -> dict[int, _Spot]:
    """The middle of the clearest patch that spelled each light's code."""
    owners = np.zeros(max(codes.max(), spelled.max()) + 1, np.int32)
    owners[codes] = np.arange(1, len(codes) + 1)
    owner = owners[spelled] * (least > _FAINTEST / 2)
    spots = {}
    for index, box in enumerate(ndimage.find_objects(owner)):
        if box is None:
            continue
        clear = mean[box] * (owner[box] == index + 1)
        patches, _ = ndimage.label(clear > clear.max() / 2)
        y, x = ndimage.center_of_mass(clear * (patches == patches.flat[clear.argmax()]))
        spots[index] = _Spot((float(x + box[1].start), float(y + box[0].start)), float(clear.max()))
    weakest = max(_FAINTEST, _REFLECTION * _usual_strength(spots))
    return {index: spot for index, spot in spots.items() if spot.strength >= weakest}


def _usual_strength(spots: dict[int, _Spot]) -> float:
    return float(np.median([spot.strength for spot in spots.values()] or [0]))
