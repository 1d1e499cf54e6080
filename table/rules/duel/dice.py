"""A squad's roll with its morale and luck, and the chance of each total."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from table.rules.duel.scene import DuelContext, DuelScene, whose
from table.rules.engine.dice_tests import roll_for
from table.rules.engine.words import listed
from table.rules.state import Model

_FACES = {"d8": range(1, 9), "d10": range(10)}


@dataclass(frozen=True)
class DicePool:
    """The dice that one squad rolls, as its morale and luck decide."""

    faces: range
    dice: int
    keeps_highest: bool
    extra_dice: int
    """The most that luck adds."""
    lucky_from: int
    """The lowest face that earns another die."""


@dataclass(frozen=True)
class Thrown:
    """A squad's roll: its total, and in words, as "8 (the best of 3 and 8) + 2 for luck"."""

    total: int
    text: str


@dataclass(frozen=True)
class Likelihood:
    """The share of all rolls that come to one total, and the faces of one such roll."""

    share: Fraction
    faces: tuple[int, ...]


def pool_of(scene: DuelScene, model: Model) -> DicePool:
    house, faces = scene.house, _FACES[scene.terms.die]
    morale, luck = scene.stat(model, "morale"), scene.stat(model, "luck")
    return DicePool(
        faces=faces,
        dice=1 + abs(morale) * house.morale_dice,
        keeps_highest=morale >= 0,
        extra_dice=(0, *house.luck_dice)[luck],
        lucky_from=faces.stop - (0, *house.luck_faces)[luck],
    )


def throw(context: DuelContext, model: Model, what: str) -> Thrown:
    scene = context.scene
    pool = pool_of(scene, model)
    best = "best" if pool.keeps_highest else "worst"
    morale = f", keeping the {best} of {pool.dice} for morale" * (pool.dice > 1)
    faces = context.roll([scene.die(model, f"for {whose(model)} {what}{morale}")] * pool.dice)
    total = last = max(faces) if pool.keeps_highest else min(faces)
    text = f"{last}" + f" (the {best} of {listed(map(str, faces))})" * (pool.dice > 1)
    for _ in range(pool.extra_dice):
        if last < pool.lucky_from:
            break
        last = roll_for(context, model, f"for {whose(model)} luck, to add to the {total}")
        total += last
        text += f" + {last} for luck"
    return Thrown(total, text)


def chance(scene: DuelScene, model: Model, needed: int) -> Fraction:
    """That the squad's dice come to `needed` or more."""
    return _at_least(pool_of(scene, model), needed)


@lru_cache(maxsize=1024)
def _at_least(pool: DicePool, needed: int) -> Fraction:
    return sum((way.share for total, way in spread(pool).items() if total >= needed), Fraction(0))


@lru_cache
def spread(pool: DicePool) -> Mapping[int, Likelihood]:
    """Each total that can be rolled."""
    totals: dict[int, Likelihood] = {}
    for rank, face in enumerate(pool.faces if pool.keeps_highest else reversed(pool.faces)):
        kept = Fraction((rank + 1) ** pool.dice - rank**pool.dice, len(pool.faces) ** pool.dice)
        luck: Mapping[int, Likelihood] = {0: Likelihood(Fraction(1), ())}
        if pool.extra_dice and face >= pool.lucky_from:
            luck = spread(replace(pool, dice=1, extra_dice=pool.extra_dice - 1))
        for more, way in luck.items():
            earlier = totals[face + more].share if face + more in totals else 0
            totals[face + more] = Likelihood(
                earlier + kept * way.share, (face,) * pool.dice + way.faces
            )
    return totals
