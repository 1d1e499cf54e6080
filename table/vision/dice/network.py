"""Runs the two small convolutional networks that find and read pip dice.

`training/train_pips.py` makes their weights, and prepares its pictures with these same functions.
"""

from functools import cache
from importlib.resources import files
from typing import TypeAlias

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Image: TypeAlias = NDArray[np.uint8]

FINDER_STRIDE = 4
FINDER_SIDES = (15.0, 36.0)
"""The finder sees dice of this many pixels a side. Others need the picture scaled."""
CROP = 40
DIE_IN_CROP = 25


def contrasts(image: Image) -> Floats:
    """Colour against the wider surroundings, and brightness against the nearest: faint pips."""
    colour = image.astype(np.float32)
    wide = colour - cv2.blur(colour, (33, 33))
    wide /= np.sqrt(cv2.blur(cv2.cvtColor(wide * wide, cv2.COLOR_BGR2GRAY), (33, 33)) + 36)[
        ..., None
    ]
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    near = grey.astype(np.float32) - cv2.medianBlur(grey, 9)
    return np.dstack([wide, np.arcsinh(near / 4) / 2]).astype(np.float32)


def crop(image: Image, x: float, y: float, side: float, angle: float = 0.0) -> Image:
    """A die, in the middle of a picture of the size that the reader takes."""
    warp = cv2.getRotationMatrix2D((x, y), angle, DIE_IN_CROP / side)
    warp[:, 2] += (CROP - 1) / 2 - np.array([x, y])
    patch = cv2.warpAffine(
        image, warp, (CROP, CROP), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(patch, np.uint8)


def run(name: str, batch: Floats) -> Floats:
    """Puts pictures (count, rows, columns, channels) through the `finder` or the `reader`."""
    for index, (kernel, bias, stride, padding) in enumerate(layers(name)):
        if index:
            batch = np.maximum(batch, 0)
        padded = np.pad(batch, ((0, 0), (padding, padding), (padding, padding), (0, 0)))
        windows = sliding_window_view(padded, kernel.shape[:2], axis=(1, 2))[:, ::stride, ::stride]
        batch = np.tensordot(np.moveaxis(windows, 3, 5), kernel, 3) + bias
    return batch


@cache
def layers(name: str) -> list[tuple[Floats, Floats, int, int]]:
    with files(__package__).joinpath(f"{name}.npz").open("rb") as file, np.load(file) as saved:
        return [
            (saved[f"kernel{index}"].astype(np.float32), saved[f"bias{index}"], stride, padding)
            for index, (stride, padding) in enumerate(saved["steps"].tolist())
        ]
