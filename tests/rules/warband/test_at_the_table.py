"""Warbands through the referee: what the camera sees, dice, questions, chores, undo and replay."""

import pytest

from table.game.storage.journal import Journal
from table.game.views.replay import Replay
from tests.game.harness import BOARD, GameHarness

TABLE = (
    'rules = "warband"\n'
    'treasure = [{ id = "urn", at = [60, 200] }, { id = "idol", at = [700, 100] }]\n'
    "model = [\n"
    '  { id = "mage", side = "red", profile = "wizard", at = [150, 100] },\n'
    '  { id = "thief", side = "red", profile = "thief", at = [100, 100] },\n'
    '  { id = "thug", side = "blue", profile = "thug", at = [300, 300] },\n'
    '  { id = "wolf", side = "wild", profile = "wolf", at = [480, 300] },\n'
    "]\n" + BOARD.format(cell="")
)


@pytest.fixture
def table(tmp_path):
    with GameHarness(tmp_path, TABLE) as harness:
        harness.do("begin")
        roll(harness, 12, 3)
        yield harness


def roll(table, *faces):
    return [table.do("die", value=face) for face in faces][-1]


def actions(table, model):
    return next(meter.value for meter in table.model(model).meters if meter.name == "actions")


def test_one_long_move_takes_both_actions_and_can_be_thought_better_of(table):
    assert [round(one["distance"]) for one in table.put(mage=(350, 100))] == [152, 48]
    assert actions(table, "mage") == 0
    table.put(mage=(250, 100))
    assert actions(table, "mage") == 1
    assert table.put(mage=(385, 100))[0]["refused"] == "too-far"
    assert "mage" in table.chores


def test_a_carrier_lifted_near_the_edge_has_left_unless_it_is_put_down_again(table):
    table.put(thief=(60, 195))
    table.do("pick-up", model="thief", treasure="urn")
    assert table.put(thief=None) == []
    table.put(thief=(60, 195))
    table.do("next-turn", side="red")
    table.do("next-turn", side="red")
    assert [(one.id, one.side) for one in table.view.objectives] == [("urn", "red"), ("idol", None)]
    table.do("set", model="wolf", alive=False)
    assert "red secures the urn" in table.put(thief=None, wolf=None)[0]["text"]
    assert table.chores == {}
    table.put(thief=(40, 240))
    assert table.do("result")["treasure"]["red"] == 0
    table.put(thief=(-8, 200))
    assert table.do("result")["treasure"]["red"] == 1
    assert "Take Thief off" in table.chores["thief"].text


def test_an_area_spell_is_lit_and_empowering_outlives_a_restart(table):
    table.do("cast", model="mage", spell="ember-burst", at=[300, 320])
    assert "area" in {glow.meaning for glow in table.view.glows}
    roll(table, 9)
    table.reopen()
    assert "area" in {glow.meaning for glow in table.view.glows}
    table.answer("by 3")
    assert roll(table, 16, 2)["killed"] == ["thug"]
    assert (table.view.turn.winner, table.model("mage").stats["health"]) == ("red", 11)
    table.do("undo")
    assert (table.view.turn.over, table.model("mage").stats["health"]) == (False, 14)


def test_a_creature_waits_to_be_put_where_it_has_gone(table):
    for _ in range(3):
        table.do("next-turn")
    assert table.view.asked is None
    table.put(wolf=table.chores["wolf"].belongs)
    assert "Wolf to fight Thug" in table.view.asked.text
    fight = roll(table, 13, 2)
    assert table.view.turn.text == "Round 2: initiative"
    with Journal(table.path, write=False) as journal:
        assert Replay(journal).view(fight["number"]).models[2].stats["health"] == 6
