import pytest

from tests.rules.tables import blue, cells, mage, red, skirmish


def necromancer(id="n", *place, **keys):
    return red(id, *(place or (0, 0)), profile="necromancer", **keys)


@pytest.mark.parametrize("gifts", [[7], [1] * 7, [2, 2, 3], [5, 2]])
def test_every_third_unit_is_lost_however_the_gift_is_split(gifts):
    table = skirmish(mage("m", 0, 0), mage("w", 1, 1, mana=0))
    for amount in gifts:
        table.ok("give-mana", "m", target="w", amount=amount)
    assert (table.stat("m", "mana"), table.stat("w", "mana")) == (13, 5)


def test_mana_goes_to_no_enemy_and_not_to_the_giver():
    table = skirmish(mage("m", 0, 0), mage("w", 1, 1, side="blue"), red("a", 0, 1))
    assert table.refusal("give-mana", "m", target="w", amount=1) == "not-adjacent"
    assert table.refusal("give-mana", "m", target="m", amount=1) == "not-adjacent"
    assert table.refusal("give-mana", "a", target="m", amount=1) == "not-a-mage"
    assert table.refusal("mana", "a") == "not-a-mage"


def test_an_artifact_changes_how_much_a_mage_holds():
    table = skirmish(
        mage("m", 0, 0, artifacts=["deep-chalice"]), mage("w", 5, 5, artifacts=["Cracked crown"])
    )
    assert table.ok("mana", "m", 6) == {"gained": 5}
    assert table.stat("w", "mana") == 15
    assert "deep chalice" in table.game.card(table.state, "m").notes


def test_mana_over_the_limit_is_lost_when_the_limit_drops():
    vessel = {"id": "vessel", "effect": {"mana_max": 4}}
    table = skirmish(mage("m", 0, 0), spell=[vessel])
    table.ok("cast", "m", spell="vessel", target="m")
    assert table.ok("mana", "m", 6) == {"gained": 4}
    table.ok("next-turn", side="red")
    assert table.stat("m", "mana") == 20


def test_the_necromancer_pays_before_he_feeds_and_feeds_on_each():
    table = skirmish(necromancer(mana=20), blue("e", 4, 0), blue("f", 5, 0), blue("g", 6, 0))
    table.ok("cast", "n", spell="fire-blast", cell=[4, 0])
    assert table.stat("n", "mana") == 20 - 6 + 2


def test_he_feeds_by_where_the_victim_ends_up():
    roofs = cells("near", "building", 6, 0, 2, 1), cells("far", "building", 4, 3, 2, 1)
    models = red("a", 7, 0), blue("e", 6, 0), red("b", 4, 3), blue("f", 5, 3)
    table = skirmish(*roofs, necromancer(), *models)
    table.ok("push", "f", by="b", distance=1)
    assert table.stat("n", "mana") == 0
    table.ok("push", "e", by="a", distance=1)
    assert table.stat("n", "mana") == 1


def test_every_necromancer_feeds_on_a_death_by_lava_up_to_his_limit():
    feeders = necromancer(traits=[]), necromancer("full", 0, 4, mana=20, side="blue")
    table = skirmish(cells("lava", "lava", 4, 2), *feeders, red("a", 7, 2, move=4))
    assert table.ok("move", "a", cell=[5, 2])["hits"] == 1
    assert (table.stat("n", "mana"), table.stat("full", "mana")) == (1, 20)


def test_a_necromancer_who_dies_in_the_blast_gains_nothing():
    table = skirmish(necromancer(mana=6, health=1, resistance=0), blue("e", 2, 2))
    table.ok("cast", "n", spell="fire-blast", cell=[0, 0])
    assert table.stat("n", "mana") == 0
