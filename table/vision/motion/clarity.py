"""Where, and whether, a view can be trusted."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import Array
from table.board.fields import Point
from table.vision.geometry.rectified import LEVELS_A_NAT, Rectifier
from table.vision.motion.change import detail, halve, sameness, strongest

_LED_MM = 8.0
_DAZZLING = 0.3 * LEVELS_A_NAT
_SPREAD = np.ones((5, 5), np.uint8)
_BLURRED = 0.4
_BLANK = 0.3
_ELSEWHERE = 0.3


def unglared(view: Rectifier, pictures: Sequence[Array], lights: Sequence[Point]) -> Array:
    """255 where the camera sees the table, and no LED dazzles it in any picture, newest first."""
    if not lights:
        return view.in_frame
    near, lit = view.box.mask(), view.box.mask()
    for x, y in view.pixels(lights).round().astype(int).tolist():
        cv2.circle(near, (x, y), round(_LED_MM / view.mm), 255, -1)
    for picture in reversed(pictures):
        levels = strongest(picture)
        usual = cv2.mean(levels, view.in_frame)[0]
        lit[levels > min(usual + _DAZZLING, 245)] = 255
    # A dark rim shows well, even within a ring of LEDs.
    dark = cv2.inRange(levels, np.zeros(1), np.array([usual - 2 * _DAZZLING]))
    glare: Array = cv2.subtract(cv2.dilate(lit, _SPREAD), cv2.dilate(dark, _SPREAD))
    return np.asarray(view.in_frame & ~(near & glare))


def is_elsewhere(now: Array, before: Array, in_frame: Array) -> bool:
    """Whether two views have next to nothing in common."""
    now, before, in_frame = (halve(halve(picture)) for picture in (now, before, in_frame))
    return sameness(now, before, in_frame) < _ELSEWHERE


class Clarity:
    """How much there is to see in a view."""

    def __init__(self, pixels: Array) -> None:
        self._detail, self._contrast = detail(pixels), detail(halve(halve(pixels)))

    def is_blank_beside(self, other: "Clarity") -> bool:
        """The lights are out, or the lens is covered."""
        return self._contrast < _BLANK * other._contrast

    def is_blurred_beside(self, other: "Clarity") -> bool:
        return self._detail < _BLURRED * other._detail
