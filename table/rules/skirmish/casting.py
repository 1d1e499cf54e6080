"""Casting a spell in a skirmish: its limits, its cost, its aim, and resistance to it."""

from collections.abc import Sequence

from pydantic import Field

from table.board.fields import Cell, Name
from table.board.grid import footprint
from table.board.table_file import MOST_MODELS
from table.rules.engine.budgets import spend
from table.rules.engine.damage import heal, hurt
from table.rules.engine.effects import CastStep, describe_changes
from table.rules.engine.keys import named
from table.rules.engine.scene import D6
from table.rules.engine.steps import Action, BadStep, CellKey
from table.rules.engine.words import counted, listed, spoken
from table.rules.outcomes import Facts
from table.rules.skirmish.keys import SkirmishModel, Spell
from table.rules.skirmish.mana import pay, require_mana
from table.rules.skirmish.scene import (
    ActiveSpell,
    SkirmishContext,
    SkirmishScene,
    new_sheet,
    require_mage,
    require_not_new,
)
from table.rules.skirmish.targeting import in_range, require_one_seen, stand_ins
from table.rules.state import Model
from table.rules.terrain.cell_index import cells_apart, cells_of
from table.rules.terrain.new_models import miniature, numbered_entry
from table.rules.terrain.placement import require_room

LEVELS_A_TURN = 3
"""Three of level 1; or one of level 2 and one of level 1; or one of level 3."""


class Cast(Action, CastStep):
    """Cast a spell on a model, on a group of `targets`, or at a `cell`."""

    targets: tuple[Name, ...] = Field((), max_length=MOST_MODELS)
    cell: CellKey | None = None


def cast(context: SkirmishContext, step: Cast, mage: Model) -> Facts:
    scene = context.scene
    spell = step.spell_in(scene.table)
    covered = _covered_cells(context, step, spell)
    struck = _struck(scene, step, spell, covered)
    context.draw(struck=[model.id for model in struck])
    require_can_cast(context, mage, spell)
    if not covered:
        _require_group(context, spell, struck)
    cost = spell.cost + spell.cost_per_cell * len(covered or _all_cells(struck))
    require_mana(context, mage, cost)
    _aim(context, mage, spell, struck, covered)
    summoned = _summon(context, mage, spell.summon, covered[0]) if spell.summon else None
    _pay_for(context, mage, spell, cost)
    if summoned:
        context.say(f"{summoned.name} appears.")
    elif not struck:
        context.say("It strikes nobody.")
    affected = _strike(context, mage, spell, struck)
    return {
        "cost": cost,
        "struck": [model.id for model in struck],
        "affected": [model.id for model in affected],
        "resisted": [model.id for model in struck if model not in affected],
        "killed": sorted(context.killed),
        "summoned": summoned.id if summoned else None,
    }


def require_can_cast(context: SkirmishContext, mage: Model, spell: Spell) -> None:
    """All that does not depend on the target."""
    scene = context.scene
    require_not_new(context, mage)
    require_mage(context, mage)
    if spell.race and spell.race != scene.sheet(mage).race:
        context.refuse("wrong-race", f"Only {spoken(spell.race)} mages cast {spell.title}.")
    if (levels := scene.sheet(mage).spent.levels) + spell.level > LEVELS_A_TURN:
        used = f"{mage.name} has cast {levels} of this turn's {LEVELS_A_TURN} levels"
        context.refuse("spell-limit", f"{used}, and {spell.title} is level {spell.level}.")
    if not spell.concentration:
        return
    if enemies := scene.engaged(mage):
        zone = f"the zone of control of {listed(enemy.name for enemy in enemies)}"
        text = f"{mage.name} cannot concentrate on {spell.title} in {zone}."
        context.refuse("in-zone-of-control", text)
    if (left := scene.allowance(mage)) < spell.concentration:
        needs = f"{spell.title} takes {counted(spell.concentration, 'step')} of concentration"
        context.refuse("no-steps", f"{needs}, and {mage.name} has {left} left.")


def span(scene: SkirmishScene, spell: Spell) -> Cell | None:
    """The cells that it is aimed at, or None if it is aimed at models."""
    return named(scene.table.profile, spell.summon).cells if spell.summon else spell.area


def _covered_cells(context: SkirmishContext, step: Cast, spell: Spell) -> tuple[Cell, ...]:
    cells, grid = span(context.scene, spell), context.scene.grid
    if cells is None:
        if step.cell or not (step.target or step.targets):
            key = "targets" if spell.takes_group else "target"
            raise BadStep(f"{spell.title} is cast on models; give `{key}` and no `cell`", key)
        return ()
    if step.cell is None or step.target or step.targets:
        raise BadStep(f"{spell.title} is cast on the board; give a `cell` and no target", "cell")
    context.draw(area=(grid.outline(step.cell, cells),))
    return footprint(step.cell, cells)


