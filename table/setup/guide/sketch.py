"""A piece of terrain as the guide's page draws it and sends it back."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from table.board.fields import Angle, Count, Height, Name, Place, Point, Section, Word
from table.board.naming import tidy
from table.board.pieces import MOST_OUTLINE_POINTS, Opening, Pathway
from table.board.shapes import to_board


class Sketch(Section):
    """A piece as the page draws it: all its points are on the board."""

    id: Name | None = None
    """Only once it is in the draft."""
    name: Name
    kind: Word
    height: Height
    at: Place
    angle: Angle = 0.0
    outline: Annotated[tuple[Place, ...], Field(min_length=3, max_length=MOST_OUTLINE_POINTS)]
    pathways: tuple[Pathway, ...] = Field((), max_length=50)
    openings: tuple[Opening, ...] = Field((), max_length=50)
    traits: tuple[Word, ...] = Field((), max_length=20)
    tag: Count | None = None
    door: Literal["closed", "open"] | None = None
    drawn: bool = False

    def own(self, points: Iterable[Point]) -> list[list[float]]:
        """Points of the board, in the piece's own frame."""
        x, y = self.at
        return [tidy(to_board((px - x, py - y), (0, 0), -self.angle)) for px, py in points]
