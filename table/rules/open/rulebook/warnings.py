"""The stats that a rulebook's formulas read, and a warning for those that nobody has."""

import difflib
from collections.abc import Iterator
from itertools import count

from table.rules.engine.words import listed
from table.rules.open.keys import OpenTable
from table.rules.open.rulebook.amounts import formula_name
from table.rules.open.rulebook.checking import MODEL_FACTS, KeyPath, every_formula
from table.rules.warnings import MOST_WARNINGS, TableWarning

_A_SLIP = 0.75
"""Names that are this alike may be one name, misspelt."""
_MOST_COMPARED = 500
_WHOSE = {"model": "model", "target": "model", "weapon": "weapon"}


def stats_read(table: OpenTable) -> dict[tuple[str, str], KeyPath]:
    """Each as whose it is and its name, with the first key that reads it."""
    read: dict[tuple[str, str], KeyPath] = {}
    for place, formula, _ in every_formula(table):
        for owner, _dot, stat in (name.rpartition(".") for name in formula.names):
            if owner in _WHOSE:
                read.setdefault((_WHOSE[owner], stat), place)
    return read


def rulebook_warnings(table: OpenTable) -> Iterator[TableWarning]:
    if table.play.scale and not table.board.cell:
        advice = "this counts only on a grid, so lengths such as 30 ft are taken as they are"
        yield TableWarning(f"{advice}; give [board] a `cell`", ("play", "scale"), "The rulebook")
    own = (name for one in table.model for name in (*one.stats, *one.dice_stats, *one.traits))
    known = {
        "model": {*MODEL_FACTS, "health", *map(formula_name, (*own, *table.play.counters))},
        "weapon": {"used", *(k for one in table.model for w in one.weapons for k in w.stats)},
    }
    read = stats_read(table)
    for whose, has in known.items() if table.model else ():
        unread = sorted(name for name in has if (whose, name) not in read)
        lacking: dict[str, KeyPath] = {}
        compared = count()
        for (owner, stat), place in read.items():
            if owner != whose or stat in has:
                continue
            if next(compared) >= MOST_WARNINGS:
                break
            if near := difflib.get_close_matches(stat, unread[:_MOST_COMPARED], 1, _A_SLIP):
                advice = f'no {whose} has "{stat}", so it reads as 0; did you mean "{near[0]}"?'
                yield TableWarning(advice, place, "The rulebook")
            else:
                lacking[f'"{stat}"'] = place
        if lacking:
            counters = ", or list a counter under [play] `counters`" * (whose == "model")
            advice = (
                f"no {whose} has {listed(lacking, 'or')}, which formulas then read as 0; "
                f"if that is not meant, give a {whose} the stat{counters}"
            )
            yield TableWarning(advice, next(iter(lacking.values())), "The rulebook")
