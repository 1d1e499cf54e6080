"""A squad's roll with its morale and luck, the chances of one, and lots that the table draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from table.rules.duel.scene import DuelHearing, DuelScene, whose
from table.rules.engine.words import listed
from table.rules.outcomes import Die
from table.rules.state import Model

T = TypeVar("T")

_FACES = {"d8": range(1, 9), "d10": range(10)}


@dataclass(frozen=True)
class Cup:
    """How one squad rolls."""

    faces: range
    dice: int
    keeps_highest: bool
    extra_dice: int
    """The most that luck adds."""
    lucky_from: int
    """The lowest face that earns another die."""


@dataclass(frozen=True)
class Thrown:
    total: int
    told: str
    """As "8 (the best of 3 and 8) + 2 for luck"."""


@dataclass(frozen=True)
class Way:
    """To roll one total."""

    share: Fraction
    """Of all rolls, those that come to it."""
    faces: tuple[int, ...]
    """One of them."""


def cup_of(scene: DuelScene, model: Model) -> Cup:
    house, faces = scene.house, _FACES[scene.terms.die]
    morale, luck = scene.stat(model, "morale"), scene.stat(model, "luck")
    return Cup(
        faces=faces,
        dice=1 + abs(morale) * house.morale_dice,
        keeps_highest=morale >= 0,
        extra_dice=(0, *house.luck_dice)[luck],
        lucky_from=faces.stop - (0, *house.luck_faces)[luck],
    )


def throw(hearing: DuelHearing, model: Model, what: str) -> Thrown:
    scene = hearing.scene
    cup = cup_of(scene, model)

    def die(why: str) -> Die:
        # A connected die rolls only for its own side, and the solo opponent owns none.
        side = None if scene.is_solo(model.side) else model.side
        from_zero = cup.faces.start == 0
        return Die(sides=len(cup.faces), why=why, side=side, model=model.id, from_zero=from_zero)

    best = "best" if cup.keeps_highest else "worst"
    morale = f", keeping the {best} of {cup.dice} for morale" * (cup.dice > 1)
    faces = hearing.roll([die(f"for {whose(model)} {what}{morale}")] * cup.dice)
    total = last = max(faces) if cup.keeps_highest else min(faces)
    told = f"{last}" + f" (the {best} of {listed(map(str, faces))})" * (cup.dice > 1)
    for _ in range(cup.extra_dice):
        if last < cup.lucky_from:
            break
        [last] = hearing.roll([die(f"for {whose(model)} luck, to add to the {total}")])
        total += last
        told += f" + {last} for luck"
    return Thrown(total, told)


def chance(scene: DuelScene, model: Model, needed: int) -> Fraction:
    """That the squad's dice come to `needed` or more."""
    return _at_least(cup_of(scene, model), needed)


@lru_cache(maxsize=1024)
def _at_least(cup: Cup, needed: int) -> Fraction:
    return sum((way.share for total, way in spread(cup).items() if total >= needed), Fraction(0))


@lru_cache
def spread(cup: Cup) -> Mapping[int, Way]:
    """Each total that can be rolled."""
    totals: dict[int, Way] = {}
    for rank, face in enumerate(cup.faces if cup.keeps_highest else reversed(cup.faces)):
        kept = Fraction((rank + 1) ** cup.dice - rank**cup.dice, len(cup.faces) ** cup.dice)
        luck: Mapping[int, Way] = {0: Way(Fraction(1), ())}
        if cup.extra_dice and face >= cup.lucky_from:
            luck = spread(replace(cup, dice=1, extra_dice=cup.extra_dice - 1))
        for more, way in luck.items():
            earlier = totals[face + more].share if face + more in totals else 0
            totals[face + more] = Way(earlier + kept * way.share, (face,) * cup.dice + way.faces)
    return totals


def draw_lot(hearing: DuelHearing, lots: Sequence[T], why: str) -> T:
    """Even one lot takes a die, or its odds would give it away before it is drawn."""
    [face] = hearing.roll([Die(sides=len(lots), why=why, hidden=True)])
    return lots[face - 1]
