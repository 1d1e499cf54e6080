"""A stage's dice as a handful or as one number, and one-off modifiers."""

import re

import pytest

from table.board.errors import BadInput
from table.devices.hardware import Throw
from tests.game.as_json import act_json, log_json
from tests.game.squads import RIFLES_AND_MOB

VOLLEY = {"unit": "rifles", "action": "shoot", "weapon": "rifle", "target": "mob"}
FREE = "turns = false\n" + RIFLES_AND_MOB


@pytest.fixture
def table(sit):
    """Twenty d6 are wanted, to hit on 3 or more."""
    it = sit(FREE, camera=False)
    send(it, "red", "act", **VOLLEY)
    return it


def send(table, side, do, /, seen=None, **keys):
    return act_json(table.live, {"do": do, **keys}, side, seen=seen)


def asked(table):
    return table.live.view(offers=False).asked


def faces(table):
    return [die.face for die in asked(table).dice]


def standing(table):
    return sum(one.alive for one in table.live.view(offers=False).models if one.side == "blue")


def adjust(table, label, side="red"):
    return send(table, side, "adjust", option=asked(table).adjustments.index(label))


def test_three_numbers_make_a_volley(table):
    assert asked(table).text.startswith("Red rolls 20 d6")
    table.do("tally", successes=14)
    assert (len(faces(table)), "14 of 20" in asked(table).so_far) == (14, True)
    table.do("tally", successes=9)
    ruling = table.do("tally", successes=5)
    assert ruling["step"]["successes"] == {"hit": 14, "wound": 9, "save": 5}
    assert (len(ruling["killed"]), standing(table), asked(table)) == (4, 6, None)


def test_dice_that_need_different_faces_are_all_told_of(sit):
    rifle = '{ id = "rifle", range = "24in", attacks = 3, skill = "2+", strength = 4, damage = 1 }'
    leader = f'id = "rifles-1"\nweapons = [{rifle}]'
    table = sit(FREE.replace('id = "rifles-1"', leader), camera=False)
    text = table.do("act", **VOLLEY)["text"]
    assert re.fullmatch(r"Red rolls 3 d6 .* needing 2\+; and 18 d6 .* needing 3\+\.", text)


def test_a_stage_may_mix_thrown_dice_given_faces_and_the_tables_own(table):
    table.live.receive_throw(Throw(die="red die", sides=6, value=1, side="red", at=float("inf")))
    table.do("dice", values=[6] * 17)
    assert faces(table) == [1, *[6] * 17, None, None]
    table.do("dice", slots=[19, 18], values=[2, 3])
    assert len(faces(table)) == 18
    table.do("tally", successes=3)
    ruling = table.do("dice")
    shown = [roll["face"] for roll in ruling["rolls"]]
    assert shown[:20] == [1, *[6] * 17, 3, 2]
    assert len(ruling["killed"]) == sum(face < 5 for face in shown[20:])
    assert len(shown) == 23


def test_undo_takes_back_one_entry_at_a_time_even_after_a_restart(table):
    waits = [asked(table)]
    for do, keys in (
        ("dice", {"values": [4, 4, 4]}),
        ("adjust", {"option": 0}),
        ("tally", {"successes": 14}),
        ("dice", {"values": [5] * 14}),
    ):
        table.do(do, **keys)
        waits.append(asked(table))
    table.reopen()
    said = []
    for earlier in reversed(waits[:-1]):
        said.append(table.do("undo")["text"])
        assert asked(table) == earlier
    for words, text in zip(("14 dice", "14 of 20", "+1 to the hit", "3 dice"), said, strict=True):
        assert words in text
    for later in waits[1:]:
        table.do("redo")
        assert asked(table) == later
    assert table.do("cancel")["text"].startswith("The shoot is called off")


def test_a_modifier_keeps_the_faces_only_if_the_same_dice_are_wanted(table):
    table.do("dice", values=[2, 2])
    adjust(table, "+1 to the hit roll")
    assert ("needing 2+" in asked(table).text, faces(table)[:3]) == (True, [2, 2, None])
    adjust(table, "One roll fewer for each attacker")
    assert faces(table) == [None] * 10


