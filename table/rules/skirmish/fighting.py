"""Melee attacks and shots in a skirmish, and the optional traits that change them."""

from table.rules.engine.budgets import spend
from table.rules.engine.damage import heal, hurt
from table.rules.engine.dice_tests import roll_for
from table.rules.engine.scene import D6
from table.rules.engine.steps import BadStep, TargetAction
from table.rules.outcomes import Facts
from table.rules.skirmish.scene import (
    SkirmishContext,
    require_attack,
    require_not_new,
    spend_attack,
)
from table.rules.skirmish.targeting import in_range, require_one_seen
from table.rules.state import Model
from table.rules.terrain.steps.measuring import CLOSE_CALL
from table.rules.terrain.steps.melee import require_engaged, spend_storm
from table.rules.terrain.steps.pushing import drive_back


def require_can_attack(context: SkirmishContext, model: Model, target: Model) -> None:
    require_attack(context, model)
    if context.scene.sheet(model).spent.concentrated:
        text = f"{model.name} has concentrated on a spell, and cannot fight this turn."
        context.refuse("concentrated", text)
    require_engaged(context, model, target)


def attack(context: SkirmishContext, step: TargetAction, model: Model, target: Model) -> Facts:
    context.draw(struck=[target.id])
    require_can_attack(context, model, target)
    spend(context, model, attacked=True)
    _strike_first(context, target, model)
    if model.id in context.killed:
        return {"hit": False, "killed": context.killed, "fell": False}
    return _blow(context, model, target)


def storm(context: SkirmishContext, step: TargetAction, model: Model, target: Model) -> Facts:
    """One of the blows that a breach allows."""
    spend_storm(context, model, target)
    return _blow(context, model, target)


def shoot(context: SkirmishContext, step: TargetAction, model: Model, target: Model) -> Facts:
    scene = context.scene
    if model is target:
        raise BadStep("a model cannot shoot itself; name another model", "target")
    context.draw(struck=[target.id])
    require_not_new(context, model)
    spend_attack(context, model)
    in_range(context, model, [target], scene.stat(model, "range"), target.name)
    sight = require_one_seen(context, model, [target], target.name)
    cover = scene.table.house.cover if sight and sight.verdict != "clear" else 0
    hit = _hits(context, model, target, "shoots at", {"cover": -cover})
    if sight and sight.close:
        context.say(CLOSE_CALL)
    return {"hit": hit, "killed": context.killed}


def _blow(context: SkirmishContext, model: Model, target: Model) -> Facts:
    scene = context.scene
    charge = scene.table.house.charge if scene.sheet(model).spent.charged else 0
    hit = _hits_in_melee(context, model, target, "attacks", charge)
    fell = False
    if hit and target.id not in context.killed:
        fell = drive_back(context, target, model, scene.table.house.push)["fell"]
    return {"hit": hit, "killed": sorted(context.killed), "fell": fell}


def _strike_first(context: SkirmishContext, defender: Model, attacker: Model) -> None:
    """Higher activity strikes first, once a turn. That blow pushes nobody."""
    scene = context.scene
    quicker = scene.stat(defender, "activity") > scene.stat(attacker, "activity")
    if (
        scene.table.options.traits_in_play
        and quicker
        and not scene.sheet(defender).spent.struck_first
    ):
        spend(context, defender, struck_first=True)
        _hits_in_melee(context, defender, attacker, "is quicker, and strikes first at", 0)


def _hits_in_melee(
    context: SkirmishContext, model: Model, target: Model, verb: str, charge: int
) -> bool:
    scene, house = context.scene, context.scene.table.house
    afraid = (
        scene.table.options.traits_in_play
        and scene.is_living(model)
        and scene.stat(target, "terror") > scene.stat(model, "resistance")
    )
    modifiers = {"the charge": charge, "terror": -house.terror * afraid}
    hit = _hits(context, model, target, verb, modifiers)
    slain = target.id in context.killed and scene.is_living(target)
    if slain and scene.has_trait(model, "vampirism"):
        heal(context, model, house.vampirism)
    return hit


def _hits(
    context: SkirmishContext, model: Model, target: Model, verb: str, modifiers: dict[str, int]
) -> bool:
    """The one test for blows and shots. A hit takes 1 health."""
    scene, house = context.scene, context.scene.table.house
    armour = house.magic_armour * scene.has_trait(target, "magic-armour")
    modifiers = {why: by for why, by in (modifiers | {"magic armour": -armour}).items() if by}
    attack, defence = scene.stat(model, "attack"), scene.stat(target, "defence")
    needed = max(1, min(D6 - 1, house.to_hit + attack - defence + sum(modifiers.values())))
    face = roll_for(context, model, f"for {model.name} to hit {target.name}")
    hit = face <= needed
    extras = "".join(f", {by:+} for {why}" for why, by in modifiers.items())
    context.say(f"{model.name} {verb} {target.name}.")
    context.say(
        f"Attack {attack} against defence {defence}{extras}: "
        f"needs {needed}{' or less' * (needed > 1)}, rolled {face}{'' if hit else ', a miss'}."
    )
    if not hit:
        context.upshot(target, "is missed")
    hurt(context, target, int(hit))
    return hit
