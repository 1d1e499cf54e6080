"""Moves in a game of warbands: one at a time, into touch with something, or off the board."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely
from shapely.ops import substring

from table.board.fields import Name, Point
from table.board.shapes import base_shape
from table.rules.engine.budgets import spend
from table.rules.engine.context import RuleContext, is_allowed
from table.rules.engine.steps import Action, BadStep
from table.rules.engine.words import spoken
from table.rules.game import CAMERA_ERROR
from table.rules.outcomes import Facts
from table.rules.state import Model
from table.rules.terrain.placement import Search, nearest_spot
from table.rules.terrain.routes import Mover
from table.rules.terrain.steps import pathways
from table.rules.terrain.steps.moving import Move, walk
from table.rules.terrain.steps.pieces import require_unengaged
from table.rules.warband.scene import WarbandContext, WarbandScene, require_action
from table.rules.warband.shooting import gap_to
from table.rules.warband.treasure import secure, treasure_id

SNUG = 1.0
"""Millimetres. Well inside a touch, so that a base put there by eye still looks engaged."""
_MARGIN = 600.0
"""Millimetres. Room for the largest base to stand wholly past the edge."""
_STEP_BACK = 6.0
_JUST_OFF = 0.5
_GRAZE = 0.3
"""A route rounds a corner by chords, which lie a little inside the true curve."""
_MOST_MOVES = 6


class Approach(Action):
    """Move into touch with a model, a treasure or a pathway, by the best route."""

    target: Name | None = None
    treasure: Name | None = None
    pathway: Name | None = None


def require_can_move(context: WarbandContext, model: Model) -> None:
    require_action(context, model)
    require_unengaged(context, model)


def spend_move(context: WarbandContext, model: Model) -> None:
    require_can_move(context, model)
    spend(context, model, moves=1)


def move(context: WarbandContext, step: Move, model: Model) -> Facts:
    require_can_move(context, model)
    to = step.to or (*step.path, model.at)[len(step.path) - 1]
    context.scene = heading_for(context.scene, model, to)
    leaving = context.scene.margin > 0
    facts, _ = walk(context, step, model)
    context.scene = replace(context.scene, margin=0.0)
    spend(context, model, moves=1)
    if leaving and (model := context.scene.models[model.id]).alive:
        secure(context, model)
        facts["charging"] = False
    return facts


def heading_for(scene: WarbandScene, model: Model, to: Point) -> WarbandScene:
    """The scene in which that move is made: a carrier on its way out meets no edge."""
    beyond = scene.ground.board.distance(shapely.Point(to)) if model.id in scene.carried else 0
    return replace(scene, margin=beyond + _MARGIN) if beyond else scene


def leave(context: WarbandContext, step: Action, model: Model) -> Facts:
    """Off the board by the shortest way, in as many moves as that takes."""
    require_can_move(context, model)
    if model.id not in context.scene.carried:
        context.forbid("off-board", f"{model.name} carries no treasure, and may not leave.")
    moves = way_out(context.scene, model)
    if not moves:
        context.forbid("too-far", f"{model.name} cannot reach the board's edge this round.")
    return _make_moves(context, moves)


def way_out(scene: WarbandScene, model: Model) -> list[Move]:
    """The moves that take a carrier off the board. None, if it cannot get there."""
    if model.id not in scene.carried or not is_allowed(scene, require_can_move, model):
        return []
    (x, y), (width, depth) = model.at, scene.table.board.size
    exits = [
        point
        for aside in (0, -40, 40)
        for point in (
            (-_JUST_OFF, y + aside),
            (width + _JUST_OFF, y + aside),
            (x + aside, -_JUST_OFF),
            (x + aside, depth + _JUST_OFF),
        )
    ]
    for to in sorted(exits, key=lambda point: math.dist(point, model.at)):
        if moves := _moves_to(scene, model, to):
            return moves
    return []


def approach(context: WarbandContext, step: Approach, model: Model) -> Facts:
    """Into touch with a model, a treasure or a pathway: no finger taps to within 3 mm."""
    scene = context.scene
    if [step.target, step.treasure, step.pathway].count(None) != 2:
        raise BadStep("give one of `target`, `treasure` and `pathway`", "target")
    mark: Model | Point
    if step.target:
        mark = scene.model(step.target)
        what = mark.name
    elif step.pathway:
        name = scene.pathway_id(step.pathway)
        mark, what = entrances(scene, model).get(name, model.at), f"the {spoken(name)}"
    else:
        name = treasure_id(scene, step.treasure or "")
        mark, what = scene.state.treasure[name].at, f"the {scene.treasure_name(name)}"
    require_can_move(context, model)
    moves = way_to(scene, model, mark)
    if not moves:
        context.forbid("too-far", f"{model.name} cannot get into touch with {what} this round.")
    return _make_moves(context, moves)


def entrances(scene: WarbandScene, model: Model) -> dict[str, Point]:
    """The nearest end of each pathway, on the model's own floor."""
    floor, ways = scene.floor(model), pathways.passages(scene.ground)
    ends = [(way.id, end.at) for way in ways for end in way.ends if end.floor is floor]
    return dict(sorted(ends, key=lambda end: -math.dist(end[1], model.at)))


