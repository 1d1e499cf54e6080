"""A rulebook's order of play: initiative, phases, turns and rounds, the score, and the end."""

from collections.abc import Sequence
from functools import partial

from table.rules.engine import basics
from table.rules.engine.budgets import renew_budgets
from table.rules.engine.scene import Turns
from table.rules.engine.steps import AnySideStep, Step
from table.rules.engine.turns import (
    banner,
    describe_free_turn,
    handed_on,
    led_by,
    new_round,
    require_begun,
)
from table.rules.engine.words import counted, listed, short_list, spoken
from table.rules.open.play import standing
from table.rules.open.play.throwing import Order, work_out
from table.rules.open.rulebook.amounts import PLACES
from table.rules.open.rulebook.formulas import Calculator
from table.rules.open.scene import OpenContext, OpenScene
from table.rules.outcomes import Die, Facts


def describe_turn(scene: OpenScene) -> str:
    """As "Round 2: red's turn, shoot phase"."""
    if not scene.keeps_turns:
        return "Free play"
    unit = scene.state.progress.unit
    whose = f" ({scene.unit_name(unit)})" if unit else ""
    return banner(scene.state.turns) + whose + (f", {scene.phase} phase" if scene.phase else "")


def status(context: OpenContext, step: Step) -> Facts:
    scene, facts = context.scene, _status(context.scene)
    context.say(f"{scene.result.text if scene.result else describe_turn(scene)}.")
    names = {one.id: one.title for one in scene.table.objective}
    for side, held in facts["held"].items():
        has = [f"has {counted(facts['points'][side], 'point')}"] * bool(scene.table.score)
        if words := has + [f"holds {listed(names[one] for one in held)}"] * bool(held):
            context.say(f"{side} {listed(words)}.")
    _say_strays(context, facts["strays"])
    return facts


def _say_strays(context: OpenContext, strays: Sequence[str]) -> None:
    if names := [context.scene.models[one].name for one in strays]:
        far = "is too far from its unit" if len(names) == 1 else "are too far from their units"
        context.say(f"{short_list(names)} {far}.")


def _status(scene: OpenScene) -> Facts:
    progress = scene.state.progress
    return {
        "round": scene.state.turns.round,
        "phase": scene.phase,
        "side": scene.state.turns.side,
        "unit": progress.unit,
        "initiative": list(progress.initiative),
        "strays": sorted(one for unit in scene.units for one in standing.strays(scene, unit)),
        "held": standing.held(scene),
        "points": {side: progress.points.get(side, 0) for side in scene.sides},
        "over": progress.winners is not None,
        "winners": sorted(progress.winners or ()),
    }


def begin(context: OpenContext, step: Step) -> Facts | None:
    basics.begin(context, step)
    if not context.scene.table.has_rulebook:
        return None
    context.update(turns=Turns())
    if context.scene.table.play.order == "rolled":
        _roll_initiative(context)
    _start_round(context, None)
    context.say(f"{describe_turn(context.scene)}.")
    return _status(context.scene)


def _roll_initiative(context: OpenContext) -> None:
    scene, keys = context.scene, context.scene.table.play.initiative
    assert keys
    firsts = {unit: scene.members(unit)[0] for unit in scene.units}
    orders = [
        Order(
            keys.roll,
            partial(scene.read, model=model),
            Die(
                sides=0,
                why=f"for the initiative of {scene.unit_name(unit)}",
                side=model.side,
                model=model.id,
            ),
        )
        for unit, model in firsts.items()
    ]
    rolls = zip(firsts.items(), work_out(context, Calculator(), orders), strict=True)
    scores = {unit: roll + scene.reckon(keys.add, model) for (unit, model), roll in rolls}
    ranked = sorted(scores, key=lambda unit: -round(scores[unit], PLACES))
    _note(context, initiative=tuple(ranked))
    context.say(f"Initiative: {listed(f'{scene.unit_name(u)} ({scores[u]:g})' for u in ranked)}.")


def next_phase(context: OpenContext, step: AnySideStep) -> Facts | None:
    require_begun(context)
    scene = context.scene
    phases = scene.table.play.phases
    if scene.phase is None or scene.phase == phases[-1]:
        return next_turn(context, step)
    _note(context, phase=phases[phases.index(scene.phase) + 1])
    context.say(f"{describe_turn(context.scene)}.")
    return _status(context.scene)


