import pytest

from tests.rules.tables import block, blue, cells, free, gridded, red


@pytest.mark.parametrize(("gap", "engaged"), [(3, ["e"]), (3.01, [])])
def test_touching_includes_its_limit(gap, engaged):
    assert free(red("a", 100, 100), blue("e", 125 + gap, 100)).look("a")["engaged"] == engaged


def test_a_rectangular_base_touches_by_its_own_corner():
    table = free(red("cart", 100, 100, base=[80, 20], angle=90), blue("e", 100, 154))
    assert table.look("cart")["engaged"] == ["e"]
    table.ok("place", "cart", to=[100, 100], angle=0)
    assert table.look("cart")["engaged"] == []


def test_a_hill_as_high_as_a_roof_is_the_same_elevation():
    shed = block("shed", "building", 150, 100, 100, 100)
    mesa = block("mesa", "zone", 50, 100, 100, 100, elevation=2)
    assert free(shed, mesa, red("a", 87, 100), blue("e", 113, 100)).look("a")["engaged"] == ["e"]


def test_fighting_up_goes_by_the_size_of_the_vantage_point_not_its_elevation():
    hill = block("hill", "hill", 300, 300, 300, 300)
    shed = block("shed", "building", 300, 300, 100, 100)
    table = free(hill, shed, red("ogre", 237, 300, type="brute"), blue("e", 263, 300))
    assert table.look("e")["elevation"] == 3
    assert table.look("e")["engaged"] == ["ogre"]


def test_a_model_beneath_an_overhang_is_not_engaged_with_one_on_top():
    walk = block("walk", "overhang", 300, 300, 100, 100, height=76)
    table = free(walk, red("a", 300, 300, under=True), blue("e", 300, 300))
    assert table.look("a")["engaged"] == []


def test_a_parapet_does_not_let_infantry_fight_up_a_tower():
    tower = block("tower", "building", 300, 300, 100, 100, height=76)
    parapet = block("parapet", "barricade", 255, 300, 10, 100)
    table = free(tower, parapet, red("a", 237, 300), blue("e", 273, 300))
    assert table.look("a")["engaged"] == []


def test_two_different_barricades_engage_nobody():
    fences = [block(f"fence-{x}", "barricade", x, 100, 5, 100) for x in (116, 124)]
    assert free(*fences, red("a", 100, 100), blue("e", 140, 100)).look("a")["engaged"] == []


def test_a_big_model_is_engaged_round_the_end_of_a_wall():
    wall = block("wall", "wall", 120, 60, 6, 30)
    table = gridded(wall, red("a", 2, 1), blue("e", 3, 1), blue("wagon", 3, 1, cells=[1, 3]))
    table.ok("place", "a", cell=[2, 3])
    assert table.look("a")["engaged"] == ["wagon"]
    table.ok("place", "a", cell=[2, 1])
    assert "e" not in table.look("a")["engaged"]


def test_a_barricade_between_neighbours_leaves_them_engaged_but_spoils_the_charge():
    table = gridded(block("fence", "barricade", 120, 100, 6, 200), red("a", 0, 2), blue("e", 3, 2))
    assert table.ok("move", "a", cell=[2, 2])["charging"] is False
    assert table.look("a")["engaged"] == ["e"]


def test_a_zone_does_not_reach_a_model_on_a_vantage_point():
    pond = cells("pond", "pond", 0, 0, 5, 5)
    table = gridded(pond, cells("pier", "overhang", 2, 2, height=76), red("a", 2, 2, resolve=3))
    assert table.stat("a", "resolve") == 3
    table.ok("place", "a", cell=[2, 2], under=True)
    assert table.stat("a", "resolve") == 2
