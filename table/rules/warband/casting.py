"""Casting a spell: the die, empowering, failure and resistance."""

from pydantic import Field

from table.board.fields import Count, Json, Name, Place, Point
from table.board.table_file import MOST_MODELS
from table.rules.engine.steps import Action, BadStep, find
from table.rules.engine.words import counted
from table.rules.outcomes import ChoiceRequest, Option
from table.rules.state import Model
from table.rules.terrain import templates
from table.rules.terrain.sight import stand_in
from table.rules.terrain.steps.harm import heal, hurt
from table.rules.terrain.steps.measuring import CLOSE_CALL
from table.rules.terrain.steps.scenery import require_unengaged
from table.rules.warband import spells
from table.rules.warband.blows import credit_kills, stance
from table.rules.warband.endings import end_game
from table.rules.warband.keys import D20, TRANSCENDENCE, Spell
from table.rules.warband.scene import MAGES, WarbandHearing, WarbandScene, require_deed, spend_deed
from table.rules.warband.shooting import defence, loose, require_in_range, require_seen
from table.rules.warband.state import Ending

ACTIONS_FOR_TWO_SPELLS = 3


class Cast(Action):
    spell: Name
    target: Name | None = None
    at: Place | None = None
    empower: Count | None = None
    """Left out, the caster is asked once it has seen the die."""
    resist_empower: Count | None = None
    resisting: dict[Name, Count] = Field(default_factory=dict, max_length=MOST_MODELS)
    """The same, for any model struck."""


def require_can_cast(hearing: WarbandHearing, mage: Model, spell: Spell) -> None:
    """All that does not depend on the target."""
    scene = hearing.scene
    if scene.role(mage) not in MAGES:
        hearing.refuse("not-a-mage", f"{mage.name} is neither wizard nor apprentice.")
    if not spells.knows(scene, mage, spell):
        hearing.refuse("not-known", f"{mage.name} does not know {spell.title}.")
    if has_tried(scene, mage, spell):
        hearing.refuse("spell-limit", f"{mage.name} may try {spell.title} only once a game.")
    require_free_to_cast(hearing, mage)


def has_tried(scene: WarbandScene, mage: Model, spell: Spell) -> bool:
    return spell.id == TRANSCENDENCE and scene.sheet(mage).tried_to_transcend


def require_free_to_cast(hearing: WarbandHearing, mage: Model) -> None:
    scene = hearing.scene
    most = 2 if scene.stat(mage, "actions") >= ACTIONS_FOR_TWO_SPELLS else 1
    if scene.spent(mage).spells >= most:
        hearing.refuse("spell-limit", f"{mage.name} casts only {counted(most, 'spell')} a turn.")
    require_deed(hearing, mage)
    require_unengaged(hearing, mage)


def aimed(scene: WarbandScene, step: Cast) -> tuple[Spell, Model | Point | None]:
    """The spell, and what it is cast at."""
    spell = find(scene.table.spells, step.spell, "spell", "spell")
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


def cast(hearing: WarbandHearing, step: Cast) -> Json:
    scene = hearing.scene
    mage = scene.model(step.model)
    spell, mark = aimed(scene, step)
    struck = spells.struck_by(scene, spell, mark)
    hearing.draw(struck=[one.id for one in struck])
    if spell.radius and mark:
        centre = mark.at if isinstance(mark, Model) else mark
        hearing.draw(area=(templates.circle(centre, spell.radius).outline,))
    require_can_cast(hearing, mage, spell)
    close = _aim(hearing, mage, spell, mark)
    # Cover is nothing to a spell, so the screens are not to speak of it.
    hearing.draw(verdict=None, culprits=())
    _require_health(hearing, mage, spell, step)
    spend_deed(hearing, mage, spells=scene.spent(mage).spells + 1)
    total, missed_by = _try(hearing, mage, spell, step.empower)
    backlash = spells.backlash(scene.table.house, missed_by)
    resisted: list[str] = []
    if missed_by > 0:
        struck = []
        hearing.draw(struck=(), area=())
        hurt(hearing, mage, backlash, "from the backlash")
    else:
        hearing.note(mage, spells_cast=scene.sheet(mage).spells_cast + 1)
        if mark and not struck:
            hearing.say("It strikes nobody.")
    for model in struck:
        if spell.resist and _resists(hearing, scene, model, total, step):
            resisted.append(model.id)
            hearing.upshot(model, "resists")
        else:
            _take(hearing, scene, mage, spell, model)
    credit_kills(hearing, mage, *struck)
    if spell.id == TRANSCENDENCE:
        _transcend(hearing, mage, succeeded=missed_by <= 0)
    if close:
        hearing.say(CLOSE_CALL)
    return {
        "total": total,
        "success": missed_by <= 0,
        "backlash": backlash,
        "struck": [model.id for model in struck],
        "resisted": resisted,
        "killed": sorted(hearing.killed),
    }