def test_a_number_drops_the_faces_though_the_next_stage_has_as_many_dice(table):
    table.do("dice", values=[6, 6])
    table.do("tally", successes=20)
    assert faces(table) == [None] * 20


def test_a_reroll_asks_for_the_failed_dice(table):
    adjust(table, "Reroll failed hit rolls")
    table.do("dice", values=[1] * 4 + [5] * 16)
    assert (len(faces(table)), asked(table).tally) == (4, None)
    assert table.do("tally", successes=2)["refused"] == "not-asked"
    table.do("dice", values=[3, 3, 1, 1])
    assert len(faces(table)) == 18


@pytest.mark.parametrize(
    "step", [{"do": "tally", "successes": 9}, {"do": "adjust", "option": 0}, {"do": "dice"}]
)
def test_a_second_phones_answer_to_the_same_stage_is_stale(table, step):
    seen = table.view.number
    assert act_json(table.live, step, "red", seen=seen)["ok"]
    wanted = asked(table)
    assert act_json(table.live, step, "blue", seen=seen)["refused"] == "stale"
    assert asked(table) == wanted


def test_with_own_decisions_the_defender_alone_saves(table):
    table.do("own-decisions", on=True)
    answers = (("tally", {"successes": 0}), ("adjust", {"option": 1}), ("dice", {}))
    for own, other, number in (("red", "blue", 14), ("red", "blue", 9), ("blue", "red", 8)):
        for do, keys in answers:
            assert send(table, other, do, **keys)["refused"] == "not-your-decision"
        assert send(table, own, "tally", successes=number)["ok"]
    assert standing(table) == 9


@pytest.mark.parametrize(
    ("do", "keys", "advice"),
    [
        ("tally", {"successes": 21}, "0 to 20"),
        ("tally", {"successes": 2, "criticals": 3}, "at most 2"),
        ("adjust", {"option": 99}, "from 0 to"),
        ("dice", {"values": [1, 7]}, "no face 7"),
        ("dice", {"values": [1] * 21}, "21 for 20 dice"),
        ("dice", {"values": []}, "give one for each"),
        ("dice", {"slots": [3, 3]}, "twice"),
    ],
)
def test_a_mistake_changes_nothing(table, do, keys, advice):
    wanted = asked(table)
    with pytest.raises(BadInput, match=advice):
        table.do(do, **keys)
    assert asked(table) == wanted


def test_nothing_counts_once_the_roll_is_over(table):
    table.do("tally", successes=0)
    for do, keys in (("tally", {"successes": 0}), ("adjust", {"option": 0}), ("dice", {})):
        assert table.do(do, **keys)["refused"] == "not-asked"


def test_a_number_is_corrected_like_a_die(table):
    table.do("tally", successes=14)
    table.do("tally", successes=3)
    number = table.do("dice", values=[1, 1, 6])["number"]
    table.do("next-turn")
    assert standing(table) == 8
    for wounds, advice in ((15, "only 14 rolls"), (4, "also needs a d6")):
        refusal = table.do(
            "correct", ruling=number, dice=[1, 1, 6], successes={"hit": 14, "wound": wounds}
        )
        assert (refusal["refused"], advice in refusal["text"]) == ("wrong-dice", True)
    table.do("correct", ruling=number, dice=[1, 1, 6, 2], successes={"hit": 12, "wound": 4})
    assert standing(table) == 7
    table.do("correct", ruling=number, dice=[6, 6, 6, 2])
    assert (standing(table), "12 of 20" in log_json(table.live)[-1]["text"]) == (9, True)
    table.do("overrule", ruling=number)
    assert standing(table) == 10


def test_a_ruling_with_no_numbers_cannot_be_given_any(sit):
    table = sit(FREE, camera=False)
    number = table.do("roll", notation="d6", dice=[3])["number"]
    assert (
        table.do("correct", ruling=number, dice=[3], successes={"hit": 1})["refused"]
        == "wrong-dice"
    )
