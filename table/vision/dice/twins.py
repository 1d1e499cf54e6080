"""Finds the unread dice of a handful that show one face, so that one answer does for all."""

from collections.abc import Sequence

from table.vision.dice.recognising import matches
from table.vision.dice.seen import KnownFace, SeenDie

_ALIKE = 0.85
_NO_FLAW = 0.25


def twins(dice: Sequence[SeenDie]) -> list[int]:
    """For each die, the index of the first that shows its face. A sure one has only its own."""
    firsts: dict[KnownFace, int] = {}
    found: list[int] = []
    for index, die in enumerate(dice):
        kind = [] if die.sure else [face for face in firsts if face.sides == die.sides]
        best = matches(die.face, kind)[:1] if kind else []
        is_twin = best and best[0].likeness > _ALIKE and best[0].flaw < _NO_FLAW
        found.append(firsts[best[0].known] if is_twin else index)
        if not die.sure:
            firsts[KnownFace(die.sides, die.value, die.face)] = found[-1]
    return found
