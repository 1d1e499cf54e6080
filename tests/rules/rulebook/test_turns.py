"""Orders of play, moves, threat and the score, past what the scenarios show."""

import pytest
import shapely

from tests.rules.rulebook.books import action, armed, rank, two_sides
from tests.rules.tables import block, blue, free, gridded, red

THREE = (
    red("r1", 100, 100),
    red("r2", 100, 300),
    blue("b", 500, 100),
    red("g", 300, 700, side="green"),
)


def turns(table, count, key="side"):
    return [table.ok("next-turn")[key] for _ in range(count)]


def test_sides_take_turns_at_their_units_until_none_is_left():
    table = free(*THREE, play={"order": "units"})
    assert table.ok("begin")["side"] == "red"
    assert turns(table, 3) == ["blue", "green", "red"]
    assert [unit.played for unit in table.game.units(table.state)] == [True, False, True, True]
    assert table.ok("next-turn", side="green")["round"] == 2
    assert turns(table, 4) == ["red", "blue", "red", "red"]


def test_an_action_for_any_turn_and_a_question_claim_no_turn():
    free_action = {"id": "shout", "any_turn": True}
    table = two_sides(play={"order": "units"}, action=[free_action, {"id": "wait"}])
    assert table.refusal("act", "r1", action="shout") == "deploying"
    table.ok("begin")
    table.ok("act", "r1", action="shout")
    table.ok("odds", "r1", action="wait")
    assert table.ok("status")["unit"] is None
    table.ok("act", "r2", action="wait")
    assert table.game.turn(table.state).models == ("r2",)
    assert "move" not in table.may("r1")


def test_a_side_is_named_only_to_start_a_round():
    table = free(*THREE, play={"order": "sides"})
    table.ok("begin")
    assert table.ok("next-turn", side="green")["side"] == "blue"
    table.ok("remove", "g")
    facts = table.ok("next-turn", side="blue")
    assert (facts["round"], facts["side"]) == (2, "blue")


def test_a_unit_in_reserve_has_its_initiative_and_is_skipped_until_it_comes():
    rolled = {"order": "rolled", "initiative": {"roll": "d6"}}
    table = free(red("r", 100, 100), red("late"), blue("b", 500, 100), play=rolled)
    assert table.ok("begin", None, 3, 6, 3)["initiative"] == ["late", "r", "b"]
    table.ok("place", "late", to=[200, 200])
    assert turns(table, 3, "unit") == ["b", "late", "r"]


def test_a_turn_that_leaves_one_side_ends_its_round_and_the_game():
    scores = [
        {"id": when, "when": when, "points": points}
        for when, points in (("turn", 1), ("round", 10), ("game", "100 + kills"))
    ]
    table = two_sides(play={"order": "sides", "phases": ["Move", "Fight"]}, score=scores)
    table.ok("begin")
    table.ok("remove", "r1")
    table.ok("remove", "r2")
    assert not table.game.turn(table.state).over
    facts = table.ok("next-turn")
    assert (facts["points"], facts["winners"]) == ({"red": 111, "blue": 112}, ["blue"])
    assert table.game.turn(table.state).winner == "blue"
    assert table.ok("next-phase")["points"] == facts["points"]


def test_with_no_turns_phases_and_the_score_do_not_count():
    table = two_sides(
        rulebook="squads", turns=False, score=[{"id": "s", "when": "turn", "points": 1}]
    )
    table.ok("declare", "b1", 2, 2, move="charge")
    facts = table.ok("next-turn")
    assert (facts["round"], facts["phase"], facts["points"]) == (0, None, {"red": 0, "blue": 0})
    assert table.ok("declare", "b1", 1, 1, move="charge")["most"] == {"b1": 50.8}


def test_a_rulebook_with_no_order_can_still_have_turns():
    table = two_sides(turns=True, play={"phases": ["a", "b"], "rounds": 1})
    assert [table.ok("next-phase")["side"] for _ in range(3)] == ["red", "blue", "blue"]
    assert table.ok("next-phase")["winners"] == ["blue", "red"]


def test_a_change_of_floor_is_counted_and_never_refused():
    roof = block("roof", "building", 300, 100, 100, 100, height=100)
    table = free(red("a", 100, 100), roof, heights="true", move=[{"id": "walk", "most": 200}])
    ruling = table.do("scramble", "a", to=[300, 100])
    assert ruling.text.endswith("That is 3.9 in more than it had left.")
    assert table.refusal("move", "a", to=[310, 100]) == "too-far"


