"""Whole games, played at random from the offers alone."""

import random
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest

from table.board.reading import parse_toml
from table.rules.games import game_from
from table.rules.outcomes import RollRequest
from table.rules.starter import starter_file
from tests.rules.player import RandomPlayer, resolve
from tests.rules.tables import block, blue, cells, red, skirmish

GAMES = 200
LADDER = [{"id": "ladder", "ends": [[-60, 0], [-20, 0]]}]
SCENERY = [
    cells("tower", "building", 2, 2, 2, 1, height=76, pathways=LADDER),
    cells("hut", "building", 4, 3),
    cells("wood", "forest", 0, 3),
    cells("bog", "marsh", 2, 3),
    cells("lava", "lava", 5, 2),
    cells("walk", "overhang", 2, 4, height=76),
    block("wall", "wall", 180, 80, 40, 6),
    block("fence", "barricade", 60, 160, 40, 6),
]


def small_game(seed):
    chance = random.Random(seed)
    return skirmish(
        *chance.sample(SCENERY, 4),
        red("n", 2, 0, profile="necromancer", health=2, mana=chance.randint(0, 20)),
        red("a", 3, 0, profile=chance.choice(["bone-giant", "bone-archer", "fire-mage"]), health=1),
        blue("m", 3, 5, profile="fire-mage", health=2, mana=chance.randint(0, 15)),
        blue("e", 2, 5, profile=chance.choice(["knight", "archer", "captain"]), health=1),
        side=6,
        turns=True,
        options={"traits_in_play": seed % 2 == 0},
    ).game


def check(game, before, ruling):
    after = ruling.state
    assert ruling.text.endswith(".")
    if not ruling.ok:
        assert after is before
        assert not ruling.rolls
    for sheet in after.sheets.values():
        assert 0 <= sheet.stats.get("mana", 0) <= sheet.stats.get("mana_max", 0)
        assert 0 <= sheet.stats["health"] <= sheet.full_health
    places = [(one.at, game.card(after, one.id).z) for one in after.models if one.on_table]
    assert len(set(places)) == len(places)


@pytest.mark.gate
def test_two_hundred_games_all_end_with_no_negative_mana():
    done, winners = Counter(), Counter()
    for seed in range(GAMES):
        game = small_game(seed)
        for before, ruling in RandomPlayer(game, seed).play():
            check(game, before, ruling)
            done[ruling.do] += ruling.ok
        winners[game.turn(ruling.state).winner] += 1
    assert winners["red"]
    assert winners["blue"]
    rarely = {"climb", "pathway", "fall", "dismantle", "batter", "give-mana", "shoot"}
    assert all(done[step] for step in rarely), done


def stock_game(rules, scenario):
    return game_from(parse_toml(starter_file(rules, scenario), scenario), Path())


@pytest.mark.parametrize("scenario", ["watchtower", "crossing"])
def test_the_stock_forces_play_to_a_winner_and_every_state_survives_saving(scenario):
    game = stock_game("skirmish", scenario)
    saved = game.start().model_dump_json()
    for before, ruling in RandomPlayer(game, 1).play():
        assert before.model_dump_json() == saved
        check(game, before, ruling)
        saved = ruling.state.model_dump_json()
        assert game.state_type.model_validate_json(saved) == ruling.state


def test_the_open_table_survives_saving_too():
    game = stock_game("open", "hamlet")
    for before, ruling in islice(RandomPlayer(game, 1).play(), 25):
        check(game, before, ruling)
        assert game.state_type.model_validate_json(ruling.state.model_dump_json()) == ruling.state


@pytest.mark.parametrize("seed", range(4))
def test_an_offer_that_lists_its_choices_is_never_refused(seed):
    game = small_game(seed)
    for state, _ in RandomPlayer(game, seed).play():
        for offer in game.offers(state, None):
            if offer.kind == "play" and [blank.kind for blank in offer.blanks] in ([], ["model"]):
                picks = [{blank.key: one.value} for blank in offer.blanks for one in blank.options]
                for pick in picks or [{}]:
                    outcome = game.rule(state, offer.step | pick)
                    assert isinstance(outcome, RollRequest) or outcome.ok, outcome.text


@pytest.mark.parametrize("seed", range(6))
def test_a_lenient_table_takes_any_nonsense_in_its_stride(seed):
    chance, game = random.Random(seed), small_game(seed)
    state = game.start()
    terrain = [piece.id for piece in state.terrain]
    for _ in range(150):
        model, other = chance.sample([model.id for model in state.models], 2)
        cell = {"cell": [chance.randint(-1, 6), chance.randint(-1, 6)]}
        piece = {"terrain": chance.choice(terrain)}
        steps = [
            *({"do": do, **cell} for do in ("move", "fall", "place")),
            *({"do": do, "target": other} for do in ("attack", "shoot", "storm")),
            *({"do": do, **piece} for do in ("dismantle", "batter")),
            *(
                {"do": do, "pathway": "ladder"}
                for do in ("pathway", "breach")
                if "tower" in terrain
            ),
            *({"do": "cast", "spell": spell, **cell} for spell in ("mire", "raise-dead")),
            {"do": "climb", **piece, **cell},
            {"do": "give-mana", "target": other, "amount": 5},
            {"do": "push", "by": other, "distance": 2},
            {"do": "set", "stats": {"health": 3}},
            {"do": "mana"},
        ]
        step, faces = chance.choice(steps) | {"model": model}, []
        while isinstance(ruling := game.rule(state, step, faces, lenient=True), RollRequest):
            faces.append(chance.randint(1, 6))
        assert ruling.refused in (None, "dead", "not-above", "not-touching", "no-room")
        state = ruling.state
        assert all(sheet.stats.get("mana", 0) >= 0 for sheet in state.sheets.values())
    assert game.offers(state, None)
    assert game.zones(state)


@pytest.mark.parametrize(("rules", "scenario"), [("skirmish", "watchtower"), ("open", "hamlet")])
def test_every_tool_and_correction_makes_a_well_formed_step(rules, scenario):
    game = stock_game(rules, scenario)
    state, chance = game.start(), random.Random(3)
    for offer in game.offers(state, None):
        step = dict(offer.step)
        for index, blank in enumerate(offer.blanks):
            spots = {"point": [100 + index, 200], "cell": [3, 3]}
            typed = spots.get(blank.kind, "2d6" if blank.kind == "text" else 2)
            step[blank.key] = blank.options[index].value if blank.options else typed
        assert resolve(game, state, step, chance).text
