"""Whole games of warbands, played at random from the offers alone."""

import random
from collections import Counter
from itertools import islice

import pytest

from table.rules.outcomes import RollRequest
from table.rules.starter import starters
from table.rules.terrain.placement import has_room
from tests.rules.player import resolve
from tests.rules.tables import block, blue, red
from tests.rules.test_random_play import stock_game
from tests.rules.warband.tables import OPTIONS, Looter, warband, wild

GAMES, TABLES = 200, 40
LADDER = [{"id": "ladder", "ends": [[-50, 0], [-15, 0]]}]
SCENERY = [
    block("tower", "building", 150, 150, 60, 50, height=51, pathways=LADDER),
    block("bog", "marsh", 250, 150, 50, 60),
    block("lava", "lava", 40, 190, 30, 30),
    block("wall", "wall", 220, 90, 50, 6),
    block("fence", "barricade", 80, 100, 50, 6),
]


def small_game(seed):
    chance = random.Random(seed)
    soldier = ["thug", "thief", "archer", "knight", "hound", "apprentice"]
    schools = [{"school": chance.choice(["flame", "grave", "storm"])} for _ in range(2)]
    return warband(
        *chance.sample(SCENERY, 2),
        red("w", 130, 30, profile="wizard", health=4) | schools[0],
        red("s", 170, 30, profile=chance.choice(soldier), health=3),
        blue("v", 170, 270, profile="wizard", health=4) | schools[1],
        blue("t", 130, 270, profile=chance.choice(soldier), health=3),
        *[wild("beast", 280, 220, profile=chance.choice(["wolf", "zombie"]))] * (seed % 3 == 0),
        size=300,
        turns=True,
        treasure=dict(chance.sample([("urn", [60, 60]), ("idol", [230, 230])], seed % 3)),
        on=chance.sample(OPTIONS, 3),
    ).game


def check(game, before, ruling):
    after = ruling.state
    assert ruling.text.endswith(".")
    assert ruling.ok or (after is before and not ruling.rolls)
    assert all(0 <= one.stats["health"] <= one.full_health for one in after.sheets.values())
    scene = game.scene(after)
    assert all(scene.models[carrier].on_table for carrier in scene.carried)
    moved = [one for one in scene.on_table if one not in before.models]
    assert all(has_room(scene, one) for one in moved), ruling.text


@pytest.mark.gate
def test_two_hundred_games_all_end():
    done, endings = Counter(), Counter()
    tables = [small_game(seed) for seed in range(TABLES)]
    for seed in range(GAMES):
        game = tables[seed % TABLES]
        for before, ruling in Looter(game, seed).play():
            check(game, before, ruling)
            done[ruling.do] += ruling.ok
        endings.update([ruling.state.ending.why, ruling.state.ending.winner])
    assert all(endings[key] for key in ("red", "blue", "wiped-out", "no-treasure")), endings
    steps = ("attack", "shoot", "cast", "pick-up", "drop", "prowl", "encounter")
    assert all(done[step] for step in steps), done


def test_every_state_of_a_stock_game_survives_saving():
    game = stock_game("warband", "barrows")
    for before, ruling in islice(Looter(game, 1).play(), 60):
        check(game, before, ruling)
        assert game.state_type.model_validate_json(ruling.state.model_dump_json()) == ruling.state


def test_each_stock_force_costs_what_a_new_warband_has():
    costs = {one.id: one.stats.get("cost") for one in warband().game.table.profile}
    for force in starters("warband").force:
        assert sum(costs[one.profile] for one in force.models) == 500


def finds_no_route(ruling):
    return ruling.do in ("approach", "leave") and ruling.refused == "too-far"


@pytest.mark.parametrize("seed", [1, 2])
def test_an_offer_that_lists_its_choices_is_refused_only_for_want_of_a_route(seed):
    game = small_game(seed)
    for state, _ in Looter(game, seed).play():
        for offer in game.offers(state, None):
            if offer.kind == "play" and [blank.kind for blank in offer.blanks] in ([], ["model"]):
                picks = [{blank.key: one.value} for blank in offer.blanks for one in blank.options]
                for pick in picks or [{}]:
                    outcome = game.rule(state, offer.step | pick)
                    assert isinstance(outcome, RollRequest) or outcome.ok or finds_no_route(outcome)


def test_every_tool_and_correction_makes_a_well_formed_step():
    game, chance = small_game(2), random.Random(3)
    state = resolve(game, game.start(), {"do": "begin"}, chance).state
    for offer in game.offers(state, None):
        step = dict(offer.step)
        for index, blank in enumerate(offer.blanks):
            typed = [100 + index, 200] if blank.kind == "point" else 2
            step[blank.key] = blank.options[index].value if blank.options else typed
        assert resolve(game, state, step, chance).text


@pytest.mark.parametrize("seed", [2, 5, 8])
def test_a_lenient_table_takes_any_nonsense_in_its_stride(seed):
    chance, game = random.Random(seed), small_game(seed)
    state = game.start()
    for _ in range(150):
        model, other = chance.sample([model.id for model in state.models], 2)
        spell = chance.choice(list(game.table.spells))
        to = [chance.uniform(-30, 330), chance.uniform(-30, 330)]
        steps = [
            *({"do": do, "model": model, "to": to} for do in ("move", "fall", "place")),
            *({"do": do, "model": model, "target": other} for do in ("attack", "shoot", "storm")),
            *({"do": do, "model": model, "treasure": "urn"} for do in ("pick-up", "drop")),
            {"do": "cast", "model": model, "spell": spell, "target": other, "empower": 9},
            {"do": "set", "model": model, "stats": {"health": 3}},
            *({"do": do} for do in ("next-turn", "initiative", "encounter", "begin", "result")),
        ]
        step, faces = chance.choice(steps), []
        while isinstance(ruling := game.rule(state, step, faces, lenient=True), RollRequest):
            faces.append(chance.randint(1, 20))
        state = ruling.state
        assert all(sheet.stats["health"] >= 0 for sheet in state.sheets.values())
        assert game.turn(state).text
    assert game.offers(state, None)
