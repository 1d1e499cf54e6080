import pytest

from table.rules.odds import odds
from tests.rules.tables import block, blue, cells, red, skirmish

TRAITS = {"options": {"traits_in_play": True}}


def chance(table, do, model, target):
    """Of a hit."""
    told = odds(table.game, table.state, {"do": do, "model": model, "target": target})
    missed = [one for one in told.chances if one.model == target and one.outcome == "is missed"]
    return 6 - round(6 * missed[0].chance)


def test_only_the_last_move_of_the_turn_counts_as_a_charge():
    table = skirmish(red("a", 0, 0, move=6), blue("e", 3, 0))
    table.ok("move", "a", cell=[2, 0])
    assert chance(table, "attack", "a", "e") == 4
    table.ok("move", "a", cell=[2, 1])
    assert chance(table, "attack", "a", "e") == 3


def test_a_shot_gains_nothing_from_a_charge_and_may_hit_a_friend():
    table = skirmish(red("a", 0, 0, move=6, range=5), blue("e", 3, 0), red("b", 2, 4))
    assert table.ok("move", "a", cell=[2, 0])["charging"]
    assert chance(table, "shoot", "a", "e") == 3
    assert table.ok("shoot", "a", 3, target="b") == {"hit": True, "killed": ["b"]}


def test_a_one_hits_even_in_cover():
    table = skirmish(red("a", 0, 0, range=9), red("b", 3, 0, base=38), blue("e", 6, 0, defence=9))
    assert chance(table, "shoot", "a", "e") == 1


def test_a_blow_can_kill_by_its_push():
    table = skirmish(cells("lava", "lava", 3, 0), red("a", 0, 0), blue("e", 1, 0, health=2))
    assert table.ok("attack", "a", 1, target="e") == {"hit": True, "killed": ["e"], "fell": False}


def test_a_model_killed_outright_is_not_pushed_off_the_roof():
    table = skirmish(cells("hut", "building", 0, 0, 2, 1), red("a", 0, 0), blue("e", 1, 0))
    assert table.ok("attack", "a", 1, target="e") == {"hit": True, "killed": ["e"], "fell": False}


def test_climbing_and_dismantling_take_the_attack_and_a_pathway_does_not():
    ladder = [{"id": "ladder", "ends": [[-40, 0], [0, 0]]}]
    pieces = (
        cells("hut", "building", 2, 0, pathways=ladder),
        block("fence", "barricade", 40, 20, 6, 40),
    )
    table = skirmish(*pieces, red("a", 1, 0, range=5), blue("e", 5, 0))
    assert table.refusal("climb", "a", terrain="hut", cell=[5, 5]) == "no-room"
    table.ok("climb", "a", terrain="hut", cell=[2, 0])
    assert table.refusal("shoot", "a", target="e") == "already-attacked"
    table.ok("pathway", "a", pathway="ladder", end=0)
    assert table.refusal("dismantle", "a", terrain="fence") == "already-attacked"
    assert table.refusal("breach", "a", pathway="ladder") == "already-attacked"
    assert table.may("a") == {"pathway"}


def test_a_breach_allows_one_blow_at_each_defender():
    ladder = [{"id": "ladder", "ends": [[-60, 0], [-20, 0]]}]
    tower = cells("tower", "building", 2, 0, 2, 1, height=102, pathways=ladder)
    table = skirmish(tower, red("a", 1, 0), blue("e", 2, 0), blue("f", 3, 0))
    assert table.refusal("storm", "a", target="e") == "not-breached"
    table.ok("breach", "a", pathway="ladder")
    assert table.refusal("attack", "a", target="e") == "already-attacked"
    assert table.ok("storm", "a", 6, target="e")["hit"] is False
    assert table.refusal("storm", "a", target="e") == "not-breached"
    assert table.ok("storm", "a", 1, target="f")["killed"] == ["f"]


@pytest.mark.parametrize(("keys", "needed"), [({}, 3), (TRAITS, 1)])
def test_magic_armour_and_terror_count_only_in_play(keys, needed):
    foe = blue("n", 1, 0, profile="necromancer")
    table = skirmish(red("a", 0, 0, attack=4, activity=3), foe, **keys)
    assert chance(table, "attack", "a", "n") == needed


def test_the_undead_know_no_terror():
    table = skirmish(red("a", 0, 0, traits=["undead"]), blue("e", 1, 0, terror=6), **TRAITS)
    assert chance(table, "attack", "a", "e") == 3


def test_higher_activity_strikes_first_once_a_turn():
    table = skirmish(red("a", 0, 0), red("b", 0, 1), blue("e", 1, 0, activity=1), **TRAITS)
    told = odds(table.game, table.state, {"do": "attack", "model": "a", "target": "e"})
    assert {(one.model, one.fraction) for one in told.chances if one.outcome == "dies"} == {
        ("a", "1/2"),
        ("e", "1/4"),
    }
    assert table.ok("attack", "a", 1, target="e") == {"hit": False, "killed": ["a"], "fell": False}
    assert table.ok("attack", "b", 1, target="e")["killed"] == ["e"]


@pytest.mark.parametrize(("victim", "health"), [([], 3), (["undead"], 2)])
def test_a_vampire_regains_health_from_the_living(victim, health):
    table = skirmish(
        red("n", 0, 0, profile="necromancer"), blue("e", 1, 0, traits=victim), **TRAITS
    )
    table.ok("set", "n", stats={"health": 2})
    table.ok("attack", "n", 1, target="e")
    assert table.stat("n", "health") == health


def test_siege_brings_a_building_down_with_whoever_is_on_it():
    pieces = cells("hut", "building", 1, 0), red("a", 0, 0, siege=5), blue("e", 1, 0, health=3)
    assert skirmish(*pieces).refusal("batter", "a", terrain="hut") == "no-siege"
    table = skirmish(*pieces, **TRAITS)
    assert "batter" in table.may("a")
    assert table.ok("batter", "a", terrain="hut")["destroyed"] == []
    assert table.refusal("batter", "a", terrain="hut") == "already-attacked"
    table.ok("next-turn")
    assert table.ok("batter", "a", terrain="hut")["destroyed"] == ["hut"]
    assert (table.look("e")["elevation"], table.stat("e", "health")) == (0, 1)


def test_whoever_falls_with_an_overhang_lands_beside_whoever_was_beneath():
    pieces = cells("walk", "overhang", 1, 1, height=76), red("a", 1, 1, under=True, siege=99)
    table = skirmish(*pieces, blue("e", 1, 1, health=9), **TRAITS)
    table.ok("batter", "a", terrain="walk")
    assert table.look("e")["cell"] != table.look("a")["cell"]
