"""Upright close-ups of parts of the board, such as the network was trained on.

A tile is what the camera would see if it were aimed straight at that part, level, and zoomed to a
set number of pixels a millimetre. So every miniature stands upright and has its true size.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

import cv2
import numpy as np

from calibration.camera import Array, Camera
from table.vision.detect.network import SIDE_STEP
from table.vision.geometry.figure import FigureSize
from table.vision.geometry.rectified import Box

_CONTEXT = 8
"""Pixels kept beyond a miniature's own edge."""
_ZOOM = (0.6, 0.9), (1.0, 1.25)


class Tile:
    """The close-up that holds any `figure` whose base appears among some points of the table."""

    def __init__(self, camera: Camera, points: Array, figure: FigureSize, scale: float) -> None:
        self._camera = camera
        self._middle = np.append((points.min(axis=0) + points.max(axis=0)) / 2, 0)
        ray = self._middle - camera.position
        self._distance = float(np.linalg.norm(ray))
        self._forward = ray / self._distance
        self.tilt = math.acos(-self._forward[2])
        # From the side, one rank's bases come close behind another's, so it zooms in a little.
        self.scale = scale = scale * float(np.interp(self.tilt, *_ZOOM))
        self.heading = math.atan2(-ray[0], ray[1])
        """Radians by which "away from the camera" is turned from the board's y."""
        right = np.array([math.cos(self.heading), math.sin(self.heading), 0])
        self._axes = np.array([right, np.cross(self._forward, right)]) / scale
        self._origin = np.zeros(2)
        feet = self.pixels(np.column_stack([points, np.zeros(len(points))]))
        beside = max(figure.sides) / 2 * scale + _CONTEXT
        above = max(beside, figure.height * math.sin(self.tilt) * scale + _CONTEXT)
        low, high = feet.min(axis=0) - (beside, above), feet.max(axis=0) + beside
        size = np.ceil((high - low) / SIDE_STEP) * SIDE_STEP
        self._origin = (low + high - size) / 2
        self._size = int(size[0]), int(size[1])
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
        self._seen = camera.project(self._middle + (corners + self._origin) @ self._axes)
        self._to_frame = cv2.getPerspectiveTransform(corners.astype("f4"), self._seen.astype("f4"))

    def pixels(self, points: Array) -> Array:
        """Where points (N x 3) appear in the tile."""
        rays = points - self._camera.position
        flat = rays * self._distance / (rays @ self._forward)[:, None]
        return np.asarray(flat @ self._axes.T * self.scale**2 - self._origin)

    def ground(self, pixels: Array) -> Array:
        """The points of the table (N x 2) that lie behind these pixels of the tile."""
        return self._camera.cut(cv2.perspectiveTransform(pixels[None], self._to_frame)[0])

    def mm(self, at: Iterable[float], z: float) -> float:
        """The size of a pixel, for something that stands at this place."""
        depth = (np.array([*at, z]) - self._camera.position) @ self._forward
        return float(depth / self._distance / self.scale)

    def cut_from(self, image: Array) -> Array | None:
        """None if it lies outside the picture."""
        box = Box.around(self._seen, 4).meet(Box(0, 0, *image.shape[1::-1]))
        if box.empty:
            return None
        # Warping skips pixels, so a much finer picture is averaged down first.
        shrink = max(int(math.dist(*self._seen[:2]) / self._size[0] + 0.3), 1)
        part = box.of(image)
        if shrink > 1 and min(box.shape) >= shrink:
            part = cv2.resize(part, None, None, 1 / shrink, 1 / shrink, cv2.INTER_AREA)
        x, y = (0.5 - box.origin) / shrink - 0.5
        warp = np.array([[1 / shrink, 0, x], [0, 1 / shrink, y], [0, 0, 1]]) @ self._to_frame
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(part, warp, self._size, None, flags, cv2.BORDER_REPLICATE)


def cover(wanted: Array, longest: int, border: float) -> list[Box]:
    """Boxes that hold all of a mask, and take little work if each is given a `border`."""

    def work(box: Box) -> float:
        return math.prod(side + 2 * border for side in box.shape)

    outlines, _ = cv2.findContours(wanted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [part for each in outlines for part in _split(wanted, Box.around(each), longest)]
    joined = True
    while joined:
        joined, taken = False, set()
        for (one, first), (other, second) in combinations(enumerate(boxes[:]), 2):
            if one not in taken and other not in taken:
                both = first.join(second)
                if max(both.shape) <= longest and work(both) <= work(first) + work(second):
                    joined, boxes[one] = True, both
                    taken |= {one, other}
                    boxes[other] = Box(0, 0, 0, 0)
        boxes = [box for box in boxes if not box.empty]
    return boxes


def _split(wanted: Array, box: Box, longest: int) -> Iterator[Box]:
    height, width = box.shape
    xs = np.linspace(box.left, box.right, -(-width // longest) + 1).astype(int).tolist()
    ys = np.linspace(box.top, box.bottom, -(-height // longest) + 1).astype(int).tolist()
    for left, right in pairwise(xs):
        for top, bottom in pairwise(ys):
            x, y, wide, high = cv2.boundingRect(wanted[top:bottom, left:right])
            if wide:
                yield Box(left + x, top + y, left + x + wide, top + y + high)
