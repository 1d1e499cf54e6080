"""The table as if seen from straight above.

In such a view a level thing keeps its shape at any height: a round base is a circle on the mat
and on a roof. Height only pushes things outwards from the point under the lens.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Array, Camera
from table.board.fields import Point
from table.board.shapes import rectangle

LEVELS_A_NAT = 90.0
"""Views hold logarithms, in which a change of light adds the same to every colour it falls on."""

_BLACK = 16
_LOGARITHM = np.round(LEVELS_A_NAT * np.log1p(np.arange(256) / _BLACK)).clip(0, 255).astype("u1")
_EXPONENTIAL = np.round(_BLACK * np.expm1(np.arange(256) / LEVELS_A_NAT)).clip(0, 255).astype("u1")
_CLOSE_UP = 240
_FLIP = np.array([1.0, -1.0])


class Box(NamedTuple):
    """Whole pixels, the right and bottom ones excluded."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, pixels: Array, pad: float = 0) -> Self:
        flat = pixels.reshape(-1, 2)
        low, high = np.floor(flat.min(axis=0) - pad), np.ceil(flat.max(axis=0) + pad) + 1
        return cls(int(low[0]), int(low[1]), int(high[0]), int(high[1]))

    @property
    def origin(self) -> Array:
        return np.array(self[:2])

    @property
    def corners(self) -> Array:
        return np.array([self[:2], (self.right - 1, self.bottom - 1)])

    @property
    def shape(self) -> tuple[int, int]:
        return max(self.bottom - self.top, 0), max(self.right - self.left, 0)

    @property
    def area(self) -> int:
        return math.prod(self.shape)

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def meet(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def shifted(self, by: Array, within: "Box") -> "Box":
        """Moved by whole pixels, but not out of another box."""
        room = np.subtract(within, self)
        x, y = np.clip(np.round(by), room[:2], room[2:]).astype(int).tolist()
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def of(self, picture: Array, held: "Box | None" = None) -> Array:
        """This part of a picture of the whole view, or of a picture of the box `held`."""
        left, top = held[:2] if held else (0, 0)
        return picture[self.top - top : self.bottom - top, self.left - left : self.right - left]

    def mask(self, *polygons: Array) -> Array:
        """255 inside any of the polygons, and 0 in the rest of this box."""
        mask = np.zeros(self.shape, np.uint8)
        for polygon in polygons:
            cv2.fillPoly(mask, [np.round(polygon - self.origin).astype(np.int32)], 255)
        return mask


@dataclass(frozen=True, eq=False)
class Picture:
    """A settled view, and how the light in it differs from the game's first, in nats."""

    pixels: Array
    tint: Array


@dataclass(frozen=True)
class Sheet:
    """The part of the table that a view covers: the board and a margin."""

    board: Point
    margin: float
    mm: float
    """The side of a pixel."""

    @property
    def box(self) -> Box:
        width, depth = (8 * int(np.ceil((s + 2 * self.margin) / self.mm / 8)) for s in self.board)
        return Box(0, 0, width, depth)

    @property
    def origin(self) -> Array:
        return np.array([-self.margin, self.board[1] + self.margin])

    @property
    def outline(self) -> Array:
        """The board's corners, in millimetres."""
        return np.array(rectangle((self.board[0] / 2, self.board[1] / 2), *self.board))

    def holds(self, points: Array) -> Array:
        """Which points lie on the board."""
        return np.asarray(((points >= 0) & (points <= self.board)).all(axis=-1))


class View:
    """A sheet through a camera. Pixel rows run from the far edge to the near one."""

    def __init__(self, camera: Camera, sheet: Sheet, source: tuple[int, int] | None = None) -> None:
        """`source` is the size to which frames are shrunk first, if not the one that suits."""
        self.camera, self.sheet, self.mm, self.box = camera, sheet, sheet.mm, sheet.box
        self._origin = sheet.origin
        self._source = source or _suitable_size(camera, sheet)
        (left, far), size = self._origin, self.box[2:]
        to_board = np.array([[sheet.mm, 0, left], [0, -sheet.mm, far], [0, 0, 1]])
        shrunk = replace(camera, lens=camera.lens.resized(self._source))
        self._maps = shrunk.ground_maps(to_board, size)
        self.in_frame: Array = cv2.inRange(self._maps[0], np.ones(2), np.array(self._source) - 3.0)
        """255 where the camera sees this part of the table."""

    def rectify(self, image: Array) -> Array:
        if image.shape[1::-1] != self._source:
            image = cv2.resize(image, self._source, interpolation=cv2.INTER_AREA)
        return cv2.remap(image, *self._maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def take(self, image: Array) -> Array:
        """A frame's picture on this sheet, in logarithms."""
        return cv2.LUT(self.rectify(image), _LOGARITHM)

    def scale(self, z: float) -> float:
        """Pixels to the millimetre at a height."""
        lens = float(self.camera.position[2])
        return lens / max(lens - z, lens / 4) / self.mm

    def pixels(self, points: ArrayLike, z: float = 0.0) -> Array:
        under = self.camera.position[:2]
        offset = (np.asarray(points, float) - under) * self.scale(z)
        return np.asarray((offset + (under - self._origin) / self.mm) * _FLIP)

    def points(self, pixels: ArrayLike, z: float = 0.0) -> Array:
        under = self.camera.position[:2]
        offset = np.asarray(pixels, float) * _FLIP - (under - self._origin) / self.mm
        return np.asarray(under + offset / self.scale(z))

    def lean(self, point: ArrayLike, z: float, height: float) -> Array:
        """From the foot of an upright thing to its top, in pixels."""
        return np.asarray(self.pixels(point, z + height) - self.pixels(point, z))


def in_colour(picture: Array) -> Array:
    """A view's logarithms as ordinary colours."""
    return cv2.LUT(picture, _EXPONENTIAL)


def close_up(picture: Array, polygon: Array) -> bytes:
    """A JPEG of a view around a polygon, with a ring drawn round it."""
    (x, y), radius = cv2.minEnclosingCircle(polygon.astype(np.float32))
    side = round(5 * radius)
    crop = cv2.getRectSubPix(picture, (side, side), (x, y))
    large = cv2.resize(in_colour(crop), (_CLOSE_UP,) * 2, interpolation=cv2.INTER_CUBIC)
    cv2.circle(large, (_CLOSE_UP // 2,) * 2, _CLOSE_UP // 5, (255, 255, 255), 2, cv2.LINE_AA)
    return cv2.imencode(".jpg", large, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def _suitable_size(camera: Camera, sheet: Sheet) -> tuple[int, int]:
    """Remapping skips pixels, so a much finer frame is averaged down first."""
    finer = camera.scale_at(np.divide(sheet.board, 2)) * sheet.mm
    shrink = max(int(finer + 0.25), 1)
    return camera.lens.size[0] // shrink, camera.lens.size[1] // shrink
