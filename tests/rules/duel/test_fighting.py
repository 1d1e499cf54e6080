"""Dice, moves, blows, shots and boosts, beyond the scenarios."""

from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from table.board.errors import BadInput
from table.rules.odds import odds
from table.rules.outcomes import RollRequest
from table.rules.scenario import judge
from tests.rules.duel.duels import duel, foe, mages, squad
from tests.rules.tables import document


def every_ruling(table, step, faces=(), share=Fraction(1)):
    outcome = table.game.rule(table.state, step, faces)
    if not isinstance(outcome, RollRequest):
        yield outcome, share
        return
    sides = outcome.dice[0].sides
    for face in range(1, sides + 1):
        yield from every_ruling(table, step, (*faces, face), share / sides)


@pytest.mark.parametrize(
    ("die", "luck", "morale", "defence"),
    [("d8", 1, 0, 9), ("d8", 3, 1, 17), ("d10", 2, -1, 4), ("d10", 0, 1, 8), ("d10", 3, 0, 20)],
)
def test_the_odds_are_those_of_ruling_on_every_roll(die, luck, morale, defence):
    table = duel(
        squad("a", 0, 0, attack=2, luck=luck, morale=morale),
        foe("e", 1, 0, defence=defence),
        options={"die": die},
    )
    step = {"do": "attack", "model": "a", "target": "e"}
    counted = Counter()
    for ruling, share in every_ruling(table, step):
        counted[ruling.facts["killed"]] += share
    told = {one.outcome: one.fraction for one in odds(table.game, table.state, step).chances}
    assert told == {"dies": str(counted[1]), "is untouched": str(counted[0])}
    [whom] = next(one for one in table.offered("a") if one.step["do"] == "attack").blanks
    assert int(whom.options[0].label[2:-1]) == pytest.approx(100 * counted[1], abs=0.5)


def test_a_fistful_of_morale_dice_still_has_exact_odds():
    table = duel(squad("a", 0, 0, morale=9, luck=0), foe("e", 1, 0, defence=7))
    dies, _ = odds(table.game, table.state, {"do": "attack", "model": "a", "target": "e"}).chances
    assert Fraction(dies.fraction) == 1 - Fraction(7, 8) ** 10


def test_morale_dice_are_asked_for_together_and_luck_one_at_a_time():
    table = duel(squad("a", 0, 0, morale=1, luck=2))
    asked = [table.game.rule(table.state, {"do": "roll", "model": "a"}, f) for f in ([], [3, 8])]
    assert [[die.why for die in request.dice] for request in asked] == [
        ["for A's roll, keeping the best of 2 for morale"] * 2,
        ["for A's luck, to add to the 8"],
    ]
    text = "A rolls 8 (the best of 3 and 8) + 8 for luck + 8 for luck = 24."
    assert table.do("roll", "a", 3, 8, 8, 8).text == text


def test_a_real_d10s_ten_is_its_zero_but_a_file_gives_it_as_printed():
    assert duel(squad("a", 0, 0), options={"die": "d10"}).ok("roll", "a", 10) == {"total": 0}
    for die, face in (("d10", 10), ("d8", 0), ("d8", 9)):
        steps = [{"do": "roll", "model": "a", "dice": [face]}]
        board = {"size": [80, 80], "cell": 40}
        file = document("duel", board, [squad("a", 0, 0)], options={"die": die}, step=steps)
        with pytest.raises(BadInput, match=f"a {die} has no face {face}"):
            list(judge(file, Path()))


def test_a_stated_path_is_orthogonal_and_only_a_flyers_crosses_squads():
    table = duel(squad("a", 0, 0, move=4), squad("f", 2, 0, traits=["flyer"]), foe("e", 1, 0))
    assert table.refusal("move", "a", path=[[1, 1]]) == "no-path"
    assert table.refusal("move", "a", path=[[1, 0], [1, 1]]) == "no-path"
    assert table.ok("move", "a", path=[[0, 1], [0, 2], [1, 2], [1, 1]]) == {"steps": 4}
    assert table.refusal("move", "f", cell=[1, 0]) == "no-room"
    assert table.ok("move", "f", path=[[1, 0], [0, 0]]) == {"steps": 2}


def test_distance_is_columns_plus_rows():
    assert duel(squad("a", 0, 0), foe("e", 3, 4)).ok("distance", "a", target="e") == {
        "distance": pytest.approx(175, abs=0.1),
        "cells": 7,
    }


