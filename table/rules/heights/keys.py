"""The house numbers that true heights add to the open table's file."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from table.board.fields import LONGEST_NAME, Count, Folded, Height, Misplaced, Section, Size
from table.rules.engine.basics import MOST_DICE
from table.rules.open.keys import OpenBook, OpenTable
from table.rules.open.notation import parse_notation
from table.rules.terrain.keys import TerrainHouse

MOST_HITS = 1000


def _parse_cost(value: object) -> int | str:
    if isinstance(value, str) and len(value) <= LONGEST_NAME:
        if not value.strip().isdecimal():
            dice = parse_notation(value)
            if dice.need is None:
                return dice.text
            raise ValueError("the total of these dice is the hits; take out the number needed")
        value = int(value)
    if type(value) is not int or not 0 <= value <= MOST_HITS:
        raise ValueError(f'this is a whole number of hits, 0 to {MOST_HITS}, or dice such as "d6"')
    return value


class FallCost(Section):
    """A drop of more than `free` costs `cost` for each whole `per`, at most `most` times."""

    cost: Annotated[int | str, BeforeValidator(_parse_cost)]
    per: Size
    free: Height
    most: Count

    @model_validator(mode="after")
    def _can_be_rolled(self) -> Self:
        if isinstance(self.cost, str):
            dice = sum(handful.count for handful in parse_notation(self.cost).handfuls)
            if dice * self.most > MOST_DICE:
                advice = f"a fall rolls at most {MOST_DICE} dice; set `most` to {MOST_DICE // dice}"
                raise Misplaced(f"{advice} or less", "cost")
        return self


class TrueHouse(TerrainHouse):
    """The numbers of the house rules, with those of true heights."""

    clear_share: float = Field(ge=0, le=1, strict=True)
    """How much of a target must show for sight to be clear."""
    models_obscure: Annotated[Literal["enemies", "all", "none"], Folded]
    fall: FallCost


class TrueBook(OpenBook):
    """The rule data of an open table with true heights."""

    house: TrueHouse


class TrueTable(OpenTable):
    """The file of an open table with true heights."""

    house: TrueHouse
