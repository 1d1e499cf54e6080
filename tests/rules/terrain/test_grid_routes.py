from itertools import product

import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from table.rules.terrain.cell_index import DIRECTIONS
from tests.rules.tables import CELL, block, blue, cells, gridded, red, skirmish


def test_it_goes_round_lava_if_it_can_and_through_if_it_must():
    table = gridded(cells("lava", "lava", 3, 3), red("a", 0, 3, move=9, health=5))
    assert table.ok("move", "a", cell=[6, 3]) | {"steps": 0} == {
        "steps": 0,
        "hits": 0,
        "charging": False,
        "destroyed": [],
    }
    table = gridded(cells("lava", "lava", 3, 0, 1, 20), red("a", 0, 3, move=9, health=5))
    assert table.ok("move", "a", cell=[6, 3])["hits"] == 1


def test_each_dangerous_zone_hits_once_however_often_it_is_met():
    flows = [cells(f"lava-{x}", "lava", x, 0, 1, 20) for x in (2, 6)]
    table = gridded(*flows, red("a", 0, 3, health=5))
    there_and_back = [[x, 3] for x in (*range(1, 9), *range(7, -1, -1))]
    assert table.ok("move", "a", path=there_and_back)["hits"] == 2


def test_leaving_the_brink_is_safe_but_leaving_the_lava_is_not():
    table = gridded(cells("lava", "lava", 3, 3), red("a", 2, 3, health=5), red("b", 3, 3, health=5))
    assert table.ok("move", "a", cell=[0, 3])["hits"] == 0
    assert table.ok("move", "b", cell=[6, 3])["hits"] == 1


def test_a_longer_route_keeps_the_charge():
    wood = cells("wood", "forest", 2, 0, 1, 4)
    table = gridded(wood, red("a", 0, 1, move=9), red("slow", 0, 2, move=4), blue("e", 5, 1))
    assert table.ok("move", "slow", cell=[4, 2])["charging"] is False
    assert table.ok("move", "a", cell=[4, 1]) == {
        "steps": 8,
        "hits": 0,
        "charging": True,
        "destroyed": [],
    }


def test_with_no_charge_to_keep_it_takes_the_short_way():
    table = gridded(cells("wood", "forest", 2, 0, 1, 4), red("a", 0, 1, move=9))
    assert table.ok("move", "a", cell=[4, 1])["steps"] == 4


def test_a_brute_spares_a_barricade_when_that_costs_no_step():
    fence = block("fence", "barricade", 120, 140, 6, 20)
    table = gridded(fence, red("ogre", 0, 3, type="brute"))
    assert table.ok("move", "ogre", cell=[5, 3])["destroyed"] == []
    assert table.ok("move", "ogre", path=[[4, 3], [3, 3], [2, 3]])["destroyed"] == ["fence"]


def test_broken_ground_counts_at_the_start_of_a_move():
    table = gridded(cells("bog", "marsh", 0, 0), red("a", 0, 0, move=3))
    refusal = table.do("move", "a", cell=[3, 0])
    assert refusal.text == "That is 3 steps, and 1 step for broken ground; A has 3 steps."


def test_enemies_bar_their_own_cells_and_friends_bar_none():
    table = gridded(red("a", 0, 0), blue("e", 1, 0), blue("f", 0, 1), red("b", 1, 1), side=4)
    assert table.ok("move", "a", cell=[2, 2])["steps"] == 2
    assert table.refusal("move", "a", cell=[1, 1]) == "no-room"
    assert table.refusal("move", "a", path=[[2, 1], [1, 0], [0, 0]]) == "no-path"


def test_a_big_model_needs_a_gap_for_all_its_cells():
    walls = cells("south", "wall", 3, 0, 1, 3), cells("north", "wall", 3, 4, 1, 4)
    table = gridded(*walls, red("a", 0, 3), red("wagon", 0, 0, cells=[2, 2]), side=8)
    assert table.ok("move", "a", cell=[7, 3])["steps"] == 7
    assert table.refusal("move", "wagon", cell=[5, 5]) == "no-path"


