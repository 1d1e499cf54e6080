"""Dice notation: `2d6+3`, `4d6kh3`, `10d6 needing 4+`."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from table.rules.engine.basics import MOST_DICE, MOST_SIDES

EXAMPLES = "2d6+3, 4d6kh3 or 10d6 4+"

_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "≥": ">="})
_NEED = re.compile(
    r"[ ,]*(?P<total>total +)?"
    r"(?:(?:(?:needing|needs?|on|at|vs\.?|@) *|(?<=[ ,]))(?P<plus>\d{1,6}) *\+"
    r"|(?:needing|needs?|(?:cs)?>=) *(?P<least>\d{1,6}))$"
)
_TERM = re.compile(
    r"(?P<sign>[+-]?)(?:(?P<count>\d{0,6})[dw](?P<sides>\d{1,6}|%)"
    r"(?:ro?(?P<reroll>\d{1,6}))?(?P<explodes>[!x])?"
    r"(?:(?P<pick>kh|kl|k|dh|dl|d)(?P<picked>\d{0,6}))?|(?P<number>\d{1,6}))(?=[+-]|$)"
)


@dataclass(frozen=True)
class Handful:
    """Dice of one kind, rolled together."""

    count: int
    sides: int
    keep: int | None = None
    keeps: Literal["highest", "lowest"] = "highest"
    reroll: int | None = None
    """A die that shows this face is rolled again, once."""
    explodes: bool = False
    """A die that shows its top face is rolled again, and added to, for as long as it does."""
    sign: int = 1


@dataclass(frozen=True)
class Notation:
    """A roll as typed. With `each`, every die has to reach `need`; otherwise their total does."""

    text: str
    handfuls: tuple[Handful, ...]
    bonus: int = 0
    need: int | None = None
    each: bool = False


def parse_notation(typed: str, need: int | None = None) -> Notation:
    """Raises `ValueError`, with the advice."""
    text = " ".join(unicodedata.normalize("NFKC", typed).translate(_SIGNS).casefold().split())
    total = False
    if wanted := _NEED.search(text):
        if need is not None:
            raise ValueError("the number needed is given twice; give it only once")
        text, need = text[: wanted.start()], int(wanted["plus"] or wanted["least"])
        total = bool(wanted["total"])
    if re.search(r"\d \d", text):
        raise ValueError(f'"{typed}" has two numbers in a row; write it like {EXAMPLES}')
    text = text.replace(" ", "")
    terms = list(_TERM.finditer(text))
    handfuls = tuple(_handful(term) for term in terms if term["sides"])
    if not handfuls or "".join(term[0] for term in terms) != text:
        raise ValueError(f'"{typed}" is not dice notation; write it like {EXAMPLES}')
    if sum(handful.count for handful in handfuls) > MOST_DICE:
        raise ValueError(f"a roll has at most {MOST_DICE} dice; make it two rolls")
    bonus = sum(int(term[0]) for term in terms if term["number"])
    if need is None or total:
        return Notation(text, handfuls, bonus, need)
    first = handfuls[0]
    kept = first.keep or first.count
    if len(handfuls) == 1 and bonus and kept > 1 and need <= min(first.sides, kept + max(bonus, 0)):
        # Whoever writes 10d6+1 4+ means the bonus for each die, which the notation does not.
        advice = f'to test each die, take it out and need {need - bonus}+; or write "total {need}+"'
        raise ValueError(f"a bonus is added to the total; {advice}")
    each = len(terms) == 1 and kept > 1 and need <= first.sides
    return Notation(text, handfuls, bonus, need, each)


def _handful(term: re.Match[str]) -> Handful:
    count = int(term["count"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    if count < 1 or not 2 <= sides <= MOST_SIDES:
        raise ValueError(f"{term[0]}: roll 1 die or more, of 2 to {MOST_SIDES} sides")
    reroll = int(term["reroll"]) if term["reroll"] else None
    if reroll is not None and not 1 <= reroll <= sides:
        raise ValueError(f"{term[0]}: a d{sides} has no face {reroll} to reroll")
    pick, keep = term["pick"], None
    if pick:
        picked = int(term["picked"] or 1)
        keep = picked if pick.startswith("k") else count - picked
        if not 1 <= keep <= count:
            raise ValueError(f"{term[0]}: that keeps {max(keep, 0)} of {count}; keep 1 to {count}")
    return Handful(
        count,
        sides,
        keep,
        "lowest" if pick in ("kl", "dh") else "highest",
        reroll,
        bool(term["explodes"]),
        -1 if term["sign"] == "-" else 1,
    )
