"""The odds against ruling on every roll that could come, and against many random ones."""

import math
import random
import statistics

import pytest

from table.rules.outcomes import RollRequest
from table.rules.step_data import StepData
from tests.fuzz.mutating import seeds
from tests.rules.player import resolve
from tests.rules.rulebook.books import armed, duel, rank
from tests.rules.tables import blue, free, gridded, red


def means(table, step):
    facts = table.game.rule(table.state, step | {"do": "odds"}).facts
    return facts["damage_per_100"] / 100, facts["kills_per_100"] / 100


def harm_done(ruling):
    facts = ruling.facts
    return facts["damage"], len(set(facts["killed"]) & set(facts["targets"]))


def by_every_roll(table, step, most_rulings=1500):
    """None if there are too many."""
    pending, damage, kills = [((), 1.0)], 0, 0
    for _ in range(most_rulings):
        if not pending:
            return damage, kills
        faces, chance = pending.pop()
        outcome = table.game.rule(table.state, step, faces)
        if isinstance(outcome, RollRequest):
            sides = outcome.dice[0].sides
            pending += [((*faces, face + 1), chance / sides) for face in range(sides)]
        else:
            lost, fallen = harm_done(outcome)
            damage, kills = damage + chance * lost, kills + chance * fallen
    return None


def random_stage(chance, name, earlier):
    results = [f"{one}.{key}" for one in earlier for key in ("successes", "failures", "criticals")]
    reads = results or ["1"]
    choices = {
        "per": ["target", "attacker", "action"],
        "count": [1, 1, 2, "model.few", *reads],
        "roll": ["d4", "d4", 2, "weapon.die", *(f"{one}.total / 2" for one in earlier)],
        "add": [0, -1, "target.health", *reads],
        "need": [2, 3, "cover + 4", *reads],
        "critical": [4],
        "fumble": [1],
        "advantage": [1, -1],
        "reroll": ["failed", "natural == 2"],
        "effect": ["damage", "carry", "damage", "carry", "heal", "backfire"],
    }
    often = {"roll": 1, "effect": 0.7, "advantage": 0.1, "reroll": 0.15}
    keys = {
        key: chance.choice(some)
        for key, some in choices.items()
        if chance.random() < often.get(key, 0.5)
    }
    return {"id": name, **keys}


def random_attack(chance):
    names = ["s", "t", "u"][: chance.randint(1, 3)]
    stages = [random_stage(chance, name, names[:index]) for index, name in enumerate(names)]
    weapon, aim = {"id": "w", "die": "d4-1"}, {"target": chance.choice(["foes", "foes", "own"])}
    if chance.random() < 0.4:
        weapon |= {"template": {"shape": "circle", "radius": 60}}
        aim = {"to": [chance.choice([150, 200]), 120]}
    own = rank(
        "red", "own", chance.randint(1, 2), 100, weapon, health=3, few=chance.choice([1, "d4-3"])
    )
    table = duel(*stages, own=own, foes=rank("blue", "foes", 2, 200, health=3))
    table.ok("wound", chance.choice(["f1", "o1"]))
    return table, StepData(do="act", unit="own", action="go", weapon="w", **aim)


def agree_with_every_roll(count, most_rulings):
    compared = 0
    for chance in seeds(count):
        table, step = random_attack(chance)
        if exact := by_every_roll(table, step, most_rulings):
            assert means(table, step) == pytest.approx(exact, abs=1e-4), table.game.record()
            compared += exact[0] > 0
    assert compared > count / 5


def test_the_odds_of_some_random_stages_agree_with_every_roll():
    agree_with_every_roll(16, 100)


@pytest.mark.gate
def test_the_odds_of_many_random_stages_agree_with_every_roll():
    agree_with_every_roll(200, 400)


@pytest.mark.parametrize("roll", ["3d4kh2", "2d4kl", "d4r1", "d4!", "d3+d2-1", "d4r4!", "d6-d4"])
def test_the_odds_of_each_notation_agree_with_every_roll(roll):
    table = duel(
        {"id": "s", "roll": roll, "effect": "carry"}, foes=rank("blue", "foes", 9, 400, health=4)
    )
    step = StepData(do="act", model="a", action="go", target="foes")
    assert means(table, step) == pytest.approx(by_every_roll(table, step), abs=1e-4)


def test_the_odds_follow_a_number_that_stands_for_dice():
    stages = (
        {"id": "s", "count": 9, "need": 4},
        {"id": "t", "count": "s.failures + s.criticals", "roll": "d4", "effect": "damage"},
    )
    table = duel(*stages)
    step = StepData(
        do="act", model="a", action="go", target="foes", successes={"s": 7}, criticals={"s": 1}
    )
    assert means(table, step) == pytest.approx(by_every_roll(table, step), abs=1e-4)


def sixty_shots():
    gun = {
        "id": "gun",
        "range": 900,
        "attacks": "d3+4",
        "skill": 4,
        "strength": 3,
        "damage": "d3",
        "twin": True,
    }
    mob = rank("blue", "mob", 12, 500, health=2, toughness=5, save=4)
    table = free(*rank("red", "guns", 10, 100, gun), *mob, rulebook="squads", turns=False)
    return table, StepData(do="act", unit="guns", action="shoot", weapon="gun", target="mob")


def fireball():
    spell = {"id": "fire", "range": 20, "damage": "8d6", "difficulty": 15}
    mage = armed(red("mage", 1, 1), spell | {"template": {"shape": "circle", "radius": 4}})
    foes = [blue(f"g{n}", 8 + n % 3, 8 + n // 3, health=12 + 3 * n, agility=n) for n in range(6)]
    table = gridded(mage, *foes, rulebook="encounter", turns=False)
    return table, StepData(do="act", model="mage", action="cast", weapon="fire", cell=[9, 9])


@pytest.mark.gate
@pytest.mark.parametrize("attack", [sixty_shots, fireball])
def test_the_odds_of_the_stock_rulebooks_agree_with_simulation(attack):
    (table, step), chance, trials = attack(), random.Random(1), 1000
    done = [harm_done(resolve(table.game, table.state, step, chance)) for _ in range(trials)]
    for mean, sample in zip(means(table, step), zip(*done, strict=True), strict=True):
        error = statistics.stdev(sample) / math.sqrt(trials)
        assert 0 < error < mean / 40
        assert statistics.mean(sample) == pytest.approx(mean, abs=3.5 * error)


def test_sixty_dice_whose_criticals_count_too_have_their_odds():
    hit = {"id": "hit", "per": "attacker", "count": 3, "need": 4, "critical": 6}
    wound = {"id": "wound", "count": "hit.successes - hit.criticals", "need": 5}
    harm = {"id": "harm", "count": "wound.successes + hit.criticals", "roll": 1, "effect": "carry"}
    own = rank("red", "own", 20, 100)
    table = duel(hit, wound, harm, own=own, foes=rank("blue", "foes", 2, 400, health=30))
    damage, _ = means(table, StepData(do="act", unit="own", action="go", target="foes"))
    assert damage == pytest.approx(60 * (1 / 6 + 1 / 3 * 1 / 3), abs=1e-4)
