"""Whole games under the stock rulebooks, played at random from the offers alone."""

import math
import random
from collections import Counter
from pathlib import Path

import pytest

from table.board.reading import parse_toml
from table.rules.games import game_from
from table.rules.outcomes import RollRequest
from table.rules.starter import starter_file
from tests.rules.player import RandomPlayer
from tests.rules.rulebook.books import armed
from tests.rules.tables import Table, block, blue, cells, document, red
from tests.rules.test_random_play import check

GAMES = 200
WEIGHTS = {
    "begin": 1,
    "act": 40,
    "move-unit": 12,
    "declare": 4,
    "next-phase": 8,
    "move": 2,
    "next-turn": 1,
}

RIFLE = {"id": "rifle", "range": "12in", "attacks": 1, "rapid": 1, "skill": 4, "strength": 3}
FLAMER = {"id": "flamer", "range": "8in", "attacks": "d3", "skill": 2, "strength": 4, "twin": True}
AXE = {"id": "axe", "attacks": 2, "skill": 3, "strength": 4, "pierce": 1, "damage": "d2"}
CONE = {"shape": "cone", "length": "8in", "spread": 40}
SWORD = {"id": "sword", "to_hit": 5, "damage": "1d8", "bonus": 3}
BOW = {"id": "bow", "to_hit": 4, "damage": "1d6", "range": "15ft", "long_range": "60ft"}
BURST = {"id": "burst", "range": "30ft", "damage": "2d6", "difficulty": 13}
BALM = {"id": "balm", "range": "5ft", "damage": "1d4", "heals": True}


class UnitPlayer(RandomPlayer):
    """It leaves wounds and counters to the rulebook, and aims at the nearest enemy."""

    def weight(self, offer):
        phased = offer.step.do != "next-turn" or self.game.table.play.phases
        return WEIGHTS.get(offer.step.do, 0) if phased else 4

    def spot(self, state, offer, blank):
        if "unit" not in offer.step:
            return super().spot(state, offer, blank)
        own = self.game.scene(state).units[offer.step["unit"]][0]
        foes = [one for one in state.models if one.on_table and one.side != own.side]
        foe = min(foes, key=lambda one: math.dist(one.at, own.at), default=None)
        return foe and list(foe.cell or foe.at)


def small_squads(seed):
    chance = random.Random(seed)
    stats = {"move": "6in", "toughness": 3, "save": "5+", "control": 1}
    rifle, flamer = RIFLE | {"damage": 1}, FLAMER | {"damage": 1, "template": CONE}
    models = [
        *(
            armed(red(f"r{n}", 150 + 40 * n, 60, **stats), rifle, AXE, unit="rifles")
            for n in (0, 1)
        ),
        armed(red("burner", 350, 60, **stats), flamer, AXE),
        *(armed(blue(f"m{n}", 200 + 40 * n, 440, **stats), AXE, unit="mob") for n in range(3)),
    ]
    kind = chance.choice(["wall", "forest", "building"])
    piece = block(
        "piece", kind, chance.uniform(100, 400), 250, 80, 30, height=60 * (kind != "forest")
    )
    keys = {
        "heights": chance.choice(["sizes", "true"]),
        "play": {"order": chance.choice(["sides", "sides", "units"])},
        "objective": [{"id": "well", "at": [250, 190]}],
    }
    board = {"size": [500, 500]}
    return Table(document("open", board, [*models, piece], rulebook="squads", **keys)).game


def small_encounter(seed):
    chance = random.Random(seed)
    stats = {"move": "30ft", "health": 7, "armour": 12, "agility": 1}
    burst = BURST | {"template": {"shape": "circle", "radius": "5ft"}}
    models = [
        armed(red("knight", 2, 0, attacks=2, **stats), SWORD),
        armed(red("mage", 4, 0, **stats), burst, BALM, BOW),
        armed(blue("ogre", 2, 6, reach="10ft", **stats), SWORD),
        armed(blue("goblin", 5, 6, **stats), BOW, SWORD),
    ]
    piece = cells("piece", chance.choice(["wall", "forest"]), chance.randint(1, 4), 3, 2, 1)
    board = {"size": [280, 280], "cell": 40}
    return Table(document("open", board, [*models, piece], rulebook="encounter")).game


def play(game, seed, done):
    for before, ruling in UnitPlayer(game, seed).play():
        check(game, before, ruling)
        done[ruling.do, ruling.ok] += 1
    state = ruling.state
    assert game.state_type.model_validate_json(state.model_dump_json()) == state
    return game.turn(state)


@pytest.mark.gate
@pytest.mark.parametrize("small", [small_squads, small_encounter])
def test_two_hundred_games_all_end(small):
    done = Counter()
    winners = Counter(play(small(seed), seed, done).winner for seed in range(GAMES))
    assert min(winners["red"], winners["blue"]) > GAMES / 10, winners
    assert min(done[step, True] for step in ("act", "declare", "move")) > GAMES, done


@pytest.mark.gate
@pytest.mark.parametrize("rulebook", ["squads", "encounter"])
def test_the_stock_forces_play_to_the_end(rulebook):
    game, done = (
        game_from(parse_toml(starter_file("open", rulebook=rulebook), "t"), Path()),
        Counter(),
    )
    assert play(game, 1, done).over
    assert done["act", True] > 5


@pytest.mark.parametrize("small", [small_squads, small_encounter])
def test_an_offer_that_lists_its_targets_is_never_refused(small):
    game, tried = small(2), 0
    for state, _ in UnitPlayer(game, 2).play():
        for offer in game.offers(state, None):
            if "unit" in offer.step and [one.kind for one in offer.blanks] in ([], ["unit"]):
                picks = [{blank.key: one.value} for blank in offer.blanks for one in blank.options]
                for pick in picks or [{}] if offer.kind == "play" else ():
                    outcome = game.rule(state, offer.step | pick)
                    assert isinstance(outcome, RollRequest) or outcome.ok, outcome.text
                    tried += bool(pick)
    assert tried > 5
