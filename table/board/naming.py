"""Ids and numbers for entries that the program writes into a table file."""

import re
import unicodedata
from collections.abc import Collection
from itertools import count
from typing import Any


def slug(name: str) -> str:
    plain = re.sub("['’]", "", unicodedata.normalize("NFC", name).casefold())
    # `\w` would split a word at each of the vowel signs of Hindi or Thai.
    kept = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in plain)
    return "-".join("".join(kept).split())[:60].rstrip("-") or "unnamed"


def fresh_id(name: str, taken: Collection[str]) -> str:
    stem = slug(name)
    ids = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(one for one in ids if one not in taken)


def tidy(value: Any, digits: int = 1) -> Any:
    """Measurements to a tenth, as a file would have them."""
    if isinstance(value, list | tuple):
        return [tidy(item, digits) for item in value]
    rounded = round(float(value), digits)
    return int(rounded) if rounded.is_integer() else rounded
