"""Which of a roster's characteristics are stats that a game knows, and what their text means."""

import re
import unicodedata

from table.board.fields import Section
from table.board.lengths import parse_length
from table.board.pieces import BaseSize
from table.board.reading import Document
from table.board.shapes import Base
from table.rules.engine.keys import LARGEST_STAT

MOVE = ("move", "movement", "m", "mv", "mov", "speed", "spd", "sp")
HEALTH = ("health", "h", "hp", "hit points", "wounds", "wound", "w")

_SPELLINGS = {
    "move": MOVE,
    "health": HEALTH,
    "armour": ("armour", "armor"),
    "attack": ("attack",),
    "defence": ("defence", "defense"),
}
WIZARDS_LETTERS = {"fight": "f", "shoot": "s", "armour": "a", "will": "w"}
_KNOWN = {
    "skirmish": ("move", "health", "attack", "defence", "resistance", "resolve"),
    "warband": ("move", "health", "fight", "shoot", "armour", "will"),
    "duel": ("move", "attack", "defence"),
}
_KNOWN_TO_ANY_GAME = ("move", "health", "resolve")


def has_wizards_letters(characteristics: dict[str, str]) -> bool:
    """In M F S A W H, the W is Will and the S is Shoot. Elsewhere they are Wounds and Strength."""
    return {"f", "h"} <= {name.casefold() for name in characteristics}


def known_stats(characteristics: dict[str, str], rules: str) -> dict[str, str]:
    """The name of the characteristic that gives each stat, in a game with fixed stats."""
    names = {name.casefold(): name for name in characteristics}
    letters = WIZARDS_LETTERS if has_wizards_letters(characteristics) else {}
    found = {}
    for stat in _KNOWN.get(rules, _KNOWN_TO_ANY_GAME):
        spellings = (*_SPELLINGS.get(stat, (stat,)), letters.get(stat))
        if name := next((names[it] for it in spellings if it in names), None):
            found[stat] = name
    return found


def whole_number(text: str) -> int | None:
    """Of `3` or `+2`, but not of `3+`, `2/4` or `D6`."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    found = re.fullmatch(r"[+-]?\d{1,6}", plain)
    return int(plain) if found and abs(int(plain)) <= LARGEST_STAT else None


def distance(text: str) -> float | None:
    """Millimetres, of `6"`, `15cm` or `6"/15cm`. A bare number is inches."""
    first = re.sub(r"/ *\d+ *cm$", "", text).strip()
    try:
        length = parse_length(f"{first}in" if first[-1:].isdecimal() else first)
    except ValueError:
        return None
    return length if length >= 0 else None


class _Sized(Section):
    """A base's size as a player typed it, to be checked."""

    base: BaseSize


def read_base(typed: str) -> Base:
    """`32`, `1in` or `25x50`."""
    sides = re.split("[x×*]", typed.casefold())
    return Document(f'"{typed[:40]}"', {"base": sides if sides[1:] else typed}).check(_Sized).base
