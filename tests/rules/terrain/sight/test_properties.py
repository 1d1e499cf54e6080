from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from table.board.shapes import to_board
from table.rules.terrain.sight import sight, verdict
from tests.rules.terrain.layouts import lay
from tests.rules.terrain.sight.brute_force import brute_verdict, cluttered

seeds = st.integers(0, 10**6)


def scene(seed):
    pieces, models = cluttered(seed)
    return lay(*pieces), models


def verdicts(ground, models):
    return [verdict(ground, models, *pair) for pair in permutations(models, 2)]


@given(seeds)
def test_blocked_is_the_same_both_ways(seed):
    ground, models = scene(seed)
    for one, other in combinations(models, 2):
        there, back = verdict(ground, models, one, other), verdict(ground, models, other, one)
        assert (there == "blocked") == (back == "blocked")


@settings(max_examples=30)
@given(seeds, st.floats(0, 360), st.tuples(st.floats(-5000, 5000), st.floats(-5000, 5000)))
def test_turning_and_shifting_a_scene_changes_no_verdict(seed, angle, shift):
    pieces, models = cluttered(seed)

    def moved(at, own_angle):
        return {"at": to_board(at, shift, angle), "angle": own_angle + angle}

    ground = lay(*({**one, **moved(one["at"], one["angle"])} for one in pieces))
    turned = tuple(one.model_copy(update=moved(one.at, one.angle)) for one in models)
    assert verdicts(ground, turned) == verdicts(lay(*pieces), models)


@pytest.mark.parametrize("seed", range(20))
def test_verdicts_agree_with_brute_force(seed):
    ground, models = scene(seed)
    for viewer, target in combinations(models[:5], 2):
        # Few points miss a narrow view, so a disagreement is tried again with many.
        tries = (brute_verdict(ground, models, viewer, target, points) for points in (12, 400))
        assert verdict(ground, models, viewer, target) in tries, (viewer.id, target.id)


@pytest.mark.parametrize("seed", [*range(20, 35), 670])
def test_close_is_what_sixteen_shifted_rulings_say(seed):
    ground, models = scene(seed)

    def shifts(one):
        places = (to_board((2, 0), one.at, angle) for angle in range(0, 360, 45))
        return [one.model_copy(update={"at": at}) for at in places]

    for viewer, target in combinations(models, 2):
        pairs = [(one, target) for one in shifts(viewer)] + [
            (viewer, one) for one in shifts(target)
        ]
        seen = sight(ground, models, viewer, target)
        assert seen.close == any(verdict(ground, models, *pair) != seen.verdict for pair in pairs)
        assert bool(seen.culprits) == (seen.verdict != "clear")
