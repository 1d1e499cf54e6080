"""Stages, their dice and their effects, past what the scenarios show."""

import pytest

from table.board.errors import BadInput
from table.rules.odds import odds
from table.rules.step_data import StepData
from tests.rules.rulebook.books import action, armed, duel, go, rank
from tests.rules.tables import block, blue, free, red

HIT = {"id": "hit", "count": 4, "need": 4, "critical": 6}
HARM = {"id": "harm", "count": "hit.successes + hit.criticals", "roll": 1, "effect": "carry"}
SAVE = {"id": "save", "by": "target", "count": "hit.successes", "need": 5}
STEP = StepData(do="act", model="a", action="go", weapon="w", target="foes")
BLAST = {"id": "w", "template": {"shape": "circle", "radius": 60}}


def asked(table, *faces, step=STEP):
    return table.game.rule(table.state, step, faces, asking=True)


def test_a_stages_dice_are_asked_for_at_once_and_from_their_side():
    own = rank("red", "archers", 3, 100, {"id": "w", "shots": "d2"})
    table = duel(HIT | {"per": "attacker", "count": "weapon.shots or 1", "add": -1}, SAVE, own=own)
    step = StepData(do="act", unit="archers", action="go", weapon="w", target="foes")
    counts, hits = asked(table, step=step), asked(table, 1, 4, 6, step=step)
    assert [die.model for die in counts.dice] == ["a1", "a2", "a3"]
    assert (counts.tally, counts.adjustments) == (None, ())
    assert [(die.side, die.why) for die in hits.dice] == [
        ("red", "for the hit roll, needing 5+")
    ] * 5
    saves = asked(table, 1, 4, 6, 5, 6, 1, 1, 1, step=step)
    assert [die.side for die in saves.dice] == ["blue"] * 2
    assert saves.so_far == "Hit: 2 of 5 (5, 6, 1, 1, 1 at -1 needing 4)."


def test_dice_that_depend_on_other_dice_are_asked_for_in_turn():
    table = duel({"id": "s", "count": 2, "roll": "model.edge if weapon.shots == 2 else 10"})
    assert len(asked(table).dice) == 1
    assert go(table, 4, 5, 1).facts["stages"]["s"]["total"] == 3 + 10


def test_dice_cannot_be_read_where_none_are_thrown():
    with pytest.raises(BadInput, match=r"need: model.edge is dice \(d3\)"):
        go(duel({"id": "s", "need": "model.edge"}))


def test_a_correction_makes_a_dice_stat_a_number():
    table = duel({"id": "s", "roll": "model.edge"})
    table.ok("set", "a", stats={"edge": 7})
    assert (table.stat("a", "edge"), go(table).facts["stages"]["s"]["total"]) == (7, 7)


def test_a_reroll_is_made_in_full_and_keeps_its_place():
    stage = {"id": "s", "count": 2, "advantage": 1, "reroll": "natural < 3", "effect": "damage"}
    table = duel(stage, foes=rank("blue", "foes", 2, 400, health=4))
    # The first is 2, and then 5. The 5 kills before the 3 wounds.
    assert go(table, 1, 2, 3, 1, 5, 4).facts["health"] == {"a": 9, "f1": 1, "f2": 0}


def test_a_fumble_beats_a_critical_and_a_value_is_rounded_down():
    stage = {"id": "s", "count": 3, "add": -1.5, "need": 9, "critical": 2, "fumble": 2}
    results = {"count": 3, "successes": 1, "failures": 2, "criticals": 1, "total": 0}
    assert go(duel(stage), 1, 2, 3).facts["stages"] == {"s": results}


def test_a_tally_is_offered_only_where_one_number_is_enough():
    assert dict(asked(duel(HIT, HARM)).tally) == {"stage": "hit", "most": 4, "criticals": True}
    assert not asked(duel(HIT, SAVE)).tally.criticals
    assert asked(duel(HIT, HARM), 3).tally is None
    assert asked(duel(HIT, HARM | {"count": "hit.total"})).tally is None
    assert asked(duel(HIT | {"effect": "damage"})).tally is None


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"successes": {"hit": 5}}, "only 4 rolls"),
        ({"successes": {"harm": 1}}, "has an effect"),
        ({"successes": {"hit": 1}, "criticals": {"hit": 2}}, "among the `successes`"),
        ({"criticals": {"hit": 0}}, "among the `successes`"),
        ({"successes": {"hti": 1}}, 'did you mean "hit"'),
        ({"modifier": {"hit": {"ned": 3}}}, 'did you mean "need"'),
        ({"modifier": {"hit": "harm.total"}}, "not thrown yet"),
        ({"action": "og"}, "no action"),
        ({"weapon": "ww"}, 'did you mean "w"'),
        ({"target": "fose"}, 'did you mean "foes"'),
        ({"target": None}, "target: this is missing"),
        ({"target": None, "to": [1, 1]}, "only a weapon with a template"),
        ({"unit": "foes", "model": "a"}, "and not both"),
        ({"casualties": ["f9"]}, "no model"),
    ],
)
def test_a_malformed_step(keys, advice):
    with pytest.raises(BadInput, match=advice):
        go(duel(HIT, HARM), **keys)


