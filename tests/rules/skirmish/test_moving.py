from tests.rules.tables import block, blue, cells, red, skirmish


def controlled(table):
    return {tuple(cell) for cell in table.ok("zone", side="blue")["cells"]}


def test_a_zone_leaves_out_cells_where_nobody_could_stand_or_fight():
    pieces = (
        cells("rift", "chasm", 0, 0),
        block("fence", "barricade", 60, 20, 10, 10),
        block("wall", "wall", 80, 60, 6, 20),
        cells("hut", "building", 0, 2),
    )
    table = skirmish(*pieces, blue("e", 1, 1), red("a", 0, 1))
    assert controlled(table) == {(0, 1), (1, 2), (2, 0), (2, 2)}


def test_a_brute_controls_a_low_roof_and_a_model_on_a_roof_controls_that_roof():
    hut = cells("hut", "building", 1, 0, 2, 1)
    assert (1, 0) in controlled(skirmish(hut, blue("ogre", 0, 0, type="brute")))
    assert controlled(skirmish(hut, blue("e", 1, 0))) == {(2, 0)}


def test_the_dead_control_nothing():
    table = skirmish(blue("e", 1, 1), red("a", 5, 5))
    assert table.game.zones(table.state)["blue"]
    table.ok("remove", "e")
    assert table.game.zones(table.state)["blue"] == ()


def test_a_zone_across_the_board_leaves_no_path():
    table = skirmish(red("a", 0, 2, move=9), blue("e", 2, 1), blue("f", 2, 3), side=5)
    assert table.refusal("move", "a", cell=[4, 2]) == "no-path"


def test_it_is_the_mover_that_must_be_engaged_to_be_stopped():
    pieces = cells("hut", "building", 2, 0), blue("e", 2, 0)
    along = [[1, 1], [2, 1], [3, 1]]
    skirmish(*pieces, red("a", 0, 1, move=6)).ok("move", "a", path=along)
    ogre = skirmish(*pieces, red("a", 0, 1, move=6, type="brute"))
    assert ogre.refusal("move", "a", path=along) == "no-path"


def test_a_model_that_starts_in_a_zone_stops_at_its_first_step_within_it():
    table = skirmish(red("a", 1, 1, move=6), blue("e", 2, 1))
    assert table.refusal("move", "a", path=[[2, 2], [3, 3]]) == "no-path"
    assert table.ok("move", "a", cell=[3, 3])["steps"] == 4


def test_broken_ground_takes_a_step_from_each_move_that_crosses_it():
    table = skirmish(cells("bog", "marsh", 0, 0, 9, 9), red("a", 0, 0, move=5))
    table.ok("move", "a", cell=[1, 0])
    table.ok("move", "a", cell=[2, 0])
    assert table.refusal("move", "a", cell=[3, 0]) == "too-far"


def test_of_two_routes_of_one_length_it_takes_the_one_that_is_not_broken():
    table = skirmish(block("bog", "marsh", 60, 60, 20, 20), red("a", 0, 1, move=3))
    table.ok("move", "a", cell=[2, 1])
    table.ok("move", "a", cell=[3, 1])


def test_a_fall_lands_no_farther_off_than_a_climb():
    table = skirmish(cells("hut", "building", 0, 0), red("a", 0, 0, health=3))
    assert table.refusal("fall", "a", cell=[5, 0]) == "too-far"
    assert table.ok("fall", "a", cell=[1, 0])["hits"] == 2
