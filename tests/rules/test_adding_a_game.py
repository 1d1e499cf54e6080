"""The manual's example game, run as it is printed now and as it was first released.

`released_example.txt` is never edited: games written from it have to keep working.
"""

import re
from pathlib import Path

import pytest

from table.board.errors import BadInput
from table.board.reading import parse_toml
from table.rules.engine.steps import PairStep
from table.rules.games import GAMES, game_from
from table.rules.scenario import judge
from table.rules.starter import starter_file
from table.rules.step_data import StepData
from tests.cli.in_process import invoke
from tests.game.as_json import act_json
from tests.game.harness import GameHarness, cell
from tests.rules.test_manual import examples, page

CAMERA = "camera = { height = 900, corners = [[0, 700], [700, 700], [700, 0], [0, 0]] }\n"


@pytest.fixture(params=["manual", "released"])
def table_file(request, tmp_path, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", page("adding-a-game"), re.S)
    if request.param == "released":
        code = Path(__file__).with_name("released_example.txt").read_text(encoding="utf-8")
    (tmp_path / f"{request.param}_tag.py").write_text(code, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(GAMES, "tag", f"{request.param}_tag:Tag")
    return examples("adding-a-game")[0]


def test_its_scenario_holds(table_file):
    steps = list(judge(parse_toml(table_file, "tag.toml"), Path()))
    assert [step.misses for step in steps] == [(), (), ()]


def test_having_no_starters_it_is_left_out_of_new(table_file):
    assert "--rules duel" in (listed := invoke("new", "--list").stdout)
    assert "--rules tag" not in listed
    with pytest.raises(BadInput, match="no stock scenarios"):
        starter_file("tag")


def test_it_is_played_with_the_camera_dice_odds_and_undo(table_file, tmp_path):
    with GameHarness(tmp_path, table_file + CAMERA) as table:
        assert table.put(fox=cell(4, 3))[0]["refused"] == "too-far"
        assert table.put(fox=cell(3, 3))[0]["steps"] == 3
        [tag] = [offer for offer in table.view.offers if offer.label == "Tag"]
        step = tag.step | {"target": "fox"}
        assert table.live.preview(StepData(step)).odds.chances[0].fraction == "1/2"
        assert act_json(table.live, step)["text"] == "Blue rolls a d6 to tag Fox."
        table.do("die", value=6)
        assert (table.view.turn.winner, list(table.chores)) == ("blue", ["fox"])
        table.do("undo")
        assert table.view.turn.text == "blue's turn"


def test_a_rule_gets_models_for_its_required_parameters_alone(table_file, monkeypatch):
    def greet(context, step: PairStep, model, target, word="greets"):
        context.say(f"{model.name} {word} {target.name}.")

    def wave(context, step: PairStep, word="A wave."):
        context.say(word)

    game = game_from(parse_toml(table_file, "tag.toml"), Path())
    monkeypatch.setattr(game, "rules", {"greet": greet, "wave": wave})
    steps = (StepData(do=do, model="hen", target="FOX") for do in game.rules)
    assert [game.rule(game.start(), step).text for step in steps] == ["Hen greets Fox.", "A wave."]
