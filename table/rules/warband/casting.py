"""Casting a spell: the die, empowering, failure and resistance."""

from pydantic import Field

from table.board.fields import Count, Name, Place, Point
from table.board.table_file import MOST_MODELS
from table.rules.engine.damage import heal, hurt
from table.rules.engine.dice_tests import roll_for
from table.rules.engine.effects import CastStep
from table.rules.engine.steps import Action, BadStep
from table.rules.engine.words import counted
from table.rules.outcomes import Facts
from table.rules.state import Model
from table.rules.terrain import templates
from table.rules.terrain.sight import stand_in
from table.rules.terrain.steps.measuring import CLOSE_CALL, require_seen
from table.rules.terrain.steps.pieces import require_unengaged
from table.rules.warband import spells
from table.rules.warband.endings import end_game
from table.rules.warband.keys import D20, TRANSCENDENCE, Spell
from table.rules.warband.opposed_rolls import credit_kills, roller
from table.rules.warband.scene import MAGES, WarbandContext, WarbandScene, require_deed, spend_deed
from table.rules.warband.shooting import defence, require_in_range, roll_shot
from table.rules.warband.state import Ending

ACTIONS_FOR_TWO_SPELLS = 3


class Cast(Action, CastStep):
    """Cast a spell on a model, or `at` a point."""

    at: Place | None = None
    empower: Count | None = None
    """Left out, the caster is asked once it has seen the die."""
    resist_empower: Count | None = None
    resisting: dict[Name, Count] = Field(default_factory=dict, max_length=MOST_MODELS)
    """The same, for any model struck."""


def require_can_cast(context: WarbandContext, mage: Model, spell: Spell) -> None:
    """All that does not depend on the target."""
    scene = context.scene
    if scene.role(mage) not in MAGES:
        context.refuse("not-a-mage", f"{mage.name} is neither wizard nor apprentice.")
    if not spells.knows(scene, mage, spell):
        context.refuse("not-known", f"{mage.name} does not know {spell.title}.")
    if has_tried(scene, mage, spell):
        context.refuse("spell-limit", f"{mage.name} may try {spell.title} only once a game.")
    require_free_to_cast(context, mage)


def has_tried(scene: WarbandScene, mage: Model, spell: Spell) -> bool:
    return spell.id == TRANSCENDENCE and scene.sheet(mage).tried_to_transcend


def require_free_to_cast(context: WarbandContext, mage: Model) -> None:
    scene = context.scene
    most = 2 if scene.stat(mage, "actions") >= ACTIONS_FOR_TWO_SPELLS else 1
    if scene.sheet(mage).spent.spells >= most:
        context.refuse("spell-limit", f"{mage.name} casts only {counted(most, 'spell')} a turn.")
    require_deed(context, mage)
    require_unengaged(context, mage)


def aimed(scene: WarbandScene, step: Cast) -> tuple[Spell, Model | Point | None]:
    """The spell, and what it is cast at."""
    spell = step.spell_in(scene.table)
    if step.target and step.at:
        raise BadStep("give `target` or `at`, not both", "at")
    if spell.id == TRANSCENDENCE:
        return spell, None
    if step.target or spell.range == 0:
        return spell, step.at or scene.model(step.target or step.model)
    if step.at is None:
        raise BadStep(f"say where {spell.title} is cast, with `target` or `at`", "target")
    return spell, step.at


def resist_empowering(scene: WarbandScene, step: Cast) -> dict[str, int]:
    """By model, as far as the step says."""
    chosen = {scene.model(name, "resisting").id: by for name, by in step.resisting.items()}
    if step.target and step.resist_empower is not None:
        chosen[scene.model(step.target).id] = step.resist_empower
    return chosen


def cast(context: WarbandContext, step: Cast, mage: Model) -> Facts:
    scene = context.scene
    spell, mark = aimed(scene, step)
    struck = spells.struck_by(scene, spell, mark)
    context.draw(struck=[one.id for one in struck])
    if spell.radius and mark:
        centre = mark.at if isinstance(mark, Model) else mark
        context.draw(area=(templates.circle(centre, spell.radius).outline,))
    require_can_cast(context, mage, spell)
    close = _aim(context, mage, spell, mark)
    # Cover is nothing to a spell, so the screens are not to speak of it.
    context.draw(verdict=None, culprits=())
    _require_health(context, mage, spell, step)
    spend_deed(context, mage, spells=1)
    total, missed_by = _roll_to_cast(context, mage, spell, step.empower)
    backlash = spells.backlash(scene.table.house, missed_by)
    resisted: list[str] = []
    if missed_by > 0:
        struck = []
        context.draw(struck=(), area=())
        hurt(context, mage, backlash, "from the backlash")
    else:
        context.note(mage, spells_cast=scene.sheet(mage).spells_cast + 1)
        if mark and not struck:
            context.say("It strikes nobody.")
    for model in struck:
        if spell.resist and _resists(context, scene, model, total, step):
            resisted.append(model.id)
            context.upshot(model, "resists")
        else:
            _take(context, scene, mage, spell, model)
    credit_kills(context, mage, *struck)
    if spell.id == TRANSCENDENCE:
        _transcend(context, mage, succeeded=missed_by <= 0)
    if close:
        context.say(CLOSE_CALL)
    return {
        "total": total,
        "success": missed_by <= 0,
        "backlash": backlash,
        "struck": [model.id for model in struck],
        "resisted": resisted,
        "killed": sorted(context.killed),
    }


