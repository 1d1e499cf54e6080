"""Orthogonal routes between cells. Every squad bars the way of all but flyers."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import takewhile

import shapely

from table.board.fields import Cell
from table.board.grid import Grid
from table.board.shapes import Outline, outlines
from table.rules.duel.scene import DuelScene
from table.rules.state import Model, cell_of

Route = tuple[Cell, ...]
"""The cells entered, in order."""


def beside(cell: Cell) -> tuple[Cell, ...]:
    column, row = cell
    return (column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)


def routes(scene: DuelScene, model: Model, steps: int) -> dict[Cell, Route]:
    """A shortest way to each cell that the squad could end in, nearest first, from its own on."""
    found = takewhile(lambda route: len(route) <= steps, _search(scene, model))
    return {cell_of(model): ()} | {way[-1]: way for way in found if way[-1] not in scene.occupants}


def route_to(scene: DuelScene, model: Model, end: Cell) -> Route | None:
    """A shortest way of any length."""
    return next((route for route in _search(scene, model) if route[-1] == end), None)


def _search(scene: DuelScene, model: Model) -> Iterator[Route]:
    """A shortest way to each cell that it can enter, nearest first."""
    met = {cell_of(model), *(() if scene.has(model, "flyer") else scene.occupants)}
    frontier = deque[Route]([()])
    while frontier:
        route = frontier.popleft()
        for cell in beside(route[-1] if route else cell_of(model)):
            if cell not in met and scene.grid.holds(cell):
                met.add(cell)
                frontier.append((*route, cell))
                yield frontier[-1]


def outline_of(grid: Grid, cells: Iterable[Cell]) -> tuple[Outline, ...]:
    # Joined in whole cells, where no rounding can leave a crack between two of them.
    whole = shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in cells]).simplify(0)
    return outlines(shapely.transform(whole, lambda corners: corners * grid.cell))
