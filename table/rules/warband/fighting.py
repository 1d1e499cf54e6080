"""Melee: support, the blow, and the push that may follow it."""

from table.board.fields import Json
from table.rules.engine.steps import Action, PairStep
from table.rules.outcomes import ChoiceRequest, Option
from table.rules.state import Model
from table.rules.terrain.steps import pushing
from table.rules.warband.blows import Clash, Stance, credit_kills, land, stance
from table.rules.warband.scene import WarbandHearing, WarbandScene, require_deed, spend, spend_deed


class Attack(Action, PairStep):
    push: bool | None = None
    """Left out, the winner is asked; where nobody can be, it does not push."""


def attack(hearing: WarbandHearing, step: Attack) -> Json:
    scene = hearing.scene
    model, target = scene.model(step.model), scene.model(step.target)
    hearing.draw(struck=[target.id])
    require_deed(hearing, model)
    if model is target:
        hearing.forbid("not-engaged", f"{model.name} cannot fight itself.")
    if target.side == model.side or not scene.are_engaged(model, target):
        hearing.refuse("not-engaged", f"{model.name} is not engaged with {target.name}.")
    spend_deed(hearing, model)
    return fight(hearing, model, target, step.push)


def storm(hearing: WarbandHearing, step: Attack) -> Json:
    """One of the attacks that a breach allows."""
    model, target = hearing.scene.model(step.model), hearing.scene.model(step.target)
    storming = hearing.scene.spent(model).storming
    hearing.draw(struck=[target.id])
    if target.id not in storming:
        hearing.forbid("not-breached", f"No breach lets {model.name} attack {target.name}.")
    spend(hearing, model, storming=tuple(name for name in storming if name != target.id))
    return fight(hearing, model, target, step.push)


def push(hearing: WarbandHearing, step: pushing.Push) -> Json:
    facts = pushing.push(hearing, step)
    credit_kills(hearing, hearing.scene.model(step.by), hearing.scene.model(step.model))
    return facts


def melee_stance(scene: WarbandScene, model: Model, opponent: Model) -> Stance:
    friends = [
        one
        for one in scene.engaged(opponent)
        if one.side == model.side and one.id != model.id and len(scene.engaged(one)) == 1
    ]
    return stance(scene, model, "fight", support=scene.table.house.support * len(friends))


def fight(hearing: WarbandHearing, model: Model, target: Model, pushes: bool | None) -> Json:
    scene = hearing.scene
    first, second = hearing.roll(
        [
            scene.die(model, f"for {model.name} to fight {target.name}"),
            scene.die(target, f"for {target.name} to fight back"),
        ]
    )
    stances = melee_stance(scene, model, target), melee_stance(scene, target, model)
    clash = Clash(scene.table.options, *stances, (first, second))
    hearing.say(f"{model.name} attacks {target.name}.")
    winner, loser, won = (
        (model, target, clash) if clash.lead >= 0 else (target, model, clash.reversed)
    )
    told = f"{clash.told}: {f'{winner.name} wins' if clash.lead else 'a tie, so both strike'}."
    hearing.say(told)
    land(hearing, won.blow, loser)
    fell = False
    if not clash.lead:
        land(hearing, won.reversed.blow, winner)
    elif loser.id not in hearing.killed:
        if pushes is None and scene.role(winner) != "creature":
            _ask_to_push(hearing, winner, loser, f"{told} {loser.name} takes {won.blow.damage}.")
        if pushes:
            fell = pushing.drive_back(hearing, loser, winner, scene.table.house.push)["fell"]
    credit_kills(hearing, winner, loser)
    credit_kills(hearing, loser, winner)
    return {
        "winner": winner.id if clash.lead else "both",
        "damage": won.blow.damage,
        "killed": sorted(hearing.killed),
        "fell": fell,
    }


def _ask_to_push(hearing: WarbandHearing, winner: Model, loser: Model, so_far: str) -> None:
    far = hearing.scene.length(hearing.scene.table.house.push)
    options = Option(label="Push", value=True), Option(label="Stay in the fight", value=False)
    text = f"{so_far} Does {winner.name} push {loser.name} back {far}?"
    hearing.ask(ChoiceRequest(key="push", text=text, options=options, side=winner.side))
