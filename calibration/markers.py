"""Finding square markers in a picture, with corners good to about a tenth of a pixel."""

from collections.abc import Collection
from typing import TypeAlias

import cv2
import numpy as np

from calibration.camera import Array

Found: TypeAlias = dict[int, Array]
"""Each marker's corners (4 x 2 pixels), clockwise from its printed top left."""

_WORKING_SIDE = 2000
_SMALLEST_PERIMETER = 40
_ALONG_AN_EDGE = np.linspace(0.15, 0.85, 16)
_ACROSS_AN_EDGE = np.linspace(-1, 1, 17)


def marker_corners(size: float, at: tuple[float, float] = (0, 0), angle: float = 0.0) -> Array:
    """The corners (4 x 2) of a marker lying flat, in the order of `Found`."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    square = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) * size / 2
    return np.asarray(square @ np.array([[cos, sin], [-sin, cos]]) + at)


class MarkerReader:
    """Reads the `wanted` markers of one of OpenCV's dictionaries, and ignores all others."""

    def __init__(self, dictionary: str, wanted: Collection[int]) -> None:
        self._dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dictionary))
        self._wanted = frozenset(wanted)

    def read(self, grey: Array, mirrored: bool = False, expected: Collection[int] = ()) -> Found:
        """One quick pass, then slower ones for as long as an `expected` marker is missing."""
        if not self._wanted:
            return {}
        if mirrored:
            flipped = self.read(cv2.flip(grey, 1), expected=expected)
            return {key: at * (-1, 1) + (grey.shape[1] - 1, 0) for key, at in flipped.items()}
        fit = _WORKING_SIDE / max(grey.shape)
        passes = [(min(fit, 1), (13,)), (1, (5, 23)), (max(fit, 1), (9, 33))]
        found: Found = {}
        for zoom, windows in passes:
            found = self._detect(grey, zoom, windows) | found
            if found.keys() >= set(expected):
                break
        cells = self._dictionary.markerSize + 2
        return {key: _sharpen(grey, corners, cells) for key, corners in found.items()}

    def _detect(self, grey: Array, zoom: float, windows: tuple[int, ...]) -> Found:
        if zoom != 1:
            method = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_LINEAR
            grey = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=method)
        settings = cv2.aruco.DetectorParameters()
        settings.adaptiveThreshWinSizeMin = windows[0]
        settings.adaptiveThreshWinSizeMax = windows[-1]
        settings.adaptiveThreshWinSizeStep = max(windows[-1] - windows[0], 1)
        settings.minMarkerPerimeterRate = _SMALLEST_PERIMETER * max(zoom, 1) / max(grey.shape)
        # By default a tag's white margin, outlined on a dark roof, is taken for the tag itself.
        settings.minMarkerDistanceRate = 0.04
        corners, ids, _ = cv2.aruco.ArucoDetector(self._dictionary, settings).detectMarkers(grey)
        keys = [] if ids is None else np.ravel(ids).tolist()
        return {
            int(key): (np.reshape(square, (4, 2)).astype(float) + 0.5) / zoom - 0.5
            for key, square in zip(keys, corners, strict=True)
            if key in self._wanted
        }


def _sharpen(grey: Array, corners: Array, cells: int) -> Array:
    """Corners as the crossings of lines fitted to whole edges, which blur does not round off."""
    side = float(np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1).mean())
    reach = max(0.6 * side / cells, 1.5)
    sharp = corners
    for _ in range(2):
        lines = np.array([_edge(grey, sharp[k - 1], sharp[k], reach) for k in range(4)])
        crossings = np.cross(lines, np.roll(lines, -1, 0))
        if np.abs(crossings[:, 2]).min() < 0.1:
            return corners
        sharp = crossings[:, :2] / crossings[:, 2:]
        if np.abs(sharp - corners).max() > 2 * reach:
            return corners
    return sharp


def _edge(grey: Array, start: Array, end: Array, reach: float) -> Array:
    """The line (a, b, c) of the step from black to white that lies near start-end."""
    along = (end - start) / np.linalg.norm(end - start)
    outward = np.array([along[1], -along[0]])
    feet = start + _ALONG_AN_EDGE[:, None] * (end - start)
    across = _ACROSS_AN_EDGE * reach
    grid = feet[:, None] + across[None, :, None] * outward
    x, y = np.moveaxis(grid, 2, 0).astype(np.float32)
    levels = cv2.remap(grey, x, y, cv2.INTER_LINEAR).astype(float)
    # Blur spreads light, not its encoded value, evenly about an edge.
    rise = np.maximum(np.diff(levels**2.2, axis=1), 0) ** 2 + 1e-6
    offsets = rise @ ((across[1:] + across[:-1]) / 2) / rise.sum(axis=1)
    slope, middle = np.polyfit(_ALONG_AN_EDGE, offsets, 1)
    straying = offsets - (slope * _ALONG_AN_EDGE + middle)
    slope, middle = np.polyfit(_ALONG_AN_EDGE, offsets, 1, w=1 / np.hypot(straying, 0.3))
    line = np.cross([*(start + middle * outward), 1], [*(end + (middle + slope) * outward), 1])
    return np.asarray(line / np.hypot(*line[:2]))
