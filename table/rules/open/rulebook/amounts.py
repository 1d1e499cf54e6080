"""A number as a rulebook or a stat gives it: plain, a length, a roll needed such as 3+, or dice."""

import re
import unicodedata
from functools import lru_cache
from typing import TypeAlias

from table.board.fields import LONGEST_NAME, fold
from table.board.lengths import parse_length
from table.rules.engine.keys import LARGEST_STAT
from table.rules.open.notation import Notation, parse_notation

PLACES = 9
LONGEST_TO_SCALE = 1e8
"""Millimetres. A length on a grid may be the game's own, such as a bow's 600 ft."""

_WHOLE = re.compile(r"([+-]?\d{1,9})|(\d{1,9}) *\+")
_DICE = re.compile(r"[dw] *[\d%]", re.IGNORECASE)
_EXAMPLES = 'write a number, true, or in quotes a length ("6in"), "3+" or dice ("2d6+1")'

Amount: TypeAlias = float | Notation


class Millimetres(float):
    """A length that was written with its unit, and so has to be scaled on a grid."""


def parse_amount(value: object) -> Amount:
    """Raises `ValueError`, with the advice."""
    if isinstance(value, str):
        return _parse_text(value)
    if not isinstance(value, int | float):
        raise ValueError(f"this is not a stat; {_EXAMPLES}")
    if not abs(value) <= LARGEST_STAT:
        raise ValueError(f"this must be between -{LARGEST_STAT} and {LARGEST_STAT}")
    return int(value) if isinstance(value, bool) else value


def looks_like_dice(text: str) -> bool:
    return bool(_DICE.search(text))


@lru_cache(1024)
def _parse_text(typed: str) -> Amount:
    text = unicodedata.normalize("NFKC", typed).strip()
    if len(text) > LONGEST_NAME:
        raise ValueError(f"this is too long for a stat; {_EXAMPLES}")
    if whole := _WHOLE.fullmatch(text):
        return parse_amount(int(whole[1] or whole[2]))
    if looks_like_dice(text):
        dice = parse_notation(text)
        if dice.need is not None:
            raise ValueError("the total of these dice is what counts; take out the number needed")
        return dice
    if not any(map(str.isdigit, text)):
        raise ValueError(f'"{text[:40]}" is not a stat; {_EXAMPLES}')
    length = parse_length(text, longest=LONGEST_TO_SCALE)
    return parse_amount(length) if text[-1].isdigit() else Millimetres(length)


def in_cells(value: object, scale: float) -> object:
    """A length with a unit, as so many of `scale`. Anything else is left as it is."""
    try:
        amount = parse_amount(value)
    except ValueError:
        return value
    if not isinstance(amount, Millimetres):
        return value
    cells = round(amount / scale, PLACES)
    return int(cells) if cells.is_integer() else cells


@lru_cache(4096)
def formula_name(name: str) -> str:
    """What a formula calls a stat or a counter: "Weapon Skill" is `weapon_skill`."""
    return str(fold(name)).replace("-", "_")
