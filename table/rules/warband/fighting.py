"""Melee: support, the blow, and the push that may follow it."""

from table.rules.engine.steps import Action, PairStep
from table.rules.outcomes import ChoiceRequest, Facts, Option
from table.rules.state import Model
from table.rules.terrain.steps import pushing
from table.rules.warband.opposed_rolls import OpposedRoll, Roller, credit_kills, land, roller
from table.rules.warband.scene import WarbandContext, WarbandScene, require_deed, spend, spend_deed


class Attack(Action, PairStep):
    push: bool | None = None
    """Left out, the winner is asked; where nobody can be, it does not push."""


def attack(context: WarbandContext, step: Attack) -> Facts:
    scene = context.scene
    model, target = scene.model(step.model), scene.model(step.target)
    context.draw(struck=[target.id])
    require_deed(context, model)
    if model is target:
        context.forbid("not-engaged", f"{model.name} cannot fight itself.")
    if target.side == model.side or not scene.are_engaged(model, target):
        context.refuse("not-engaged", f"{model.name} is not engaged with {target.name}.")
    spend_deed(context, model)
    return fight(context, model, target, step.push)


def storm(context: WarbandContext, step: Attack) -> Facts:
    """One of the attacks that a breach allows."""
    model, target = context.scene.model(step.model), context.scene.model(step.target)
    storming = context.scene.spent(model).storming
    context.draw(struck=[target.id])
    if target.id not in storming:
        context.forbid("not-breached", f"No breach lets {model.name} attack {target.name}.")
    spend(context, model, storming=tuple(name for name in storming if name != target.id))
    return fight(context, model, target, step.push)


def push(context: WarbandContext, step: pushing.Push) -> Facts:
    facts = pushing.push(context, step)
    credit_kills(context, context.scene.model(step.by), context.scene.model(step.model))
    return facts


def melee_roller(scene: WarbandScene, model: Model, opponent: Model) -> Roller:
    friends = [
        one
        for one in scene.engaged(opponent)
        if one.side == model.side and one.id != model.id and len(scene.engaged(one)) == 1
    ]
    return roller(scene, model, "fight", support=scene.table.house.support * len(friends))


def fight(context: WarbandContext, model: Model, target: Model, pushes: bool | None) -> Facts:
    scene = context.scene
    first, second = context.roll(
        [
            scene.die(model, f"for {model.name} to fight {target.name}"),
            scene.die(target, f"for {target.name} to fight back"),
        ]
    )
    rollers = melee_roller(scene, model, target), melee_roller(scene, target, model)
    rolled = OpposedRoll(scene.table.options, *rollers, (first, second))
    context.say(f"{model.name} attacks {target.name}.")
    winner, loser, won = (
        (model, target, rolled) if rolled.lead >= 0 else (target, model, rolled.reversed)
    )
    text = f"{rolled.text}: {f'{winner.name} wins' if rolled.lead else 'a tie, so both strike'}."
    context.say(text)
    land(context, won.blow, loser)
    fell = False
    if not rolled.lead:
        land(context, won.reversed.blow, winner)
    elif loser.id not in context.killed:
        if pushes is None and scene.role(winner) != "creature":
            _ask_to_push(context, winner, loser, f"{text} {loser.name} takes {won.blow.damage}.")
        if pushes:
            fell = pushing.drive_back(context, loser, winner, scene.table.house.push)["fell"]
    credit_kills(context, winner, loser)
    credit_kills(context, loser, winner)
    return {
        "winner": winner.id if rolled.lead else "both",
        "damage": won.blow.damage,
        "killed": sorted(context.killed),
        "fell": fell,
    }


def _ask_to_push(context: WarbandContext, winner: Model, loser: Model, so_far: str) -> None:
    far = context.scene.length(context.scene.table.house.push)
    options = Option(label="Push", value=True), Option(label="Stay in the fight", value=False)
    text = f"{so_far} Does {winner.name} push {loser.name} back {far}?"
    context.ask(ChoiceRequest(key="push", text=text, options=options, side=winner.side))
