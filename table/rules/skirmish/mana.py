"""Mana: gathering it, paying it, giving it, and gaining it from nearby deaths."""

from table.board.fields import Count
from table.rules.engine.budgets import spend
from table.rules.engine.dice_tests import roll_for
from table.rules.engine.steps import ModelStep, TargetAction
from table.rules.engine.turns import require_begun
from table.rules.outcomes import Facts
from table.rules.skirmish.scene import SkirmishContext, require_mage
from table.rules.state import Model
from table.rules.terrain.cell_index import cells_apart

LOST_IN_GIVING = 3
"""Every third unit."""


class GiveMana(TargetAction):
    """Pass mana to a friendly mage in a neighbouring cell."""

    amount: Count


def gain(context: SkirmishContext, mage: Model, amount: int) -> int:
    """Gives what it gained, less any excess."""
    gained = max(0, min(amount, context.scene.room_for_mana(mage)))
    context.add(mage, "mana", gained)
    return gained


def pay(context: SkirmishContext, mage: Model, cost: int) -> None:
    context.add(mage, "mana", -min(cost, context.scene.stat(mage, "mana")))


def require_mana(context: SkirmishContext, mage: Model, cost: int) -> None:
    if (mana := context.scene.stat(mage, "mana")) < cost:
        context.refuse("no-mana", f"That takes {cost} mana, and {mage.name} has {mana}.")


def require_can_gather(context: SkirmishContext, mage: Model) -> None:
    scene = context.scene
    require_begun(context)
    require_mage(context, mage)
    if mage.id in scene.state.gathered:
        context.refuse("already-rolled", f"{mage.name} has rolled for mana this round.")
    elif scene.room_for_mana(mage) <= 0:
        context.refuse("mana-full", f"{mage.name} can hold no more mana.")
    elif scene.table.turns and mage.id not in scene.state.gathering:
        context.refuse("not-your-turn", "Mana is gathered as a round begins, after initiative.")


def gather(context: SkirmishContext, step: ModelStep, mage: Model) -> Facts:
    require_can_gather(context, mage)
    face = roll_for(context, mage, f"for {mage.name}'s mana")
    gained = gain(context, mage, face)
    context.update(gathered=(*context.scene.state.gathered, mage.id))
    context.upshot(mage, f"gains {gained} mana")
    rolled = "" if gained == face else f"rolls {face}, but "
    context.say(f"{mage.name} {rolled}gathers {gained} mana, and has {_pool(context, mage)}.")
    return {"gained": gained}


def require_can_give(context: SkirmishContext, giver: Model, taker: Model) -> None:
    require_mage(context, giver)
    require_mage(context, taker)
    if taker.side != giver.side or taker.id == giver.id or cells_apart(giver, taker) > 1:
        context.refuse("not-adjacent", "Mana goes only to a friend in a neighbouring cell.")


def give(context: SkirmishContext, step: GiveMana, giver: Model, taker: Model) -> Facts:
    require_can_give(context, giver, taker)
    require_mana(context, giver, step.amount)
    before = context.scene.sheet(giver).spent.mana_given
    lost = (before + step.amount) // LOST_IN_GIVING - before // LOST_IN_GIVING
    spend(context, giver, mana_given=step.amount)
    pay(context, giver, step.amount)
    received = gain(context, taker, step.amount - lost)
    loss = f", of which {lost} is lost on the way" if lost else ""
    context.say(f"{giver.name} gives {step.amount} mana{loss}.")
    context.say(f"{taker.name} receives {received}, and has {_pool(context, taker)}.")
    return {"received": received}


def feed_on_the_slain(context: SkirmishContext) -> None:
    scene = context.scene
    slain = [scene.models[name] for name in context.killed]
    slain = [model for model in slain if scene.is_living(model) and not model.away]
    for feeder in scene.on_table if slain else ():
        within = scene.sheet(feeder).feeds_within
        near = [one for one in slain if within is not None and cells_apart(feeder, one) <= within]
        if near and (gained := gain(context, feeder, len(near))):
            context.say(f"{feeder.name} draws {gained} mana from the slain.")


def drop_excess(context: SkirmishContext) -> None:
    """A spell or a correction may have left a mage with more than it can hold."""
    scene = context.scene
    for mage in filter(scene.is_mage, scene.state.models):
        if (excess := -scene.room_for_mana(mage)) > 0:
            pay(context, mage, excess)
            context.say(f"{mage.name} loses {excess} mana for want of room.")


def _pool(context: SkirmishContext, mage: Model) -> str:
    return f"{context.scene.stat(mage, 'mana')} of {context.scene.stat(mage, 'mana_max')}"
