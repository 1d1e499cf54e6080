"""The outlines of a set of cells."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from table.board.fields import Cell, Point
from table.board.grid import ONE_CELL, Grid
from table.board.shapes import Outline

# The sides of a cell, counter-clockwise: the neighbour beyond each, and its two ends.
_SIDES = (((0, -1), 0, 1), ((1, 0), 1, 1 + 1j), ((0, 1), 1 + 1j, 1j), ((-1, 0), 1j, 0))


def cell_outlines(
    grid: Grid, corners: Iterable[Cell], cells: Cell = ONE_CELL
) -> tuple[Outline, ...]:
    """The outline of all the cells that those footprints cover."""
    covered = np.zeros((grid.columns, grid.rows), dtype=bool)
    for column, row in corners:
        covered[column : column + cells[0], row : row + cells[1]] = True
    return borders(covered, (grid.cell, grid.cell))


def borders(cells: NDArray[np.bool_], cell: Point, *, smooth: bool = False) -> tuple[Outline, ...]:
    """Round the true cells of a [column, row] array, to fill by the even-odd rule.

    `cell` is one cell's width and depth. A `smooth` border runs through the middles of their sides.
    """
    rings = _rings(cells)
    if smooth:
        rings = ([(a + b) / 2 for a, b in pairwise([*ring, ring[0]])] for ring in rings)
    return tuple(
        tuple((round(at.real * cell[0], 1), round(at.imag * cell[1], 1)) for at in _turns(ring))
        for ring in rings
    )


def _rings(cells: NDArray[np.bool_]) -> Iterator[list[complex]]:
    """Of cell corners, a side at a time."""
    padded = np.pad(cells, 1)
    onward: defaultdict[complex, list[complex]] = defaultdict(list)
    for (x, y), start, end in _SIDES:
        columns, rows = np.nonzero(cells & ~np.roll(padded, (-x, -y), (0, 1))[1:-1, 1:-1])
        for cell in (columns + 1j * rows).tolist():
            onward[cell + start].append(cell + end)
    for first, ends in onward.items():
        while ends:
            ring = [first, ends.pop()]
            while ring[-1] != first:
                ring.append(onward[ring[-1]].pop())
            yield ring[:-1]


def _turns(ring: list[complex]) -> list[complex]:
    """Without the points at which it goes straight on."""
    neighbours = zip(ring[-1:] + ring[:-1], ring, ring[1:] + ring[:1], strict=True)
    return [at for before, at, after in neighbours if at - before != after - at]
