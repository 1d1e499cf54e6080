from pathlib import Path

import pytest

from table.board.errors import BadInput
from table.rules.scenario import judge
from tests.rules.tables import blue, document, mage

LOOK = {"do": "look", "model": "m"}


def judged(*steps):
    pieces = mage("m", 0, 0), blue("e", 1, 0)
    board = {"size": [400, 400], "cell": 40}
    return list(judge(document("skirmish", board, pieces, turns=False, step=[*steps]), Path()))


@pytest.mark.parametrize(
    ("expect", "holds"),
    [
        ({"at": [20.4, 19.6], "stats": {"move": 6}}, True),
        ({"at": ["2cm", 20]}, True),
        ({"at": [20.6, 20]}, False),
        ({"at": [20]}, False),
        ({"stats": {"move": 5}}, False),
        ({"stats": {"luck": 0}}, False),
        ({"engaged": []}, False),
        ({"alive": 1}, False),
        ({"elevation": False}, False),
        ({"refused": "dead"}, False),
    ],
)
def test_an_expectation_matches_by_the_keys_that_it_names(expect, holds):
    [step] = judged(LOOK | {"expect": expect})
    assert (not step.misses) is holds


@pytest.mark.parametrize(
    ("dice", "mend"),
    [([], "too few dice"), ([1, 2], "left over"), ([7], "no face 7"), ([True], "whole number")],
)
def test_wrong_dice_are_a_fault_in_the_file_at_that_step(dice, mend):
    with pytest.raises(BadInput, match=f"step 2, dice.*{mend}"):
        judged(LOOK, {"do": "attack", "model": "m", "target": "e", "dice": dice})


def test_a_refused_step_leaves_its_dice_over_unless_it_was_expected_to_roll_them():
    shot = {"do": "shoot", "model": "m", "target": "e", "dice": [1]}
    for step in (shot, shot | {"expect": {"ok": False}}):
        with pytest.raises(BadInput, match=r"step 1, dice.*out-of-range.*left over"):
            judged(step)
    [step] = judged(shot | {"expect": {"ok": True}})
    assert step.misses == ("expected ok = true, but it is false",)
