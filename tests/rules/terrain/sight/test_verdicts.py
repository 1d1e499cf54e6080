"""Mistakes that virtual tabletops keep making, and the odd corners of the procedure."""

import pytest
import shapely

from table.board.shapes import to_board
from table.rules.terrain.sight import sight, stand_in, verdict
from tests.rules.terrain.layouts import in_cell, lay, model, piece

WEST, EAST = model("west", (100, 300)), model("east", (500, 300))
ANGLES = [0, 17, 45, 90, 211.3]


def both_ways(ground, one=WEST, other=EAST, *bystanders):
    models = (one, other, *bystanders)
    return verdict(ground, models, one, other), verdict(ground, models, other, one)


def turned(angle, pieces, *models):
    """A scene turned about the board's middle, as arguments for `both_ways`."""

    def about(at):
        return to_board((at[0] - 300, at[1] - 300), (300, 300), angle)

    ground = lay(*({**one, "at": about(one["at"]), "angle": angle} for one in pieces))
    return ground, *(
        one.model_copy(update={"at": about(one.at), "angle": angle})
        for one in models or (WEST, EAST)
    )


def split_wall(gap, **upper):
    return [
        piece("lower", "wall", (300, 200 - gap / 2), (10, 200)),
        piece("upper", "wall", (300, 400 + gap / 2), (10, 200), **upper),
    ]


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize(
    ("gap", "expected"), [(0, "blocked"), (1e-9, "blocked"), (2.99, "blocked"), (3, "obscured")]
)
def test_a_joint_does_not_leak(angle, gap, expected):
    assert both_ways(*turned(angle, split_wall(gap))) == (expected, expected)


def test_a_joint_is_closed_only_between_blockers():
    assert both_ways(lay(*split_wall(2, height=26))) == ("obscured", "obscured")


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize("gap", [0, 0.5, 2.9])
def test_a_t_junction_does_not_leak_along_its_bar(angle, gap):
    bar = piece("bar", "wall", (300, 305), (200, 10))
    stem = piece("stem", "wall", (300, 200 - gap), (10, 200))
    level = [one.model_copy(update={"at": (one.at[0], 292)}) for one in (WEST, EAST)]
    assert both_ways(*turned(angle, [bar, stem], *level)) == ("blocked", "blocked")


@pytest.mark.parametrize("angle", ANGLES)
@pytest.mark.parametrize("apart", [0, 2.1])
def test_blocks_that_meet_corner_to_corner_do_not_leak(angle, apart):
    blocks = [
        piece("a", "building", (250, 350), (100, 100)),
        piece("b", "building", (350 + apart, 250 - apart), (100, 100)),
    ]
    pair = model("one", (200, 200)), model("other", (400, 400))
    assert both_ways(*turned(angle, blocks, *pair)) == ("blocked", "blocked")


def test_a_courtyard_drawn_as_one_outline_does_not_leak_at_its_seam():
    half = [(60, 1), (60, 60), (-60, 60), (-60, -60), (60, -60), (60, -1)]
    inner = [(x * 5 / 6, y * 5 / 6) for x, y in reversed(half)]
    yard = lay(piece("yard", "wall", (100, 300), outline=half + inner))
    assert both_ways(yard) == ("blocked", "blocked")


@pytest.mark.parametrize("base", [25, (25, 50)])
@pytest.mark.parametrize("thickness", [0.2, 1, 1.9, 10])
@pytest.mark.parametrize("angle", ANGLES[:3])
def test_a_base_that_overlaps_a_thin_wall_does_not_see_through_it(base, thickness, angle):
    wall = piece("wall", "wall", (110.5 + thickness / 2, 300), (thickness, 200))
    leaning, behind = model("leaning", (100, 300), base=base), model("behind", (20, 300))
    assert both_ways(*turned(angle, [wall], leaning, EAST)) == ("blocked", "blocked")
    assert both_ways(*turned(angle, [wall], leaning, behind))[0] == "clear"


def test_two_bases_that_meet_through_a_thin_wall_do_not_see_each_other():
    ground = lay(piece("wall", "wall", (111, 300), (1, 200)))
    assert both_ways(ground, WEST, model("east", (122, 300))) == ("blocked", "blocked")


