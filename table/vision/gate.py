"""The cheap watch kept on every frame, so that hard work waits until something has changed."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import Array, Camera
from table.board.fields import Point
from table.vision.change import halve, strongest
from table.vision.view import Sheet

_THUMBNAIL_MM = 3.5
_FAINTEST, _BOLDEST = 9.0, 28.0
_NOISE_MULTIPLE = 5.0
_LED_MM = 6.0


class Gate:
    def __init__(self, camera: Camera, sheet: Sheet, lights: Sequence[Point]) -> None:
        scale = camera.scale_at(np.divide(sheet.board, 2))
        shrink = max(round(scale * _THUMBNAIL_MM), 1)
        width, height = (max(side // shrink // 2, 1) for side in camera.lens.size)
        self.size = 2 * width, 2 * height
        """Of a thumbnail."""

        def cells(points: Sequence[Point] | Array, z: float) -> Array:
            pixels = camera.project(np.column_stack([points, np.full(len(points), z)]))
            return np.asarray(np.round(pixels * width / camera.lens.size[0]), np.int32)

        self._watched: Array = np.zeros((height, width), np.uint8)
        space = np.vstack([cells(sheet.outline, 0), cells(sheet.outline, 60)])
        cv2.fillConvexPoly(self._watched, cv2.convexHull(space), 255)
        self._watched = cv2.dilate(self._watched, np.ones((5, 5), np.uint8))
        for x, y in cells(lights, 0).tolist() if lights else ():
            cv2.circle(self._watched, (x, y), round(_LED_MM * scale / shrink / 2), 0, -1)

    def thumbnail(self, image: Array) -> Array:
        return cv2.resize(image, self.size, interpolation=cv2.INTER_LINEAR)

    def glance(self, thumbnail: Array) -> Array:
        return halve(thumbnail)

    def differ(self, glance: Array, other: Array | None) -> bool:
        """Whether two glances differ by more than noise and exposure."""
        if other is None or other.shape != glance.shape:
            return True
        now, then = (np.array(cv2.mean(g, self._watched)[:3]) + 1 for g in (glance, other))
        amount = strongest(cv2.absdiff(glance, cv2.transform(other, np.diag(now / then))))
        noise = _NOISE_MULTIPLE * cv2.mean(amount, self._watched)[0]
        least = min(max(noise, _FAINTEST * min(now.mean() / 100, 1)), _BOLDEST)
        return cv2.countNonZero(cv2.threshold(amount, least, 255, 0)[1] & self._watched) >= 2
