"""An imported table, and a state for the hall, as the first release wrote them."""

from pathlib import Path

from table.exchange.mqtt.messages import HallState
from table.rules.games import load_game

HERE = Path(__file__).parent


def test_a_table_with_an_imported_map_and_roster_opens():
    game = load_game(HERE / "imported-1.toml")
    assert game.rule(game.start(), {"do": "door", "terrain": "door-1"}).facts == {"open": True}
    assert "WS 3+" in game.card(game.start(), "watch-sergeant").notes


def test_a_hall_reads_a_table_of_the_first_release():
    state = HallState.model_validate_json((HERE / "hall-state-1.json").read_bytes())
    assert (state.terrain[0].door, state.rulings[-1].rolls[0].face) == ("open", 3)
