"""Attacks and shots in a duel, and the strikes of spells and mages."""

from collections.abc import Sequence
from dataclasses import dataclass

from table.board.fields import Cell
from table.rules.duel.dice import throw
from table.rules.duel.keys import Spell
from table.rules.duel.rounds import require_turn, require_unmoved
from table.rules.duel.routes import beside, outline_of
from table.rules.duel.scene import DuelContext, DuelScene, apart, whose
from table.rules.engine.budgets import spend
from table.rules.engine.damage import take_health
from table.rules.engine.steps import PairStep
from table.rules.engine.words import counted, listed
from table.rules.outcomes import Facts
from table.rules.state import Model, cell_of


@dataclass(frozen=True)
class Weapon:
    """The stat that an attack uses, and any strike spell, against which a squad defends as one."""

    stat: str
    spell: Spell | None = None


MELEE = Weapon("attack")


def missile(scene: DuelScene, model: Model) -> Weapon | None:
    if scene.has(model, "mage"):
        if laid := scene.spells_on(model, "strike"):
            return Weapon("sorcery", laid[-1])
        if scene.is_solo(model.side):
            return Weapon("sorcery")
    return Weapon("shoot") if scene.has(model, "shooter") else None


def blockers(scene: DuelScene, model: Model, weapon: Weapon) -> list[Model]:
    return scene.engaged(model) if weapon.stat == "shoot" else []


def in_range(scene: DuelScene, model: Model, target: Model) -> bool:
    limit = scene.house.shot_range
    return not limit or apart(cell_of(model), cell_of(target)) <= limit


def defence(scene: DuelScene, target: Model, spell: Spell | None) -> int:
    return scene.stat(target, "defence", count=1 if spell else None)


def require_can_attack(context: DuelContext, model: Model, target: Model) -> None:
    require_turn(context, model)
    if target not in context.scene.engaged(model):
        why = "is no enemy of" if target.side == model.side else "is not next to"
        context.refuse("not-adjacent", f"{target.name} {why} {model.name}.")


def require_can_shoot(context: DuelContext, model: Model, target: Model) -> Weapon:
    scene = context.scene
    require_turn(context, model)
    weapon = missile(scene, model)
    if weapon is None:
        why = "needs a strike laid on it to shoot" if scene.has(model, "mage") else "is no shooter"
        context.refuse("not-a-shooter", f"{model.name} {why}.")
        weapon = Weapon("shoot")
    require_unmoved(context, model, "a squad cannot move and shoot")
    if foes := blockers(scene, model, weapon):
        names = listed(foe.name for foe in foes)
        context.refuse("blocked", f"{model.name} cannot shoot with {names} next to it.")
    if target.side == model.side:
        context.refuse("not-an-enemy", f"{target.name} is no enemy of {model.name}.")
    if not in_range(scene, model, target):
        context.refuse("out-of-range", f"A shot carries {counted(scene.house.shot_range, 'cell')}.")
    return weapon


def attack(context: DuelContext, step: PairStep, model: Model, target: Model) -> Facts:
    require_can_attack(context, model, target)
    return _fight(context, model, target, MELEE)


def shoot(context: DuelContext, step: PairStep, model: Model, target: Model) -> Facts:
    return _fight(context, model, target, require_can_shoot(context, model, target))


def _fight(context: DuelContext, model: Model, target: Model, weapon: Weapon) -> Facts:
    scene, spell = context.scene, weapon.spell
    verb, noun = ("attacks", "attack on") if weapon == MELEE else ("shoots at", "shot at")
    context.draw(line=(model.at, target.at))
    struck = aim(context, target, spell)
    power = scene.stat(model, weapon.stat)
    needed = defence(scene, target, spell) - power + 1
    thrown = throw(context, model, f"{noun} {target.name} ({describe_needed(scene, needed)})")
    total = power + thrown.total
    spend(context, model, over=True, orders=None)
    means = f" with {spell.title}" if spell else ""
    working = f"{weapon.stat} {power} + roll {thrown.text} = {total}"
    context.say(f"{model.name} {verb} {target.name}{means}: {working}.")
    return {"total": total, "killed": hit(context, struck, total, spell)}


def describe_needed(scene: DuelScene, needed: int) -> str:
    lowest = 0 if scene.terms.die == "d10" else 1
    return f"needs {needed} or more" if needed > lowest else "any roll will do"


def aim(context: DuelContext, target: Model, spell: Spell | None) -> list[Model]:
    """Draws where a blow or a strike falls, and gives the squads there, friends and all."""
    scene = context.scene
    cells = struck_cells(scene, cell_of(target), spell)
    others = [one for one in scene.order if one.cell in cells and one.cell != target.cell]
    context.draw(struck=tuple(one.id for one in (target, *others)))
    if len(cells) > 1:
        context.draw(area=outline_of(scene.grid, cells))
    return [target, *others]


def struck_cells(scene: DuelScene, centre: Cell, spell: Spell | None) -> list[Cell]:
    grid = scene.grid
    match spell and spell.hits:
        case "cross":
            return [centre, *filter(grid.holds, beside(centre))]
        case "row":
            return [(column, centre[1]) for column in range(grid.columns)]
        case "column":
            return [(centre[0], row) for row in range(grid.rows)]
    return [centre]


def hit(context: DuelContext, struck: Sequence[Model], total: int, spell: Spell | None) -> int:
    """Kills a creature in each squad whose defence the total beats. How many?"""
    scene, killed = context.scene, 0
    for target in struck:
        guard = defence(scene, target, spell)
        against = f"{whose(target)} defence of {guard}" + " for one creature" * bool(spell)
        if total <= guard:
            context.say(f"That does not beat {against}.")
            continue
        killed += 1
        if left := take_health(context, target, 1):
            context.upshot(target, "loses a creature")
            context.say(f"That beats {against}: one dies, leaving {left}.")
        else:
            context.say(f"That beats {against}: the squad is destroyed.")
    return killed
