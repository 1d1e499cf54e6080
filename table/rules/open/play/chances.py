"""The chance of each value of a formula that throws dice."""

import operator
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from table.rules.open.notation import Handful, Notation
from table.rules.open.rolling import MOST_EXPLOSIONS
from table.rules.open.rulebook.formulas import Calculator, Formula, Read, TooMuchWork

if TYPE_CHECKING:
    import icepool

Spread: TypeAlias = dict[float, float]
"""The chance of each value."""

_WIDEST_TOTAL = 1200
_HARDEST_KEEP = 150_000


class Branch(NamedTuple):
    """One way that a formula's dice may fall."""

    dice: tuple[Notation, ...]
    chance: float
    value: float


class _Unthrown(Exception):
    """Stops a formula at the first dice whose total has not been chosen."""

    def __init__(self, dice: Notation) -> None:
        self.dice = dice


def branches(calculator: Calculator, formula: Formula, read: Read) -> Iterator[Branch]:
    pending: list[tuple[tuple[Notation, ...], tuple[float, ...], float]] = [((), (), 1.0)]
    while pending:
        dice, totals, chance = pending.pop()
        given = iter(totals)

        def throw(wanted: Notation, given: Iterator[float] = given) -> float:
            if (total := next(given, None)) is None:
                raise _Unthrown(wanted)
            return total

        try:
            yield Branch(dice, chance, calculator.value(formula, read, throw))
        except _Unthrown as stop:
            calculator.spend(_width(stop.dice) * (1 + len(dice)))
            pending += [
                ((*dice, stop.dice), (*totals, total), chance * share)
                for total, share in _totals(stop.dice).items()
            ]


def spread_of(calculator: Calculator, formula: Formula, read: Read) -> Spread:
    spread: Spread = defaultdict(float)
    for branch in branches(calculator, formula, read):
        spread[branch.value] += branch.chance
    return spread


def _highest(handful: Handful) -> int:
    return handful.sides * (1 + MOST_EXPLOSIONS * handful.explodes)


def _width(dice: Notation) -> int:
    """Raises `TooMuchWork` for dice that would take long to count up."""
    width = sum(handful.count * _highest(handful) for handful in dice.handfuls)
    keeping = (one.count**2 * _highest(one) ** 2 * (one.keep or 0) for one in dice.handfuls)
    if width > _WIDEST_TOTAL or sum(keeping) > _HARDEST_KEEP:
        raise TooMuchWork
    return width


@lru_cache(256)
def _totals(dice: Notation) -> Spread:
    total = reduce(operator.add, (_die(one) * one.sign for one in dice.handfuls)) + dice.bonus
    whole = total.denominator()
    return {value: quantity / whole for value, quantity in total.items()}


def _die(handful: Handful) -> "icepool.Die[int]":
    # It takes a while to load, and most tables never ask for these odds.
    import icepool

    plain = icepool.d(handful.sides)
    first = plain.reroll([handful.reroll], depth=1) if handful.reroll else plain
    if handful.explodes:
        more = plain.explode(depth=MOST_EXPLOSIONS - 1)
        first = first.map({handful.sides: more + handful.sides})
    if handful.keep is None:
        return handful.count @ first
    keep = first.highest if handful.keeps == "highest" else first.lowest
    return keep(handful.count, handful.keep)
