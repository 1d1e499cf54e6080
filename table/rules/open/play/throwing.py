"""Throwing the dice that formulas read, in as few handfuls as can be."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from table.rules.engine.steps import BadStep
from table.rules.open.notation import Notation
from table.rules.open.play.chances import branches
from table.rules.open.rolling import throw_together
from table.rules.open.rulebook.formulas import (
    Calculator,
    Formula,
    FormulaError,
    Read,
    TooMuchWork,
)
from table.rules.open.scene import OpenContext
from table.rules.outcomes import Die

MOST_THROWN = 1000
"""Dice in one step, and rolls in one stage."""

_WORK_TO_FORESEE = 20_000


@dataclass(frozen=True, eq=False)
class Order:
    """A formula to work out, with who throws its dice, and why."""

    formula: Formula
    read: Read
    die: Die


def work_out(context: OpenContext, calculator: Calculator, orders: Sequence[Order]) -> list[float]:
    """The value of each, with their dice thrown from first to last."""
    foreseen = {order: _foresee(calculator, order) for order in dict.fromkeys(orders)}
    totals: deque[int] = deque()

    def throw(order: Order, dice: Notation) -> float:
        return totals.popleft() if totals else _thrown(context, [(dice, order.die)])[0]

    values: list[float] = []
    for _, alike in groupby(orders, lambda order: foreseen[order] is None):
        run = list(alike)
        totals += _thrown(context, [(dice, one.die) for one in run for dice in foreseen[one] or ()])
        values += [calculator.value(one.formula, one.read, partial(throw, one)) for one in run]
    return values


def _thrown(context: OpenContext, throws: Sequence[tuple[Notation, Die]]) -> list[int]:
    wanted = sum(handful.count for dice, _ in throws for handful in dice.handfuls)
    if wanted and context.dice_rolled + wanted > MOST_THROWN:
        raise BadStep(f"a step throws at most {MOST_THROWN} dice; have fewer models act at once")
    return throw_together(context, throws)


def _foresee(calculator: Calculator, order: Order) -> tuple[Notation, ...] | None:
    """The dice that it throws. None if that may depend on how some of them fall."""
    formula = order.formula
    if formula.dice:
        return (formula.dice,)
    if formula.names == (formula.text,) and isinstance(dice := order.read(formula.text), Notation):
        return (dice,)
    trial = Calculator(_WORK_TO_FORESEE)
    try:
        ways = {branch.dice for branch in branches(trial, formula, order.read)}
    except (TooMuchWork, FormulaError):
        ways = set()
    calculator.spend(trial.work_done)
    return ways.pop() if len(ways) == 1 else None
