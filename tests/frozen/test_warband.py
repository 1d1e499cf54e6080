"""A game of warbands as the first release saved it. Add new samples; never edit this one."""

import json
from pathlib import Path

from table.rules.games import restore_game


def test_a_game_saved_with_a_creature_on_its_way_goes_on():
    saved = json.loads(Path(__file__).with_name("warband-1.json").read_text("utf-8"))
    game = restore_game(saved["record"])
    state = game.state_type.model_validate(saved["state"])
    thief = game.rule(state, {"do": "look", "model": "t"}).facts["stats"]
    assert (thief["armour"], thief["move"]) == (12, 88.9)
    assert game.rule(state, game.due(state), [1, 1]).facts["creature"] == "zombie-1"
