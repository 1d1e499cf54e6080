"""What the table makes of throws in the tray, and what it learns from the players' answers."""

import pytest

from table.board.errors import BadInput
from table.devices.dice_colours import owner_of
from table.game.tray import known_dice
from table.vision.dice.arrivals import Arrival
from tests.game.as_json import act_json, log_json
from tests.game.harness import IN_TURNS
from tests.game.tray import BLUE, RED, TRAY, WITH_TRAY, die, learnt, throw

COLOURS = 'colours = { red = "red", blue = ["blue", "black"] }\n'
PUSHED, NUDGED = Arrival.PUSHED, Arrival.NUDGED


@pytest.fixture
def table(sit):
    return sit(WITH_TRAY)


def settle(table, *changes):
    """One for each die, from the first: its face, its verdict, its keys, or None to leave it."""
    [question] = table.view.questions
    keys = {int: lambda value: {"value": value}, str: lambda word: {"verdict": word}, dict: dict}
    said = [
        one.model_dump() | {"doubt": None} | keys[type(change)](change)
        for one, change in zip(question.tray, changes, strict=False)
        if change
    ]
    return table.do("answer", question=question.key, option=len(question.options) - 1, tray=said)


def rolled(table):
    assert table.view.questions == ()
    ruling = next(one for one in reversed(log_json(table.live)) if "rolls" in one)
    return [roll["face"] for roll in ruling["rolls"]]


def filled(table):
    return [one.face for one in table.view.asked.dice]


def doubts(table):
    [question] = table.view.questions
    return [(one.doubt, one.verdict) for one in question.tray]


def test_each_kind_of_die_fills_its_own_slots_and_a_d4_is_left_to_be_tapped(table):
    table.do("roll", notation="d20+2d8+d4")
    throw(table, die(3, 8), 5, die(17, 20), die(8, 8))
    assert filled(table) == [17, 3, 8, None]
    assert log_json(table.live)[-1]["value"] == 5
    throw(table, die(2, sure=False))
    assert table.view.questions == ()


def test_a_handful_is_undone_whole(table):
    table.do("roll", notation="60d6")
    throw(table, *[4] * 40)
    assert filled(table).count(4) == 40
    assert "40 dice" in table.do("undo")["text"]
    assert filled(table) == [None] * 60


def test_spare_dice_never_answer_the_next_stage(table):
    table.do("roll", notation="2d6r1")
    throw(table, 1, 5, 6)
    assert filled(table) == [None]
    throw(table, 3)
    assert rolled(table) == [1, 5, 3]


@pytest.mark.parametrize(
    ("dice", "picked_up", "faces"),
    [
        ([2, die(6, arrival=NUDGED), 3, die(4, arrival=NUDGED)], 1, [2, 3]),
        ([2, die(1, arrival=PUSHED)], 1, [2, 1]),
        ([2, die(1, arrival=NUDGED)], 1, [2, 1]),
    ],
)
def test_the_number_of_dice_wanted_tells_a_reroll_from_dice_that_it_hit(
    table, dice, picked_up, faces
):
    table.do("roll", notation="2d6")
    throw(table, *dice, picked_up=picked_up)
    assert rolled(table) == faces


@pytest.mark.parametrize(
    ("dice", "picked_up"),
    [
        ([2, die(6, arrival=PUSHED)], 0),
        ([die(6, arrival=PUSHED)] * 2, 1),
        ([1, 2, 3], 1),
        ([1, 2, die(3, arrival=PUSHED)], 0),
    ],
)
def test_where_that_number_does_not_tell_it_asks_and_learns_nothing(table, dice, picked_up):
    table.do("roll", notation="2d6")
    throw(table, *dice, picked_up=picked_up)
    assert (filled(table), doubts(table)[-1][0]) == ([None, None], "pushed")
    settle(table)
    assert (len(rolled(table)), learnt(table)) == (2, [])


def test_a_die_pushed_in_picking_is_dropped_when_the_reroll_arrives(table):
    table.do("roll", notation="2d6")
    throw(table, die(6, arrival=PUSHED), picked_up=1)
    throw(table, 2, die(3, arrival=PUSHED), picked_up=1)
    assert rolled(table) == [2, 3]


def test_one_die_with_a_new_face_is_no_throw_for_sure_if_more_were_being_picked_out(table):
    table.do("roll", notation="7d6")
    throw(table, 5, picked_up=3)
    assert (filled(table), doubts(table)) == ([None] * 7, [("pushed", "thrown")])
    table.answer("not a throw")
    throw(table, 5, picked_up=1)
    assert filled(table)[0] == 5


def test_a_die_alone_has_an_option_for_each_face(table):
    table.do("roll", notation="d6")
    throw(table, die(1, sure=False))
    assert table.view.questions[0].options[:7] == (*"123456", "Not a throw")
    table.answer("4")
    assert (rolled(table), learnt(table)) == ([4], [(6, 4)])


def test_one_answer_settles_a_handful_and_any_die_of_it(table):
    table.do("roll", notation="3d6")
    throw(table, 2, die(1, sure=False), 4, die(3, sure=False))
    assert [doubt for doubt, _ in doubts(table)] == [None, "face", None, "face"]
    assert all(table.live.close_up(one.id) for one in table.view.questions[0].tray)
    with pytest.raises(BadInput, match="1 too many"):
        settle(table, None, None, None, "thrown")
    with pytest.raises(BadInput, match="a d6 has no face 7"):
        settle(table, 7)
    assert learnt(table) == []
    settle(table, None, 6, 5, "no-die")
    assert (rolled(table), learnt(table)) == ([2, 6, 5], [(6, 6), (6, 5), (6, None)])