def test_friends_are_neither_attacked_nor_shot_and_block_no_shot():
    table = duel(squad("a", 0, 0, traits=["shooter"]), squad("b", 1, 0), foe("e", 11, 7))
    assert table.refusal("attack", "a", target="b") == "not-adjacent"
    assert table.refusal("shoot", "a", target="b") == "not-an-enemy"
    assert table.ok("shoot", "a", 1, target="e")["killed"] == 1


def test_an_onslaught_helps_no_shot_and_a_mage_may_read_after_a_boost():
    table = duel(mages("m", 0, 0), foe("e", 5, 5), hands={"red": ["cinder-dart"]})
    table.ok("boost", "m", boost="onslaught")
    assert table.ok("cast", "m", 2, spell="cinder-dart", target="m", imbue=True)["total"] == 5
    table.ok("next-round")
    table.ok("boost", "m", boost="onslaught")
    assert table.ok("shoot", "m", 2, target="e")["total"] == 5


def test_only_the_squad_with_1_wraps_round():
    table = duel(*(squad(f"s{n}", n, 0, initiative=n) for n in (1, 2, 3, 4)))
    assert table.refusal("boost", "s1", boost="intercept", target="s1") == "not-next"
    table.ok("remove", "s1")
    assert table.refusal("boost", "s2", boost="intercept", target="s4") == "not-next"
    assert table.refusal("boost", "s2", boost="intercept", target="s1") == "dead"


def test_a_defender_hides_its_number():
    table = duel(squad("a", 0, 0))
    table.ok("boost", "a", boost="defend")
    assert [meter.name for meter in table.game.card(table.state, "a").meters] == ["creatures"]


def test_house_numbers_can_be_overridden():
    house = {"boosts": 2, "shot_range": 3, "morale_dice": 2, "luck_faces": [2, 2, 2]}
    bows = squad("b", 0, 1, traits=["shooter"], morale=1)
    table = duel(squad("a", 0, 0, defence=5), bows, foe("e", 4, 1), house=house)
    table.ok("boost", "a", boost="march")
    assert table.refusal("boost", "a", boost="march") == "already-boosted"
    table.ok("boost", "a", boost="onslaught")
    assert table.stat("a", "defence") == 3
    assert table.refusal("shoot", "b", target="e") == "out-of-range"
    assert table.ok("roll", "b", 1, 7, 2, 3) == {"total": 10}


def test_a_count_or_a_growing_stat_can_be_corrected():
    table = duel(squad("a", 0, 0, count=4, defence=[2, 3, 4, 5], attack=[1, 2]))
    table.ok("set", "a", stat="count", value=3)
    assert (table.look("a")["count"], table.stat("a", "defence")) == (3, 4)
    table.ok("set", "a", stats={"defence": 9})
    assert (table.stat("a", "defence"), table.stat("a", "attack")) == (9, 2)
    with pytest.raises(BadInput, match="at most 4"):
        table.do("set", "a", stats={"count": 5})


@pytest.mark.parametrize(
    ("squads", "keys", "mend"),
    [
        ([squad("a", 0, 0, count=5)], {}, "count"),
        ([squad("a", 0, 0, initiative=1), foe("e", 1, 1, initiative=1)], {}, "its own"),
        ([squad("a", 0, 0, defense=1)], {}, 'did you mean "defence"'),
        ([squad("a", 0, 0, defence=[1, 2, 3, 4, 5])], {}, "up to 4"),
        ([squad("a", 0, 0, move=1.5)], {}, "whole number"),
        ([squad("a", 0, 0, luck=4)], {}, "0 to 3"),
        ([squad("a", 0, 0, cells=[2, 1])], {}, "one cell"),
        ([squad("a", 0, 0), foe("e", 1, 1), squad("g", 2, 2, side="green")], {}, "two sides"),
        ([squad("a", 0, 0), foe("e", 1, 1)], {"options": {"ai_side": "blu"}}, '"blue"'),
        ([], {"options": {"ai": "weakest-defence"}}, 'did you mean ".*-defence"'),
        ([], {"options": {"format": "3-rounds"}}, 'did you mean "three-rounds"'),
        ([], {"options": {"die": "d6"}}, "d6"),
        ([], {"hands": {"red": ["rock-fall"]}}, 'did you mean "rockfall"'),
        ([], {"spell": [{"id": "x", "kind": "strike", "dispel": True}]}, "neutral"),
        ([], {"spell": [{"id": "x", "kind": "neutral", "summon": "ghost"}]}, "no profile"),
    ],
)
def test_a_fault_in_the_file_says_how_to_mend_it(squads, keys, mend):
    with pytest.raises(BadInput, match=mend):
        duel(*squads, **keys)


def test_health_in_a_file_is_the_count():
    assert duel(squad("a", 0, 0, health=3)).look("a")["count"] == 3