def is_in_reach(scene: WarbandScene, model: Model, mark: Model | Point) -> bool:
    """Whether it has moves enough to touch it, were nothing in the way, and does not already."""
    touch = scene.table.house.touch
    return touch < gap_to(model, mark) <= scene.range_left(model) + min(SNUG, touch)


def way_to(scene: WarbandScene, model: Model, mark: Model | Point) -> list[Move]:
    """The moves that take it into touch. None, if it is there or cannot get there."""
    if not is_in_reach(scene, model, mark):
        return []
    spot = beside(scene, model, mark)
    if spot is None or (isinstance(mark, Model) and not scene.are_engaged(spot, mark)):
        return []
    return _moves_to(scene, model, spot.at)


def beside(scene: WarbandScene, model: Model, mark: Model | Point) -> Model | None:
    """The nearest place on its own floor where it would touch."""
    shape = (
        base_shape(mark.base, mark.at, mark.angle)
        if isinstance(mark, Model)
        else shapely.Point(mark)
    )
    tether = shape, min(SNUG, scene.table.house.touch)
    return nearest_spot(scene, model, Search(scene.floor(model), model.at, tether))


def _moves_to(scene: WarbandScene, model: Model, to: Point) -> list[Move]:
    last = Move(do="move", model=model.id, to=to)
    ways = (
        [*moves, last]
        for there, moves in moves_towards(scene, model, to)
        if is_allowed(there, move, last, there.models[model.id])
    )
    return next(ways, [])


def _make_moves(context: WarbandContext, moves: Sequence[Move]) -> Facts:
    route: list[Point] = []
    distance = 0.0
    for one in moves:
        distance += move(context, one, context.scene.models[one.model])["distance"]
        route += context.drawing.route[bool(route) :]
    context.draw(route=route)
    return {"distance": round(distance, 2)}


def moves_towards(
    scene: WarbandScene, model: Model, to: Point
) -> Iterator[tuple[WarbandScene, list[Move]]]:
    """The scene now, and after each whole move towards a point that its actions could reach."""
    moves: list[Move] = []
    while model.on_table and math.dist(model.at, to) <= scene.range_left(model) + CAMERA_ERROR:
        yield scene, moves
        if scene.actions_left(model) < 2 or len(moves) == _MOST_MOVES:
            return
        route = route_to(scene, model, to, scene.range_left(model))
        part, trial = farthest_along(scene, model, route, engaging=False), RuleContext(scene)
        if part is None or not is_allowed(scene, require_can_move, model):
            return
        move(trial, part, model)
        scene, moves = trial.scene, [*moves, part]
        model = scene.models[model.id]


def route_to(scene: WarbandScene, model: Model, to: Point, most: float | None) -> Sequence[Point]:
    """The best route within `most`, or else the shortest. Empty if there is none."""
    ground = heading_for(scene, model, to).ground
    route = Mover(ground, scene.state.models, model).best_route(to, most, slack=_GRAZE)
    return route.points if route else ()


def farthest_along(
    scene: WarbandScene, model: Model, route: Sequence[Point], *, engaging: bool
) -> Move | None:
    """The longest move that follows the route from its start."""
    if len(route) < 2:
        return None
    line = shapely.LineString(route)
    length = min(line.length, scene.allowance(model))
    while length > CAMERA_ERROR:
        path = [(x, y) for x, y in substring(line, 0, length).coords[1:]]
        end = nearest_spot(scene, model, Search(scene.floor(model), path[-1], radius=_GRAZE))
        if end and (engaging or not scene.engaged(end)):
            step = Move(do="move", model=model.id, path=(*path[:-1], end.at), slack=_GRAZE)
            if is_allowed(scene, walk, step, model):
                return step
        length -= _STEP_BACK
    return None
