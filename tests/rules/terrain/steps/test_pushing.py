import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from table.board.shapes import to_board
from table.rules.terrain.placement import has_room
from tests.rules.tables import block, blue, cells, free, gridded, red

TOWER = block("tower", "building", 300, 300, 120, 120, height=76)


def pushed(table, distance):
    return table.ok("push", "b", by="a", distance=distance)


def on_tower(*others, **keys):
    return free(TOWER, red("a", 280, 300), blue("b", 307, 300, health=9, **keys), *others)


@pytest.mark.parametrize(("distance", "fell"), [(40.4, False), (40.5, True)])
def test_it_falls_as_its_base_reaches_the_edge(distance, fell):
    assert pushed(on_tower(), distance)["fell"] is fell


def test_it_lands_beside_whoever_stands_at_the_foot():
    facts = pushed(on_tower(blue("c", 373, 302)), 50)
    assert facts["at"] == pytest.approx([372.5, 277], abs=0.2)


def test_it_takes_only_the_elevation_that_it_lost():
    keep = block("keep", "building", 300, 300, 300, 300)
    facts = pushed(on_tower(keep), 50)
    assert (facts["hits"], facts["elevation"]) == (3, 2)
    facts = pushed(on_tower(block("hill", "hill", 410, 300, 100, 100)), 50)
    assert (facts["hits"], facts["elevation"]) == (2, 1)


def test_it_does_not_land_in_a_chasm_but_is_hurt_by_its_brink():
    facts = pushed(on_tower(block("rift", "chasm", 400, 300, 80, 40)), 50)
    assert facts["hits"] == 4
    assert abs(facts["at"][1] - 300) == pytest.approx(32.5, abs=0.1)


@pytest.mark.parametrize(
    "guard",
    [
        block("parapet", "barricade", 355, 300, 10, 120),
        block("spire", "building", 410, 300, 100, 100, height=150),
        block("twin", "building", 410, 300, 100, 100, height=76),
    ],
    ids=lambda piece: piece["id"],
)
def test_what_stands_at_the_edge_saves_it(guard):
    facts = pushed(on_tower(guard), 80)
    assert (facts["fell"], facts["elevation"]) == (False, 3)


def test_what_stands_below_does_not():
    assert pushed(on_tower(block("fence", "barricade", 365, 300, 10, 120)), 80)["fell"]


def test_a_base_that_overhangs_falls_outwards_but_not_inwards():
    table = free(TOWER, red("a", 300, 300), blue("b", 350, 300, base=[30, 30], health=9))
    assert pushed(table, 5)["at"] == pytest.approx([375, 300], abs=0.1)
    table = free(TOWER, red("a", 400, 300), blue("b", 350, 300, base=[30, 30], health=9))
    assert pushed(table, 30)["at"] == pytest.approx([320, 300])


def test_it_slides_along_a_wall_that_it_touches():
    table = free(
        block("wall", "wall", 300, 200, 400, 10), red("a", 200, 217.5), blue("b", 226, 217.5)
    )
    assert pushed(table, 50)["at"] == pytest.approx([276, 217.5])


def test_it_is_pushed_through_lava_for_one_hit_and_out_of_touch_for_none():
    lava = block("lava", "lava", 200, 100, 40, 40)
    assert pushed(free(lava, red("a", 100, 100), blue("b", 126, 100, health=9)), 200)["hits"] == 1
    assert pushed(free(lava, red("a", 200, 100), blue("b", 234, 100, health=9)), 20)["hits"] == 0


def test_it_is_pushed_beneath_an_overhang_only_if_it_fits():
    walk = block("walk", "overhang", 200, 100, 60, 200, height=76)
    facts = pushed(free(walk, red("a", 100, 100), blue("b", 126, 100)), 74)
    assert (facts["at"], facts["elevation"]) == ([200, 100], 0)
    facts = pushed(free(walk, red("a", 100, 100), blue("b", 126, 100, type="brute")), 74)
    assert facts["at"] == pytest.approx([157.5, 100], abs=0.1)


