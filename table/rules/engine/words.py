"""Helpers that put lists, counts and ids into plain English."""

import re
from collections.abc import Iterable, Mapping

from table.board.fields import Cell


def listed(words: Iterable[str], last: str = "and") -> str:
    """As "a, b and c"."""
    *first, final = [*words] or ["nobody"]
    return f"{', '.join(first)} {last} {final}" if first else final


def counted(number: float, noun: str) -> str:
    """As "1 step" or "3 steps"."""
    return f"{number:g} {noun}" if number == 1 else f"{number:g} {noun}s"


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