def _aim(hearing: WarbandHearing, mage: Model, spell: Spell, mark: Model | Point | None) -> bool:
    """Gives whether sight was a close call."""
    if mark is None or mark is mage:
        return False
    require_in_range(hearing, mage, mark, spell.range)
    if isinstance(mark, Model):
        return require_seen(hearing, mage, mark, mark.name).close
    size = hearing.scene.table.house.sizes["infantry"]
    spot = stand_in(hearing.scene.ground, at=mark, size=size)
    return require_seen(hearing, mage, spot, "that spot").close


def _require_health(hearing: WarbandHearing, mage: Model, spell: Spell, step: Cast) -> None:
    scene = hearing.scene
    prices = resist_empowering(scene, step) if spell.resist else {}
    prices[mage.id] = prices.get(mage.id, 0) + (step.empower or 0)
    for name, price in prices.items():
        model = scene.models[name]
        if price > spells.spare_health(scene, model):
            has = f"{model.name} has {scene.stat(model, 'health')} health"
            keep = scene.table.house.keep_health
            hearing.refuse(
                "no-health", f"{has} and must keep {keep}, so cannot empower by {price}."
            )


def _try(
    hearing: WarbandHearing, mage: Model, spell: Spell, empower: int | None
) -> tuple[int, int]:
    """The casting roll. Gives its result, and how far that falls short."""
    scene = hearing.scene
    needed = spells.casting_number(scene, mage, spell)
    roll = spells.casting_stance(scene, mage)
    [face] = hearing.roll([scene.die(mage, f"for {mage.name} to cast {spell.title}")])
    told = f"{roll.told(face)} to cast {spell.title}, which needs {needed}."
    if empower is None and len(options := _empowerings(scene, mage, spell, roll.total(face))) > 1:
        text = f"{told} Empower it? Each point costs 1 health."
        hearing.ask(ChoiceRequest(key="empower", text=text, options=options, side=mage.side))
    hearing.say(told)
    total = roll.total(face) + _empower(hearing, mage, empower or 0)
    result = f"With {total}, it" if empower else "It"
    hearing.say(f"{result} {'succeeds' if total >= needed else f'fails by {needed - total}'}.")
    return total, needed - total


def _empowerings(scene: WarbandScene, mage: Model, spell: Spell, rolled: int) -> tuple[Option, ...]:
    """None at all, and each amount that buys something."""
    short = spells.casting_number(scene, mage, spell) - rolled
    options: list[Option] = []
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
            options.append(Option(label=f"{f'By {by}' if by else 'No'}: {upshot}", value=by))
    return tuple(options)


def _empower(hearing: WarbandHearing, model: Model, by: int) -> int:
    """Gives what was paid: less than asked, only where a refusal was let pass."""
    by = min(by, spells.spare_health(hearing.scene, model))
    hurt(hearing, model, by, "to empower it")
    return by


def _resists(
    hearing: WarbandHearing, before: WarbandScene, model: Model, total: int, step: Cast
) -> bool:
    """`before` is the scene with no empowering paid, by which wounds are judged."""
    roll = stance(before, model, "will")
    [face] = hearing.roll([before.die(model, f"for {model.name} to resist {total}")])
    told = f"{roll.told(face)} to resist {total}."
    short = total - roll.total(face)
    by = resist_empowering(before, step).get(model.id)
    can_pay = 0 < short <= spells.spare_health(hearing.scene, model)
    if by is None and can_pay and before.role(model) != "creature":
        options = tuple(
            Option(label=label, value=step.resisting | {model.id: price})
            for label, price in (("No: take the spell", 0), (f"By {short}: resist it", short))
        )
        text = f"{told} Empower the roll? Each point costs 1 health."
        hearing.ask(ChoiceRequest(key="resisting", text=text, options=options, side=model.side))
    hearing.say(told)
    resists = _empower(hearing, model, by or 0) >= short
    hearing.say(f"{model.name} {'resists' if resists else 'does not resist'}.")
    return resists


def _take(
    hearing: WarbandHearing, before: WarbandScene, mage: Model, spell: Spell, model: Model
) -> None:
    if spell.shot is not None:
        loose(hearing, mage, spells.spell_shot(spell), model, defence(before, model))
    hurt(hearing, model, spell.damage)
    if model.id in hearing.killed:
        return
    heal(hearing, model, spell.heal)
    sheet = hearing.scene.sheet(model)
    if spell.effect and spell.id in sheet.effects:
        hearing.say(f"{model.name} is under {spell.title} already, and it counts once.")
    elif spell.effect:
        changes = spells.changes_told(spell.effect, before.table.board.unit)
        hearing.say(f"{model.name} has {changes} for the rest of the game.")
        hearing.upshot(model, f"has {changes}")
        health = int(spell.effect.get("health", 0))
        full = max(1, sheet.full_health + health)
        hearing.note(model, effects=(*sheet.effects, spell.id), full_health=full)
        hearing.add(model, "health", max(0, health))
        hurt(hearing, model, -health)


def _transcend(hearing: WarbandHearing, wizard: Model, *, succeeded: bool) -> None:
    hearing.note(wizard, tried_to_transcend=True, escaped=succeeded)
    if succeeded:
        hearing.put(wizard, away=True)
        hearing.say(f"{wizard.name} passes to a higher plane.")
        end_game(hearing, Ending(why="transcended", winner=wizard.side))
