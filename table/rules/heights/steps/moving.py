"""Walks and flights."""

import math
from collections.abc import Sequence

import shapely

from table.board.fields import Point
from table.rules.engine.scene import spot_keys
from table.rules.engine.words import listed
from table.rules.heights.scene import TrueContext, TrueScene, standing
from table.rules.heights.steps.placing import LevelKeys
from table.rules.open.play.moves import threats_passed
from table.rules.open.steps import count_distance, length_from_above
from table.rules.outcomes import Facts
from table.rules.state import Model
from table.rules.terrain.bases import HAIR
from table.rules.terrain.placement import require_room
from table.rules.terrain.routes import Route
from table.rules.terrain.steps.falling import dangers_at
from table.rules.terrain.steps.moving import (
    Move,
    arrive,
    charged,
    measure,
    require_in_range,
    stops_of,
    walk,
)


class WalkOrFly(Move, LevelKeys):
    """A move that starts or ends aloft is a flight. With no place given, it goes straight up."""


def move(context: TrueContext, step: WalkOrFly, model: Model) -> Facts:
    scene = context.scene
    if not (step.to or step.cell or step.path) and (step.z, step.altitude) != (None, None):
        step = step.updated(**{key: tuple(value) for key, value in spot_keys(model).items()})
    spot, altitude = [model, *stops_of(scene, model, step)][-1], step.altitude_of(model)
    surface = scene.ground.surface_at(spot.at, scene.z(model) if step.z is None else step.z)
    end = standing(spot, surface, altitude)
    if model.altitude or altitude:
        facts, way = _fly(context, step, model, end)
    else:
        facts, way = walk(context, step, model, end)
        draw_route(context, "walk", model, end, way.points)
    count_distance(context, model, way.length)
    return {**facts, "z": round(surface.z, 2), **threats_passed(context, scene, step, model)}


def draw_route(
    context: TrueContext, motion: str, model: Model, end: Model, points: Sequence[Point] = ()
) -> None:
    """With the height of its feet at each point. Only a walk has points between its ends."""
    scene = context.scene
    points = points if len(points) > 1 else (model.at, end.at)
    between = (scene.slid(model, model.updated(at=at)) for at in points[1:-1])
    heights = tuple(round(scene.ground.feet(one), 2) for one in (model, *between, end))
    context.draw(route=tuple(points), route_heights=heights, mover=model.id, motion=motion)


def flight_length(scene: TrueScene, model: Model, end: Model) -> float:
    across = length_from_above(model, end)
    up = scene.ground.rise(scene.stance(model), scene.stance(end))
    return max(across, up) if scene.grid else math.hypot(across, up)


def _fly(context: TrueContext, step: WalkOrFly, model: Model, end: Model) -> tuple[Facts, Route]:
    """Only the ground that it lands on can hinder or hurt it."""
    scene = context.scene
    end = end if step.angle is None else end.updated(angle=step.angle)
    draw_route(context, "flight", model, end)
    require_room(context, end)
    length, footing = flight_length(scene, model, end), scene.ground.footing(end)
    way = Route(
        points=(model.at, end.at),
        length=length,
        cost=length,
        zones=footing.zones,
        dangers=dangers_at(scene, end),
        barricades=(),
        keeps_charge=not footing.has("hindering"),
        under=False,
    )
    require_in_range(context, model, way, 0.0 if scene.grid else step.slack)
    far, where = measure(scene, length), scene.where(end)
    if not end.altitude:
        did = f"flies {far} to land {where}"
    else:
        did = f"{'flies' if model.altitude else 'takes off and flies'} {far}, to {where}"
    facts = arrive(context, end, way, charged(scene, model, end), did)
    if names := _in_the_way(scene, model, end):
        context.say(
            f"The straight line passes through {listed(names)}. A flight may, "
            "so the way round is not counted."
        )
    return facts, way


def _in_the_way(scene: TrueScene, model: Model, end: Model) -> list[str]:
    """The walls, buildings and floors that the middle of its body passes through."""
    ground = scene.ground
    first, last = (ground.feet(one) + model.height / 2 for one in (model, end))
    length = math.dist(model.at, end.at)
    line = shapely.LineString([model.at, end.at]) if length else shapely.Point(model.at)
    names = []
    for feature in ground.near(line):
        if feature.is_zone or feature.hollow or feature.kind == "barricade":
            continue
        for chord in shapely.get_parts(line.intersection(feature.shape)):
            shares = [math.dist(model.at, at) / length for at in chord.coords] if length else [0, 1]
            heights = [first + (last - first) * share for share in shares]
            if heights and min(heights) < feature.surface - HAIR and max(heights) > feature.bottom:
                names.append(f"the {feature.name}")
    return list(dict.fromkeys(names))
