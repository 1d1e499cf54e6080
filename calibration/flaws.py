"""Measuring what spoils a picture: glare and blur."""

import cv2
import numpy as np

from calibration.camera import Array

_BURNT_OUT = 250
_SMALLEST_GLARE = 0.01
"""Of the picture's longer side. Anything narrower is a glint, or a marker's white paper."""


def glare_share(image: Array, outline: Array) -> float:
    """How much of the part inside `outline` (N x 2 pixels) is burnt out in broad patches."""
    inside = np.zeros(image.shape[:2], np.uint8)
    cv2.fillConvexPoly(inside, outline.round().astype(np.int32), 255)
    burnt = cv2.inRange(image, np.full(3, _BURNT_OUT), np.full(3, 255))
    side = max(round(_SMALLEST_GLARE * max(image.shape)), 1)
    patches = cv2.morphologyEx(burnt, cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    return cv2.mean(patches, inside)[0] / 255


def edge_width(grey: Array, marker: Array) -> float:
    """The pixels over which black turns to white, on a marker with these corners (4 x 2)."""
    left, top = np.maximum(marker.min(axis=0), 0).astype(int)
    right, bottom = np.ceil(marker.max(axis=0)).astype(int)
    patch = grey[top : bottom + 1, left : right + 1].astype(float)
    dark, light = np.percentile(patch, [2, 98])
    steepest = np.percentile(np.hypot(*np.gradient(patch)), 97)
    return float((light - dark) / max(steepest, 1e-3))
