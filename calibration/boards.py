"""The chequered boards that a lens is measured with, and finding them in a picture."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from calibration.camera import Array, CalibrationError

FEWEST_CORNERS = 8

_WORKING_SIDE = 1280


@dataclass(frozen=True, eq=False)
class Sighting:
    """A board's corners: where they are on it (N x 3), and in the picture (N x 2)."""

    points: Array
    pixels: Array


class Board(Protocol):
    def find(self, grey: Array) -> Sighting | None: ...


@dataclass(frozen=True)
class Charuco:
    """Squares with a marker in each white one, so that a part of it is enough."""

    squares: tuple[int, int]
    square: float
    marker: float
    dictionary: str
    first_id: int = 0

    def __post_init__(self) -> None:
        if not 0.01 <= self.marker < self.square:
            raise CalibrationError("a marker is smaller than its square; check both sizes")
        if self._ids[-1] >= len(self._book.bytesList):
            raise CalibrationError(
                f"this board has {len(self._ids)} markers, and {self.dictionary} too few; "
                "check the squares and the dictionary"
            )

    def layout(self, legacy: bool = False) -> cv2.aruco.CharucoBoard:
        board = cv2.aruco.CharucoBoard(
            self.squares, self.square, self.marker, self._book, self._ids
        )
        board.setLegacyPattern(legacy)
        return board

    def find(self, grey: Array) -> Sighting | None:
        """Before OpenCV 4.6, a board with an even number of rows began with the other colour."""
        layouts = (False, True) if self.squares[1] % 2 == 0 else (False,)
        found = [seen for legacy in layouts if (seen := _corners(self.layout(legacy), grey))]
        return max(found, key=lambda seen: len(seen.points), default=None)

    @property
    def _book(self) -> cv2.aruco.Dictionary:
        return cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, self.dictionary))

    @property
    def _ids(self) -> Array:
        return self.first_id + np.arange(self.squares[0] * self.squares[1] // 2, dtype=np.int32)


PRINTED_BOARD = Charuco((7, 9), 24.0, 18.0, "DICT_5X5_1000", first_id=900)
"""Fits A4 and Letter. Its ids are far from any that a table is likely to use."""


@dataclass(frozen=True)
class Chessboard:
    """Plain squares, all of which have to be in the picture."""

    inner_corners: tuple[int, int]

    def find(self, grey: Array) -> Sighting | None:
        zoom = min(1, _WORKING_SIDE / max(grey.shape))
        small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE
        found, rough = cv2.findChessboardCorners(
            small, self.inner_corners, flags=flags | cv2.CALIB_CB_FAST_CHECK
        )
        if not found:
            return None
        columns, rows = self.inner_corners
        grid = (np.reshape(rough, (rows, columns, 2)) + 0.5) / zoom - 0.5
        gap = min(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min() for axis in (0, 1))
        reach = int(np.clip(gap / 3, 2, 11))
        until = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 30, 0.01)
        start = grid.reshape(-1, 1, 2).astype(np.float32)
        pixels = cv2.cornerSubPix(grey, start, (reach, reach), (-1, -1), until)
        points = [(column, row, 0) for row in range(rows) for column in range(columns)]
        return Sighting(np.array(points, np.float32), np.reshape(pixels, (-1, 2)))


def _corners(board: cv2.aruco.CharucoBoard, grey: Array) -> Sighting | None:
    pixels, ids, _, _ = cv2.aruco.CharucoDetector(board).detectBoard(grey)
    if ids is None or np.size(ids) < FEWEST_CORNERS:
        return None
    points = np.reshape(board.getChessboardCorners(), (-1, 3))[np.ravel(ids)]
    # One row of corners, with a stray or none, does not fix the board's plane.
    if any(np.unique(axis, return_counts=True)[1].max() > len(axis) - 3 for axis in points.T[:2]):
        return None
    return Sighting(points.astype(np.float32), np.reshape(pixels, (-1, 2)))