def adjusted(table, step, label, *faces):
    options = {one.label: one.value for one in asked(table, *faces, step=step).adjustments}
    return step | options[label]


def test_adjustments_add_up_and_the_last_stage_can_still_be_rerolled():
    table, step = duel(HIT, SAVE), STEP
    for label in ("+1 to the hit roll", "+1 to the hit roll", "One roll fewer"):
        step = adjusted(table, step, label)
    assert [die.why for die in asked(table, step=step).dice] == ["for the hit roll, needing 2+"] * 3
    step = adjusted(table, step, "Reroll failed hit rolls", 1, 2, 1)
    again = asked(table, 1, 2, 1, step=step)
    assert [die.why for die in again.dice] == ["again for the hit roll, needing 2+"] * 2
    labels = [one.label for one in asked(table, 1, 2, 1, 3, 1, step=step).adjustments]
    assert not any("hit" in label for label in labels)


def test_a_one_off_reroll_keeps_the_stages_own():
    table = duel(HIT | {"reroll": "natural == 2"})
    step = adjusted(table, STEP, "Reroll hit rolls of 1")
    assert len(asked(table, 1, 2, 3, 4, step=step).dice) == 2


def test_a_shared_effect_strikes_each_target_and_backfires_once():
    shared = {"per": "action", "roll": 1}
    stages = shared | {"id": "s", "effect": "damage"}, shared | {"id": "t", "effect": "backfire"}
    table = duel(*stages, own=[armed(red("a", 100, 100, health=9), BLAST)])
    facts = go(table, target=None, to=[400, 140]).facts
    assert facts["health"] == {"a": 8, "f1": 1, "f2": 1, "f3": 1}
    assert (facts["damage"], facts["stages"]["s"]["count"]) == (3, 1)


def test_a_template_is_used_by_the_first_that_reaches():
    own = [armed(red(name, x, 100), BLAST, unit="crew") for name, x in (("far", 50), ("near", 300))]
    table = duel(own=own, action=[action(range=150)])
    assert go(table, unit="crew", target=None, to=[400, 100]).facts["attackers"] == ["near"]
    assert go(table, unit="crew").facts["targets"] == ["f1", "f2"]


@pytest.mark.parametrize(("rule", "first"), [("last", "f3"), ("nearest", "f1"), ("farthest", "f3")])
def test_casualty_order(rule, first):
    table = duel({"id": "s", "roll": 2, "effect": "damage"}, play={"casualties": rule})
    assert go(table).facts["killed"] == [first]
    assert go(table, casualties=["f2", "a"]).facts["killed"] == ["f2"]
    assert go(table, casualties=["f2"]).refused == "dead"


def test_the_players_can_overrule_every_test():
    wall = block("wall", "wall", 250, 140, 10, 400, height=100)
    refusing = action(HIT, range=10, **{"if": 0})
    table = duel(foes=[*rank("blue", "foes", 3, 400), wall], action=[refusing])
    ruling = go(table, 1, 2, 3, 4, lenient=True)
    assert ruling.waived == ("not-allowed", "out-of-range", "not-seen")


def test_another_model_falls_instead():
    table = duel({"id": "s", "roll": 3, "effect": "carry"})
    go(table)
    assert table.game.lifted_instead(table.state, "a", "f3") is None
    assert table.refusal("fall-instead", "f1", casualty="f2") == "not-a-casualty"
    table.ok(**table.game.lifted_instead(table.state, "f2", "f3"))
    assert [table.stat(one, "health") for one in ("f1", "f2", "f3")] == [2, 0, 1]


def test_only_identical_unhurt_models_of_one_unit_are_alike():
    foes = rank("blue", "foes", 5, 400, health=2)
    foes[4]["weapons"] = [{"id": "axe"}]
    table = duel(foes=[*foes, blue("lone", 600, 100, health=2)])
    table.ok("move", "f2", to=[450, 140])
    table.ok("wound", "f3")
    table.ok("counter", "f4", name="stunned")
    others = ("f2", "f3", "f4", "f5", "lone")
    assert [one for one in others if table.game.are_alike(table.state, "f1", one)] == ["f2"]


