"""Runs the convolutional network that finds miniatures in a tile.

`training/tracker/train_finder.py` makes `finder.onnx`, from drawn scenes alone.
"""

import math
from dataclasses import dataclass
from importlib.resources import files

import cv2
import numpy as np
from scipy.special import expit

from calibration.camera import Array

LOOK_SIZE = 32
SIDE_STEP = 16
"""A tile's sides are multiples of this."""

_STRIDE, _LOOK_STRIDE = 4, 8
_FAINTEST = -3.5
"""The log odds below which a peak is not reported."""
_USUAL_SIZES = np.array([28.0, 1.0, 40.0])
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Peak:
    """What the network makes of one place in a tile. Lengths are the tile's pixels."""

    pixel: Array
    """The centre of the base, even if that is hidden."""
    odds: float
    width: float
    length: float
    height: float
    long_turn: float
    """Degrees by which an oblong base is turned from pointing away."""
    square_turn: float
    behind: float
    """The share of its base that terrain hides."""
    look: Array
    """A unit vector. Copies of one sculpt, painted alike, have nearly the same."""


class Network:
    """The finder. It keeps its working memory, so each thread needs its own."""

    def __init__(self) -> None:
        data = files(__package__).joinpath("finder.onnx").read_bytes()
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(data, np.uint8))

    def run(self, picture: Array, tilt: float) -> tuple[list[Peak], Array]:
        """The peaks, and the chance that each pixel shows a miniature. `tilt` is in radians."""
        planes = np.empty((1, 4, *picture.shape[:2]), np.float32)
        planes[0, :3] = np.moveaxis(picture, 2, 0) / np.float32(58) - 2
        planes[0, 3] = 2 * math.sin(tilt) - 1
        self._net.setInput(planes)
        maps, looks = (np.asarray(out[0]) for out in self._net.forward(["maps", "looks"]))
        heat = maps[0]
        cells = np.argwhere((heat > _FAINTEST) & (heat >= cv2.dilate(heat, _SQUARE))).tolist()
        peaks = [_peak(maps, looks, row, column) for row, column in cells]
        return peaks, expit(cv2.resize(maps[11], picture.shape[1::-1]))


def _peak(maps: Array, looks: Array, row: int, column: int) -> Peak:
    """Each cell round the peak gives its own estimate, and the likelier ones count for more."""
    top, left = max(row - 1, 0), max(column - 1, 0)
    near = maps[:, top : row + 2, left : column + 2].astype(float)
    near[1:3] += np.mgrid[top : top + near.shape[1], left : left + near.shape[2]][::-1]
    own = near[1:3, row - top, column - left, None, None]
    weights = expit(near[0]) ** 2 * (np.hypot(*(near[1:3] - own)) < 1)
    mean = (near * weights).sum(axis=(1, 2)) / weights.sum()
    pixel = (mean[1:3] + 0.5) * _STRIDE - 0.5
    width, aspect, height = (np.exp(mean[3:6] / 3) * _USUAL_SIZES).tolist()
    x, y = ((pixel + 0.5) / _LOOK_STRIDE - 0.5).tolist()
    across, down = (
        np.maximum(1 - np.abs(np.arange(size) - np.clip(at, 0, size - 1)), 0)
        for at, size in ((x, looks.shape[2]), (y, looks.shape[1]))
    )
    look = (looks @ across @ down).astype(np.float32)
    return Peak(
        pixel,
        float(maps[0, row, column]),
        width,
        width * max(aspect, 1),
        height,
        math.degrees(math.atan2(mean[7], mean[6])) / 2,
        math.degrees(math.atan2(mean[9], mean[8])) / 4,
        float(expit(mean[10])),
        look / np.linalg.norm(look),
    )