def test_a_stated_path_is_a_chain_of_cells_on_the_board():
    table = gridded(cells("rift", "chasm", 2, 2), red("a", 0, 0, health=5))
    assert table.refusal("move", "a", path=[[2, 0]]) == "no-path"
    assert table.refusal("move", "a", path=[[1, -1], [2, 0]]) == "no-path"
    assert table.refusal("move", "a", path=[[1, 1], [1, 2], [2, 3]]) == "impassable"
    assert table.ok("move", "a", path=[[0, 0], [1, 0]], cell=[2, 0])["steps"] == 2


def test_on_a_roof_it_moves_about_and_meets_only_what_stands_there():
    roof = cells("roof", "building", 2, 2, 5, 2)
    table = gridded(cells("lava", "lava", 0, 0, 9, 9), roof, red("a", 2, 2, move=4))
    assert table.ok("move", "a", cell=[6, 3])["hits"] == 0
    assert table.refusal("move", "a", cell=[7, 3]) == "no-path"
    table = gridded(roof, cells("chimney", "wall", 4, 2, 1, 2), red("a", 2, 2))
    assert table.refusal("move", "a", cell=[6, 3]) == "no-path"


def test_it_passes_beneath_an_overhang_and_beneath_whoever_is_on_it():
    walk = cells("walk", "overhang", 2, 0, 1, 20, height=76)
    table = gridded(walk, red("a", 0, 0), red("ogre", 0, 5, type="brute"), blue("e", 2, 0))
    table.ok("move", "a", cell=[2, 0])
    assert (table.look("a")["elevation"], table.look("e")["elevation"]) == (0, 3)
    assert table.refusal("move", "ogre", cell=[4, 5]) == "no-path"


SIDE, MOVE = 5, 3
KINDS = ["lava", "forest", "marsh", "chasm", "barricade", "wall", "building"]
spots = st.tuples(st.integers(0, SIDE - 1), st.integers(0, SIDE - 1))


@st.composite
def crowded_corners(draw):
    places = draw(st.lists(spots, min_size=3, max_size=3, unique=True))
    pieces = [
        block(f"piece-{n}", kind, x * CELL + shift, y * CELL + 20, width, 36)
        for n in range(draw(st.integers(1, 4)))
        for kind, (x, y) in [(draw(st.sampled_from(KINDS)), draw(spots))]
        for shift, width in [draw(st.sampled_from([(20, 36), (0, 6)]))]
    ]
    mover = red("a", *places[0], move=MOVE, health=9, type="brute")
    return skirmish(*pieces, mover, red("b", *places[1]), blue("e", *places[2]), side=SIDE)


def merit(facts):
    return facts["hits"], not facts["charging"], facts["steps"], len(facts["destroyed"])


@settings(max_examples=20)
@given(crowded_corners())
def test_the_route_and_the_reach_agree_with_trying_every_path(table):
    game, state = table.game, table.state
    start = state.models[0].cell
    best = {}
    paths = [[start]]
    for path in paths:
        ruling = game.rule(state, {"do": "move", "model": "a", "path": [*path]})
        if ruling.ok and path[-1] != start:
            best[path[-1]] = min(merit(ruling.facts), best.get(path[-1], (9,)))
        if len(path) <= MOVE and ruling.refused in (None, "no-room"):
            paths += [[*path, (path[-1][0] + x, path[-1][1] + y)] for x, y in DIRECTIONS]
    rings = [shapely.Polygon(ring) for ring in game.reach(state, "a")]
    for cell in set(product(range(SIDE), repeat=2)) - {start}:
        ruling = game.rule(state, {"do": "move", "model": "a", "cell": cell})
        assert (merit(ruling.facts) if ruling.ok else None) == best.get(cell)
        centre = shapely.Point(game.table.board.grid.centre(cell))
        assert sum(ring.contains(centre) for ring in rings) % 2 == ruling.ok
