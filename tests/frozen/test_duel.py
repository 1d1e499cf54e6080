"""A duel as the first release saved it. Add new samples; never edit this one."""

import json
from pathlib import Path

from table.rules.games import restore_game


def test_a_duel_saved_in_the_middle_of_the_solo_opponents_turn_goes_on():
    saved = json.loads(Path(__file__).with_name("duel-1.json").read_text("utf-8"))
    game = restore_game(saved["record"])
    state = game.state_type.model_validate(saved["state"])
    assert [secret.partition(":")[0] for secret in game.secrets(state, "red")] == ["Rockfall"]
    blow = game.rule(state, game.due(state), [2])
    assert blow.text.endswith("= 6. That does not beat Druids' defence of 6.")
