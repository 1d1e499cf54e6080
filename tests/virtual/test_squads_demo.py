"""The game of squads, as the camera sees it and the table rules it."""

import math
from itertools import islice

import pytest

from table.game.storage.journal import Journal
from tests.cli.in_process import run_here
from tests.command import json_lines
from tests.game.as_json import act_json, log_json
from tests.virtual.performing import at_the_table

TROOPERS = [f"trooper-{number}" for number in (1, 2, 3, 4)]


def assert_the_story(rulings):
    def of(step):
        return [ruling for ruling in rulings if ruling["do"] == step]

    assert [ruling["text"] for ruling in rulings if not ruling["ok"]] == []
    assert of("die") == of("remove") == of("answer") == []
    assert [(move["unit"], len(move["models"]), bool(move["enters"])) for move in of("move")] == [
        ("rifles", 5, False),
        ("mob", 3, False),
        ("brutes", 2, False),
        ("brutes", 2, True),
    ]
    assert [ruling["roll"] for ruling in of("declare")] == [3, 7]
    assert [len(ruling["killed"]) for ruling in of("act")] == [2, 0, 1]
    lifted = [ruling["step"]["model"] for ruling in of("fall-instead")]
    assert lifted == ["raider-1", "raider-3", "trooper-2"]
    assert (rulings[-1]["points"], rulings[-1]["winners"]) == ({"red": 10, "blue": 5}, ["red"])
    assert rulings[-1]["held"] == {"red": ["gate", "well"], "blue": ["shrine"]}


def assert_true_to_the_table(players):
    view = players.live.view()
    assert (view.asked, view.questions, view.chores, view.troubles) == (None, (), (), ())
    standing = [at for model in view.models if (at := players.tabletop.where(model.id))]
    ruled = [model.at for model in view.models if model.on_table]
    assert len(standing) == len(ruled)
    assert all(min(math.dist(at, place) for place in standing) < 5 for at in ruled)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (("--rulebook", "encounter"), 'there is no demo of "encounter"'),
        (("--rulebook", "mine.toml"), "squads"),
        (("--rules", "duel", "--rulebook", "squads"), "only the open table"),
        (("--rules", "rulebooks"), "there is no demo"),
    ],
)
def test_a_rulebook_with_no_demo_is_named(options, advice):
    result = run_here("demo", "--json", *options)
    assert result.returncode == 2
    assert advice in result.stderr


@pytest.mark.gate
def test_units_move_shoot_charge_and_score_through_the_camera(tmp_path):
    result = run_here("demo", "--rulebook", "squads", "--json", "--game", tmp_path / "demo.game")
    assert result.returncode == 0, result.stderr
    assert_the_story(rulings := json_lines(result))
    with Journal(tmp_path / "demo.game", write=False) as journal:
        moves = (journal.entry(one["number"]).change for one in rulings if one["do"] == "move")
        assert all(play.carried for move in moves for play in move.plays)


@pytest.mark.gate
def test_a_demo_that_is_stopped_before_each_lift_goes_on_to_the_same_end(tmp_path):
    for _ in range(2):
        with at_the_table(tmp_path / "demo.game", seed=1, rulebook="squads") as (players, steps):
            assert any(players.live.view().chores for _ in islice(steps, 1, None))
    with at_the_table(tmp_path / "demo.game", seed=1, rulebook="squads") as (players, steps):
        list(steps)
        assert_the_story(log_json(players.live))
        assert_true_to_the_table(players)


@pytest.mark.gate
def test_troopers_that_are_scooped_up_and_put_down_in_any_order_make_one_legal_move(tmp_path):
    with at_the_table(tmp_path / "demo.game", rulebook="squads") as (players, steps):
        list(islice(steps, 2))
        live, starts = players.live, [players.tabletop.where(name) for name in TROOPERS]
        ends = [(x + 145, y) for x, y in starts]
        players.carry(dict.fromkeys(TROOPERS))
        while live.view().questions:
            players.answer("casualty")
        for name, end in zip(TROOPERS, reversed(ends), strict=True):
            players.carry({name: end})
        assert_true_to_the_table(players)
        told = log_json(live)[2:]
        assert [(ruling["do"], ruling.get("models")) for ruling in told] == [("move", TROOPERS)]

        assert act_json(live, {"do": "undo"})["ok"]
        players.do_chores()
        assert_true_to_the_table(players)
        assert [model.at for model in live.view().models if model.id in TROOPERS] == [
            pytest.approx(start, abs=3) for start in starts
        ]
