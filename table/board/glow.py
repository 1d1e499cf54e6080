"""What the game wants shown on the board, whether by LEDs, a projector or a screen."""

from typing import Literal

from table.board.fields import Frozen
from table.board.shapes import Outline

Meaning = Literal["zone", "objective", "reach", "area", "active", "warning", "chore", "hit", "fall"]
"""From the bottom layer up: a zone of control or of threat; an objective; where a model can go; a
spell's or template's area; the model that is acting; a friend inside an area, or a stray; a place
that a piece has to be put or taken from; a model that was just hit; one that just fell."""


class Glow(Frozen):
    """An area of the board to light, and what that light means."""

    meaning: Meaning
    outlines: tuple[Outline, ...]
    """Filled by the even-odd rule."""
    side: str | None = None
    z: float = 0.0
    """The height of the surface that a model's reach, or its ring, lies on."""
