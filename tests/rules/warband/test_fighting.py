"""Melee and shots beyond the scenarios, and odds held against every roll of the dice."""

from collections import Counter
from fractions import Fraction

import pytest

from table.rules.odds import odds
from table.rules.outcomes import Ruling
from tests.rules.tables import block, blue, red
from tests.rules.warband.tables import OPTIONS, warband


def test_a_friend_with_a_fight_of_its_own_gives_no_support():
    line = red("a", 100, 100), blue("b", 126, 100), red("c", 152, 100)
    assert warband(*line).ok("attack", "a", 9, 10, target="b")["winner"] == "a"
    busy = warband(*line, blue("d", 178, 100))
    assert busy.ok("attack", "a", 9, 10, target="b")["winner"] == "b"


def test_the_winner_is_asked_whether_to_push_and_a_tie_pushes_nobody():
    table = warband(red("a", 100, 100, profile="knight"), blue("b", 126, 100, profile="knight"))
    step = {"do": "attack", "model": "a", "target": "b"}
    request = table.game.rule(table.state, step, (2, 9), asking=True)
    assert (request.key, request.side) == ("push", "blue")
    table.ok("attack", "a", 9, 9, target="b", push=True)
    assert table.look("a")["engaged"] == ["b"]


def test_a_breach_lets_a_model_fight_each_that_it_names_once():
    ladder = [{"id": "ladder", "ends": [[-70, 0], [-35, 0]]}]
    tower = block("tower", "building", 400, 400, 100, 100, height=76, pathways=ladder)
    table = warband(tower, red("a", 330, 400, profile="knight"), blue("b", 365, 400, health=40))
    assert table.ok("breach", "a", pathway="ladder") == {"targets": ["b"]}
    assert table.ok("storm", "a", 10, 1, target="b")["damage"] == 14
    assert table.refusal("storm", "a", target="b") == "not-breached"
    assert table.refusal("breach", "a", pathway="ladder") == "no-actions"


def test_a_charge_ends_in_touch_in_as_many_moves_as_it_needs():
    foes = blue("near", 100, 250), blue("far", 340, 100), blue("beyond", 100, 500)
    table = warband(red("a", 100, 100, profile="thug"), *foes, treasure={"urn": [50, 50]})
    [charge, fetch] = (one for one in table.offered("a") if one.step["do"] == "approach")
    assert [option.value for option in charge.blanks[0].options] == ["near", "far"]
    assert table.refusal("approach", "a", target="beyond") == "too-far"
    assert table.game.rule(table.state, fetch.step).ok
    table.ok("approach", "a", target="far")
    assert table.look("a")["engaged"] == ["far"]
    assert table.refusal("attack", "a", target="far") == "no-actions"


def test_a_treasure_on_a_roof_is_fetched_from_the_offers_alone():
    ladder = [{"id": "ladder", "ends": [[-70, 0], [-35, 0]]}]
    tower = block("tower", "building", 400, 400, 100, 100, height=76, pathways=ladder)
    table = warband(tower, red("a", 250, 300, profile="thief"), treasure={"urn": [420, 400]})
    for label in ("Go to the ladder", "Take the ladder", "Go to the urn", "Pick up the urn"):
        [offer] = (one for one in table.offered("a") if one.label.startswith(label))
        table.ok(**offer.step)
        table.ok("next-turn")
    assert table.game.objectives(table.state)[0].side == "red"


def test_halving_comes_before_broken_ground():
    table = warband(block("bog", "marsh", 400, 400, 600, 600), red("a", 200, 200, profile="thug"))
    table.ok("move", "a", to=[200, 327])
    assert table.refusal("move", "a", to=[200, 379]) == "too-far"
    table.ok("move", "a", to=[200, 377.8])


def by_brute_force(table, step, faces=()):
    outcome = table.game.rule(table.state, step, faces)
    if not isinstance(outcome, Ruling):
        rolls = (by_brute_force(table, step, (*faces, face)) for face in range(1, 21))
        return sum(rolls, Counter())
    fates = dict.fromkeys(outcome.drawing.hurt, "is hurt")
    fates |= dict.fromkeys(outcome.facts["killed"], "dies")
    return Counter(dict.fromkeys(fates.items(), Fraction(1, 20 ** len(faces))))


@pytest.mark.parametrize(
    "step",
    [
        {"do": "attack", "model": "knight", "target": "thug"},
        {"do": "shoot", "model": "w", "target": "lone", "modifier": 1},
        {"do": "cast", "model": "w", "spell": "last-knell", "target": "thug"},
        {"do": "cast", "model": "w", "spell": "hard", "at": [100, 400]},
    ],
    ids=lambda step: step.get("spell", step["do"]),
)
def test_the_odds_are_those_of_ruling_on_every_roll(step):
    table = warband(
        red("w", 100, 100, profile="wizard", health=2),
        red("knight", 300, 100, profile="knight", health=4),
        blue("thug", 326, 100, profile="thug"),
        blue("lone", 100, 400, profile="archer"),
        block("fence", "barricade", 100, 250, 100, 10),
        on=OPTIONS,
        spell=[{"id": "hard", "casting": 18, "shot": 3, "radius": 20}],
    )
    told = Counter()
    for one in odds(table.game, table.state, step).chances:
        if one.outcome.endswith(("dies", "is hurt")):
            told[one.model, one.outcome.split(" and ")[-1]] += Fraction(one.fraction)
    assert told == by_brute_force(table, step)


def test_the_odds_of_a_shot_into_a_melee_are_shared_among_those_fighting():
    archer, target = red("bow", 100, 100, profile="archer"), blue("t", 400, 100, profile="thug")
    step = {"do": "shoot", "model": "bow", "target": "t"}

    def deaths(*others):
        table = warband(archer, target, *others)
        chances = odds(table.game, table.state, step).chances
        return {one.model: Fraction(one.fraction) for one in chances if one.outcome == "dies"}

    mates = red("m", 426, 100, profile="thug"), red("n", 413, 123, profile="thug")
    assert deaths(*mates) == dict.fromkeys("mnt", deaths()["t"] / 3)
