"""A duel under the camera, with real dice, undo and a restart."""

import pytest

from table.devices.hardware import Throw
from tests.game.harness import GameHarness, cell

SOLO = """
rules = "duel"
[options]
ai_side = "blue"
die = "d10"
[hands]
red = ["ember-ring"]
[board]
size = [480, 320]
cell = 40
[camera]
height = 1000
corners = [[0, 400], [600, 400], [600, 0], [0, 0]]

[[model]]
id = "pikes"
side = "red"
cell = [1, 3]
count = 2
stats = { move = 2, defence = 12 }

[[model]]
id = "golem"
side = "blue"
cell = [7, 3]
stats = { move = 2, attack = 4, defence = 5 }
"""


@pytest.fixture
def table(tmp_path):
    with GameHarness(tmp_path, SOLO) as harness:
        harness.do("begin")
        yield harness


def lit(table, meaning):
    return [
        shape for glow in table.view.glows if glow.meaning == meaning for shape in glow.outlines
    ]


def test_the_opponent_lights_the_way_and_waits_for_its_squad_before_it_asks_for_dice(table):
    march, move, solo = table.put(pikes=cell(4, 3))
    assert (march["step"]["boost"], move["steps"], solo["cell"]) == ("march", 3, [5, 3])
    assert "goes for Pikes, the only enemy in reach" in solo["text"]
    assert (table.chores["golem"].belongs, table.view.asked) == (cell(5, 3), None)
    assert (len(lit(table, "area")), len(lit(table, "chore"))) == (2, 1)

    assert table.put(golem=cell(6, 3))[0]["refused"] == "moved"
    table.reopen()
    assert (list(table.chores), table.view.asked) == (["golem"], None)

    table.put(golem=cell(5, 3))
    assert table.view.asked.text == "Roll a d10 for Golem's attack on Pikes (needs 8 or more)."
    table.live.receive_throw(Throw(die="mine", sides=10, value=9, side="red"))
    assert table.view.asked.text == "Roll a d10 for Golem's luck, to add to the 9."
    table.live.receive_throw(Throw(die="mine", sides=10, value=10, side="red"))
    attack = table.view.rulings[-2].as_json()
    assert (attack["total"], attack["killed"], table.view.turn.text) == (13, 1, "Round 2: Pikes")


def test_undo_takes_back_the_players_move_with_the_opponents_answer(table):
    table.put(pikes=cell(2, 3))
    table.put(golem=cell(5, 3))
    assert table.view.turn.round == 2
    table.do("undo")
    assert table.view.turn.text == "Round 1: Pikes"
    assert {name: chore.belongs for name, chore in table.chores.items()} == {
        "pikes": cell(1, 3),
        "golem": cell(7, 3),
    }


def test_a_move_beyond_a_march_is_refused_and_costs_nothing(table):
    assert table.put(pikes=cell(5, 3))[0]["refused"] == "too-far"
    assert table.model("pikes").stats["defence"] == 12