def _struck(scene: SkirmishScene, step: Cast, spell: Spell, covered: Sequence[Cell]) -> list[Model]:
    if spell.area:
        models = [one for one in scene.on_table if not set(covered).isdisjoint(cells_of(one))]
    else:
        models = [scene.model(name) for key, name in step.named() if key != "model"]
    return sorted(set(models), key=lambda model: model.id)


def _all_cells(models: Sequence[Model]) -> list[Cell]:
    return [cell for model in models for cell in cells_of(model)]


def _require_group(context: SkirmishContext, spell: Spell, group: Sequence[Model]) -> None:
    most = spell.group or (len(group) if spell.group_cells else 1)
    if len(group) > most:
        text = f"{spell.title} takes at most {counted(most, 'model')}, not {len(group)}."
        context.refuse("group-too-big", text)
    if spell.group_cells and (cells := len(_all_cells(group))) > spell.group_cells:
        text = f"{spell.title} takes at most {counted(spell.group_cells, 'cell')}, not {cells}."
        context.refuse("group-too-big", text)
    chain = [group[0]]
    for link in chain:
        chain += [one for one in group if one not in chain and cells_apart(link, one) <= 1]
    if apart := [model.name for model in group if model not in chain]:
        context.refuse(
            "group-apart", f"No chain of neighbours joins {group[0].name} to {apart[0]}."
        )


def _aim(
    context: SkirmishContext,
    mage: Model,
    spell: Spell,
    struck: Sequence[Model],
    covered: Sequence[Cell],
) -> None:
    scene = context.scene
    if covered:
        cells = [cell for cell in covered if scene.grid.holds(cell)]
        if spell.area and not cells:
            context.refuse("out-of-range", "That area lies off the board.")
        marks = [mark for cell in cells or covered for mark in stand_ins(scene, cell)]
        what = "that area" if len(covered) > 1 else "that cell"
    else:
        marks = list(struck)
        what = "that group" if len(struck) > 1 else struck[0].name
    marks = in_range(context, mage, marks, spell.range, what)
    if not spell.unrestricted:
        require_one_seen(context, mage, marks, what)


def _summon(context: SkirmishContext, mage: Model, name: str, cell: Cell) -> Model:
    scene = context.scene
    entry = numbered_entry(scene, SkirmishModel, name, side=mage.side, cell=cell)
    model = miniature(scene.table, entry)
    # A mage beneath an overhang summons beneath it.
    model = scene.on_floor(model, None) if mage.under else model
    require_room(context, model, "no-room")
    context.enter(model, new_sheet(scene.table, entry))
    spend(context, model, summoned=True)
    return model


def _pay_for(context: SkirmishContext, mage: Model, spell: Spell, cost: int) -> None:
    pay(context, mage, cost)
    spend(context, mage, levels=spell.level)
    if spell.concentration:
        spend(context, mage, steps=spell.concentration, concentrated=True)
    steps = f" and {counted(spell.concentration, 'step')}" if spell.concentration else ""
    context.say(f"{mage.name} casts {spell.title}, for {cost} mana{steps}.")


def _strike(
    context: SkirmishContext, mage: Model, spell: Spell, struck: Sequence[Model]
) -> list[Model]:
    """Gives those that it affects."""
    scene = context.scene
    resistance = {model: scene.stat(model, "resistance") for model in struck}
    margins = {
        model: D6 if spell.power is None else spell.power - resistance[model] for model in struck
    }
    rolling = [model for model in struck if 0 < margins[model] < D6]
    dice = [scene.die(model, f"for {model.name}'s resistance") for model in rolling]
    faces = dict(zip(rolling, context.roll(dice, independent=True), strict=True))
    affected = [model for model in struck if faces.get(model, 1) <= margins[model]]
    for model in struck:
        if spell.power is not None:
            test = _describe_test(model, margins[model], faces.get(model))
            context.say(f"Power {spell.power} against resistance {resistance[model]}: {test}.")
        if model in affected:
            _affect(context, mage, spell, model)
        else:
            context.upshot(model, "resists")
    return affected


def _describe_test(model: Model, margin: int, face: int | None) -> str:
    if face is None:
        return f"{model.name} {'cannot resist' if margin > 0 else 'resists with no roll'}"
    resists = ", and resists" if face > margin else ""
    return f"{model.name} needs {margin + 1} or more, rolled {face}{resists}"


def _affect(context: SkirmishContext, mage: Model, spell: Spell, model: Model) -> None:
    hurt(context, model, spell.damage)
    heal(context, model, spell.heal)
    if model.id in context.killed or not spell.effect:
        return
    effect = ActiveSpell(spell=spell.id, caster=mage.id, side=mage.side)
    effects = context.scene.sheet(model).effects
    context.note(model, effects=tuple(dict.fromkeys((*effects, effect))))
    context.upshot(model, "is affected")
    own = model.id == mage.id
    changes = {name: by for name, by in spell.effect.items() if name != "move" or not own}
    if changes:
        context.say(f"{model.name} has {describe_changes(changes)} until {mage.side}'s next turn.")
    else:
        context.say("A mage's own spells never change its move.")
