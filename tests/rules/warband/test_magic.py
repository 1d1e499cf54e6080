from table.rules.outcomes import ChoiceRequest, Ruling
from tests.rules.tables import blue, red
from tests.rules.warband.tables import warband

WIZARD = red("w", 100, 100, profile="wizard")
PAIR = blue("a", 300, 100, profile="thug"), blue("b", 330, 100, profile="thug")
MIST = {"id": "mist", "casting": 10, "resist": True, "shot": 0, "radius": 30}


def asked(table, *faces, **keys):
    return table.game.rule(table.state, {"do": "cast", "model": "w", **keys}, faces, asking=True)


def test_empowering_is_asked_for_after_the_die_and_only_where_it_buys_something():
    table = warband(WIZARD, *PAIR, spell=[{"id": "doom", "casting": 22}])
    request = asked(table, 5, spell="cinder-dart", target="a")
    assert [(one.label, one.value) for one in request.options] == [
        ("No: it fails", 0),
        ("By 3: it is cast", 3),
    ]
    assert (request.key, request.side) == ("empower", "red")
    assert isinstance(asked(table, 8, spell="cinder-dart", target="a"), Ruling)
    assert [one.value for one in asked(table, 2, spell="doom", target="a").options] == [0, 1]
    assert asked(table, 12, spell="cold-grasp", target="a").options[-1].value == 13


def test_each_model_struck_resists_and_may_empower_before_the_next_rolls():
    table = warband(WIZARD, *PAIR, spell=[MIST])
    keys = {"spell": "mist", "at": [315, 100], "empower": 0}
    request = asked(table, 12, 10, **keys)
    assert isinstance(request, ChoiceRequest)
    assert (request.side, request.options[1].value) == ("blue", {"a": 3})
    request = asked(table, 12, 10, 11, **keys, resisting={"a": 3})
    facts = table.ok("cast", "w", 12, 10, 11, 15, 1, **keys, resisting=request.options[0].value)
    assert (facts["struck"], facts["resisted"]) == (["a", "b"], ["a"])
    assert [table.stat(name, "health") for name in "ab"] == [7, 5]


def test_a_resister_pays_only_if_it_rolls_and_must_keep_one_health():
    table = warband(WIZARD, *PAIR)
    keys = {"spell": "cold-grasp", "target": "a"}
    assert table.refusal("cast", "w", **keys, resist_empower=10) == "no-health"
    table.ok("cast", "w", 7, **keys, resist_empower=9)
    assert table.stat("a", "health") == 10


def test_wounds_are_judged_before_any_empowering():
    pair = red("w", 100, 100, profile="wizard", health=5), blue("a", 300, 100, health=5)
    table = warband(*pair, on=["wounded"])
    keys = {"spell": "wither", "target": "a", "empower": 2, "resist_empower": 2}
    facts = table.ok("cast", "w", 8, 8, **keys)
    assert (facts["total"], facts["resisted"]) == (10, ["a"])
    table.ok("next-turn")
    assert table.ok("cast", "w", 12, 11, spell="wither", target="a")["resisted"] == []


def test_a_spells_shot_has_no_cover_weapon_or_random_target_but_can_be_critical():
    wizard = red("w", 100, 100, profile="wizard", weapon=5, shoot=5)
    screen = red("friend", 274, 100)
    table = warband(
        wizard, screen, blue("a", 300, 100, armour=10, health=99), on=["critical", "heroic"]
    )
    table.ok("cast", "w", 20, 20, 17, spell="spark", target="a")
    assert table.stat("a", "health") == 99 - (22 - 10 - 2) * 2


def test_a_mage_with_a_school_knows_only_that_and_may_have_improved_it():
    table = warband(WIZARD | {"school": "Flame", "improved": {"cinder-dart": 2}}, *PAIR)
    assert table.refusal("cast", "w", spell="wither", target="a") == "not-known"
    assert len([one for one in table.offered("w") if one.step["do"] == "cast"]) == 8
    assert table.ok("cast", "w", 6, spell="cinder-dart", target="a")["success"]


def test_transcendence_is_tried_once_a_game_and_success_wins_it():
    seer = WIZARD | {"spells": ["transcendence"]}
    assert warband(seer, *PAIR).refusal("cast", "w", spell="transcendence") == "not-known"
    table = warband(seer, *PAIR, on=["transcendence"])
    start = table.state
    assert table.ok("cast", "w", 19, spell="transcendence")["backlash"] == 2
    table.ok("next-turn")
    assert table.refusal("cast", "w", spell="transcendence") == "spell-limit"
    table.state = start
    table.ok("cast", "w", 19, spell="transcendence", empower=11)
    assert table.ok("result")["winner"] == "red"


def test_the_stock_has_schools_of_eight():
    assert [len(spells) for spells in warband().game.table.schools.values()] == [8, 8, 8]
