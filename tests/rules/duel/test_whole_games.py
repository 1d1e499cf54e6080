"""Whole duels, played at random from the offers, and by the solo opponent against itself."""

import random
from collections import Counter

import pytest

from table.rules.duel.keys import TARGETINGS
from table.rules.outcomes import RollRequest
from tests.rules.duel.duels import Duellist, duel, foe, squad, stock_duel
from tests.rules.player import resolve

GAMES = 200
CREATURES = list(duel().game.table.profiles)


def small_game(seed):
    chance = random.Random(seed)
    options = {
        "ai_side": [[], ["blue"], ["blue", "red"]][seed % 3],
        "ai": chance.choice([*TARGETINGS, "random"]),
        "ai_range": chance.choice(["near", "any"]),
        "ai_deployment": chance.choice(["placed", "random"]),
        "die": chance.choice(["d8", "d10"]),
        "spells": chance.choice(["blind", "draft"]),
        "retry": chance.random() < 0.5,
        "format": "short" if seed % 5 == 0 else "free",
    }
    squads = [
        kind(f"s{column}{row}", column, row, profile=chance.choice(CREATURES), count=1 + row % 2)
        for kind, column in ((squad, 0), (foe, 5))
        for row in range(3)
    ]
    short = [{"id": "short", "rounds": 3}]
    return duel(*squads, turns=True, size=(6, 4), options=options, format=short).game


def check(ruling):
    after = ruling.state
    assert ruling.ok, ruling.text
    assert ruling.text.endswith(".")
    cells = [model.cell for model in after.models if model.on_table]
    numbers = [sheet.initiative for sheet in after.sheets.values()]
    assert len(set(cells)) == len(cells)
    assert len(set(numbers)) == len(numbers)
    assert all(0 <= sheet.stats["health"] <= 4 for sheet in after.sheets.values())
    assert all(len(hand.tokens + hand.failed) <= 4 for hand in after.hands.values())


@pytest.mark.gate
def test_two_hundred_games_all_end_and_no_offer_is_ever_refused():
    done, winners = Counter(), Counter()
    for seed in range(GAMES):
        game = small_game(seed)
        for _, ruling in Duellist(game, seed).play():
            check(ruling)
            done[ruling.do] += 1
        winners[game.turn(ruling.state).winner] += 1
    assert min(winners["red"], winners["blue"]) > GAMES / 4
    assert all(done[do] for do in ("draft", "draw", "scatter", "cast", "shoot", "boost")), done


@pytest.mark.parametrize("scenario", ["solo", "by-cost", "three-rounds"])
def test_the_stock_armies_play_to_the_end_and_every_state_survives_saving(scenario):
    game = stock_duel(scenario)
    for _, ruling in Duellist(game, 1).play():
        check(ruling)
        assert game.state_type.model_validate_json(ruling.state.model_dump_json()) == ruling.state


@pytest.mark.parametrize("seed", range(4))
def test_a_lenient_table_takes_any_nonsense_in_its_stride(seed):
    chance, game = random.Random(seed), small_game(seed)
    state = game.start()
    for _ in range(150):
        names = [model.id for model in state.models]
        model, other = {"model": chance.choice(names)}, {"target": chance.choice(names)}
        cell = {"cell": [chance.randint(-1, 6), chance.randint(-1, 4)]}
        spell = {"spell": chance.choice(game.table.spell).id, "imbue": chance.random() < 0.2}
        boost = {"boost": chance.choice(["march", "onslaught", "intercept", "defend"])}
        side = {"side": chance.choice(["red", "blue"])}
        steps = [
            *({"do": do, **model, **cell} for do in ("move", "place")),
            *({"do": do, **model, **other} for do in ("attack", "shoot")),
            *({"do": do, **model} for do in ("solo", "plan", "end-turn")),
            *({"do": do} for do in ("begin", "draw", "next-round")),
            {"do": "cast", **model, **other, **spell},
            {"do": "boost", **model, **other, **boost},
            {"do": "set", **model, "stats": {"count": chance.randint(0, 4)}},
            {"do": "recruit", **side, "profile": "slinger"},
            {"do": "scatter", **side},
        ]
        step, faces = chance.choice(steps), []
        while isinstance(ruling := game.rule(state, step, faces, lenient=True), RollRequest):
            faces.append(chance.randint(1, ruling.dice[0].sides))
        state = ruling.state
        assert game.offers(state, side["side"])
        if due := game.due(state):
            assert resolve(game, state, due, chance).ok