def test_a_guess_that_is_let_pass_counts_but_is_not_learnt(table):
    table.do("roll", notation="2d6")
    throw(table, die(1, sure=False), die(3, sure=False))
    settle(table, None, 3)
    assert (rolled(table), learnt(table)) == ([1, 3], [(6, 3)])


def test_not_a_throw_counts_and_teaches_nothing(table):
    table.do("roll", notation="d20")
    throw(table, die(3, 20, sure=False))
    table.answer("not a throw")
    assert (filled(table), table.view.questions, learnt(table)) == ([None], (), [])


@pytest.mark.parametrize(("tens", "units", "total"), [(7, 3, 73), (10, 4, 4), (10, 10, 100)])
def test_a_d100_is_two_d10s_and_is_always_shown_first(table, tens, units, total):
    table.do("roll", notation="d100")
    throw(table, die(units, 10))
    with pytest.raises(BadInput, match="two d10s"):
        settle(table)
    throw(table, die(tens, 10))
    settle(table, {"tens": False}, {"tens": True})
    assert (rolled(table), learnt(table)) == ([total], [])


def teach(table, notation="d6"):
    table.do("roll", notation=notation)
    throw(table, die(1, sure=False))
    return settle(table, 6)


@pytest.mark.parametrize("notation", ["d6", "2d6"])
@pytest.mark.parametrize("restart", [False, True])
def test_an_answer_that_is_undone_is_unlearnt(table, notation, restart):
    teach(table)
    teach(table, notation)
    assert learnt(table) == [(6, 6)] * 2
    if restart:
        table.reopen()
    table.do("undo")
    assert learnt(table) == [(6, 6)]


def test_not_a_die_is_unlearnt_by_an_undo_too(table):
    table.do("roll", notation="d6")
    throw(table, die(1, sure=False))
    settle(table, "no-die")
    assert learnt(table) == [(6, None)]
    table.do("undo")
    assert (learnt(table), filled(table)) == ([], [None])


def test_a_correction_unlearns_only_the_die_that_it_changes(table):
    table.do("roll", notation="2d6")
    throw(table, die(1, sure=False), die(1, sure=False))
    number = settle(table, 6, 5)["number"]
    table.do("roll", notation="d6", dice=[2])
    table.do("correct", ruling=number, dice=[6, 4])
    assert learnt(table) == [(6, 6)]
    table.do("correct", ruling=number, dice=[3, 4])
    assert learnt(table) == []


@pytest.mark.parametrize("where", ["log", "tray"])
def test_correcting_a_sure_reading_in_a_later_game_unlearns_what_misled_it(sit, where):
    table = sit(WITH_TRAY)
    teach(table)
    table.close()
    table.path = table.path.with_name("another.game")
    table.open()
    table.do("roll", notation="d6", dice=[1])
    table.do("undo")
    assert learnt(table) == [(6, 6)]
    table.do("roll", notation="2d6")
    if where == "log":
        throw(table, 6, 2)
        table.do("correct", ruling=table.view.number, dice=[1, 2])
    else:
        throw(table, 6, die(2, sure=False))
        settle(table, 1)
    assert (6, 6) not in learnt(table)


def test_past_the_limit_the_face_with_most_pictures_loses_one(table, monkeypatch):
    monkeypatch.setattr(known_dice, "MOST_FACES", 3)
    table.do("roll", notation="4d6")
    throw(table, *(die(value, sure=False) for value in (1, 6, 6, 6)))
    settle(table, 1, 6, 6, 6)
    assert learnt(table) == [(6, 1), (6, 6), (6, 6)]


def initiative(sit):
    table = sit(IN_TURNS + TRAY + COLOURS)
    table.do("begin")
    assert [one.side for one in table.view.asked.dice] == ["red", "blue"]
    return table


def test_both_sides_throw_at_once_if_their_colours_differ(sit):
    table = initiative(sit)
    throw(table, die(5, colour=BLUE), die(2, colour=RED))
    assert rolled(table) == [2, 5]


@pytest.mark.parametrize("other", [die(5), die(5, colour=RED)])
def test_a_die_of_no_sides_colour_or_of_the_wrong_one_is_asked_about(sit, other):
    table = initiative(sit)
    throw(table, die(2, colour=RED), other)
    assert doubts(table) == [(None, "thrown"), ("whose", "thrown")]
    settle(table, {"side": "blue"}, {"side": "red"})
    assert rolled(table) == [5, 2]


def test_a_side_cannot_answer_for_the_others_dice_if_each_decides_for_itself(table):
    table.do("own-decisions", on=True)
    table.do("roll", notation="d6", side="red")
    throw(table, die(1, sure=False))
    answer = {"do": "answer", "question": table.view.questions[0].key, "option": 0}
    assert act_json(table.live, answer, side="blue")["refused"] == "not-your-decision"
    assert act_json(table.live, answer, side="red")["ok"]


@pytest.mark.parametrize(
    ("rgb", "owner"),
    [((90, 14, 18), "a"), ((235, 70, 60), "a"), ((190, 180, 160), "b"), ((35, 30, 38), "c"),
     ((30, 140, 60), None), ((120, 120, 120), None)],
)  # fmt: skip
def test_a_colour_is_known_under_any_lamp_and_a_strange_one_is_nobodys(rgb, owner):
    assert owner_of(rgb, {"a": ["red"], "b": ["white"], "c": ["black", "#2040c0"]}) == owner
