"""The short cuts that keep a big table quick give the same answers as the long way."""

import random
from itertools import product

import pytest

from table.rules.terrain.sight import is_seen, verdict
from table.rules.terrain.sight.check import SightCheck
from tests.rules.tables import block, blue, free, gridded, red
from tests.rules.warband.tables import warband


def crowd(seed, on_grid):
    chance = random.Random(seed)
    kinds = ["wall", "barricade", "building", "forest", "overhang"] * 2
    pieces = [
        block(f"t{n}", kind, chance.uniform(50, 350), chance.uniform(50, 350), 70, 12)
        for n, kind in enumerate(kinds)
    ]
    for n in range(30):
        place = [chance.randint(0, 8) if on_grid else chance.uniform(40, 360) for _ in range(2)]
        size = {"cells": chance.choice([[1, 1], [2, 1]])} if on_grid else {}
        base = chance.choice([25, 40, [25, 50]])
        pieces.append((red, blue)[n % 2](f"m{n}", *place, base=base, **size))
    table = (gridded if on_grid else free)(*pieces)
    return table.game.scene(table.state)


@pytest.mark.parametrize(("seed", "on_grid"), list(product(range(3), (False, True))))
def test_engagement_and_sight_agree_with_checking_every_pair(seed, on_grid):
    scene, engaged, seen = crowd(seed, on_grid), set(), set()
    for model in scene.on_table:
        enemies = [one for one in scene.enemies(model) if scene.are_engaged(model, one)]
        assert scene.engaged(model) == enemies
        engaged.add(bool(enemies))
        for other in scene.on_table:
            is_open = verdict(scene.ground, scene.state.models, model, other) != "blocked"
            assert is_seen(scene.ground, model, other) == is_open
            seen.add(is_open)
    assert engaged == seen == {False, True}


def test_after_a_move_only_that_models_sight_is_checked_again(monkeypatch):
    archers = [
        side(f"{side.__name__}{n}", 50 + 60 * n, y, profile="archer")
        for side, y in ((red, 100), (blue, 300))
        for n in range(6)
    ]
    table, checked, is_open = warband(*archers), [], SightCheck.is_open

    def noting(check):
        checked.append({check.viewer.model.id, check.target.model.id})
        return is_open(check)

    table.game.offers(table.state, None)
    table.ok("place", "red0", to=[60, 120])
    monkeypatch.setattr(SightCheck, "is_open", noting)
    table.game.offers(table.state, None)
    assert len(checked) == 12
    assert all("red0" in pair for pair in checked)
