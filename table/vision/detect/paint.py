"""How a miniature is painted: the mix of colours on its base and on its body.

A mix does not depend on which way the miniature faces, and only a little on where it stands.
"""

import cv2
import numpy as np

from calibration.camera import Array
from table.vision.detect.network import Peak

_BINS = 12
SIZE = 2 * _BINS**3

_BRIGHTEST = 2.85
_VIVID = 0.6
_SHARES = (0.4, 0.6)
_AXES = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [1, -0.5, -0.5]], np.float32).T


def _smear(sigma: float) -> Array:
    apart = np.subtract.outer(np.arange(_BINS), np.arange(_BINS))
    return np.asarray(np.exp(-0.5 * (apart / sigma) ** 2), np.float32)


def _sunflower(count: int, inner: float, outer: float) -> Array:
    """Points spread evenly over a ring about the origin."""
    steps = np.arange(count)
    radii = np.sqrt(inner**2 + (outer**2 - inner**2) * (steps + 0.5) / count)
    turns = steps * np.pi * (3 - np.sqrt(5))
    return np.asarray(radii[:, None] * np.column_stack([np.cos(turns), np.sin(turns)]))


# Brightness changes with every shadow, so it is remembered less exactly than colour.
_SMEAR_BRIGHTNESS, _SMEAR_COLOUR = _smear(0.9), _smear(0.6)
_BASE, _BODY = _sunflower(160, 0.3, 0.9), _sunflower(300, 0, 0.65)
# Heights in an order that has nothing to do with the pattern's own.
_HEIGHTS = np.outer(0.15 + 0.6 * (np.arange(len(_BODY)) * np.sqrt(2) % 1), (0, -1))


def describe(nats: Array, mask: Array, peak: Peak, tilt: float) -> Array:
    """A unit vector, from a tile's colours in nats and its mask of miniatures."""
    flat = np.array([1, np.cos(tilt)]) * peak.width / 2
    parts = _BASE * flat, _BODY * flat + _HEIGHTS * peak.height * np.sin(tilt)
    mixes = []
    for share, points in zip(_SHARES, parts, strict=True):
        x, y = (peak.pixel + points).T[:, None].astype(np.float32)
        colours, weights = (cv2.remap(layer, x, y, cv2.INTER_LINEAR)[0] for layer in (nats, mask))
        mixes.append(share * _mix(colours, weights**2))
    return np.sqrt(np.concatenate(mixes))


def _mix(colours: Array, weights: Array) -> Array:
    axes = colours @ _AXES
    axes[:, 0] /= _BRIGHTEST
    axes[:, 1:] = (np.tanh(axes[:, 1:] / _VIVID) + 1) / 2
    bins = np.clip(axes * _BINS, 0, _BINS - 1).astype(int) @ [_BINS**2, _BINS, 1]
    counts = np.bincount(bins, weights + 1e-4, _BINS**3).astype(np.float32)
    mix = _SMEAR_COLOUR @ counts.reshape(-1, _BINS, _BINS) @ _SMEAR_COLOUR
    mix = (_SMEAR_BRIGHTNESS @ mix.reshape(_BINS, -1)).ravel()
    return np.asarray(mix / mix.sum())