def test_threat_needs_sight_and_a_range_above_0():
    wall = block("wall", "wall", 150, 100, 6, 200, height=100)
    foes = (
        blue("walled", 180, 100, reach=90),
        blue("tame", 100, 125),
        blue("long", 30, 100, reach=50),
    )
    table = free(red("a", 100, 100), *foes, wall, play={"threat": "model.reach"})
    assert table.look("a")["threatened_by"] == ["long"]
    zones = table.game.zones(table.state)
    lit = shapely.MultiPolygon([shapely.Polygon(ring) for ring in zones["blue"]])
    assert [shapely.contains_xy(lit, x, 100) for x in (80, 130, 250)] == [True, False, True]
    assert zones["red"] == ()


def test_with_no_threat_key_the_engaged_threaten():
    table = gridded(red("a", 1, 1), blue("b", 4, 1), play={})
    assert table.ok("move", "a", cell=[3, 2])["enters"] == ["b"]
    [ring] = table.game.zones(table.state)["blue"]
    assert shapely.Polygon(ring).bounds == (120, 0, 240, 120)


def test_an_objective_on_a_grid_is_held_by_cells():
    well = {"id": "well", "cell": [5, 5]}
    table = gridded(red("a", 3, 3), blue("b", 5, 8), play={"hold": 2}, objective=[well])
    assert table.ok("status")["held"] == {"red": ["well"], "blue": []}
    table.ok("place", "b", cell=[5, 7])
    assert [one.side for one in table.game.objectives(table.state)] == [None]


def marching(*more, **keys):
    file = rank("red", "file", 4, 100, move="6in")
    return free(*file, blue("b", 800, 800), *more, rulebook="squads", **keys)


def test_a_unit_moves_together_as_far_as_it_may():
    table = marching(turns=False)
    assert table.ok("move-unit", unit="file", to=[100, 860])["strays"] == []
    assert [table.look(f"f{n}")["at"] for n in (1, 4)] == [[100, 252.4], [100, 372.4]]
    assert table.refusal("move-unit", unit="file", to=[100, 860]) == "no-path"


def test_a_model_that_is_held_up_stops_short():
    table = marching(block("hut", "building", 250, 90, 60, 40), turns=False)
    table.ok("move-unit", unit="file", to=[250, 160])
    assert 100 < table.look("f1")["at"][0] < 210
    assert table.look("f4")["at"] == [250, 220]


def test_a_unit_waits_for_its_turn_and_its_phase():
    table = marching()
    assert table.refusal("move-unit", unit="file", to=[200, 160]) == "deploying"
    table.ok("begin")
    assert table.game.deciders(table.state, {"do": "move-unit", "unit": "file"}) == {"red"}
    table.ok("next-phase")
    assert table.refusal("move-unit", unit="file", to=[200, 160]) == "wrong-phase"


def test_a_unit_is_placed_in_coherency_and_clear_of_everything():
    mob = [armed(red(f"m{n}", base=32), unit="mob") for n in range(20)]
    table = free(*mob, blue("b", 60, 60), block("hut", "wall", 140, 40, 30, 30), rulebook="squads")
    table.ok("place-unit", unit="mob", to=[100, 40])
    bases = [shapely.Point(one.at).buffer(15.9) for one in table.state.models[:20]]
    whole = shapely.union_all([*bases, shapely.box(125, 25, 155, 55)])
    assert len(whole.geoms) == 21
    assert min(whole.bounds) >= 0
    assert table.ok("begin")["strays"] == []


def test_an_action_that_reads_no_weapon_is_offered_once_and_healing_only_for_friends():
    heal = action({"id": "s", "roll": 1, "effect": "heal"}, id="mend")
    table = two_sides(action=[heal])
    [offer] = (one for one in table.game.offers(table.state, None) if one.step.get("unit") == "r1")
    assert [one.value for one in offer.blanks[0].options] == ["r1", "r2"]


@pytest.mark.parametrize("left", [0, 1e-6, 0.01, 0.3])
def test_a_model_with_a_sliver_of_its_move_left_reaches_next_to_nowhere(left):
    table = free(red("a", 100, 100), move=[{"id": "walk", "most": 50}])
    table.ok("move", "a", to=[150 - left, 100])
    assert sum(shapely.Polygon(ring).area for ring in table.game.reach(table.state, "a")) < 1