@given(st.floats(0, 360), st.floats(-100, 100), st.sampled_from([25, [30, 20]]))
def test_turning_and_shifting_the_scene_turns_and_shifts_the_fall(angle, shift, base):
    origin = 450 + shift, 450 - shift
    tower = block("tower", "building", *origin, 120, 120, height=76, angle=angle)
    a, b = (to_board((x, 10), origin, angle) for x in (-25, 7))
    table = free(tower, red("a", *a), blue("b", *b, base=base, angle=angle, health=9))
    half = 12.5 if base == 25 else 15
    facts = pushed(table, 60)
    assert facts["hits"] == 3
    assert math.dist(facts["at"], to_board((60 + half, 10), origin, angle)) < 0.1


def test_on_a_grid_it_goes_as_the_footprints_lie():
    table = gridded(red("a", 2, 2, cells=[1, 3]), blue("b", 3, 4))
    pushed(table, 2)
    assert table.look("b")["cell"] == [5, 4]
    table.ok("place", "b", cell=[3, 5])
    pushed(table, 2)
    assert table.look("b")["cell"] == [5, 7]


@pytest.mark.parametrize(
    "stop",
    [
        blue("c", 5, 2),
        cells("hut", "building", 5, 2),
        cells("pit", "zone", 5, 2, traits=["impassable"]),
        block("fence", "barricade", 200, 100, 6, 40),
        block("wall", "wall", 200, 100, 6, 40),
    ],
    ids=lambda piece: piece["id"],
)
def test_on_a_grid_it_stops_before_what_it_meets(stop):
    table = gridded(stop, red("a", 2, 2), blue("b", 3, 2))
    assert pushed(table, 5)["at"] == [180, 100]


def test_on_a_grid_the_edge_of_the_board_stops_it_even_on_a_roof():
    table = gridded(cells("hut", "building", 0, 0, 2, 1), red("a", 1, 0), blue("b", 0, 0))
    assert pushed(table, 1) == {"fell": False, "hits": 0, "at": [20, 20], "elevation": 2}


def test_on_a_grid_a_fall_ends_the_push_and_needs_its_cell():
    hut = cells("hut", "building", 2, 2, 2, 1)
    table = gridded(hut, red("a", 2, 2), blue("b", 3, 2, health=9), blue("c", 4, 2))
    assert pushed(table, 3)["fell"] is False
    table.ok("remove", "c")
    assert pushed(table, 3) == {"fell": True, "hits": 2, "at": [180, 100], "elevation": 0}


def test_on_a_grid_a_big_model_falls_clear_of_the_roof():
    hut = cells("hut", "building", 2, 2, 3, 1)
    table = gridded(hut, red("a", 2, 2), blue("b", 3, 2, cells=[2, 1], health=9))
    assert pushed(table, 1)["fell"]
    assert table.look("b")["cell"] == [5, 2]


@pytest.mark.parametrize("base", [25, 60, [50, 25]], ids=str)
@pytest.mark.parametrize("aside", [0.5, 0.99])
@pytest.mark.parametrize("stop", ["model", "wall"])
def test_it_never_ends_inside_what_stops_it_and_can_walk_away(base, aside, stop):
    half = 12.5 if isinstance(base, list) else base / 2
    if stop == "model":
        other = red("c", 300, 100 + aside * (half + 30), base=60)
    else:
        other = block("wall", "wall", 300, 150 + half, 400, 10, angle=-30 * aside - 15)
    table = free(other, red("a", 40, 100), blue("b", 100, 100, base=base))
    assert pushed(table, 400)["at"][0] < 500
    scene = table.game.scene(table.state)
    assert has_room(scene, scene.model("b"))
    assert table.ok("move", "b", path=[[100, 100]])
