"""A ruling depends on where things stand, never on how they got there."""

from pathlib import Path

from table.board.reading import Document
from table.rules.games import game_from
from tests.rules.terrain.layouts import piece

SIGHT = {"do": "sight", "model": "a", "target": "b"}
LOOK = {"do": "look", "model": "a"}


def new_game():
    terrain = [
        piece("tower", "building", (100, 100), (100, 100)),
        piece("wall", "wall", (300, 200), (10, 350), height=52),
        piece("walk", "overhang", (100, 400), (100, 100)),
    ]
    models = [
        {"id": "a", "side": "red", "at": [100, 100]},
        {"id": "b", "side": "blue", "at": [500, 100]},
    ]
    data = {"rules": "open", "board": {"size": [600, 600]}, "terrain": terrain, "model": models}
    return game_from(Document("a test", data), Path())


def after(game, *steps):
    state = game.start()
    for step in steps:
        ruling = game.rule(state, {"model": "a", **step})
        assert ruling.ok, ruling.text
        state = ruling.state
        game.rule(state, SIGHT)
    return state


def test_the_verdict_does_not_depend_on_how_the_model_got_there():
    game, there = new_game(), {"do": "move", "to": [200, 250]}
    ways = [
        [{**there, "do": "place"}],
        [{"do": "place", "to": [400, 250]}, there],
        [{"do": "place", "to": [100, 300]}, {"do": "move", "to": [100, 400]}, there],
    ]
    rulings = [game.rule(after(game, *way), SIGHT).as_json() for way in ways]
    assert rulings[0]["verdict"] == "blocked"
    assert rulings == [rulings[0]] * len(ways)


def test_going_back_to_a_state_restores_height_as_well_as_place():
    game = new_game()
    on_the_roof = game.start()
    saved = game.state_type.model_validate_json(on_the_roof.model_dump_json())
    below = after(game, {"do": "place", "to": [200, 100]})
    for state, elevation, verdict in (
        (below, 0, "blocked"),
        (on_the_roof, 3, "obscured"),
        (below, 0, "blocked"),
        (saved, 3, "obscured"),
    ):
        assert game.rule(state, LOOK).facts["elevation"] == elevation
        assert game.rule(state, SIGHT).facts["verdict"] == verdict