def _aim(context: WarbandContext, mage: Model, spell: Spell, mark: Model | Point | None) -> bool:
    """Gives whether sight was a close call."""
    if mark is None or mark is mage:
        return False
    require_in_range(context, mage, mark, spell.range)
    if isinstance(mark, Model):
        return require_seen(context, mage, mark, mark.name).close
    size = context.scene.table.house.sizes["infantry"]
    spot = stand_in(context.scene.ground, at=mark, size=size)
    return require_seen(context, mage, spot, "that spot").close


def _require_health(context: WarbandContext, mage: Model, spell: Spell, step: Cast) -> None:
    scene = context.scene
    prices = resist_empowering(scene, step) if spell.resist else {}
    prices[mage.id] = prices.get(mage.id, 0) + (step.empower or 0)
    for name, price in prices.items():
        model = scene.models[name]
        if price > spells.spare_health(scene, model):
            has = f"{model.name} has {scene.stat(model, 'health')} health"
            keep = scene.table.house.keep_health
            context.refuse(
                "no-health", f"{has} and must keep {keep}, so cannot empower by {price}."
            )


def _roll_to_cast(
    context: WarbandContext, mage: Model, spell: Spell, empower: int | None
) -> tuple[int, int]:
    """The casting roll. Gives its result, and how far that falls short."""
    scene = context.scene
    needed = spells.casting_number(scene, mage, spell)
    roll = spells.casting_roller(scene, mage)
    face = roll_for(context, mage, f"for {mage.name} to cast {spell.title}")
    words = f"{roll.describe(face)} to cast {spell.title}, which needs {needed}."
    options = _empower_options(scene, mage, spell, roll.total(face)) if empower is None else {}
    if len(options) > 1:
        text = f"{words} Empower it? Each point costs 1 health."
        context.ask(mage.side, "empower", text, options)
    context.say(words)
    total = roll.total(face) + _empower(context, mage, empower or 0)
    result = f"With {total}, it" if empower else "It"
    context.say(f"{result} {'succeeds' if total >= needed else f'fails by {needed - total}'}.")
    return total, needed - total


def _empower_options(scene: WarbandScene, mage: Model, spell: Spell, rolled: int) -> dict[str, int]:
    """None at all, and each amount that buys something."""
    short = spells.casting_number(scene, mage, spell) - rolled
    options = {}
    least_loss = None
    for by in range(min(spells.spare_health(scene, mage), max(0, short) + D20) + 1):
        backlash = spells.backlash(scene.table.house, short - by)
        if by < short:
            upshot = "it fails" + f", with {backlash} backlash" * bool(backlash)
            worth_it = least_loss is None or by + backlash < least_loss
            least_loss = by + backlash if worth_it else least_loss
        else:
            upshot = f"cast, {rolled + by} to resist" if spell.resist else "it is cast"
            worth_it = spell.resist or by == max(0, short)
        if worth_it:
            options[f"{f'By {by}' if by else 'No'}: {upshot}"] = by
    return options


def _empower(context: WarbandContext, model: Model, by: int) -> int:
    """Gives what was paid: less than asked, only where a refusal was let pass."""
    by = min(by, spells.spare_health(context.scene, model))
    hurt(context, model, by, "to empower it")
    return by


def _resists(
    context: WarbandContext, before: WarbandScene, model: Model, total: int, step: Cast
) -> bool:
    """`before` is the scene with no empowering paid, by which wounds are judged."""
    roll = roller(before, model, "will")
    face = roll_for(context, model, f"for {model.name} to resist {total}")
    words = f"{roll.describe(face)} to resist {total}."
    short = total - roll.total(face)
    by = resist_empowering(before, step).get(model.id)
    can_pay = 0 < short <= spells.spare_health(context.scene, model)
    if by is None and can_pay and before.role(model) != "creature":
        prices = {"No: take the spell": 0, f"By {short}: resist it": short}
        options = {label: step.resisting | {model.id: price} for label, price in prices.items()}
        text = f"{words} Empower the roll? Each point costs 1 health."
        context.ask(model.side, "resisting", text, options)
    context.say(words)
    resists = _empower(context, model, by or 0) >= short
    context.say(f"{model.name} {'resists' if resists else 'does not resist'}.")
    return resists


def _take(
    context: WarbandContext, before: WarbandScene, mage: Model, spell: Spell, model: Model
) -> None:
    if spell.shot is not None:
        roll_shot(context, mage, spells.spell_shot(spell), model, defence(before, model))
    hurt(context, model, spell.damage)
    if model.id in context.killed:
        return
    heal(context, model, spell.heal)
    sheet = context.scene.sheet(model)
    if spell.effect and spell.id in sheet.effects:
        context.say(f"{model.name} is under {spell.title} already, and it counts once.")
    elif spell.effect:
        changes = spells.describe_changes(spell.effect, before.table.board.unit)
        context.say(f"{model.name} has {changes} for the rest of the game.")
        context.upshot(model, f"has {changes}")
        health = int(spell.effect.get("health", 0))
        full = max(1, sheet.full_health + health)
        context.note(model, effects=(*sheet.effects, spell.id), full_health=full)
        context.add(model, "health", max(0, health))
        hurt(context, model, -health)


def _transcend(context: WarbandContext, wizard: Model, *, succeeded: bool) -> None:
    context.note(wizard, tried_to_transcend=True, escaped=succeeded)
    if succeeded:
        context.put(wizard, away=True)
        context.say(f"{wizard.name} passes to a higher plane.")
        end_game(context, Ending(why="transcended", winner=wizard.side))
