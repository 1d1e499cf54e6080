"""Tells dice that were thrown from those that were only pushed about the tray."""

import math
from collections.abc import Collection, Sequence
from enum import Enum

from table.vision.dice.seen import SeenDie

NUDGE = 1.2
"""In widths of a die. One that is knocked onto its next face goes no further either."""
_OTHER_COLOUR = 110
"""Levels of 255. No shadow changes a die's colour so much."""


class Arrival(Enum):
    """How a die came to be where it is."""

    THROWN = "thrown"
    PUSHED = "pushed"
    """Or thrown: one like it has left another place, or one of another face lay just beside."""
    NUDGED = "nudged"
    """Most likely: one like it lay just beside."""


def arrivals(
    come: Sequence[SeenDie], gone: Sequence[SeenDie], sides: Collection[int]
) -> tuple[list[Arrival], int]:
    """For each die in a new place, given those that have left theirs. And how many were picked up?

    Each die that has gone accounts for one that has come at most. `sides` is the reader's hint.
    """
    found = dict.fromkeys(range(len(come)), Arrival.THROWN)
    left = set(range(len(gone)))
    links = (
        (*link, new, old)
        for new in range(len(come))
        for old in left
        if (link := _link(come[new], gone[old], sides))
    )
    for rank, _, new, old in sorted(links):
        if found[new] is Arrival.THROWN and old in left:
            found[new] = Arrival.PUSHED if rank else Arrival.NUDGED
            left.remove(old)
    return list(found.values()), len(left)


def _link(new: SeenDie, old: SeenDie, sides: Collection[int]) -> tuple[int, float] | None:
    """If they could be one die that nobody threw: a rank, the likeliest 0, and their distance."""
    if max(abs(a - b) for a, b in zip(new.colour, old.colour, strict=True)) > _OTHER_COLOUR:
        return None
    distance = math.dist(new.at, old.at) / new.side
    same = (new.sides, new.value) == (old.sides, old.value)
    # A die that the reader is now told is of another kind may well be read otherwise.
    old_is_known = old.sure and (not sides or old.sides in sides)
    if distance < NUDGE and (same or not (old_is_known and new.sure)):
        return 0, distance
    if same:
        return 1, distance
    return (2, distance) if distance < NUDGE or not old.sure else None
