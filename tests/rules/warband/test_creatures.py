import math

import pytest

from table.rules.outcomes import RollRequest
from tests.rules.tables import block, blue, red
from tests.rules.warband.tables import begun, warband, wild

FAR = blue("far", 850, 850, profile="thug")


def thug(id, *place, **keys):
    return red(id, *place, profile="thug", **keys)


def test_it_goes_for_the_nearest_that_it_sees_and_then_fights():
    wall = block("wall", "wall", 350, 400, 10, 200, height=80)
    table = warband(wall, thug("hidden", 300, 400), thug("seen", 400, 220), wild("wolf", 400, 400))
    assert table.ok("prowl", "wolf") == {"target": "seen", "did": "hunt"}
    assert table.look("wolf")["engaged"] == ["seen"]
    assert table.ok("prowl", "wolf", 15, 2)["damage"] == 6
    assert table.refusal("prowl", "wolf") == "no-actions"


def test_it_goes_round_what_is_in_its_way_and_its_second_move_is_half():
    chasm = block("pit", "chasm", 400, 330, 80, 30)
    table = warband(chasm, thug("t", 400, 140), wild("z", 400, 400, profile="zombie"))
    for length in (101.6, 50.8):
        ruling = table.do("prowl", "z")
        route = ruling.drawing.route
        assert sum(map(math.dist, route, route[1:])) == pytest.approx(length, abs=0.1)
    assert table.stat("z", "health") == 6


def test_with_nobody_within_ten_inches_it_wanders_once():
    table = warband(thug("t", 400, 120), wild("wolf", 400, 400))
    assert table.ok("prowl", "wolf", 5)["did"] == "wander"
    assert table.look("wolf")["at"] == pytest.approx([400, 603.2])
    assert table.refusal("prowl", "wolf") == "no-actions"


def test_it_stops_at_the_edge_and_waits_below_a_roof():
    table = warband(thug("t", 100, 100), wild("wolf", 880, 400))
    table.ok("prowl", "wolf", 20)
    assert table.look("wolf")["at"][0] <= 887.5
    table = warband(
        block("hut", "building", 400, 400, 100, 100), thug("t", 400, 380), wild("wolf", 400, 200)
    )
    table.ok("prowl", "wolf")
    assert table.look("wolf")["at"] == pytest.approx([400, 337.5], abs=0.1)
    assert "stays where it is" in table.do("prowl", "wolf").text


def test_the_creatures_phase_runs_itself():
    table = begun(thug("t", 400, 220), FAR, wild("wolf", 400, 400))
    assert table.refusal("move", "wolf", to=[400, 420]) == "not-your-turn"
    table.ok("next-turn")
    table.ok("next-turn")
    done = []
    for faces in ((), (9, 9), ()):
        step = table.game.due(table.state)
        done.append(table.do(step["do"], step.get("model"), *faces).do)
    assert done == ["prowl", "prowl", "next-turn"]
    assert table.game.due(table.state) == {"do": "initiative"}


def test_an_encounter_brings_a_random_creature_to_a_random_edge():
    table = begun(thug("t", 100, 100), FAR, treasure={"urn": [100, 110]}, on=["encounters"])
    assert table.ok("pick-up", "t", 16, treasure="urn") == {"encounter": True}
    assert len(table.state.models) == 2
    request = table.game.rule(table.state, table.game.due(table.state))
    assert isinstance(request, RollRequest)
    assert table.ok("encounter", None, 11, 6) == {"creature": "wolf-1", "edge": "right"}
    assert table.look("wolf-1")["at"] == [886.5, 450]
    assert table.game.due(table.state) is None
    table.ok("remove", "wolf-1")
    assert not table.ok("result")["over"]
