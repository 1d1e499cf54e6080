"""Reading a spell: blessings, curses, strikes, strikes laid on mages, dispelling and summoning."""

from table.board.fields import Cell, fold
from table.rules.duel import fighting
from table.rules.duel.armies import enlist
from table.rules.duel.boosts import require_unboosted, take_boost
from table.rules.duel.dice import throw
from table.rules.duel.hands import describe_effect
from table.rules.duel.keys import Spell
from table.rules.duel.rounds import require_turn, require_unmoved
from table.rules.duel.routes import beside
from table.rules.duel.scene import DuelContext, DuelScene, change_hand
from table.rules.engine.budgets import spend
from table.rules.engine.effects import CastStep
from table.rules.engine.steps import BadStep, CellKey
from table.rules.engine.words import cell_name, listed
from table.rules.outcomes import Facts
from table.rules.state import Model, cell_of


class Cast(CastStep):
    """Read a spell. `imbue` lays a strike on mages. `cell` is where a summoned squad appears."""

    imbue: bool = False
    cell: CellKey | None = None


def sorcery(scene: DuelScene, model: Model) -> int:
    return scene.stat(model, "sorcery") if scene.has(model, "mage") else scene.house.reading


def test_of(spell: Spell, *, imbue: bool) -> int:
    return 2 * spell.level if imbue else spell.test


def require_can_read(context: DuelContext, model: Model) -> None:
    require_turn(context, model)
    if not context.scene.has(model, "mage"):
        require_unboosted(context, model, "read")
    require_unmoved(context, model, "a spell is read before moving")


def require_can_take(context: DuelContext, target: Model, spell: Spell, imbue: bool) -> None:
    scene = context.scene
    if imbue and not scene.has(target, "mage"):
        context.refuse("not-a-mage", f"{target.name} is no mage, so no strike can be laid on it.")
    if spell.kind == "blessing" and (held := scene.spells_on(target, "blessing")):
        context.refuse(
            "already-blessed", f"{target.name} is blessed already, with {held[0].title}."
        )
    if imbue and spell.kind != "strike":
        context.forbid("not-a-strike", "Only a strike can be laid on mages.")


def cast(context: DuelContext, step: Cast, model: Model) -> Facts:
    scene = context.scene
    spell = step.spell_in(scene.table)
    require_can_read(context, model)
    if spell.id not in scene.state.hands[model.side].tokens:
        context.refuse("not-in-hand", f"{spell.title} is not in {model.side}'s hand.")
    if step.target is None and not spell.summon:
        raise BadStep("this is missing; add it", "target")
    target = scene.model(step.target, "target") if step.target else model
    require_can_take(context, target, spell, step.imbue)
    cell = _summoning_cell(context, target, step.cell) if spell.summon else None

    # Until its die is cast a spell can be called off, so nothing here may show which it is.
    context.draw(struck=(target.id,))
    thrown = throw(context, model, "spell")
    power, test = sorcery(scene, model), test_of(spell, imbue=step.imbue)
    total = power + thrown.total
    success = total >= test
    whom = "itself" if target.id == model.id else target.name
    aimed = "" if cell else f", to lay it on {whom}" if step.imbue else f" on {whom}"
    working = f"sorcery {power} + roll {thrown.text} = {total}"
    verdict = "meets" if success else "falls short of"
    context.say(f"{model.name} reads {spell.title}{aimed}: {working} {verdict} the {test} needed.")
    _give_up_token(context, model.side, spell, success)
    spend(context, model, over=True)
    # Paid first, since a strike may catch its own reader.
    cost = None if scene.has(model, "mage") else take_boost(context, model, "read", "is no mage")
    if target.id != model.id:
        context.draw(line=(model.at, target.at))

    killed = 0
    if success and cell:
        _summon(context, model, spell, cell)
    elif success and spell.kind == "strike" and not step.imbue:
        killed = fighting.hit(context, fighting.aim(context, target, spell), total, spell)
    elif success:
        (_dispel if spell.kind == "neutral" else _lay)(context, target, spell)
    if cost:
        context.say(cost)
    return {"total": total, "success": success, "killed": killed}


def _give_up_token(context: DuelContext, side: str, spell: Spell, success: bool) -> None:
    hand = context.scene.state.hands[side]
    if spell.id not in hand.tokens:
        return
    tokens = list(hand.tokens)
    tokens.remove(spell.id)
    returns = not success and context.scene.terms.retry
    change_hand(context, side, tokens=tuple(tokens), failed=hand.failed + (spell.id,) * returns)
    if not success:
        context.say("The token comes back next round." if returns else "The token is discarded.")


def _lay(context: DuelContext, target: Model, spell: Spell) -> None:
    context.note(target, spells=(*context.scene.sheet(target).spells, spell.id))
    if spell.kind == "strike":
        upshot = f"shoots with {spell.title} from now on"
    else:
        upshot = "is blessed" if spell.kind == "blessing" else "is cursed"
        upshot += f" with {describe_effect(spell.effect)}" * bool(spell.effect)
    context.upshot(target, upshot)
    context.say(f"{target.name} {upshot}.")


def _dispel(context: DuelContext, target: Model, spell: Spell) -> None:
    lifted = context.scene.spells_on(target) if spell.dispel else []
    if not lifted:
        context.say("Nothing comes of it.")
        return
    context.note(target, spells=())
    upshot = f"loses {listed(one.title for one in lifted)}"
    context.upshot(target, upshot)
    context.say(f"{target.name} {upshot}.")


def free_cells_beside(scene: DuelScene, model: Model) -> list[Cell]:
    cells = beside(cell_of(model))
    return [cell for cell in cells if scene.grid.holds(cell) and cell not in scene.occupants]


def _summoning_cell(context: DuelContext, target: Model, cell: Cell | None) -> Cell:
    free = free_cells_beside(context.scene, target)
    if not free or (cell and cell not in free):
        context.forbid("no-room", f"A summoned squad needs a free cell next to {target.name}.")
    return cell or free[0]


def _summon(context: DuelContext, reader: Model, spell: Spell, cell: Cell) -> None:
    scene = context.scene
    profile = scene.table.profiles[str(fold(spell.summon))]
    last = max(map(scene.initiative, scene.state.models))
    squad = enlist(context, reader.side, profile, profile.count, last + 1, cell)
    spend(context, squad, over=True)
    context.draw(struck=(squad.id,))
    context.upshot(reader, f"summons {profile.title}")
    context.say(
        f"{squad.name}, a squad of {profile.count}, appears in {cell_name(cell)}. "
        f"It acts from next round, with initiative {last + 1}."
    )
