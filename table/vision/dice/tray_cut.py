"""Cuts the tray out of a camera's picture, and says whether its dice have pixels enough."""

from collections.abc import Collection, Iterator

import cv2
import numpy as np

from calibration.camera import Array, Camera
from table.board.fields import Point
from table.vision.dice.seen import FEWEST_PIXELS_A_DIE, PIXELS_NEEDED, Image

USUAL_DIE = 16.0
"""Millimetres across a d6."""
POLYHEDRAL_DIE = 20.0
"""And across any other."""

_LEAST_DIE_IN_CUT = 25
"""Pixels. A coarser picture is enlarged."""
_LONGEST_SIDE = 1920
_FAR_TOO_COARSE = 0.6
"""As a share of the pixels that numerals need."""


class BesideTheBoard:
    """The tray in the picture of the board's camera, as if from above, with the far side up."""

    def __init__(self, at: Point, size: Point, camera: Camera) -> None:
        self.camera = camera
        self._scale = camera.scale_at(at)
        step = max(min(USUAL_DIE / _LEAST_DIE_IN_CUT, 1 / self._scale), max(size) / _LONGEST_SIDE)
        across = at[0] + np.arange(-size[0] / 2, size[0] / 2, step)
        away = at[1] - np.arange(-size[1] / 2, size[1] / 2, step)
        points = np.dstack(np.meshgrid(across, away, [USUAL_DIE]))
        pixels = camera.project(points).reshape(len(away), -1, 2).astype(np.float32)
        self._whole = not ((pixels < 0).any() or (pixels > camera.lens.size).any())
        self._across, self._down = cv2.split(pixels)
        self.die = USUAL_DIE / step
        """The pixels across a d6 in what it cuts."""

    def cut(self, image: Array) -> Image:
        return np.asarray(cv2.remap(image, self._across, self._down, cv2.INTER_CUBIC), np.uint8)

    def blurs(self, sides: int) -> bool:
        """Whether such a die's numerals are so coarse that even a sure reading may be wrong."""
        return sides != 6 and POLYHEDRAL_DIE * self._scale < _FAR_TOO_COARSE * PIXELS_NEEDED[sides]

    def advise(self, kinds: Collection[int]) -> Iterator[str]:
        """`kinds` are the dice that the game uses, by their sides."""
        if not self._whole:
            yield "Part of the dice tray is out of the picture. Move the tray, or raise the camera."
        widths = {6: USUAL_DIE * self._scale}
        widths |= {sides: POLYHEDRAL_DIE * self._scale for sides in kinds if sides != 6}
        if words := too_coarse(widths):
            yield f"{words} Give the tray a camera of its own, such as a spare phone."


def cut_area(image: Array, area: tuple[Point, Point] | None) -> Image:
    """The tray in the picture of its own camera. `area` is in shares of that picture."""
    if area:
        corners = np.sort(np.rint(np.multiply(area, image.shape[1::-1])).astype(int), axis=0)
        (left, top), (right, bottom) = corners
        image = image[top : bottom + 1, left : right + 1]
    return shrunk(np.ascontiguousarray(image, np.uint8), _LONGEST_SIDE)


def shrunk(image: Image, longest: float) -> Image:
    zoom = longest / max(image.shape)
    if zoom >= 1:
        return image
    size = [max(1, round(side * zoom)) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def pixels_needed(sides: int) -> int:
    """A d6 is taken to have pips."""
    return FEWEST_PIXELS_A_DIE if sides == 6 else PIXELS_NEEDED[sides]


def too_coarse(widths: dict[int, float]) -> str | None:
    """A sentence on the kind of die that falls furthest short, given each kind's pixels."""
    sides = min(widths, key=lambda sides: widths[sides] / pixels_needed(sides), default=None)
    if sides is None or widths[sides] >= pixels_needed(sides):
        return None
    width, needed = int(widths[sides]), pixels_needed(sides)
    return f"A d{sides} in the tray is {width} pixels wide and needs {needed}."
