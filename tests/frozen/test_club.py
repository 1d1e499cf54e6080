"""An imported table, a way of reading rosters and a state for the hall, in their first versions."""

from pathlib import Path

from table.exchange.importing import RosterOptions, import_roster, read_export
from table.exchange.mqtt.messages import HallState
from table.exchange.rosters.stat_sources import read_sources
from table.rules.games import load_game
from tests.exchange.exports import WATCH, as_xml

HERE = Path(__file__).parent


def test_a_table_with_an_imported_map_and_roster_opens():
    game = load_game(HERE / "imported-1.toml")
    assert game.rule(game.start(), {"do": "door", "terrain": "door-1"}).facts == {"open": True}
    assert "WS 3+" in game.card(game.start(), "watch-sergeant").notes


def test_a_players_own_way_of_reading_rosters_opens():
    sources = read_sources(HERE / "roster-stats-1")
    [captain, *_] = import_roster(
        read_export(as_xml(WATCH), "a"), RosterOptions(sources=sources)
    ).added["model"]
    assert captain["stats"] == {
        "move": "6in",
        "health": 5,
        "toughness": 3,
        "save": "7+",
        "duel": "2+",
        "cost": 90,
    }
    assert captain["weapons"][0]["damage"] == 2


def test_a_hall_reads_a_table_of_the_first_release():
    state = HallState.model_validate_json((HERE / "hall-state-1.json").read_bytes())
    assert (state.terrain[0].door, state.rulings[-1].rolls[0].face) == ("open", 3)
