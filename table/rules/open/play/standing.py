"""How a game stands: strays, who holds each objective, and where each side threatens."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import shapely
from shapely.geometry.base import BaseGeometry

from table.board.shapes import Outline, base_shape, outlines, rectangle
from table.rules.engine.objectives import leader
from table.rules.offers import Objective
from table.rules.open.scene import OpenScene
from table.rules.state import Model
from table.rules.terrain.bases import HAIR


def strays(scene: OpenScene, unit: str) -> list[str]:
    """Those outside its largest linked group."""
    models, coherency = scene.units[unit], scene.table.play.coherency
    if coherency is None or len(models) < 2:
        return []
    most, loose, groups = scene.reckon(coherency) + HAIR, list(models), []
    while loose:
        group = [loose.pop(0)]
        for model in group:
            near = {one.id for one in loose if scene.geometry.gap(model, one) <= most}
            group += [one for one in loose if one.id in near]
            loose = [one for one in loose if one.id not in near]
        groups.append({model.id for model in group})
    largest = max(groups, key=len)
    return [model.id for model in models if model.id not in largest]


def objectives(scene: OpenScene) -> Iterator[Objective]:
    table, geometry = scene.table, scene.geometry
    hold = scene.reckon(table.play.hold)
    strength = cache(lambda name: scene.reckon(table.play.control, scene.models[name]))
    for entry in table.objective:
        at, control = table.spot_of(entry), defaultdict[str, float](float)
        for model in scene.on_table:
            if geometry.gap_from_above(model, at) <= hold + HAIR:
                control[model.side] += strength(model.id)
        side = leader({side: round(n, 6) for side, n in control.items() if n > 0})
        reach = (hold + 0.5 * bool(scene.grid)) * geometry.millimetres
        yield Objective(id=entry.id, name=entry.title, at=at, side=side, reach=reach or None)


def held(scene: OpenScene) -> dict[str, list[str]]:
    found = list(objectives(scene))
    return {side: sorted(one.id for one in found if one.side == side) for side in scene.sides}


def kills(scene: OpenScene, side: str) -> int:
    """The enemy units that are wiped out."""
    enemies = (unit for unit in scene.units if scene.side_of(unit) != side)
    return sum(not any(model.alive for model in scene.members(unit)) for unit in enemies)


def threat_zones(scene: OpenScene) -> dict[str, tuple[Outline, ...]]:
    """Seen from above, and cut off by walls."""
    areas: dict[str, list[BaseGeometry]] = {side: [] for side in scene.sides}
    ranges = scene.threat_ranges
    for model in scene.on_table:
        touch = 1 if scene.grid else scene.table.house.touch
        if (reach := touch if ranges is None else ranges[model.id]) > 0:
            areas[model.side].append(_threatened(scene, model, reach))
    board = scene.ground.board
    return {side: outlines(shapely.union_all(some) & board) for side, some in areas.items()}


def _threatened(scene: OpenScene, model: Model, reach: float) -> BaseGeometry:
    reach = min(reach, 2 * max(scene.table.board.size))
    area: BaseGeometry
    if grid := scene.grid:
        width, depth = ((span + 2 * int(reach + HAIR)) * grid.cell for span in model.cells)
        area = shapely.Polygon(rectangle(model.at, width, depth))
    else:
        area = base_shape(model.base, model.at, model.angle).buffer(reach, quad_segs=4)
    stance = scene.stance(model)
    walls = [one.shape for one in scene.ground.near(area) if stance.is_solid(one)]
    if not walls:
        return area
    pieces = shapely.get_parts(area - shapely.union_all(walls)).tolist()
    nearest: BaseGeometry = min(pieces, key=shapely.Point(model.at).distance, default=area)
    return nearest
