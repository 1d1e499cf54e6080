from collections import Counter

import pytest

from table.rules.duel.keys import TARGETINGS
from tests.rules.duel.duels import begun, duel, foe, squad


def against(*squads, **options):
    return duel(*squads, options={"ai_side": "blue", **options})


def plan(table, name="g"):
    facts = table.ok("plan", name)
    return facts["action"], facts["target"], facts["march"], facts["cell"]


def test_it_marches_for_a_lower_priority_but_not_for_an_equal_target():
    for priority, expected in ((1, ("far", True, [3, 3])), (2, ("near", False, [5, 3]))):
        near, far = squad("near", 6, 3, priority=2), squad("far", 2, 3, priority=priority)
        assert plan(against(foe("g", 5, 3, move=1), near, far))[1:] == expected


def test_it_plans_a_fresh_turn_against_defences_as_they_are_now():
    table = against(
        foe("g", 5, 3, move=1), squad("a", 5, 2, defence=4), squad("b", 5, 4, defence=4)
    )
    table.ok("boost", "a", boost="defend")
    table.ok("boost", "g", boost="march")
    before = table.state
    assert plan(table) == ("attack", "b", False, [5, 3])
    assert table.state is before


def test_a_flyer_passes_over_its_friends_and_a_walker_must_move_even_away():
    wall = [foe(f"w{row}", 4, row) for row in range(8)]
    assert plan(against(foe("g", 5, 0, traits=["flyer"]), squad("a", 1, 0), *wall)) == (
        "attack", "a", False, [2, 0],
    )  # fmt: skip
    assert plan(against(foe("g", 5, 0, move=1), squad("a", 1, 0), *wall))[::3] == ("move", [5, 1])


def test_shooters_count_their_columns_toward_the_players_edge():
    squads = squad("near", 5, 0, defence=9), squad("low", 4, 1, defence=1)
    others = squad("high", 6, 2, defence=2), foe("g", 5, 7, traits=["shooter"])
    assert plan(against(*squads, *others))[1] == "low"
    assert plan(against(*squads, *others, player_edge="high"))[1] == "high"


def test_the_players_own_targeting_says_each_reason_that_it_took():
    squads = [
        squad("a", 4, 3, count=1, attack=9),
        squad("b", 6, 3, count=2, attack=2),
        squad("c", 5, 4, count=2, attack=3),
    ]
    table = against(foe("g", 5, 3), *squads, ai=["highest-count", "Highest attack"])
    reasons = "the highest count (2), then the highest attack (3) in reach"
    assert table.do("plan", "g").text == f"G goes for C, {reasons}: it would attack."


@pytest.mark.parametrize(
    ("squads", "key", "either"),
    [
        ([foe("g", 5, 3), squad("a", 5, 2), squad("b", 5, 4)], "target", {"a", "b"}),
        ([foe("g", 5, 3, move=1), foe("w", 4, 3), squad("a", 0, 3)], "cell", {"[5, 2]", "[5, 4]"}),
        (
            [foe("g", 5, 3, traits=["mage"]), squad("a", 2, 0), squad("b", 8, 0, defence=9)],
            "target",
            {"a", "b"},
        ),
    ],
)
def test_a_tie_goes_to_a_die(squads, key, either):
    rulings = [against(*squads).roll_for("solo", seed, model="g") for seed in range(8)]
    assert {str(ruling.facts[key]) for ruling in rulings} == either
    assert all("A die chose among 2" in ruling.text for ruling in rulings)


def solo_game(*squads, **options):
    return begun(*squads, options={"ai_side": "blue", "spells": "none", **options})


def test_it_takes_its_own_turns_and_stops_at_the_players():
    table = solo_game(
        foe("g", 5, 3, move=1, defence=5, initiative=1),
        foe("w", 11, 7, initiative=2),
        squad("a", 2, 3, defence=30, initiative=3),
    )
    assert [ruling.do for ruling in table.play_due()] == ["solo", "attack", "solo"]
    assert (table.look("g")["cell"], table.stat("g", "defence")) == ([3, 3], 4)
    assert (table.stat("w", "defence"), table.turn.models) == (1, ("a",))
    assert table.refusal("solo", "a") == "not-solo"


def test_it_gives_up_a_blow_whose_target_the_players_have_put_elsewhere():
    table = solo_game(foe("g", 5, 3, move=2, initiative=1), squad("a", 2, 3, initiative=2))
    table.roll_for("solo", model="g")
    table.ok("place", "a", cell=[0, 0])
    assert [ruling.do for ruling in table.play_due()] == ["end-turn"]


def test_random_deployment_keeps_to_its_own_columns_and_numbers():
    layouts = set()
    for seed in range(6):
        squads = [squad("a", 0, 0), *(foe(f"g{n}") for n in range(4))]
        table = duel(*squads, turns=True, options={"ai_side": "blue", "ai_deployment": "random"})
        assert [ruling.do for ruling in table.play_due(seed)] == ["scatter"]
        looks = [table.look(f"g{n}") for n in range(4)]
        assert {look["cell"][0] for look in looks} <= {10, 11}
        assert sorted(look["initiative"] for look in looks) == [2, 3, 4, 5]
        layouts.add(str(looks))
        table.ok("begin")
    assert len(layouts) == 6


def test_its_targeting_can_be_rolled_for():
    rolled = Counter()
    for seed in range(30):
        options = {"ai_side": "blue", "ai": "random"}
        table = duel(squad("a", 0, 0), foe("g", 5, 5), turns=True, options=options)
        table.roll_for("begin", seed)
        rolled.update(table.state.terms.ai)
    assert set(rolled) == set(TARGETINGS)
