"""The round: initiative, then mana, then each side's turn."""

from table.rules.engine.budgets import renew_budgets
from table.rules.engine.scene import D6, Turns
from table.rules.engine.steps import AnySideStep, Step
from table.rules.engine.turns import (
    banner,
    describe_free_turn,
    handed_on,
    led_by,
    new_round,
    ranked,
    require_begun,
)
from table.rules.engine.words import listed
from table.rules.outcomes import Facts
from table.rules.skirmish.scene import SkirmishContext, SkirmishScene
from table.rules.step_data import StepData


def initiative(context: SkirmishContext, step: Step) -> Facts:
    scene = context.scene
    require_begun(context)
    if not scene.table.turns or not scene.playing:
        context.forbid("no-turns", "This game has no initiative.")
    if scene.state.turns.side:
        context.refuse("already-rolled", "This round's initiative is settled.")
    order = ranked(context, scene.playing, D6)
    context.say(f"{order[0]} goes first.")
    _open_round(context)
    turns = Turns(round=max(1, scene.state.turns.round), side=order[0], waiting=tuple(order[1:]))
    _start_turn(context, turns, order[0])
    return {"order": order}


def next_turn(context: SkirmishContext, step: AnySideStep) -> None:
    scene = context.scene
    side = step.side and scene.side(step.side)
    turns = scene.state.turns
    require_begun(context)
    if not scene.table.turns:
        context.say(describe_free_turn(side))
        context.update(gathered=())
        _start_turn(context, turns, side)
        return
    if not turns.side and not side:
        context.forbid("not-your-turn", "It is nobody's turn yet: initiative comes first.")
    after = handed_on(turns, scene.playing, side)
    if after is None:
        # Naming a side that has had its turn starts a round with that side first.
        last = turns if turns.side else Turns(round=max(0, turns.round - 1))
        after = new_round(last, led_by(side, scene.playing) if side else ())
        if side:
            _open_round(context)
    context.say(f"{banner(after)}.")
    _start_turn(context, after, after.side)


def _open_round(context: SkirmishContext) -> None:
    scene = context.scene
    mages = [one for one in scene.on_table if scene.is_mage(one) and scene.room_for_mana(one) > 0]
    context.update(gathering=tuple(mage.id for mage in mages), gathered=())


def _start_turn(context: SkirmishContext, turns: Turns, side: str | None) -> None:
    """Renews every budget, and ends that side's spells."""
    scene = context.scene
    # A beaten side has no next turn, so its spells end with the first turn that it misses.
    lasting = set(scene.playing if scene.table.turns else scene.sides) - {side}
    active = (one for sheet in scene.state.sheets.values() for one in sheet.effects)
    ended = dict.fromkeys(one.spell for one in active if one.side not in lasting)
    context.note_all(
        lambda sheet: sheet.updated(effects=tuple(e for e in sheet.effects if e.side in lasting))
    )
    renew_budgets(context)
    context.update(turns=turns)
    if ended:
        titles = listed(scene.table.spells[spell].title for spell in ended)
        context.say(f"{titles} {'wears' if len(ended) == 1 else 'wear'} off.")


def due(scene: SkirmishScene) -> StepData | None:
    state = scene.state
    if not scene.table.turns or state.turns.deploying or scene.result or not scene.playing:
        return None
    if state.turns.side is None:
        return StepData(do="initiative")
    for mage in (scene.models[name] for name in state.gathering if name not in state.gathered):
        if mage.on_table and scene.is_mage(mage) and scene.room_for_mana(mage) > 0:
            return StepData(do="mana", model=mage.id)
    return None
