"""Blows and shots, and the house traits that bear on them."""

from table.board.fields import Json
from table.rules.engine.steps import Action, BadStep, PairStep
from table.rules.outcomes import Die
from table.rules.skirmish.aiming import in_range, require_seen
from table.rules.skirmish.scene import D6, SkirmishHearing, require_attack, require_awake, spend
from table.rules.state import Model
from table.rules.terrain.steps.harm import heal, hurt
from table.rules.terrain.steps.measuring import CLOSE_CALL
from table.rules.terrain.steps.pushing import drive_back


class Attack(Action, PairStep):
    pass


def require_can_attack(hearing: SkirmishHearing, model: Model, target: Model) -> None:
    scene = hearing.scene
    require_attack(hearing, model)
    if scene.spent(model).concentrated:
        text = f"{model.name} has concentrated on a spell, and cannot fight this turn."
        hearing.refuse("concentrated", text)
    if target.side == model.side or not scene.are_engaged(model, target):
        hearing.refuse("not-engaged", f"{model.name} is not engaged with {target.name}.")


def attack(hearing: SkirmishHearing, step: Attack) -> Json:
    model, target = hearing.scene.model(step.model), hearing.scene.model(step.target)
    hearing.draw(struck=[target.id])
    require_can_attack(hearing, model, target)
    spend(hearing, model, attacked=True)
    _strike_first(hearing, target, model)
    if model.id in hearing.killed:
        return {"hit": False, "killed": hearing.killed, "fell": False}
    return _blow(hearing, model, target)


def storm(hearing: SkirmishHearing, step: Attack) -> Json:
    """One of the blows that a breach allows."""
    model, target = hearing.scene.model(step.model), hearing.scene.model(step.target)
    storming = hearing.scene.spent(model).storming
    hearing.draw(struck=[target.id])
    if target.id not in storming:
        hearing.refuse("not-breached", f"No breach lets {model.name} attack {target.name}.")
    spend(hearing, model, storming=tuple(name for name in storming if name != target.id))
    return _blow(hearing, model, target)


def shoot(hearing: SkirmishHearing, step: Attack) -> Json:
    scene = hearing.scene
    model, target = scene.model(step.model), scene.model(step.target)
    if model is target:
        raise BadStep("a model does not shoot itself; name another", "target")
    hearing.draw(struck=[target.id])
    require_awake(hearing, model)
    require_attack(hearing, model)
    in_range(hearing, model, [target], scene.stat(model, "range"), target.name)
    sight = require_seen(hearing, model, [target], target.name)
    spend(hearing, model, attacked=True)
    cover = scene.table.house.cover if sight and sight.verdict != "clear" else 0
    hit = _hits(hearing, model, target, "shoots at", {"cover": -cover})
    if sight and sight.close:
        hearing.say(CLOSE_CALL)
    return {"hit": hit, "killed": hearing.killed}


def _blow(hearing: SkirmishHearing, model: Model, target: Model) -> Json:
    scene = hearing.scene
    charge = scene.table.house.charge if scene.spent(model).charged else 0
    hit = _hits_in_melee(hearing, model, target, "attacks", charge)
    fell = False
    if hit and target.id not in hearing.killed:
        fell = drive_back(hearing, target, model, scene.table.house.push)["fell"]
    return {"hit": hit, "killed": sorted(hearing.killed), "fell": fell}


def _strike_first(hearing: SkirmishHearing, defender: Model, attacker: Model) -> None:
    """Higher activity strikes first, once a turn. That blow pushes nobody."""
    scene = hearing.scene
    quicker = scene.stat(defender, "activity") > scene.stat(attacker, "activity")
    if scene.table.options.traits_in_play and quicker and not scene.spent(defender).struck_first:
        spend(hearing, defender, struck_first=True)
        _hits_in_melee(hearing, defender, attacker, "is quicker, and strikes first at", 0)


def _hits_in_melee(
    hearing: SkirmishHearing, model: Model, target: Model, verb: str, charge: int
) -> bool:
    scene, house = hearing.scene, hearing.scene.table.house
    afraid = (
        scene.table.options.traits_in_play
        and scene.is_living(model)
        and scene.stat(target, "terror") > scene.stat(model, "resistance")
    )
    modifiers = {"the charge": charge, "terror": -house.terror * afraid}
    hit = _hits(hearing, model, target, verb, modifiers)
    slain = target.id in hearing.killed and scene.is_living(target)
    if slain and scene.has_trait(model, "vampirism"):
        heal(hearing, model, house.vampirism)
    return hit


def _hits(
    hearing: SkirmishHearing, model: Model, target: Model, verb: str, modifiers: dict[str, int]
) -> bool:
    """The one test for blows and shots. A hit takes 1 health."""
    scene, house = hearing.scene, hearing.scene.table.house
    armour = house.magic_armour * scene.has_trait(target, "magic-armour")
    modifiers = {why: by for why, by in (modifiers | {"magic armour": -armour}).items() if by}
    attack, defence = scene.stat(model, "attack"), scene.stat(target, "defence")
    needed = max(1, min(D6 - 1, house.to_hit + attack - defence + sum(modifiers.values())))
    why = f"for {model.name} to hit {target.name}"
    [face] = hearing.roll([Die(sides=D6, why=why, side=model.side, model=model.id)])
    hit = face <= needed
    extras = "".join(f", {by:+} for {why}" for why, by in modifiers.items())
    hearing.say(f"{model.name} {verb} {target.name}.")
    hearing.say(
        f"Attack {attack} against defence {defence}{extras}: "
        f"needs {needed}{' or less' * (needed > 1)}, rolled {face}{'' if hit else ', a miss'}."
    )
    if not hit:
        hearing.upshot(target, "is missed")
    hurt(hearing, target, int(hit))
    return hit
