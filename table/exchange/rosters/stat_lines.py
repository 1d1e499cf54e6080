"""Reading a fighter's or a weapon's characteristics as stats, and keeping what is left over."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from table.board.fields import Json, fold
from table.board.lengths import INCH
from table.board.naming import tidy
from table.exchange.rosters.characteristics import distance, whole_number
from table.exchange.rosters.stat_sources import StatSource
from table.rules.engine.keys import LARGEST_STAT
from table.rules.open.notation import parse_notation

StatValue: TypeAlias = int | float | str

_BLANKS = ("", "-", "–", "—")
_AMOUNT = r"\d{0,2}d\d{1,2}(?:[+-]\d{1,2})?|\d{1,5}"
_AFTER_WORDS = re.compile(rf"([^\W\d][^\d,]*?) *(?: ({_AMOUNT})|\(({_AMOUNT})\))", re.I)
_RELATIVE = re.compile(r"([+\-x×*]) *(\d{1,2})", re.I)


@dataclass
class StatLine:
    """A row of characteristics, from which stats are taken one at a time."""

    left: dict[str, str]
    """What no stat has taken yet."""
    stats: Json = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)
    """Such as "toughness 4"."""
    unreadable: int = 0
    """How many characteristics were a stat's, but could not be read."""

    def take(
        self, stat: str, source: StatSource, borne: StatValue | None = None, assume: bool = True
    ) -> None:
        """`borne` is the bearer's own value, for a weapon that has none or only changes it."""
        name, unreadable = find(self.left, source.names), self.unreadable
        value = self._from(stat, name, source, borne) if name else None
        if value is None:
            value = self._keyword(source)
        if value is None and (value := borne) is not None and self.unreadable > unreadable:
            self.assumed.append(f"its bearer's {stat}")
        # A fighter whose move is a dash has none.
        is_none = stat == "move" and name and self.left.get(name) in _BLANKS[1:]
        if value is None and assume and not is_none and (value := source.otherwise) is not None:
            self.assumed.append(f"{stat} {value}")
        if value is not None:
            self.stats[stat] = value

    def drop(self, words: Iterable[str]) -> bool:
        """Takes out the characteristics that say only one of these. Says whether any did."""
        wanted = set(map(fold, words))
        names = [name for name, text in self.left.items() if fold(text) in wanted]
        for name in names:
            del self.left[name]
        return bool(names)

    def _from(
        self, stat: str, name: str, source: StatSource, borne: StatValue | None
    ) -> StatValue | None:
        written = self.left[name].replace("−", "-")
        text = str(source.means.get(str(fold(written)), written))
        if text in _BLANKS:
            return None
        if (source.shooter or source.fighter) and (change := _RELATIVE.fullmatch(text)):
            base = source.otherwise if borne is None else borne
            value, whole = _changed(base, change[1], int(change[2])), True
            is_guess = borne is None
        else:
            value, whole = read_value(stat, text, source)
            # The words of "Pistol 1" are left for other stats. Of "2/4", only one is of use.
            is_guess = text != written or not (whole or text[0].isalpha())
        if value is None:
            self.unreadable += 1
            return None
        if is_guess:
            self.assumed.append(f"{stat} {value} for {name} {written}")
        if whole or is_guess:
            del self.left[name]
        return value

    def _keyword(self, source: StatSource) -> StatValue | None:
        wanted = set(map(fold, source.keyword))
        for name, text in self.left.items() if wanted else ():
            words = keywords(text)
            for word in words:
                found = _AFTER_WORDS.fullmatch(word)
                if fold(found[1] if found else word) in wanted:
                    self.left[name] = ", ".join(one for one in words if one != word)
                    # In a weapon's type, "Heavy 3" is three attacks and no more than one rule.
                    return (
                        _amount(found[2] or found[3]) if found and source.read != "flag" else True
                    )
        return None


def find(characteristics: Mapping[str, str], names: Iterable[str]) -> str | None:
    """The first of `names` that there is, as the list spells it."""
    spelt = {fold(name): name for name in characteristics}
    return next((spelt[fold(name)] for name in names if fold(name) in spelt), None)


def keywords(text: str) -> list[str]:
    return [word for part in re.split("[,;]", text) if (word := part.strip(" .")) not in _BLANKS]


def without_amount(word: str) -> str:
    return found[1] if (found := _AFTER_WORDS.fullmatch(word)) else word


def read_value(stat: str, text: str, source: StatSource) -> tuple[StatValue | None, bool]:
    """Also says whether that is all of the text, which it is not of `2/4` or `Pistol 1`."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    # The table itself reads these two, so they are never dice, nor the first of two numbers.
    if stat == "health":
        return max(whole_number(text) or 0, 0) or None, True
    if stat == "move":
        return _whole_value(text, "length"), True
    if (value := _whole_value(text, source.read)) is not None:
        return value, True
    if source.read == "length":
        return _whole_value(re.split("[-–]", text)[-1].strip(), "length"), False
    if found := _AFTER_WORDS.fullmatch(next(iter(keywords(text)), "")):
        return _whole_value(found[2] or found[3], source.read), False
    return _whole_value(text.partition("/")[0].strip(" *"), source.read), False


def _whole_value(text: str, read: str) -> StatValue | None:
    if read == "length":
        length = distance(text)
        return None if length is None else f"{tidy(length / INCH, 3)}in"
    if re.fullmatch(r"\d{1,2}\+", text):
        return text
    if read == "roll":
        return None
    return _amount(text.removeprefix("-") if read == "unsigned" else text)


def _amount(text: str) -> StatValue | None:
    """A whole number, or dice that the table can roll."""
    plain = text.replace(" ", "")
    if (number := whole_number(plain)) is not None:
        return number
    try:
        return plain if re.fullmatch(_AMOUNT, plain, re.I) and parse_notation(plain) else None
    except ValueError:
        return None


def _changed(base: object, sign: str, by: int) -> StatValue | None:
    if not isinstance(base, int | float):
        return None
    return min(max({"+": base + by, "-": base - by}.get(sign, base * by), 0), LARGEST_STAT)


def times(value: StatValue, copies: int) -> StatValue | None:
    """The attacks of several weapons alike."""
    if not isinstance(value, str):
        return min(value * copies, LARGEST_STAT)
    dice = re.fullmatch(r"(\d*)(d\d+)([+-]\d+)?", value, re.I)
    if not dice:
        return None
    bonus = f"{int(dice[3]) * copies:+}" if dice[3] else ""
    return _amount(f"{int(dice[1] or 1) * copies}{dice[2]}{bonus}")
