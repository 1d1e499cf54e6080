"""Mana: gathering it, giving it, and feeding on the slain."""

from table.board.fields import Count, Json
from table.rules.engine.steps import Action, ModelStep, PairStep
from table.rules.engine.turns import require_begun
from table.rules.outcomes import Die
from table.rules.skirmish.scene import D6, SkirmishHearing, require_mage, spend
from table.rules.state import Model
from table.rules.terrain.survey import cells_apart

LOST_IN_GIVING = 3
"""Every third unit."""


class GiveMana(Action, PairStep):
    amount: Count


def gain(hearing: SkirmishHearing, mage: Model, amount: int) -> int:
    """Gives what it gained, less any excess."""
    gained = max(0, min(amount, hearing.scene.room_for_mana(mage)))
    hearing.add(mage, "mana", gained)
    return gained


def pay(hearing: SkirmishHearing, mage: Model, cost: int) -> None:
    hearing.add(mage, "mana", -min(cost, hearing.scene.stat(mage, "mana")))


def require_mana(hearing: SkirmishHearing, mage: Model, cost: int) -> None:
    if (mana := hearing.scene.stat(mage, "mana")) < cost:
        hearing.refuse("no-mana", f"That takes {cost} mana, and {mage.name} has {mana}.")


def require_can_gather(hearing: SkirmishHearing, mage: Model) -> None:
    scene = hearing.scene
    require_begun(hearing)
    require_mage(hearing, mage)
    if mage.id in scene.state.gathered:
        hearing.refuse("already-rolled", f"{mage.name} has rolled for mana this round.")
    elif scene.room_for_mana(mage) <= 0:
        hearing.refuse("mana-full", f"{mage.name} can hold no more mana.")
    elif scene.table.turns and mage.id not in scene.state.gathering:
        hearing.refuse("not-your-turn", "Mana is gathered as a round begins, after initiative.")


def gather(hearing: SkirmishHearing, step: ModelStep) -> Json:
    mage = hearing.scene.model(step.model)
    require_can_gather(hearing, mage)
    die = Die(sides=D6, why=f"for {mage.name}'s mana", side=mage.side, model=mage.id)
    [face] = hearing.roll([die])
    gained = gain(hearing, mage, face)
    hearing.update(gathered=(*hearing.scene.state.gathered, mage.id))
    hearing.upshot(mage, f"gains {gained} mana")
    rolled = "" if gained == face else f"rolls {face}, but "
    hearing.say(f"{mage.name} {rolled}gathers {gained} mana, and has {_pool(hearing, mage)}.")
    return {"gained": gained}


def require_can_give(hearing: SkirmishHearing, giver: Model, taker: Model) -> None:
    require_mage(hearing, giver)
    require_mage(hearing, taker)
    if taker.side != giver.side or taker.id == giver.id or cells_apart(giver, taker) > 1:
        hearing.refuse("not-adjacent", "Mana goes only to a friend in a neighbouring cell.")


def give(hearing: SkirmishHearing, step: GiveMana) -> Json:
    giver, taker = hearing.scene.model(step.model), hearing.scene.model(step.target)
    require_can_give(hearing, giver, taker)
    require_mana(hearing, giver, step.amount)
    before = hearing.scene.spent(giver).mana_given
    lost = (before + step.amount) // LOST_IN_GIVING - before // LOST_IN_GIVING
    spend(hearing, giver, mana_given=before + step.amount)
    pay(hearing, giver, step.amount)
    received = gain(hearing, taker, step.amount - lost)
    loss = f", of which {lost} is lost on the way" if lost else ""
    hearing.say(f"{giver.name} gives {step.amount} mana{loss}.")
    hearing.say(f"{taker.name} receives {received}, and has {_pool(hearing, taker)}.")
    return {"received": received}


def feed_on_the_slain(hearing: SkirmishHearing) -> None:
    scene = hearing.scene
    slain = [scene.models[name] for name in hearing.killed]
    slain = [model for model in slain if scene.is_living(model) and not model.away]
    for feeder in scene.on_table if slain else ():
        within = scene.sheet(feeder).feeds_within
        near = [one for one in slain if within is not None and cells_apart(feeder, one) <= within]
        if near and (gained := gain(hearing, feeder, len(near))):
            hearing.say(f"{feeder.name} draws {gained} mana from the slain.")


def spill_excess(hearing: SkirmishHearing) -> None:
    """A spell or a correction may have left a mage with more than it can hold."""
    scene = hearing.scene
    for mage in filter(scene.is_mage, scene.state.models):
        if (excess := -scene.room_for_mana(mage)) > 0:
            pay(hearing, mage, excess)
            hearing.say(f"{mage.name} loses {excess} mana for want of room.")


def _pool(hearing: SkirmishHearing, mage: Model) -> str:
    return f"{hearing.scene.stat(mage, 'mana')} of {hearing.scene.stat(mage, 'mana_max')}"
