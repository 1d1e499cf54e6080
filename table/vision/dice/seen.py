"""What the reader says of a die, what it can be told of one, and the pixels that it needs."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Image: TypeAlias = NDArray[np.uint8]

KINDS = (6, 8, 10, 12, 20)
"""The dice that can be read, by their sides."""
FACE_SIZE = 96
"""A `face` is a BGR picture of this many pixels a side."""
FEWEST_PIXELS_A_DIE = 15
"""The width in the picture that a die with pips needs."""
PIXELS_NEEDED = {6: 30, 8: 40, 10: 40, 12: 40, 20: 50}
"""The width that a die with numerals needs, by its sides."""


@dataclass(frozen=True)
class SeenDie:
    value: int
    """A d10's 0 is 10."""
    sides: int
    at: tuple[float, float]
    """The centre of its top face, in pixels."""
    sure: bool
    """If not, `value` is a guess: ask the player."""
    side: float
    """Its width in pixels."""
    colour: tuple[int, int, int]
    """Of its body, as BGR."""
    face: Image = field(compare=False, repr=False)
    """A picture of it, any way up, from which its top face can be known again."""


@dataclass(frozen=True, eq=False)
class KnownFace:
    """What a player said that a `SeenDie.face` shows."""

    sides: int
    value: int | None
    """None for something that is no die."""
    face: Image = field(repr=False)
