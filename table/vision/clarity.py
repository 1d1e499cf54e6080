"""Where, and whether, a view can be trusted."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import Array
from table.board.fields import Point
from table.vision.change import halve, sameness, strongest
from table.vision.view import LEVELS_A_NAT, Box, Picture, View

_LED_MM = 8.0
_DAZZLING = 0.3 * LEVELS_A_NAT
_SPREAD = np.ones((5, 5), np.uint8)
_LEANING = 40.0
_BLURRED = 0.4
_BLANK = 0.3
_ELSEWHERE = 0.3


def unglared(view: View, pictures: Sequence[Picture], lights: Sequence[Point]) -> Array:
    """255 where the camera sees the table, and no LED dazzles it in any picture, newest first."""
    if not lights:
        return view.in_frame
    near, lit = view.box.mask(), view.box.mask()
    for x, y in view.pixels(lights).round().astype(int).tolist():
        cv2.circle(near, (x, y), round(_LED_MM / view.mm), 255, -1)
    for picture in reversed(pictures):
        levels = strongest(picture.pixels)
        usual = cv2.mean(levels, view.in_frame)[0]
        lit[levels > min(usual + _DAZZLING, 245)] = 255
    # A dark rim shows well, even within a ring of LEDs.
    dark = cv2.inRange(levels, np.zeros(1), np.array([usual - 2 * _DAZZLING]))
    glare: Array = cv2.subtract(cv2.dilate(lit, _SPREAD), cv2.dilate(dark, _SPREAD))
    return np.asarray(view.in_frame & ~(near & glare))


def watched(view: View, clear: Array) -> Array:
    """At half size: the clear part of the board, and of where miniatures lean over its edge."""
    space = np.vstack([view.pixels(view.sheet.outline, z) for z in (0, _LEANING)]) / 2
    small = cv2.threshold(halve(clear), 254, 255, cv2.THRESH_BINARY)[1]
    hull = cv2.convexHull(space.astype(np.float32)).reshape(-1, 2)
    return np.asarray(small & Box(0, 0, *small.shape[::-1]).mask(hull))


def is_elsewhere(now: Array, before: Array, in_frame: Array) -> bool:
    """Whether two views have next to nothing in common."""
    now, before, in_frame = (halve(halve(picture)) for picture in (now, before, in_frame))
    return sameness(now, before, in_frame) < _ELSEWHERE


class Clarity:
    """How much there is to see in a view."""

    def __init__(self, pixels: Array) -> None:
        fine = halve(np.ascontiguousarray(pixels[..., 1]))
        coarse = halve(halve(fine))
        self._detail, self._contrast = (
            float(cv2.mean(cv2.absdiff(level, cv2.blur(level, (5, 5))))[0])
            for level in (fine, coarse)
        )

    def is_blank_beside(self, other: "Clarity") -> bool:
        """The lights are out, or the lens is covered."""
        return self._contrast < _BLANK * other._contrast

    def is_blurred_beside(self, other: "Clarity") -> bool:
        return self._detail < _BLURRED * other._detail
