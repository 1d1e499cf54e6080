"""Action budgets: what a model has spent of its turn. A game's sheets keep it under `spent`."""

from collections.abc import Callable
from typing import Any, Self, TypeAlias

from table.board.fields import Frozen
from table.rules.engine.context import RuleContext
from table.rules.engine.scene import Scene
from table.rules.state import Model

Cost: TypeAlias = Callable[[Any, Model], object]
"""`cost(context, model)` refuses a step that the model cannot pay for, or spends what it takes."""


class Spent(Frozen):
    """What a model has done since its budget was last renewed. Each game adds its own fields."""

    def plus(self, **uses: object) -> Self:
        """A whole number is added to its field. Any other value replaces it."""
        sums = {key: by + getattr(self, key) for key, by in uses.items() if type(by) is int}
        return self.updated(**uses | sums)


def spend(context: RuleContext[Scene[Any]], model: Model, **uses: object) -> None:
    context.note(model, spent=context.scene.sheet(model).spent.plus(**uses))


def renew_budgets(context: RuleContext[Scene[Any]]) -> None:
    context.note_all(lambda sheet: sheet.updated(spent=type(sheet.spent)()))
