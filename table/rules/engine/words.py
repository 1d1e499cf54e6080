"""Helpers that put lists, counts and ids into plain English."""

import re
from collections.abc import Iterable, Mapping, Sequence

from table.board.fields import Cell

_MOST_LISTED = 4


def listed(words: Iterable[str], last: str = "and") -> str:
    """As "a, b and c"."""
    *first, final = [*words] or ["nobody"]
    return f"{', '.join(first)} {last} {final}" if first else final


def short_list(names: Sequence[str]) -> str:
    """As "a, b and c", cut short when there are many."""
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1} more"]
    return listed(names)


def counted(number: float, noun: str) -> str:
    """As "1 step" or "3 steps"."""
    return f"{number:g} {noun}" if number == 1 else f"{number:g} {noun}s"


def ordinal(number: int) -> str:
    """As "1st", "12th" or "22nd"."""
    last = 0 if 10 < number % 100 < 14 else number % 10
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"


def possessive(name: str) -> str:
    """As "red's" or "heroes'"."""
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def spoken(name: str) -> str:
    """An id as it is said: "fire-blast" is "fire blast"."""
    return re.sub(r"[-_]+", " ", name).strip() or name


def cell_name(cell: Cell) -> str:
    return f"column {cell[0]}, row {cell[1]}"


def those_that_apply(phrases: Mapping[str, object]) -> list[str]:
    """The phrases whose values are true."""
    return [phrase for phrase, applies in phrases.items() if applies]
