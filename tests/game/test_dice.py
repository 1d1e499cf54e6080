import pytest

from table.board.errors import BadInput
from table.devices.hardware import Throw
from tests.game.as_json import act_json, log_json
from tests.game.harness import IN_TURNS, SKIRMISH

BLAST = {"model": "mage", "spell": "blast", "cell": [8, 2]}


@pytest.fixture
def table(sit):
    return sit(SKIRMISH, camera=False)


def throw(table, value, side=None, sides=6):
    table.live.receive_throw(Throw(die="a die", sides=sides, value=value, side=side))


def faces(table):
    return [die.face for die in table.view.asked.dice]


def test_a_step_waits_for_its_dice_and_changes_nothing_meanwhile(table):
    answer = table.do("cast", **BLAST)
    assert answer["waiting"]
    assert [die.model for die in table.view.asked.dice] == ["archer", "guard", "knight"]
    assert table.model("mage").stats["mana"] == 10
    assert log_json(table.live) == []


def test_a_handful_fills_one_players_requests_in_order(table):
    table.do("cast", **BLAST)
    throw(table, 6, "blue")
    throw(table, 6, "blue")
    assert faces(table) == [6, None, 6]
    throw(table, 1, "red")
    [ruling] = log_json(table.live)
    assert (ruling["affected"], ruling["resisted"]) == (["guard"], ["archer", "knight"])


def test_a_roll_that_nobody_asked_for_is_shown_and_decides_nothing(table):
    throw(table, 3)
    table.do("mana", model="mage")
    throw(table, 17, sides=20)
    throw(table, 5, "blue")
    assert faces(table) == [None]
    assert [ruling["value"] for ruling in log_json(table.live)] == [3, 17, 5]


def test_a_roll_can_be_tapped_in_or_rolled_on_screen(table):
    table.do("cast", **BLAST)
    table.do("die", value=2, slot=2)
    assert faces(table) == [None, None, 2]
    with pytest.raises(BadInput, match="a d6 has no face 7"):
        table.do("die", value=7)
    table.do("die")
    ruling = table.do("die", value=5)
    first, *rest = (roll["face"] for roll in ruling["rolls"])
    assert 1 <= first <= 6
    assert rest == [5, 2]
    assert table.do("die", value=5)["refused"] == "not-asked"


def test_a_player_may_change_their_mind_until_a_die_is_rolled(table):
    table.do("mana", model="mage")
    table.do("cast", **BLAST)
    throw(table, 4)
    assert table.do("mana", model="mage")["refused"] == "waiting"
    assert table.do("distance", model="mage", target="guard")["cells"] == 6
    assert faces(table) == [4, None, None]
    assert "do not count" in table.do("cancel")["text"]
    assert table.do("mana", model="mage", dice=[3])["gained"] == 3


def test_a_half_finished_roll_outlives_the_program(table):
    table.do("cast", **BLAST)
    throw(table, 1)
    table.reopen()
    assert faces(table) == [1, None, None]
    throw(table, 6)
    throw(table, 6)
    assert log_json(table.live)[-1]["killed"] == ["archer"]


def test_the_table_asks_for_initiative_by_itself(sit):
    table = sit(IN_TURNS, camera=False)
    table.do("begin")
    throw(table, 2, "red")
    throw(table, 5, "blue")
    assert table.view.turn.side == "blue"


def test_an_action_sent_twice_is_applied_once(table):
    step = {"do": "move", "model": "mage", "cell": [3, 2]}
    first = act_json(table.live, step, key="tap-1")
    table.reopen()
    assert act_json(table.live, step, key="tap-1") == first
    assert log_json(table.live) == [first]


def test_a_tap_on_a_stale_screen_is_refused(table):
    seen = table.view.number
    table.do("look", model="mage")
    assert act_json(table.live, {"do": "move", "model": "mage", "cell": [3, 2]}, seen=seen)["ok"]
    assert act_json(table.live, {"do": "undo"}, seen=seen)["refused"] == "stale"


@pytest.mark.parametrize(
    "action",
    [{}, {"do": 3}, {"do": "fly"}, {"do": "move"}, {"do": "undo", "twice": True},
     {"do": "look", "model": "nobody"}, {"do": "mana", "model": "mage", "dice": [9]},
     {"do": "mana", "model": "mage", "dice": [1, 2]}, {"do": "overrule", "ruling": 99},
     {"do": "overrule", "model": "nobody"}, {"do": "locate", "model": "nobody"}],
)  # fmt: skip
def test_a_malformed_action_is_bad_input_and_is_not_saved(table, action):
    before = table.view
    with pytest.raises(BadInput):
        act_json(table.live, action)
    assert table.view == before
