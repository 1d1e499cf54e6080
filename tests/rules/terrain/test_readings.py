import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rules.tables import block, blue, cells, free, gridded, red, skirmish

LADDER = [{"id": "ladder", "ends": [[-80, 0], [-40, 0]]}]


def read(table, at, z=0, angle=None):
    readings = table.game.readings(table.state, "a", at, z, angle)
    return {reading.label: reading.steps for reading in readings}


def play(table, steps):
    """The refusal, if any step has one."""
    for step in steps:
        ruling = table.game.rule(table.state, step)
        table.state = ruling.state
        if not ruling.ok:
            return ruling.refused
    return None


def kinds(readings):
    return {label: [step["do"] for step in steps] for label, steps in readings.items()}


def test_a_model_that_has_not_moved_gives_no_reading():
    assert read(free(red("a", 100, 100)), (101, 101)) == {}
    assert read(gridded(red("a", 2, 2)), (110, 90)) == {}


@pytest.mark.parametrize(
    ("near", "far", "refusal"),
    [
        ((251.9, 100), (253, 100), "too-far"),
        ((10.7, 100), (9, 100), "off-board"),
        ((100, 176.8), (100, 179), "no-room"),
        ((100, 40.7), (100, 39), "no-path"),
    ],
)
def test_the_camera_is_allowed_two_millimetres_and_no_more(near, far, refusal):
    for at, wanted in ((near, None), (far, refusal)):
        wall = block("wall", "wall", 100, 25, 100, 10)
        table = free(wall, red("a", 100, 100, move=150), blue("e", 100, 200))
        [steps] = read(table, at).values()
        assert play(table, steps) == wanted


@given(st.floats(0, math.tau), st.floats(0, 2))
def test_a_full_move_into_a_corner_survives_any_camera_error(direction, error):
    walls = block("east", "wall", 267.5, 200, 10, 300), block("north", "wall", 200, 217.5, 300, 10)
    table = free(*walls, red("a", 160, 80, move=150))
    [steps] = read(
        table, (250 + error * math.cos(direction), 200 + error * math.sin(direction))
    ).values()
    assert play(table, steps) is None


def test_a_gap_that_the_camera_measured_a_little_narrow_lets_a_model_through():
    walls = block("south", "wall", 300, 219, 10, 438), block("north", "wall", 300, 681, 10, 438)
    table = free(*walls, red("a", 250, 450, move=150))
    assert table.refusal("move", "a", to=[350, 450]) == "no-path"
    assert play(table, read(table, (350, 450))["Walked"]) is None


def test_a_rectangular_base_is_seen_to_turn():
    table = free(red("a", 100, 100, base=[50, 25]))
    assert read(table, (100, 100), angle=183) == {}
    play(table, read(table, (100, 100), angle=90)["Walked"])
    assert table.state.models[0].angle == 90


def test_a_near_tie_between_cells_gives_both_but_only_if_both_are_legal():
    table = gridded(red("a", 2, 2, move=2))
    assert list(read(table, (161, 100))) == [
        "Walked to column 4, row 2",
        "Walked to column 3, row 2",
    ]
    assert list(read(table, (201, 100))) == ["Walked to column 4, row 2"]
    assert read(table, (121, 100))["Stayed where it was"] == ()


def towered(place, height=102, pathways=LADDER, **keys):
    tower = cells("tower", "building", 5, 5, 3, 3, height=height, pathways=pathways)
    return skirmish(tower, red("a", *place, move=6, health=9, **keys))


def test_from_a_roof_to_its_foot_each_legal_way_is_a_reading():
    foot = (180, 260)
    assert kinds(read(towered((5, 6), height=52), foot)) == {
        "Climbed": ["climb"],
        "Took the ladder": ["pathway"],
        "Fell": ["fall"],
    }
    assert list(read(towered((5, 6)), foot)) == ["Took the ladder", "Fell"]
    assert list(read(towered((5, 6), pathways=[]), foot)) == ["Fell"]


def test_the_walks_to_and_from_a_ladder_are_filled_in():
    table = towered((1, 6))
    readings = read(table, (300, 300), z=102)
    assert kinds(readings) == {"Took the ladder": ["move", "pathway", "move"]}
    assert play(table, readings["Took the ladder"]) is None
    assert table.look("a")["cell"] == [7, 7]


def test_the_walk_to_a_climb_is_filled_in():
    table = towered((1, 6), height=52, pathways=[])
    [steps] = read(table, (300, 260), z=52).values()
    assert play(table, steps) is None
    assert (table.look("a")["cell"], table.look("a")["elevation"]) == ([7, 6], 2)


def test_with_no_way_up_the_reading_is_refused_with_the_reason():
    table = towered((4, 6), pathways=[])
    [steps] = read(table, (220, 260), z=102).values()
    assert play(table, steps) == "too-high"


def test_a_door_explains_a_move_through_a_wall():
    door = [{"id": "door", "ends": [[-20, 0], [20, 0]]}]
    table = free(block("wall", "wall", 300, 450, 10, 900, pathways=door), red("a", 200, 400))
    assert kinds(read(table, (400, 500))) == {"Took the door": ["move", "pathway", "move"]}


def test_the_open_table_never_refuses_a_change_of_level():
    table = free(block("spire", "building", 300, 300, 100, 100, 150), red("a", 100, 300))
    assert play(table, read(table, (300, 300), z=150)["Went up"]) is None
    assert table.game.card(table.state, "a").z == 150
    assert list(read(table, (500, 300))) == ["Got down unhurt", "Fell"]


def test_height_tells_beneath_an_overhang_from_on_top():
    table = free(block("walk", "overhang", 300, 300, 100, 100, 76), red("a", 200, 300))
    assert list(read(table, (300, 300), z=3)) == ["Walked"]
    assert list(read(table, (300, 300), z=70)) == ["Went up"]


def test_a_model_that_is_away_is_placed_and_a_dead_one_comes_back_only_on_the_open_table():
    table = free(red("a", health=3))
    play(table, read(table, (100, 100))["Placed"])
    play(table, [table.game.lifted(table.state, "a")])
    assert table.look("a")["alive"] is False
    play(table, read(table, (200, 200))["Came back"])
    assert (table.look("a")["at"], table.stat("a", "health")) == ([200, 200], 3)
    table = skirmish(red("a", 1, 1))
    assert table.game.lifted(table.state, "a") is None
    table.ok("remove", "a")
    assert read(table, (200, 200)) == {}


def test_in_deployment_any_move_is_a_placing():
    assert kinds(read(skirmish(red("a", 1, 1), turns=True), (500, 500))) == {"Placed": ["place"]}


spots = st.tuples(st.floats(150, 450), st.floats(150, 450))


@given(spots, spots, st.sampled_from([0, 76]), st.sampled_from([25, [40, 20]]), st.booleans())
def test_a_legal_reading_ends_where_the_model_was_seen(start, seen, z, base, on_grid):
    pieces = (
        cells("tower", "building", 5, 5, 3, 3, pathways=LADDER),
        cells("walk", "overhang", 8, 5, 2, 3, height=76),
        cells("rift", "chasm", 5, 9, 2, 1),
        block("fence", "barricade", 400, 380, 100, 8),
        blue("e", *((6, 4) if on_grid else (260, 180))),
        red("a", base=base, health=20),
    )
    table = (gridded if on_grid else free)(*pieces)
    table.ok("place", "a", to=start)
    before, readings = table.state, read(table, seen, z)
    for steps in readings.values():
        table.state = before
        if play(table, steps):
            assert len(readings) == 1
        else:
            assert math.dist(table.look("a")["at"], seen) < (32 if on_grid else 4.5)
