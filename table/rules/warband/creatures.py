"""Creatures, which move themselves, and the encounters that bring them on."""

import cmath
import math
from collections.abc import Sequence

from table.board.fields import Point
from table.board.shapes import base_radius
from table.rules.engine.budgets import spend
from table.rules.engine.dice_tests import pick_by_die
from table.rules.engine.keys import named
from table.rules.engine.steps import Action, Step
from table.rules.outcomes import Die, Facts
from table.rules.state import Model
from table.rules.terrain.new_models import miniature, numbered_entry
from table.rules.terrain.placement import Search, nearest_spot
from table.rules.warband import moving
from table.rules.warband.fighting import fight
from table.rules.warband.keys import D20, WarbandModel
from table.rules.warband.scene import WarbandContext, WarbandScene, spend_deed
from table.rules.warband.shooting import can_aim_at, gap_to
from table.rules.warband.state import new_sheet

EDGES = {"near": (0.5, 0.0), "right": (1.0, 0.5), "far": (0.5, 1.0), "left": (0.0, 0.5)}


def prowl(context: WarbandContext, step: Action, model: Model) -> Facts:
    """One action, so that the miniature can be moved before any dice are asked for."""
    scene = context.scene
    if scene.role(model) != "creature":
        context.forbid("not-a-creature", f"{model.name} is no creature; its player moves it.")
    if not can_prowl(scene, model):
        context.forbid("no-actions", f"{model.name} has done all that it will this round.")
    if foes := scene.engaged(model):
        foe = min(foes, key=lambda one: (scene.stat(one, "health"), one.id))
        context.draw(struck=[foe.id])
        spend_deed(context, model)
        return {"target": foe.id, "did": "fight", **fight(context, model, foe, pushes=False)}
    if prey := _prey(scene, model):
        far = scene.length(gap_to(model, prey))
        context.say(f"{model.name} goes for {prey.name}, the nearest that it sees, {far} away.")
        _advance(context, model, _route_to(scene, model, prey))
        return {"target": prey.id, "did": "hunt"}
    die = Die(sides=D20, why=f"for where {model.name} wanders", model=model.id, hidden=True)
    heading = cmath.rect(scene.allowance(model), 2 * math.pi * context.roll([die])[0] / D20)
    sight = scene.length(scene.table.house.creature_sight)
    context.say(f"{model.name} sees nobody within {sight}, and wanders.")
    _advance(context, model, (model.at, (model.at[0] + heading.real, model.at[1] + heading.imag)))
    return {"target": None, "did": "wander"}


def can_prowl(scene: WarbandScene, model: Model) -> bool:
    """Whether a creature has anything left to do. It wanders only as its first action."""
    spent = scene.sheet(model).spent
    if scene.role(model) != "creature" or spent.done or not scene.actions_left(model):
        return False
    if scene.engaged(model):
        return scene.has_deed(model)
    return not spent.stirred or _prey(scene, model) is not None


def _prey(scene: WarbandScene, model: Model) -> Model | None:
    others = sorted(scene.enemies(model), key=lambda one: (gap_to(model, one), one.id))
    sight = scene.table.house.creature_sight
    return next((one for one in others if can_aim_at(scene, model, one, sight)), None)


def _route_to(scene: WarbandScene, model: Model, prey: Model) -> Sequence[Point]:
    """Into touch, or failing that as near as its own floor goes."""
    nearest = nearest_spot(scene, model, Search(scene.floor(model), prey.at))
    for spot in filter(None, (moving.beside(scene, model, prey), nearest)):
        if route := moving.route_to(scene, model, spot.at, None):
            return route
    return model.at, prey.at


def _advance(context: WarbandContext, model: Model, route: Sequence[Point]) -> None:
    if step := moving.farthest_along(context.scene, model, route, engaging=True):
        moving.move(context, step, model)
    else:
        spend(context, model, done=True)
        context.say("Its way is barred, so it stays where it is.")


def encounter(context: WarbandContext, step: Step) -> Facts:
    scene, house = context.scene, context.scene.table.house
    if not scene.state.encounters:
        context.refuse("no-encounter", "No creature is coming.")
    kind, _ = pick_by_die(context, house.encounters, Die(sides=D20, why="for which creature comes"))
    edge, _ = pick_by_die(context, list(EDGES), Die(sides=D20, why="for the edge where it enters"))
    inset = base_radius(named(scene.table.profile, kind).base) + moving.SNUG
    sides = zip(EDGES[edge], scene.table.board.size, strict=True)
    at = tuple(inset + share * (side - 2 * inset) for share, side in sides)
    entry = numbered_entry(scene, WarbandModel, kind, side=house.wild_side, at=at, role="creature")
    context.update(encounters=max(0, scene.state.encounters - 1))
    model = miniature(scene.table, entry)
    spot = nearest_spot(scene, model, Search(None, model.at))
    if spot is None:
        context.say(f"{model.name} finds no room, and stays away.")
        return {"creature": None, "edge": edge}
    context.enter(spot, new_sheet(scene.table, entry))
    context.say(f"{model.name} enters at the {edge} edge.")
    return {"creature": model.id, "edge": edge}
