"""Surfaces: grass, wood, stone and printed markers, each as a colour at any place."""

from functools import cache

import cv2
import numpy as np

from table.virtual.drawing.pinhole import Floats
from table.virtual.drawing.solids import Colour, Paint

_INK, _PAPER = (24, 24, 26), (240, 238, 232)
_MARKER_PIXELS_A_BIT = 16


@cache
def _speckle() -> Floats:
    """Smooth noise that tiles, with a spread of 1 and blobs about four pixels wide."""
    white = np.random.default_rng(0).standard_normal((256, 256), np.float32)
    smooth = np.asarray(cv2.GaussianBlur(np.pad(white, 8, "wrap"), (0, 0), 1.5))[8:-8, 8:-8]
    return np.asarray(smooth / smooth.std())


def noise(u: Floats, v: Floats, grain: float) -> Floats:
    """Noise with blobs about `grain` millimetres wide."""
    x, y = (np.clip(axis * (4 / grain), -30_000, 30_000).astype(np.float32) for axis in (u, v))
    return np.asarray(cv2.remap(_speckle(), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP))


def mix(under: Floats | Colour, over: Floats | Colour, share: Floats) -> Floats:
    below, above = np.asarray(under, np.float32), np.asarray(over, np.float32)
    return below + (above - below) * np.clip(share, 0, 1)[..., None]


def plain(colour: Colour) -> Paint:
    return lambda u, v: np.array(colour, np.float32)


def mottled(first: Colour, second: Colour, patch: float = 25, rough: float = 0.05) -> Paint:
    """Patches of two colours, with a fine grain."""

    def paint(u: Floats, v: Floats) -> Floats:
        share = 0.5 + 0.22 * noise(u, v, patch) + 0.12 * noise(v, u, patch / 4)
        return mix(first, second, share) * (1 + rough * noise(u, v, 2.2))[..., None]

    return paint


def courses(colour: Colour, length: float, width: float, streak: float = 1.0) -> Paint:
    """Stones or planks in staggered rows. Wood has a grain `streak` times as long as it is wide."""

    def paint(u: Floats, v: Floats) -> Floats:
        row = np.floor(v / width)
        along = u / length + row * 0.41
        column = np.floor(along)
        joint = np.minimum(
            (0.5 - np.abs(v / width - row - 0.5)) * width,
            (0.5 - np.abs(along - column - 0.5)) * length,
        )
        tone = 1 + 0.06 * noise(column * 7, row * 7, 4)
        tone += 0.04 * noise(u / streak + row * 50, v, 3)
        shade = tone * np.clip(0.55 + 0.5 * joint, 0, 1)
        return np.asarray(shade[..., None] * np.array(colour, np.float32))

    return paint


def marker(dictionary: str, number: int, size: float) -> Paint:
    """A printed marker about its centre, on paper as wide as the face that it is painted on."""
    book = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dictionary))
    side = (book.markerSize + 2) * _MARKER_PIXELS_A_BIT
    printed = np.pad(book.generateImageMarker(number, side), 4, constant_values=255)
    white = cv2.blur(printed.astype(np.float32) / 255, (3, 3))
    middle = (len(printed) - 1) / 2

    def paint(u: Floats, v: Floats) -> Floats:
        x, y = ((middle + axis * side / size).astype(np.float32) for axis in (u, -v))
        share = cv2.remap(white, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return mix(_INK, _PAPER, np.asarray(share))

    return paint
