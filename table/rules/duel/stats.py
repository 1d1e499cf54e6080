"""A squad's stats as a file gives them, and money."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from table.board.fields import Misplaced, UnknownKey, Word
from table.rules.engine.keys import LARGEST_STAT, MOST_STATS, Stat, StatChanges, check_whole_stats

STATS = ("move", "attack", "defence", "shoot", "sorcery", "priority", "cost", "luck", "morale")
FULL_SQUAD = 4
SILVER_IN_GOLD = 4
MOST_LUCK = 3
MOST_MORALE = 10
_BOUNDS = {"cost": (0, LARGEST_STAT), "luck": (0, MOST_LUCK), "morale": (-MOST_MORALE, MOST_MORALE)}


def check_stat(name: str, value: float) -> float:
    if name not in STATS:
        raise UnknownKey(name, STATS)
    least, most = _BOUNDS.get(name, (-LARGEST_STAT, LARGEST_STAT))
    if not least <= value <= most:
        raise Misplaced(f"{name} must be from {least} to {most}", name)
    if name != "cost" and value % 1:
        raise Misplaced("this must be a whole number", name)
    return value if value % 1 else int(value)


def _by_count(value: object) -> tuple[float, ...]:
    values = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not 1 <= len(values) <= FULL_SQUAD:
        raise ValueError(
            f"a stat is a number, or a list of up to {FULL_SQUAD}: one for each size of squad"
        )
    return values


def _checked(stats: dict[str, tuple[float, ...]]) -> dict[str, tuple[float, ...]]:
    if len(set(stats.get("cost", ()))) > 1:
        raise Misplaced("the cost is the price of one creature; give one number", "cost")
    return {name: tuple(check_stat(name, one) for one in row) for name, row in stats.items()}


def _changes(effect: dict[str, float]) -> dict[str, float]:
    return check_whole_stats(effect, [name for name in STATS if name != "cost"])


SquadStats = Annotated[
    dict[Word, Annotated[tuple[Stat, ...], BeforeValidator(_by_count)]],
    Field(max_length=MOST_STATS),
    AfterValidator(_checked),
]
"""Each stat for a squad of 1, 2, 3 and 4. The last figure stands for those left out."""
Changes = Annotated[StatChanges, AfterValidator(_changes)]
Gold = Annotated[float, Field(gt=0, le=LARGEST_STAT)]


def for_count(row: tuple[float, ...], count: int) -> float:
    return row[max(1, min(count, len(row))) - 1]


def total_gold(sums: Iterable[float]) -> float:
    """Rounded, so that two equal purses compare equal whatever their prices."""
    return round(sum(sums), 6)


def money(gold: float) -> str:
    """1.25 is "1 gold 1 silver"."""
    whole, silver = divmod(round(gold * SILVER_IN_GOLD, 4), SILVER_IN_GOLD)
    coins = [f"{count:g} {coin}" for coin, count in (("gold", whole), ("silver", silver)) if count]
    return " ".join(coins) or "0 gold"
