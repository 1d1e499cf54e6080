"""How a miniature is painted: the mix of colours on its base and on its body.

A mix does not depend on which way the miniature faces, and only a little on where it stands.
"""

import numpy as np

from calibration.camera import Array

_BINS = 12
SIZE = 2 * _BINS**3

_BRIGHTEST = 2.85
_VIVID = 0.6
_SHARES = (0.4, 0.6)
_AXES = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -1, 1], [1, -0.5, -0.5]], np.float32).T


def _smear(sigma: float) -> Array:
    apart = np.subtract.outer(np.arange(_BINS), np.arange(_BINS))
    return np.asarray(np.exp(-0.5 * (apart / sigma) ** 2), np.float32)


# Brightness changes with every shadow, so it is remembered less exactly than colour.
_SMEAR_BRIGHTNESS, _SMEAR_COLOUR = _smear(0.9), _smear(0.6)


def describe(base: tuple[Array, Array], body: tuple[Array, Array]) -> Array:
    """Unit vectors (N x SIZE), from colours in nats (N x K x 3) and their weights (N x K)."""
    parts = zip(_SHARES, (base, body), strict=True)
    return np.sqrt(np.hstack([share * _mix(*part) for share, part in parts]))


def likeness(paints: Array, known: Array) -> Array:
    """For each of the paints, from 0 to 1: how near it comes to any of those known."""
    return np.asarray((paints @ known.T).max(axis=1))


def _mix(colours: Array, weights: Array) -> Array:
    axes = colours.astype(np.float32) @ _AXES
    axes[..., 0] /= _BRIGHTEST
    axes[..., 1:] = (np.tanh(axes[..., 1:] / _VIVID) + 1) / 2
    bins = np.clip(axes * _BINS, 0, _BINS - 1).astype(int) @ [_BINS**2, _BINS, 1]
    bins += np.arange(len(bins))[:, None] * _BINS**3
    counts = np.bincount(bins.ravel(), weights.ravel() + 1e-4, len(bins) * _BINS**3)
    mix = _SMEAR_COLOUR @ counts.astype(np.float32).reshape(-1, _BINS, _BINS) @ _SMEAR_COLOUR
    mix = (_SMEAR_BRIGHTNESS @ mix.reshape(-1, _BINS, _BINS**2)).reshape(len(bins), -1)
    return np.asarray(mix / mix.sum(axis=1, keepdims=True))
