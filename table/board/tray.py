"""What the table file says of the tray in which a camera reads ordinary dice."""

import re
from collections.abc import Collection
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from table.board.fields import Json, Misplaced, Name, Place, Point, Section, Size, Word, suggest

DICE_COLOURS = {
    "white": "#ebe8e0",
    "grey": "#808080",
    "black": "#181818",
    "red": "#c01c20",
    "orange": "#e87818",
    "yellow": "#e8d028",
    "green": "#209040",
    "teal": "#209ca0",
    "blue": "#2050c0",
    "purple": "#7030a0",
    "pink": "#f080b0",
}
"""Each as dice of that colour look, which is duller than on a screen."""

_LEAST_SHARE = 0.05


def _colour(word: str) -> str:
    word = "grey" if word == "gray" else word
    if word in DICE_COLOURS or re.fullmatch("#[0-9a-f]{6}", word):
        return word
    raise ValueError(f'"{word}" is no colour of dice; {suggest(word, DICE_COLOURS)}')


def _one_or_more(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _share(value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError("give shares of the picture from 0 to 1, as [[0.2, 0.1], [0.8, 0.9]]")
    return value


DiceColour = Annotated[Word, AfterValidator(_colour)]
Share = Annotated[float, AfterValidator(_share)]


class TrayEntry(Section):
    """A table file's `[tray]`. It has a camera of its own, or a place in the board's picture."""

    at: Place | None = None
    """Its centre."""
    size: tuple[Size, Size] | None = None
    camera: (
        Annotated[str, Field(min_length=1, max_length=2000, coerce_numbers_to_str=True)] | None
    ) = None
    area: tuple[tuple[Share, Share], tuple[Share, Share]] | None = None
    """Two opposite corners of its rim, in its own camera's picture. Left out, all of that."""
    colours: dict[
        Name, Annotated[tuple[DiceColour, ...], BeforeValidator(_one_or_more), Field(max_length=12)]
    ] = Field(default_factory=dict, max_length=16)
    """Those of each side's dice."""

    @property
    def floor(self) -> tuple[Point, Point] | None:
        """Its centre and its size, if it is the board's camera that watches it."""
        return (self.at, self.size) if self.at and self.size and not self.camera else None

    def overlaps(self, board: tuple[float, float]) -> bool:
        if self.floor is None:
            return False
        spans = zip(*self.floor, board, strict=True)
        return all(-side / 2 < middle < edge + side / 2 for middle, side, edge in spans)

    @model_validator(mode="after")
    def _is_watched(self) -> Self:
        for key in ("at", "size"):
            if not (self.camera or getattr(self, key)):
                raise Misplaced("this is missing; add it, or give the tray its own `camera`", key)
        if not all(40 <= side <= 800 for side in self.size or ()):
            raise Misplaced("give the tray's floor, from 40 to 800 mm a side", "size")
        if self.area and not self.camera:
            raise Misplaced("this is for a tray with its own `camera`; take it out", "area")
        if self.area and any(abs(a - b) < _LEAST_SHARE for a, b in zip(*self.area, strict=True)):
            raise Misplaced("this is too small for a tray; give two opposite corners", "area")
        return self

    @model_validator(mode="after")
    def _colours_tell_sides_apart(self) -> Self:
        owners: dict[str, str] = {}
        for side, colours in self.colours.items():
            for colour in colours:
                if owners.setdefault(colour, side) != side:
                    advice = f"{owners[colour]} has {colour} dice too; give each side its own"
                    raise Misplaced(advice, "colours", side)
        return self


def keep_colours_of(sides: Collection[str], table: Json) -> None:
    """Take the colours of any other side out of a table file's keys."""
    colours = (table.get("tray") or {}).get("colours") or {}
    for side in colours.keys() - sides:
        del colours[side]
