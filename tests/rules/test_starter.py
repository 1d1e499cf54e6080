from itertools import product
from pathlib import Path

import pytest

from table.board.errors import BadInput
from table.board.reading import parse_toml
from table.rules.games import GAMES, game_from
from table.rules.starter import MIRRORED_MARKERS, starter_file, starters
from table.rules.terrain.placement import has_room
from table.rules.terrain.scene import TerrainScene

EVERY_START = [
    (rules, scenario.id, (red.id, blue.id))
    for rules in GAMES
    for scenario in starters(rules).scenario
    for red, blue in product(starters(rules).force, repeat=2)
]


def made(*arguments, **keys):
    return game_from(parse_toml(starter_file(*arguments, **keys), "new.toml"), Path())


@pytest.mark.parametrize(("rules", "scenario", "forces"), EVERY_START)
def test_every_start_is_a_sound_table_with_room_for_each_model(rules, scenario, forces):
    game = made(rules, scenario, forces)
    scene = game.scene(game.start())
    assert scene.sides == ("red", "blue")
    if isinstance(scene, TerrainScene):
        assert all(has_room(scene, model) for model in scene.state.models)
    assert len({model.at for model in scene.state.models}) == len(scene.state.models)
    assert len({model.name for model in scene.state.models}) == len(scene.state.models)
    markers = [anchor.marker for anchor in game.table.anchor]
    markers += [piece.marker.id for piece in game.table.terrain]
    assert set(markers).isdisjoint(MIRRORED_MARKERS)


def test_the_two_stock_forces_cost_the_same():
    costs = {"red": 0, "blue": 0}
    for model in made().table.model:
        costs[model.side] += model.stats["cost"]
    assert costs["red"] == costs["blue"]


def test_a_board_of_your_own_size_keeps_its_terrain_on_the_cells():
    table = made(size=("3ft", "31in")).table
    assert table.board.size == (914.4, 787.4)
    assert table.terrain[0].at == pytest.approx((12 * 38.1, 10 * 38.1))
    assert table.anchor[2].at[0] > 914.4


@pytest.mark.parametrize(
    ("keys", "mend"),
    [
        ({"rules": "opne"}, 'did you mean "open"'),
        ({"scenario": "tower"}, 'did you mean "watchtower"'),
        ({"forces": ["risen"] * 3}, "2 forces"),
        ({"size": ("12in", "12in")}, "too small"),
        ({"size": ("wide", "deep")}, "not a length"),
    ],
)
def test_a_wrong_choice_says_how_to_mend_it(keys, mend):
    with pytest.raises(BadInput, match=mend):
        starter_file(**keys)
