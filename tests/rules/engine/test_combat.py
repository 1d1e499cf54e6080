"""The parts of combat that the games share."""

import pytest

from table.rules.engine.budgets import renew_budgets, spend
from table.rules.engine.context import RuleContext
from table.rules.engine.damage import heal, hurt
from table.rules.engine.dice_tests import DiceTest, pick_by_die
from table.rules.engine.effects import Effect, with_equipment
from table.rules.engine.objectives import leader
from table.rules.outcomes import Die
from tests.rules.tables import red, skirmish


def context_with(*faces):
    table = skirmish(red("a", 0, 0, health=3))
    context = RuleContext(table.game.scene(table.state), faces)
    return context, context.scene.model("a")


def test_spending_adds_up_until_the_budget_is_renewed():
    context, model = context_with()
    fresh = context.scene.sheet(model).spent
    spend(context, model, steps=2, attacked=True)
    spend(context, model, steps=3, attacked=True)
    assert context.scene.sheet(model).spent == fresh.updated(steps=5, attacked=True)
    renew_budgets(context)
    assert context.scene.sheet(model).spent == fresh


@pytest.mark.parametrize("value", [1, True])
def test_a_misspelt_budget_fails(value):
    context, model = context_with()
    with pytest.raises((TypeError, AttributeError), match="stpes"):
        spend(context, model, stpes=value)


def test_healing_stops_at_full_health_and_does_not_raise_the_dead():
    context, model = context_with()
    hurt(context, model, 1)
    heal(context, model, 5)
    hurt(context, model, 7, "from a rock")
    heal(context, model, 1)
    assert context.ruling("test", None).text == (
        "A takes 1 and has 2 left. A regains 1 health. A takes 7 from a rock and dies."
    )
    assert (context.killed, context.scene.sheet(model).stats["health"]) == (["a"], 0)


def test_a_dice_test_says_only_the_modifiers_that_count():
    test = DiceTest("Thug", {"fight": 2, "support": 0, "wounded": -1})
    assert test.describe(15) == "Thug rolls 15 + 2 fight - 1 wounded = 16"


def test_a_face_that_is_left_over_is_rolled_again():
    context, _ = context_with(19, 20, 7)
    assert pick_by_die(context, "abc", Die(sides=20, why="to choose")) == ("b", [19, 20, 7])


def test_equipment_never_takes_the_last_point_of_health():
    curse = Effect(id="curse", effect={"health": -5, "attack": 1})
    assert with_equipment({"health": 2}, [curse, curse]) == {"health": 1, "attack": 2}


def test_nobody_leads_at_a_tie():
    scores = [{"red": 2, "blue": 1}, {"red": 2, "blue": 2}, {}]
    assert [leader(one) for one in scores] == ["red", None, None]
