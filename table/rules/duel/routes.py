"""Orthogonal routes between cells. Every squad bars the way of all but flyers."""

from collections import deque
from collections.abc import Iterable, Iterator

import shapely

from table.board.fields import Cell
from table.board.grid import Grid
from table.board.shapes import Outline, outlines
from table.rules.duel.scene import DuelScene, cell_of
from table.rules.state import Model

Route = tuple[Cell, ...]
"""The cells entered, in order."""


def beside(cell: Cell) -> tuple[Cell, ...]:
    column, row = cell
    return (column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)


def routes(scene: DuelScene, model: Model, steps: int) -> dict[Cell, Route]:
    """A shortest way to each cell that the squad could end in, nearest first, from its own on."""
    start, came_from = cell_of(model), dict(_search(scene, model, steps))
    return {
        cell: _traced(came_from, cell)
        for cell in (start, *came_from)
        if cell == start or cell not in scene.occupants
    }


def route_to(scene: DuelScene, model: Model, end: Cell) -> Route | None:
    """A shortest way of any length."""
    came_from: dict[Cell, Cell] = {}
    for cell, last in _search(scene, model, None):
        came_from[cell] = last
        if cell == end:
            return _traced(came_from, end)
    return None


def _search(scene: DuelScene, model: Model, steps: int | None) -> Iterator[tuple[Cell, Cell]]:
    """Each cell that it can enter, with the one that it comes from."""
    met = {cell_of(model), *(() if scene.has(model, "flyer") else scene.occupants)}
    frontier = deque([(cell_of(model), 0)])
    while frontier:
        last, taken = frontier.popleft()
        for cell in beside(last) if steps is None or taken < steps else ():
            if cell not in met and scene.field.holds(cell):
                met.add(cell)
                frontier.append((cell, taken + 1))
                yield cell, last


def _traced(came_from: dict[Cell, Cell], cell: Cell) -> Route:
    backwards = []
    while cell in came_from:
        backwards.append(cell)
        cell = came_from[cell]
    return tuple(reversed(backwards))


def outline_of(grid: Grid, cells: Iterable[Cell]) -> tuple[Outline, ...]:
    # Joined in whole cells, where no rounding can leave a crack between two of them.
    whole = shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in cells]).simplify(0)
    return outlines(shapely.transform(whole, lambda corners: corners * grid.cell))