@pytest.mark.parametrize("base", [160, (160, 160)])
@pytest.mark.parametrize("offset", [-61, -23, 37, 70])
def test_a_big_base_is_seen_through_a_slit_that_misses_its_centre_and_rim(base, offset):
    walls = [
        {**wall, "outline": [(-60, -100), (60, -100), (60, 100), (-60, 100)]}
        for wall in split_wall(3.2)
    ]
    giant = model("giant", (500, 300 + offset), base=base)
    ground = lay(*walls)
    assert both_ways(ground, WEST, giant) == ("obscured", "obscured")
    seen = sight(ground, (WEST, giant), WEST, giant)
    assert seen.culprits == ("lower", "upper")
    assert not any(one.shape.intersects(shapely.LineString(seen.line)) for one in ground.features)


def test_two_walls_apart_hide_together_what_neither_hides_alone():
    near = piece("near", "wall", (200, 257), (10, 100))
    far = piece("far", "wall", (400, 342), (10, 100))
    assert both_ways(lay(near))[0] == both_ways(lay(far))[0] == "obscured"
    assert both_ways(lay(near, far)) == ("blocked", "blocked")


@pytest.mark.parametrize("roof", [(300, 300), (215, 300), (385, 385)])
def test_a_roof_does_not_hide_the_ground_from_a_model_on_it(roof):
    ground = lay(
        piece("hill", "hill", (300, 300), (210, 210)),
        piece("keep", "building", (300, 300), (200, 200), height=160),
    )
    assert both_ways(ground, model("lookout", roof), model("foot", (420, 300))) == (
        "clear",
        "clear",
    )


def test_a_floor_is_blamed_between_a_model_on_it_and_one_beneath():
    ground = lay(piece("walk", "overhang", (300, 300), (100, 400)))
    above, below = model("above", (300, 300)), model("below", (300, 300), under=True)
    seen = sight(ground, (above, below), above, below)
    assert (seen.verdict, seen.culprits) == ("blocked", ("walk",))


def test_the_wall_is_blamed_for_a_target_at_its_window():
    wall = piece("wall", "wall", (475, 300), (10, 300), openings=[{"at": (0, 0), "width": 20}])
    seen = sight(lay(wall), (WEST, EAST), WEST, EAST)
    assert (seen.verdict, seen.culprits) == ("obscured", ("wall",))


def test_a_forest_that_holds_both_obscures_for_a_viewer_on_a_tower_in_it():
    ground = lay(
        piece("wood", "forest", (300, 300), (590, 590)),
        piece("tower", "building", WEST.at, (60, 60)),
    )
    assert both_ways(ground) == ("obscured", "clear")


def test_the_dead_and_the_absent_hide_nothing():
    giant = model("giant", (300, 300), base=80)
    assert both_ways(lay(), WEST, EAST, giant)[0] == "obscured"
    for gone in ({"alive": False}, {"away": True}):
        assert both_ways(lay(), WEST, EAST, giant.model_copy(update=gone))[0] == "clear"


def test_a_target_is_not_obscured_by_what_it_backs_onto():
    ground = lay(piece("wall", "wall", (517.5, 300), (10, 200)))
    assert both_ways(ground)[0] == "clear"


def test_on_a_grid_a_neighbour_of_the_viewer_alone_does_not_obscure():
    ground = lay(cell=40)
    viewer, friend = in_cell(ground, "viewer", (1, 1)), in_cell(ground, "friend", (2, 1))
    found = [
        verdict(ground, (viewer, friend), viewer, stand_in(ground, cell=(column, 1)))
        for column in (1, 3, 4)
    ]
    assert found == ["clear", "obscured", "clear"]


def test_a_model_sees_itself():
    seen = sight(lay(piece("wood", "forest", WEST.at, (9, 9))), (WEST,), WEST, WEST)
    assert (seen.verdict, seen.close, seen.culprits) == ("clear", False, ())


def test_it_is_close_when_a_shift_would_put_the_viewer_in_the_forest():
    ground = lay(piece("wood", "forest", (163.5, 300), (100, 200)))
    seen = sight(ground, (WEST, EAST), WEST, EAST)
    assert (seen.verdict, seen.close, seen.culprits) == ("obscured", True, ("wood",))


@pytest.mark.parametrize(("x", "close"), [(135, False), (137, True), (139, True), (141, False)])
def test_it_is_close_at_the_limit_of_an_opening(x, close):
    ground = lay(piece("wall", "wall", (x, 300), (10, 300), openings=[{"at": (0, 0), "width": 20}]))
    assert sight(ground, (WEST, EAST), WEST, EAST).close == close
