"""The square grid of a gridded board."""

import math
from dataclasses import dataclass

from table.board.fields import Cell, Point
from table.board.shapes import Outline, rectangle

ONE_CELL = (1, 1)


@dataclass(frozen=True)
class Grid:
    """A board's cells, counted from 0 at the origin.

    A footprint is named by its lowest-left cell.
    """

    cell: float
    columns: int
    rows: int

    def centre(self, cell: Cell, cells: Cell = ONE_CELL) -> Point:
        return (cell[0] + cells[0] / 2) * self.cell, (cell[1] + cells[1] / 2) * self.cell

    def cell_at(self, at: Point, cells: Cell = ONE_CELL) -> Cell:
        """The footprint whose centre is nearest to `at`. It may lie off the board."""
        return (
            math.floor(at[0] / self.cell - (cells[0] - 1) / 2),
            math.floor(at[1] / self.cell - (cells[1] - 1) / 2),
        )

    def holds(self, cell: Cell, cells: Cell = ONE_CELL) -> bool:
        return 0 <= cell[0] <= self.columns - cells[0] and 0 <= cell[1] <= self.rows - cells[1]

    def outline(self, cell: Cell, cells: Cell = ONE_CELL) -> Outline:
        return rectangle(self.centre(cell, cells), cells[0] * self.cell, cells[1] * self.cell)


def footprint(cell: Cell, cells: Cell = ONE_CELL) -> tuple[Cell, ...]:
    """Every cell of a footprint."""
    return tuple((cell[0] + x, cell[1] + y) for x in range(cells[0]) for y in range(cells[1]))
