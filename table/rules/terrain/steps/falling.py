"""Falls: where a model lands, and the damage from the drop and from dangerous ground."""

import math
from collections.abc import Sequence

import shapely

from table.board.fields import Point
from table.rules.engine.damage import hurt
from table.rules.engine.words import listed
from table.rules.state import Model
from table.rules.terrain.ground import Feature, Floor
from table.rules.terrain.placement import Search, nearest_spot
from table.rules.terrain.scene import AnyScene, TerrainContext


def drop(context: TerrainContext, model: Model, landing: Model, start: int | None = None) -> int:
    """Fall from where it stands, or from elevation `start`, for a hit a level. Gives the hits."""
    scene = context.scene
    start = scene.elevation(model) if start is None else start
    end = scene.elevation(landing)
    context.put(landing)
    context.point_at("fallen", model)
    context.upshot(model, "falls")
    context.say(f"{model.name} falls from elevation {start} to {end}.")
    lost = max(0, start - end)
    hurt(context, model, lost)
    floor = scene.floor(landing)
    dangers = [zone for zone in scene.touching(landing) if zone.has_trait(floor, "dangerous")]
    return lost + hurt_by_zones(context, model, dangers)


def floors_below(scene: AnyScene, roof: Feature) -> list[Floor]:
    lower = [one for one in scene.ground.features if one.is_vantage_point and one.top < roof.top]
    return [None, *lower]


def spot_below(scene: AnyScene, model: Model, roof: Feature, near: Point) -> Model | None:
    """The nearest free spot on any lower floor."""
    best, radius = None, math.inf
    for floor in floors_below(scene, roof):
        if floor is None or floor.shape.distance(shapely.Point(near)) < radius:
            search = Search(floor, near, clear_of=roof, radius=radius)
            if spot := nearest_spot(scene, model, search):
                best, radius = spot, math.dist(spot.at, near)
    return best


def hurt_by_zones(context: TerrainContext, model: Model, dangers: Sequence[Feature]) -> int:
    """One hit from each dangerous zone."""
    hurt(context, model, len(dangers), f"from the {listed(zone.name for zone in dangers)}")
    return len(dangers)
