import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from table.board.grid import Grid, footprint
from table.board.shapes import base_shape, outlines, to_board

points = st.tuples(st.floats(-2000, 2000), st.floats(-2000, 2000))
spans = st.tuples(st.integers(1, 3), st.integers(1, 3))


def test_angles_run_counter_clockwise():
    assert to_board((10, 0), (100, 100), 90) == pytest.approx((100, 110))


@given(points, points, points, st.floats(-360, 360))
def test_placing_a_piece_keeps_its_lengths(a, b, origin, angle):
    moved = math.dist(to_board(a, origin, angle), to_board(b, origin, angle))
    assert moved == pytest.approx(math.dist(a, b), abs=1e-6)


@given(st.tuples(st.integers(-5, 30), st.integers(-5, 30)), spans, st.floats(-18, 18))
def test_a_footprint_is_found_from_anywhere_near_its_centre(cell, cells, off):
    grid = Grid(38.1, 24, 24)
    x, y = grid.centre(cell, cells)
    assert grid.cell_at((x + off, y - off), cells) == cell
    assert grid.holds(cell, cells) == all(grid.holds(each) for each in footprint(cell, cells))


def test_outlines_keep_holes_and_islands():
    ring = base_shape(100.0, (0, 0)) - base_shape(50.0, (0, 0))
    assert len(outlines(shapely.union(ring, base_shape((10.0, 20.0), (200, 0))))) == 3
    assert outlines(shapely.Polygon()) == ()
