"""Dice tests: a model's roll with its modifiers, and choices that a die makes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from table.rules.engine.context import RuleContext
from table.rules.engine.scene import Scene
from table.rules.outcomes import Die
from table.rules.state import Model

T = TypeVar("T")


@dataclass(frozen=True)
class DiceTest:
    """A die and what is added to it, to compare with a number or with an opponent's roll."""

    name: str
    """Of whoever rolls."""
    modifiers: Mapping[str, int]
    """Each under the word for it."""

    def total(self, face: int) -> int:
        return face + sum(self.modifiers.values())

    def describe(self, face: int) -> str:
        """As "Thug rolls 15 + 2 fight = 17"."""
        working = describe_modifiers(self.modifiers)
        return f"{self.name} rolls {face}" + (f"{working} = {self.total(face)}" if working else "")


def describe_modifiers(modifiers: Mapping[str, int]) -> str:
    """As " + 2 fight - 1 wounded"."""
    return "".join(f" {'-+'[by > 0]} {abs(by)} {why}" for why, by in modifiers.items() if by)


def roll_for(context: RuleContext[Scene[Any]], model: Model, why: str) -> int:
    """One of the game's usual dice, rolled for that model."""
    return context.roll([context.scene.die(model, why)])[0]


def pick_by_die(
    context: RuleContext[Scene[Any]], choices: Sequence[T], die: Die
) -> tuple[T, list[int]]:
    """The faces are shared out evenly, and any left over are rolled again. Gives the faces too."""
    each, faces = die.sides // len(choices), context.roll([die])
    while faces[-1] > each * len(choices):
        faces += context.roll([die])
    return choices[(faces[-1] - 1) // each], faces


def draw_lot(context: RuleContext[Scene[Any]], lots: Sequence[T], why: str) -> T:
    """The table picks one unseen. Even one lot takes a die, or the odds would give it away."""
    [face] = context.roll([Die(sides=len(lots), why=why, hidden=True)])
    return lots[face - 1]
