"""Boosts: a squad gives up some defence to march, attack harder, defend or change initiative."""

from typing import Annotated, Literal

from table.board.fields import Folded, Name
from table.rules.duel.rounds import require_turn, require_unmoved
from table.rules.duel.scene import DuelContext, DuelScene
from table.rules.engine.budgets import spend
from table.rules.engine.steps import BadStep, ModelStep
from table.rules.engine.words import counted, listed
from table.rules.state import Model

_VERBS = {"march": "marches", "onslaught": "makes an onslaught", "defend": "defends"}
_ENDS_THE_TURN = ("intercept", "read", "defend")


class Boost(ModelStep):
    """Take a boost. Only `intercept` has a target. The `read` boost comes with casting."""

    boost: Annotated[Literal["march", "onslaught", "intercept", "defend"], Folded]
    target: Name | None = None


def require_unboosted(context: DuelContext, model: Model, name: str) -> None:
    scene = context.scene
    taken, most = scene.sheet(model).spent.boosts, scene.house.boosts
    if name in taken or len(taken) >= most:
        limit = f"a squad has {counted(most, 'boost')} a round"
        context.refuse("already-boosted", f"{model.name} has taken {listed(taken)}, and {limit}.")


def require_can_boost(context: DuelContext, model: Model, name: str) -> None:
    require_turn(context, model)
    require_unboosted(context, model, name)
    if name != "onslaught":
        require_unmoved(context, model, "only an onslaught may follow a move")
    elif context.scene.has(model, "shooter"):
        context.refuse("shooter", f"{model.name} is a shooter, and shooters make no onslaught.")


def neighbours(scene: DuelScene, model: Model) -> list[Model]:
    """The squads whose initiative it may take."""
    order = scene.order
    place = [one.id for one in order].index(model.id)
    wraps = scene.initiative(model) == 1
    return [
        one
        for index, one in enumerate(order)
        if abs(index - place) == 1 or (wraps and place != index == len(order) - 1)
    ]


def boost(context: DuelContext, step: Boost, model: Model) -> None:
    scene = context.scene
    require_can_boost(context, model, step.boost)
    if step.boost != "intercept":
        context.say(take_boost(context, model, step.boost, _VERBS[step.boost]))
        return
    if step.target is None:
        raise BadStep("name the squad to swap initiative with", "target")
    target = scene.model(step.target, "target")
    if target not in neighbours(scene, model):
        text = f"{target.name} is not just before or after {model.name} in the order."
        context.refuse("not-next", text)
    swap_initiative(context, model, target)
    numbers = f"takes initiative {scene.initiative(target)} for its {scene.initiative(model)}"
    context.say(take_boost(context, model, "intercept", f"intercepts {target.name} and {numbers}"))


def take_boost(context: DuelContext, model: Model, name: str, deed: str) -> str:
    """Gives the sentence that tells of it."""
    spent = context.scene.sheet(model).spent
    spend(context, model, boosts=(*spent.boosts, name), over=spent.over or name in _ENDS_THE_TURN)
    after = context.scene
    changed = [stat for stat, change in after.boost_effect(name).items() if change]
    now = listed(f"{stat} {after.stat(model, stat)}" for stat in sorted(changed, reverse=True))
    return f"{model.name} {deed}" + f": {now} until the round ends" * bool(changed) + "."


def swap_initiative(context: DuelContext, one: Model, other: Model) -> None:
    scene = context.scene
    context.note(one, initiative=scene.initiative(other))
    context.note(other, initiative=scene.initiative(one))
