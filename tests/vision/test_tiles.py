"""The upright close-ups that the network is given."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from calibration.pose import Rig, solve_from_corners
from table.vision.detect.tiles import Tile, cover
from table.vision.geometry.figure import FigureSize

CORNERS = np.array([(200, 950), (1750, 980), (1400, 300), (520, 280)], float)
CAMERAS = [
    solve_from_corners(Rig((1920, 1080), 800), (1100, 760), corners)
    for corners in (CORNERS, CORNERS * (-1, 1) + (1919, 0))
]


@given(st.sampled_from(CAMERAS), st.integers(0, 1100), st.integers(0, 760))
def test_a_miniature_stands_upright_in_its_tile_and_is_found_again_on_the_board(camera, x, y):
    tile = Tile(camera, np.array([(x, y)], float), FigureSize(25, 35), 1.0)
    foot, head = tile.pixels(np.array([(x, y, 0), (x, y, 35)], float))
    assert abs(head[0] - foot[0]) < 0.01
    assert 0 < head[1] <= foot[1]
    assert np.allclose(tile.ground(foot[None]), (x, y), atol=0.05)


@given(st.integers(0, 999), st.floats(0, 0.2))
def test_the_tiles_cover_all_that_is_wanted_and_none_is_too_wide(seed, share):
    wanted = (np.random.default_rng(seed).random((30, 50)) < share**2).astype(np.uint8)
    left = wanted.copy()
    for box in cover(wanted, 12, 3):
        assert max(box.shape) <= 12
        box.of(left)[:] = 0
    assert not left.any()
