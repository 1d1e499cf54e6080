"""Sentences and lists that several parts of the referee use."""

from collections.abc import Sequence

from table.game.storage.entries import Waiting
from table.rules.engine.words import capital, listed
from table.rules.outcomes import ChoiceRequest, Die

_MOST_LISTED = 4


def short_list(names: Sequence[str]) -> str:
    """As "a, b and c", cut short when there are many."""
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1} more"]
    return listed(names)


def prompt_for(waiting: Waiting) -> str:
    """What the table is waiting for, as the referee would ask for it."""
    if isinstance(waiting.request, ChoiceRequest):
        return waiting.request.text
    slots = zip(waiting.request.dice, waiting.filled, strict=True)
    first, *others = (die for die, face in slots if face is None)
    return _ask(first) + (f" Then {len(others)} more." if others else "")


def _ask(die: Die) -> str:
    who = f"{capital(die.side)} rolls" if die.side else "Roll"
    return f"{who} a d{die.sides} {die.why}".rstrip() + "."
