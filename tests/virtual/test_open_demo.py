"""The open demo's story in three dimensions, as the camera sees it and the table rules it."""

import math
import time
from itertools import islice
from types import SimpleNamespace

import pytest

from table.game.storage.journal import Journal
from table.virtual.script import Script
from tests.cli.in_process import run_here
from tests.command import json_lines
from tests.game.as_json import log_json
from tests.virtual.performing import at_the_table

TOP_FLOOR = pytest.approx(152.4, abs=0.5)
MOVES = ("move", "scramble", "fall")


def assert_the_story(rulings):
    def of(*steps):
        return [ruling for ruling in rulings if ruling["do"] in steps and ruling["ok"]]

    assert [ruling["refused"] for ruling in rulings if not ruling["ok"]] == ["too-far"]
    assert not any("decides nothing" in ruling["text"] for ruling in rulings)
    assert [(ruling["step"]["model"], ruling["do"], ruling["z"]) for ruling in of(*MOVES)] == [
        ("ranger", "move", 0),
        ("sniper", "scramble", TOP_FLOOR),
        ("chief", "move", 0),
        ("witch", "move", 0),
        ("sniper", "fall", 0),
    ]
    assert "flies" in of("move")[-1]["text"]

    hidden, shot = of("sight")
    assert (hidden["verdict"], hidden["share"]) == ("blocked", 0)
    assert (shot["verdict"], shot["culprits"]) == ("obscured", ["mill"])
    assert 0.2 < shot["share"] < 0.35
    assert "window" in shot["text"]
    assert [ruling["vertical"] for ruling in of("distance")] == [TOP_FLOOR]
    assert [ruling["successes"] for ruling in of("roll")] == [1]

    [blast] = of("template")
    assert (blast["covers"], blast["sheltered"]) == (["sniper"], ["lookout"])
    assert "second floor of the mill shelters Lookout" in blast["text"]

    [fall] = of("fall")
    assert (fall["drop"], fall["hits"]) == (TOP_FLOOR, 7)
    assert sorted(roll["face"] for roll in fall["rolls"]) == [3, 4]
    assert "second floor" in fall["text"]


def assert_tidy(players):
    view = players.live.view()
    assert (view.asked, view.questions, view.chores, view.troubles) == (None, (), (), ())
    assert [model.id for model in view.models if not model.on_table] == ["sniper"]
    assert players.tabletop.where("sniper") is None
    [chief] = (model for model in view.models if model.id == "chief")
    assert chief.ceiling
    assert math.dist(chief.at, players.tabletop.where("chief")) < 50


def test_a_shot_a_blast_and_a_fall_come_through_the_camera(tmp_path):
    result = run_here("demo", "--rules", "open", "--json", "--game", tmp_path / "demo.game")
    assert result.returncode == 0, result.stderr
    rulings = json_lines(result)
    assert_the_story(rulings)
    with Journal(tmp_path / "demo.game", write=False) as journal:
        changes = (journal.entry(ruling["number"]).change for ruling in rulings)
        plays = [play for change in changes if change for play in change.plays]
    carried = [play.carried for play in plays if play.step.do in MOVES]
    assert carried == ["ranger", "sniper", "chief", "witch", "sniper"]


@pytest.mark.gate
@pytest.mark.parametrize(("seed", "watched"), [(0, True), (1, False)])
def test_the_story_is_the_same_when_watched_or_on_another_mat(tmp_path, monkeypatch, seed, watched):
    """An audience gets time to read. Here those frames are filmed without waiting for the clock."""
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: None)
    monkeypatch.setattr("table.virtual.camera.time", clock)
    with at_the_table(tmp_path / "demo.game", seed) as (players, steps):
        players.camera.real_time = watched
        list(steps)
        assert_the_story(log_json(players.live))
        assert_tidy(players)


@pytest.mark.gate
def test_a_demo_that_is_stopped_at_each_question_goes_on_to_the_same_end(tmp_path):
    for model in ("chief", "sniper"):
        with at_the_table(tmp_path / "demo.game") as (players, steps):
            questions = (one for _ in steps for one in players.live.view().questions)
            assert any(question.key.endswith(model) for question in islice(questions, 3))
    with at_the_table(tmp_path / "demo.game") as (players, steps):
        list(steps)
        assert_the_story(log_json(players.live))
        assert_tidy(players)


@pytest.mark.gate
def test_a_move_that_was_ruled_on_as_the_demo_stopped_is_not_made_again(tmp_path, monkeypatch):
    with at_the_table(tmp_path / "demo.game") as (players, steps):
        list(islice(steps, 2))
        players.act_out(Script("open").cues[1].step, ())
    with at_the_table(tmp_path / "demo.game") as (players, steps):
        monkeypatch.setattr(players, "carry", lambda *_: pytest.fail("it was carried again"))
        list(islice(steps, 2))
        assert [ruling.do for ruling in players.live.log()] == ["place", "sight", "move"]
        players.act_out({"do": "die"}, (4, 3))
        assert players.live.log()[-1].do == "move", "nor are dice thrown that nobody waits for"
