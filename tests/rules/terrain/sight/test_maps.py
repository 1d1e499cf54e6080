from itertools import product

import pytest
import shapely

from table.rules.terrain.sight import stand_in, verdict, visibility_map
from tests.rules.terrain.layouts import filled, in_cell, lay, model, piece
from tests.rules.terrain.sight.brute_force import cluttered


def reader(ground, models, viewer):
    areas = {word: filled(rings) for word, rings in visibility_map(ground, models, viewer).items()}

    def verdict_at(at):
        [word] = [word for word, area in areas.items() if area.contains(shapely.Point(at))] or [
            None
        ]
        return word or "blocked"

    return verdict_at


def assert_every_cell_agrees(ground, models, viewer):
    mapped, taken = reader(ground, models, viewer), {one.cell: one for one in models}
    for cell in product(range(ground.grid.columns), range(ground.grid.rows)):
        target = taken.get(cell) or stand_in(ground, cell=cell)
        assert mapped(target.at) == verdict(ground, models, viewer, target), cell


@pytest.mark.parametrize("seed", range(12))
def test_each_cell_has_the_verdict_of_a_ruling(seed):
    pieces, loose = cluttered(seed)
    ground = lay(*pieces, size=(480, 480), cell=40)
    cells = {ground.grid.cell_at(one.at): one for one in loose}
    models = tuple(
        in_cell(ground, one.id, cell, base=one.base, size=one.size) for cell, one in cells.items()
    )
    for viewer in models[:2]:
        assert_every_cell_agrees(ground, models, viewer)


@pytest.mark.parametrize(("cell", "under"), [((0, 0), False), ((5, 8), False), ((1, 6), True)])
def test_blocks_on_the_grid_lines_windows_and_floors_agree_too(cell, under):
    blocks = [
        piece(f"block-{x}-{y}", "building", (40 * x + 20, 40 * y + 20), (40, 40))
        for x, y in ((2, 1), (1, 2), (5, 3), (6, 1), (8, 4), (9, 6))
    ]
    wall = piece("wall", "wall", (240, 340), (6, 200), openings=[{"at": (0, 0), "width": 20}])
    walk = piece("walk", "overhang", (60, 300), (40, 200))
    ground = lay(*blocks, wall, walk, size=(480, 480), cell=40)
    viewer = in_cell(ground, "viewer", cell, under=under)
    assert_every_cell_agrees(ground, (viewer, in_cell(ground, "friend", (4, 8))), viewer)


def test_a_free_board_shows_shadows_and_the_verdict_on_each_model():
    ground = lay(
        piece("wall", "wall", (400, 300), (10, 150)), piece("wood", "forest", (300, 450), (150, 60))
    )
    viewer, other = model("viewer", (300, 300)), model("other", (150, 300), base=50)
    mapped = reader(ground, (viewer, other), viewer)
    places = (300, 100), (550, 300), (300, 550), other.at, (40, 300)
    assert [*map(mapped, places)] == ["clear", "blocked", "obscured", "clear", "obscured"]


def test_a_bare_board_is_one_clear_square():
    ground = lay(cell=40)
    viewer = in_cell(ground, "viewer", (3, 3))
    seen = visibility_map(ground, (viewer,), viewer)
    assert seen["obscured"] == ()
    assert [sorted(ring) for ring in seen["clear"]] == [[(0, 0), (0, 600), (600, 0), (600, 600)]]
