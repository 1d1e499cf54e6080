"""Shots in a game of warbands, into a melee too, and the range checks that spells share."""

from collections.abc import Sequence

import shapely

from table.board.fields import Point
from table.rules.engine.dice_tests import pick_by_die
from table.rules.engine.steps import BadStep, TargetAction
from table.rules.engine.words import listed
from table.rules.outcomes import Facts
from table.rules.state import Model
from table.rules.terrain.bases import HAIR, PlacedBase
from table.rules.terrain.sight.check import is_seen
from table.rules.terrain.steps.measuring import CLOSE_CALL, require_seen
from table.rules.terrain.steps.pieces import require_unengaged
from table.rules.warband.keys import D20, Modifier
from table.rules.warband.opposed_rolls import (
    OpposedRoll,
    Roller,
    credit_kills,
    land,
    roll_opposed,
    roller,
)
from table.rules.warband.scene import WarbandContext, WarbandScene, require_deed, spend_deed


class Shoot(TargetAction):
    """Shoot at a model. `modifier` is added to the shooter's roll."""

    modifier: Modifier = 0


def require_can_shoot(context: WarbandContext, model: Model) -> None:
    if context.scene.sheet(model).spent.shot:
        context.refuse("already-shot", f"{model.name} has had this activation's shot.")
    require_deed(context, model)
    require_unengaged(context, model)


def shoot(context: WarbandContext, step: Shoot, model: Model, target: Model) -> Facts:
    scene = context.scene
    if model is target:
        raise BadStep("a model cannot shoot itself; name another model", "target")
    crowd = in_the_line_of_fire(scene, model, target)
    context.draw(struck=[one.id for one in crowd])
    require_can_shoot(context, model)
    require_in_range(context, model, target, scene.table.house.shot_range)
    sight = require_seen(context, model, target, target.name)
    spend_deed(context, model, shot=True)
    context.say(f"{model.name} shoots at {target.name}.")
    struck = _at_random(context, model, crowd) if len(crowd) > 1 else target
    context.draw(struck=[struck.id])
    aim = roller(scene, model, "shoot", modifier=step.modifier)
    rolled = roll_shot(
        context, model, aim, struck, defence(scene, struck, sight.verdict != "clear")
    )
    credit_kills(context, model, struck)
    if sight.close:
        context.say(CLOSE_CALL)
    hit = rolled.lead > 0
    return {
        "target": struck.id,
        "hit": hit,
        "damage": rolled.damage * hit,
        "killed": context.killed,
    }


def defence(scene: WarbandScene, model: Model, obscured: bool = False) -> Roller:
    return roller(scene, model, "fight", cover=scene.table.house.cover * obscured)


def roll_shot(
    context: WarbandContext, shooter: Model, aim: Roller, target: Model, guard: Roller
) -> OpposedRoll:
    """Roll a shot, and deal its damage."""
    scene = context.scene
    own = scene.die(shooter, f"for {shooter.name} to hit {target.name}")
    other = scene.die(target, f"for {target.name}'s defence")
    rolled = roll_opposed(context, (aim, guard), (own, other))
    context.say(f"{rolled.text}: {'a hit' if rolled.lead > 0 else 'a miss'}.")
    if rolled.lead > 0:
        land(context, rolled, target)
    else:
        context.upshot(target, "is missed")
    return rolled


def in_the_line_of_fire(scene: WarbandScene, shooter: Model, target: Model) -> list[Model]:
    """The target and all who fight it, in order of id."""
    others = [one for one in scene.engaged(target) if one.id != shooter.id]
    return sorted([target, *others[: D20 - 1]], key=lambda one: one.id)


def _at_random(context: WarbandContext, shooter: Model, crowd: Sequence[Model]) -> Model:
    each = D20 // len(crowd)
    shares = listed(
        f"{index * each + 1}-{(index + 1) * each} {one.name}" for index, one in enumerate(crowd)
    )
    die = context.scene.die(shooter, f"for who is struck in the melee ({shares})")
    struck, (*wasted, face) = pick_by_die(context, crowd, die)
    for other in wasted:
        context.say(f"A {other} strikes nobody, and is rolled again.")
    context.say(f"Into a melee ({shares}), the {face} strikes {struck.name}.")
    return struck


def gap_to(model: Model, mark: Model | Point) -> float:
    """From the base's edge."""
    other = PlacedBase.of(mark) if isinstance(mark, Model) else shapely.Point(mark)
    return PlacedBase.of(model).gap(other)


def can_aim_at(scene: WarbandScene, model: Model, target: Model, limit: float | None) -> bool:
    in_range = limit is None or gap_to(model, target) <= limit + HAIR
    return in_range and is_seen(scene.ground, model, target)


def require_in_range(
    context: WarbandContext, model: Model, mark: Model | Point, limit: float | None
) -> None:
    if limit is None or (gap := gap_to(model, mark)) <= limit + HAIR:
        return
    what, at = (mark.name, mark.at) if isinstance(mark, Model) else ("That spot", mark)
    away, most = map(context.scene.length, (gap, limit))
    context.draw(line=(model.at, at))
    away = f"{gap - limit:.1f} mm too far" if away == most else away
    context.refuse("out-of-range", f"{what} is {away} away, and the range is {most}.")
