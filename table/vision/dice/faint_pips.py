"""A second opinion on pips that are seen from overhead, from two networks that know nothing else.

They are better at faint pips, and worse at a slant. `training/dice/train_pips.py` makes their
weights, and prepares its pictures with these same functions.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import expit, softmax

from table.vision.dice import networks
from table.vision.dice.aiming import Pyramid
from table.vision.dice.seen import Floats, Image

FINDER_STRIDE = 4
FINDER_SIDES = (15.0, 36.0)
"""The finder sees dice of this many pixels a side."""
CROP = 40
DIE_IN_CROP = 25

_PATCH = 64
_WORTH_A_LOOK = 0.3
_LOOKS = [(45 * turn, (1.02, 1.12)[turn % 2]) for turn in (0, 3, 6, 5)]
"""Each die is read at these angles and sizes, and the readings are averaged."""


class Opinion(NamedTuple):
    is_a_die: bool
    chances: Floats
    """That it is no die, and that it shows 1 to 6."""


def opinion_of(pyramid: Pyramid, at: Floats, side: float) -> Opinion:
    """Of the die that is about there, and about that wide."""
    step = max(1.0, side / 28)
    patch = pyramid.crop(np.rint(at) + 0.5, np.eye(2) * step, _PATCH)
    near = [
        find for find in finds_in(patch) if math.dist(find[1:3], [_PATCH / 2] * 2) < side / step / 2
    ]
    if not near:
        return Opinion(False, np.eye(7)[0])
    score, x, y, side = max(near)
    crops = [contrasts(crop(patch, x, y, side * size, angle)) for angle, size in _LOOKS]
    answers = networks.run("pip_reader", np.stack(crops).transpose(0, 3, 1, 2))
    chances = softmax(answers.reshape(len(crops), -1), axis=1).mean(axis=0)
    # A clear face counts for more than a die's outline.
    return Opinion(score * (1 - chances[0]) + 0.3 * chances[1:].max() > 0.8, chances)


def finds_in(image: Image) -> Iterator[tuple[float, float, float, float]]:
    """The score, the place and the side of each."""
    cells = networks.run("pip_finder", contrasts(image).transpose(2, 0, 1)[None])[0]
    scores = cv2.GaussianBlur(expit(cells[0]), (3, 3), 0.5)
    peaks = (scores > _WORTH_A_LOOK) & (scores == cv2.dilate(scores, np.ones((3, 3))))
    for row, column in np.argwhere(peaks).tolist():
        _, right, down, size = cells[:, row, column].tolist()
        x, y = (column + right) * FINDER_STRIDE, (row + down) * FINDER_STRIDE
        yield float(scores[row, column]), x, y, DIE_IN_CROP * math.exp(min(size, 1))


def contrasts(image: Image) -> Floats:
    """Colour against the wider surroundings, and brightness against the nearest: faint pips."""
    colour = image.astype(np.float32)
    wide = colour - cv2.blur(colour, (33, 33))
    wide /= np.sqrt(cv2.blur(cv2.cvtColor(wide * wide, cv2.COLOR_BGR2GRAY), (33, 33)) + 36)[
        ..., None
    ]
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    near = grey.astype(np.float32) - cv2.medianBlur(grey, 9)
    return np.dstack([wide, networks.squashed(near / 4) / 2]).astype(np.float32)


def crop(image: Image, x: float, y: float, side: float, angle: float = 0.0) -> Image:
    """A die, in the middle of a picture of the size that the reader takes."""
    warp = cv2.getRotationMatrix2D((x, y), angle, DIE_IN_CROP / side)
    warp[:, 2] += (CROP - 1) / 2 - np.array([x, y])
    patch = cv2.warpAffine(
        image, warp, (CROP, CROP), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(patch, np.uint8)
