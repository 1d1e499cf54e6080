"""A scenario's steps get the same rulings at a live table as from `judge`."""

import json
from pathlib import Path

import pytest

from table.board.reading import read_toml
from table.rules.scenario import judge
from tests.game.as_json import act_json, log_json
from tests.game.harness import GameHarness

CASES = Path(__file__).parent / "cases"
SPELLS = (CASES / "duel-spells.toml").read_text(encoding="utf-8")
CAST = {"do": "cast", "model": "monks", "target": "swords", "spell": "might", "dice": [4]}


@pytest.mark.parametrize(
    "name",
    [
        "duel-spells",
        "mana-necromancer",
        "terrain-pathways",
        "warband-options",
        "heights-falls-dice",
        "rulebook-squads-shooting",
        "rulebook-encounter-initiative",
    ],
)
def test_a_live_table_rules_as_the_judge_does(name, tmp_path):
    path = CASES / f"{name}.toml"
    document = read_toml(path)
    with GameHarness(tmp_path, path.read_text(encoding="utf-8"), camera=False) as table:
        for step, judged in zip(document.data["step"], judge(document, CASES), strict=True):
            live, ruled = json.loads(
                json.dumps([act_json(table.live, step), judged.ruling.as_json()])
            )
            assert {key: live.get(key) for key in ruled} == ruled


def test_a_scenario_still_keeps_a_hand_from_the_other_side_and_the_screens(tmp_path):
    with GameHarness(tmp_path, SPELLS, camera=False) as table:
        assert act_json(table.live, CAST, "blue")["refused"] == "not-your-secret"
        assert act_json(table.live, CAST | {"spell": "rust"})["refused"] == "not-in-hand"
        assert act_json(table.live, CAST)["success"]
        shown = f"{table.view.model_dump_json()} {log_json(table.live)}".lower()
        assert not any(word in shown for word in ("not-in-hand", "cleanse", "weaken"))


@pytest.mark.parametrize("line", ["turns = false", 'red = ["might", "shield", "cleanse", "zap"]'])
def test_a_real_game_or_a_drawn_hand_needs_its_own_side_to_cast(line, tmp_path):
    with GameHarness(tmp_path, SPELLS.replace(line, ""), camera=False) as table:
        assert act_json(table.live, CAST)["refused"] == "not-your-secret"
