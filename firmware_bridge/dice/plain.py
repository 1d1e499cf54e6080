"""A throw that counts, and the line of text in which a home-made die reports one."""

import re
from dataclasses import dataclass

MOST_SIDES = 100

_LINE = re.compile(r"[dD]([0-9]{1,3})[ \t]+([0-9]{1,3})(?:[ \t]+(\S{1,120}))?")


@dataclass(frozen=True)
class RawThrow:
    """A die's result, before anybody has looked up whose die it is."""

    names: tuple[str, ...]
    """All that its die goes by, the friendliest first."""
    sides: int
    value: int


def read_line(line: bytes, port: str) -> RawThrow | None:
    """`d20 17` or `d6 4 red-1`. A die that gives no name goes by its port."""
    try:
        found = _LINE.fullmatch(line.decode("utf-8-sig").strip())
    except UnicodeDecodeError:
        return None
    if not found:
        return None
    sides, value, name = int(found[1]), int(found[2]), found[3]
    if sides == 10 and value == 0:
        value = 10
    if not (2 <= sides <= MOST_SIDES and 1 <= value <= sides) or (name and not name.isprintable()):
        return None
    return RawThrow((name, port) if name else (port,), sides, value)
