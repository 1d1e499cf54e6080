"""Shots, into a melee too, and the range and sight that spells need as well."""

from collections.abc import Sequence

import shapely

from table.board.fields import Json, Point
from table.rules.engine.steps import Action, BadStep, PairStep
from table.rules.engine.words import listed
from table.rules.state import Model
from table.rules.terrain.bases import HAIR, PlacedBase
from table.rules.terrain.sight import Sight, verdict
from table.rules.terrain.steps.measuring import CLOSE_CALL, look_along, sight_told
from table.rules.terrain.steps.scenery import require_unengaged
from table.rules.warband.blows import Clash, Stance, credit_kills, land, stance
from table.rules.warband.keys import D20, Modifier
from table.rules.warband.scene import WarbandHearing, WarbandScene, require_deed, spend_deed


class Shoot(Action, PairStep):
    modifier: Modifier = 0


def require_can_shoot(hearing: WarbandHearing, model: Model) -> None:
    if hearing.scene.spent(model).shot:
        hearing.refuse("already-shot", f"{model.name} has had this activation's shot.")
    require_deed(hearing, model)
    require_unengaged(hearing, model)


def shoot(hearing: WarbandHearing, step: Shoot) -> Json:
    scene = hearing.scene
    model, target = scene.model(step.model), scene.model(step.target)
    if model is target:
        raise BadStep("a model does not shoot itself; name another", "target")
    crowd = in_the_line_of_fire(scene, model, target)
    hearing.draw(struck=[one.id for one in crowd])
    require_can_shoot(hearing, model)
    require_in_range(hearing, model, target, scene.table.house.shot_range)
    sight = require_seen(hearing, model, target, target.name)
    spend_deed(hearing, model, shot=True)
    hearing.say(f"{model.name} shoots at {target.name}.")
    struck = _at_random(hearing, model, crowd) if len(crowd) > 1 else target
    hearing.draw(struck=[struck.id])
    aim = stance(scene, model, "shoot", modifier=step.modifier)
    clash = loose(hearing, model, aim, struck, defence(scene, struck, sight.verdict != "clear"))
    credit_kills(hearing, model, struck)
    if sight.close:
        hearing.say(CLOSE_CALL)
    hit = clash.lead > 0
    return {"target": struck.id, "hit": hit, "damage": clash.shot_damage, "killed": hearing.killed}


def defence(scene: WarbandScene, model: Model, obscured: bool = False) -> Stance:
    return stance(scene, model, "fight", cover=scene.table.house.cover * obscured)


def loose(
    hearing: WarbandHearing, shooter: Model, aim: Stance, target: Model, guard: Stance
) -> Clash:
    """Roll a shot, and deal its damage."""
    scene = hearing.scene
    first, second = hearing.roll(
        [
            scene.die(shooter, f"for {shooter.name} to hit {target.name}"),
            scene.die(target, f"for {target.name}'s defence"),
        ]
    )
    clash = Clash(scene.table.options, aim, guard, (first, second))
    hearing.say(f"{clash.told}: {'a hit' if clash.lead > 0 else 'a miss'}.")
    if clash.lead > 0:
        land(hearing, clash.blow, target)
    else:
        hearing.upshot(target, "is missed")
    return clash


def in_the_line_of_fire(scene: WarbandScene, shooter: Model, target: Model) -> list[Model]:
    """The target and all who fight it, in order of id."""
    others = [one for one in scene.engaged(target) if one.id != shooter.id]
    return sorted([target, *others[: D20 - 1]], key=lambda one: one.id)


def _at_random(hearing: WarbandHearing, shooter: Model, crowd: Sequence[Model]) -> Model:
    each = D20 // len(crowd)
    shares = listed(
        f"{index * each + 1}-{(index + 1) * each} {one.name}" for index, one in enumerate(crowd)
    )
    die = hearing.scene.die(shooter, f"for who is struck in the melee ({shares})")
    while (face := hearing.roll([die])[0]) > each * len(crowd):
        hearing.say(f"A {face} strikes nobody, and is rolled again.")
    struck = crowd[(face - 1) // each]
    hearing.say(f"Into a melee ({shares}), the {face} strikes {struck.name}.")
    return struck


def gap_to(model: Model, mark: Model | Point) -> float:
    """From the base's edge."""
    other = PlacedBase.of(mark) if isinstance(mark, Model) else shapely.Point(mark)
    return PlacedBase.of(model).gap(other)


def can_aim_at(scene: WarbandScene, model: Model, target: Model, limit: float | None) -> bool:
    in_range = limit is None or gap_to(model, target) <= limit + HAIR
    return in_range and verdict(scene.ground, scene.state.models, model, target) != "blocked"


def require_in_range(
    hearing: WarbandHearing, model: Model, mark: Model | Point, limit: float | None
) -> None:
    if limit is None or (gap := gap_to(model, mark)) <= limit + HAIR:
        return
    what, at = (mark.name, mark.at) if isinstance(mark, Model) else ("That spot", mark)
    away, most = map(hearing.scene.length, (gap, limit))
    hearing.draw(line=(model.at, at))
    away = f"{gap - limit:.1f} mm too far" if away == most else away
    hearing.refuse("out-of-range", f"{what} is {away} away, and the range is {most}.")


def require_seen(hearing: WarbandHearing, viewer: Model, mark: Model, what: str) -> Sight:
    sight = look_along(hearing, viewer, mark)
    if sight.verdict == "blocked":
        hearing.refuse("not-seen", sight_told(hearing.scene, viewer, what, sight))
    return sight
