"""What one model sees of the whole board."""

from collections.abc import Mapping

import shapely

from table.board.fields import Cell, Point
from table.board.grid import Grid
from table.board.shapes import Outline, outlines
from table.rules.state import Model
from table.rules.terrain.ground import Ground
from table.rules.terrain.sight.procedure import verdict


def stand_in(
    ground: Ground, at: Point | None = None, cell: Cell | None = None, size: int = 2
) -> Model:
    """A made-up model on a 25 mm base, for asking whether a point or a cell is seen."""
    if ground.grid and cell:
        at = ground.grid.centre(cell)
    if at is None:
        raise ValueError("a stand-in needs a point, or a cell of a grid")
    return Model(id="", name="", side="", at=at, cell=cell, size=size)


def visibility_map(
    ground: Ground, models: tuple[Model, ...], viewer: Model
) -> Mapping[str, tuple[Outline, ...]]:
    """Where an infantry model would be seen, under "clear" and "obscured"."""
    step = max(ground.size) / 32
    grid = ground.grid or Grid(step, round(ground.size[0] / step), round(ground.size[1] / step))
    seen: dict[str, list[shapely.Polygon]] = {"clear": [], "obscured": [], "blocked": []}
    for cell in ((x, y) for x in range(grid.columns) for y in range(grid.rows)):
        target = stand_in(ground, grid.centre(cell), cell if ground.grid else None)
        seen[verdict(ground, models, viewer, target)].append(shapely.Polygon(grid.outline(cell)))
    return {
        key: outlines(shapely.union_all(seen[key], grid_size=0.01)) for key in ("clear", "obscured")
    }