def next_turn(context: OpenContext, step: AnySideStep) -> Facts | None:
    require_begun(context)
    scene = context.scene
    side = step.side and scene.side(step.side)
    if scene.keeps_turns and scene.table.has_rulebook and not scene.state.turns.deploying:
        _end_turn(context, side)
    elif scene.keeps_turns and not scene.table.has_rulebook:
        turns, sides = scene.state.turns, scene.playing or scene.sides
        context.update(turns=handed_on(turns, sides, side) or new_round(turns, led_by(side, sides)))
    context.note_all(lambda sheet: sheet.updated(moved=0.0))
    renew_budgets(context)
    if context.scene.keeps_turns:
        context.say(f"{describe_turn(context.scene)}.")
    elif not scene.keeps_turns:
        context.say(describe_free_turn(side))
    return _status(context.scene) if scene.table.has_rulebook else None


def _end_turn(context: OpenContext, first: str | None) -> None:
    scene = context.scene
    turns, progress, play = scene.state.turns, scene.state.progress, scene.table.play
    _score(context, "turn", [turns.side] if turns.side else [])
    spent = progress.unit
    if play.order == "units" and not spent:
        spent = next(iter(_units_left(scene, turns.side)), None)
    _note(context, phase=None, unit=None, played=(*progress.played, *filter(None, [spent])))
    alive = list(dict.fromkeys(model.side for model in scene.on_table))
    again = [turns.side] if turns.side and play.order == "units" else []
    if len(alive) > 1 and _start_turn(context, [*turns.waiting, *again]):
        return
    _score(context, "round", scene.sides)
    if len(alive) > 1 and turns.round < (play.rounds or turns.round + 1):
        _start_round(context, first)
        return
    _score(context, "game", scene.sides)
    points = {side: context.scene.state.progress.points.get(side, 0) for side in alive}
    winners = tuple(side for side in alive if points[side] == max(points.values()))
    _note(context, winners=winners, played=())
    context.update(turns=Turns(round=turns.round))


def _start_round(context: OpenContext, first: str | None) -> None:
    _note(context, played=())
    context.update(turns=Turns(round=context.scene.state.turns.round + 1))
    _start_turn(context, led_by(first, context.scene.sides))


def _start_turn(context: OpenContext, sides: Sequence[str]) -> bool:
    """Give it to the first of those sides that can play, or by initiative. Is there such a one?"""
    scene = context.scene
    turns, progress = scene.state.turns, scene.state.progress
    if scene.table.play.order == "rolled":
        # An edited table file may have added units, or taken some away.
        ranked = [
            one for one in dict.fromkeys((*progress.initiative, *scene.units)) if one in scene.units
        ]
        left = _units_left(scene)
        if unit := next((one for one in ranked if one in left), None):
            _note(context, unit=unit, played=tuple(ranked[: ranked.index(unit)]))
            context.update(turns=Turns(round=turns.round, side=scene.side_of(unit)))
        return unit is not None
    for index, side in enumerate(sides):
        if _units_left(scene, side):
            skipped = sides[:index] if scene.table.play.order == "units" else ()
            waiting = (*sides[index + 1 :], *skipped)
            context.update(turns=Turns(round=turns.round, side=side, waiting=waiting))
            return True
    return False


def _units_left(scene: OpenScene, side: str | None = None) -> list[str]:
    return [
        unit
        for unit, models in scene.units.items()
        if models and side in (None, models[0].side) and unit not in scene.state.progress.played
    ]


def _score(context: OpenContext, when: str, sides: Sequence[str]) -> None:
    scene = context.scene
    scores = [score for score in scene.table.score if score.when == when]
    held, points = standing.held(scene) if scores else {}, dict(scene.state.progress.points)
    for side in sides if scores else ():
        names = {"held": len(held.get(side, ())), "kills": standing.kills(scene, side)}
        gains = {score.id: scene.reckon(score.points, None, **names) for score in scores}
        points[side] = round(points.get(side, 0) + sum(gains.values()), PLACES)
        if won := [f"{gain:g} for {spoken(name)}" for name, gain in gains.items() if gain]:
            context.say(f"{side} scores {listed(won)}, and has {points[side]:g}.")
    _note(context, points=points)


def _note(context: OpenContext, **fields: object) -> None:
    context.update(progress=context.scene.state.progress.updated(**fields))