def test_the_preview_reads_as_a_referee_would_say_it():
    gun = {"id": "rifle", "range": 420, "attacks": 4, "skill": "3+", "strength": 4, "damage": 1}
    rifles = rank("red", "rifles", 10, 100, gun)
    wood = block("wood", "forest", 520, 110, 120, 150, height=2)
    mob = rank("blue", "mob", 4, 520, toughness=4, save="5+")
    table = free(*rifles, *mob, wood, rulebook="squads", turns=False)
    step = StepData(do="act", unit="rifles", action="shoot", weapon="rifle", target="mob")
    assert odds(table.game, table.state, step).text == (
        "Rifles against Mob, with the rifle: "
        "7 of 10 can shoot; 3 of the target are in cover; about 4 will fall."
    )


FLOOR = block("floor", "overhang", 400, 140, 300, 300, height=100)


def storeyed(*models, **keys):
    return duel(own=models[:1], foes=[*models[1:], FLOOR], heights="true", **keys)


def test_with_true_heights_range_counts_height():
    near, high = blue("near", 400, 60, z=0), blue("high", 260, 100, z=100)
    table = storeyed(armed(red("a", 100, 100), {"id": "w"}), near, high, action=[action(range=160)])
    assert go(table, target="high").refused == "out-of-range"
    table.ok("place", "a", to=[115, 100])
    assert go(table, target="high").ok


def test_with_true_heights_a_circle_is_a_sphere_that_a_floor_stops():
    up, down = blue("up", 400, 140, z=100), blue("down", 400, 140, z=0)
    big = {"id": "w", "template": {"shape": "circle", "radius": 120}}
    table = storeyed(armed(red("a", 100, 100), big), up, down)
    ruling = go(table, target=None, to=[420, 140])
    assert (ruling.facts["targets"], ruling.drawing.sheltered) == (["up"], ("down",))
    assert ruling.drawing.template.shape == "sphere"
    assert go(table, target=None, to=[420, 140], z=0).facts["targets"] == ["down"]


def test_with_true_heights_a_cone_is_level_unless_it_is_aimed_at_a_floor():
    cone = {"id": "w", "template": {"shape": "cone", "length": 300, "spread": 20}}
    up, down = blue("up", 265, 100, z=100), blue("down", 265, 100, z=0)
    table = storeyed(armed(red("a", 60, 100), cone), up, down)
    assert go(table, target=None, to=[265, 100]).facts["targets"] == ["down"]
    assert go(table, target="up").facts["targets"] == ["up"]


@pytest.mark.parametrize("heights", ["true", "sizes"])
def test_only_other_units_give_cover(heights):
    foes = [armed(blue(name, x, 100), unit="foes") for name, x in (("front", 300), ("back", 340))]
    table = duel(foes=[*foes, blue("screen", 600, 600)], heights=heights)
    assert go(table, target="back").facts["cover"] == []
    table.ok("place", "screen", to=[250, 100])
    assert go(table).facts["cover"] == ["back", "front"]


def test_with_true_heights_a_template_is_aimed_at_a_flyer():
    table = storeyed(armed(red("a", 100, 100), BLAST), blue("bird", 100, 300, altitude=120))
    assert go(table, target=None, to=[100, 300]).facts["targets"] == []
    assert go(table, target=None, to=[100, 300], altitude=100).facts["targets"] == ["bird"]
    assert go(table, target="bird").facts["targets"] == ["bird"]


def test_a_cone_needs_no_range_to_be_offered_with_its_aim():
    cone = {"id": "w", "hurt": 1, "template": {"shape": "cone", "length": 400, "spread": 10}}
    breath = {"id": "go", "stage": [{"id": "s", "roll": "weapon.hurt", "effect": "damage"}]}
    table = duel(own=[armed(red("a", 100, 100), cone)], action=[breath])
    [offer] = (one for one in table.game.offers(table.state, None) if one.step.do == "act")
    assert [blank.key for blank in offer.blanks] == ["to"]
    assert go(table, target="f1").facts["targets"] == ["f1"]


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("model.engaged", "no enemy threatens it"),
        ("model.health and model.ammo", "while model.ammo is 0"),
        ("did.go > 0 and model.health", 'it has not done "go" this turn'),
        ("model.health < 9 * model.models", "while model.health is 9"),
    ],
)
def test_a_refusal_names_what_failed(condition, reason):
    assert go(duel(action=[action(**{"if": condition})])).text.endswith(f"{reason}.")


def test_the_odds_refuse_more_successes_than_rolls():
    with pytest.raises(BadInput, match="only 4 rolls"):
        go(duel(HIT, HARM), do="odds", successes={"hit": 5})


def test_rolling_under_reads_as_a_hit():
    stages = {"id": "throw", "roll": "d100"}, {"id": "hit", "roll": "throw.total <= 40", "need": 1}
    assert go(duel(*stages), 40).text.endswith("Throw: 40. Hit: 1 of 1.")
