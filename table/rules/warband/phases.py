"""The round: initiative, then wizards, apprentices, soldiers and creatures."""

from collections.abc import Iterator

from table.rules.engine.budgets import renew_budgets
from table.rules.engine.scene import Turns
from table.rules.engine.steps import AnySideStep, Step
from table.rules.engine.turns import describe_free_turn, led_by, ranked, require_begun
from table.rules.engine.words import listed
from table.rules.outcomes import Facts
from table.rules.state import Model
from table.rules.step_data import StepData
from table.rules.terrain.bases import PlacedBase
from table.rules.warband.creatures import can_prowl
from table.rules.warband.keys import D20, Role
from table.rules.warband.scene import MAGES, WarbandContext, WarbandScene
from table.rules.warband.state import PHASES


def initiative(context: WarbandContext, step: Step) -> Facts:
    scene = context.scene
    require_begun(context)
    if not scene.table.turns or not scene.in_the_field:
        context.forbid("no-turns", "This game has no initiative.")
    _require_going_on(context)
    if scene.state.phase:
        context.refuse("already-rolled", "This round's initiative is settled.")
    order = ranked(context, scene.in_the_field, D20)
    context.say(f"{order[0]} goes first in each phase.")
    _open_round(context, tuple(order))
    _hand_on(context, None)
    return {"order": order}


def next_turn(context: WarbandContext, step: AnySideStep) -> None:
    scene = context.scene
    side = step.side and scene.side(step.side)
    require_begun(context)
    if not scene.table.turns:
        renew_budgets(context)
        context.say(describe_free_turn(side))
        return
    _require_going_on(context)
    if scene.state.phase is None and side is None:
        context.forbid("not-your-turn", "It is nobody's turn yet: initiative comes first.")
    if scene.state.phase:
        _end_activations(context)
        _hand_on(context, side)
    if side and context.scene.state.phase is None:
        # Naming a side with no turn left starts a round with that side first.
        _open_round(context, led_by(side, scene.in_the_field))
        _hand_on(context, None)


def _require_going_on(context: WarbandContext) -> None:
    if context.scene.state.ending:
        context.refuse("over", "The game is over.")


def _open_round(context: WarbandContext, order: tuple[str, ...]) -> None:
    turns = Turns(round=max(1, context.scene.state.turns.round))
    context.update(order=order, phase=None, turns=turns)


def _end_activations(context: WarbandContext) -> None:
    """A soldier that did not join its mage still has its own phase."""
    scene = context.scene
    for model in acting(scene):
        if scene.sheet(model).spent.stirred or scene.role(model) == scene.state.phase:
            context.note(model, spent=scene.sheet(model).spent.updated(done=True))


def _turns_to_come(scene: WarbandScene) -> Iterator[tuple[Role, str | None]]:
    """Those in which there is somebody to act."""
    state = scene.state
    turns = [
        (phase, side)
        for phase in PHASES
        for side in ((None,) if phase == "creature" else state.order)
    ]
    now = state.phase, state.turns.side
    for phase, side in turns[turns.index(now) + 1 if now in turns else 0 :]:
        if _waiting(scene, phase, side):
            yield phase, side


def _waiting(scene: WarbandScene, role: Role, side: str | None) -> list[Model]:
    return [
        one
        for one in scene.on_table
        if scene.role(one) == role and side in (None, one.side) and not scene.sheet(one).spent.done
    ]


def _hand_on(context: WarbandContext, wanted: str | None) -> None:
    scene, house = context.scene, context.scene.table.house
    number = scene.state.turns.round
    turns = (turn for turn in _turns_to_come(scene) if wanted in (None, turn[1]))
    phase, side = next(turns, (None, None))
    if phase is None:
        renew_budgets(context)
        context.update(turns=Turns(round=number + 1), phase=None, escorts={})
        context.say(f"Round {number} is over.")
        return
    mages = _waiting(scene, phase, side) if phase in MAGES else []
    escorts = {
        soldier.id: near
        for soldier in _waiting(scene, "soldier", side)
        if (near := _within(house.group_within, soldier, mages))
    }
    context.update(turns=Turns(round=number, side=side), phase=phase, escorts=escorts)
    context.say(f"{banner(context.scene)}.")
    if escorts:
        some = f"Up to {house.group} of " * (len(escorts) > house.group)
        context.say(f"{some}{listed(scene.models[one].name for one in escorts)} may act too.")


def _within(length: float, soldier: Model, mages: list[Model]) -> tuple[str, ...]:
    base = PlacedBase.of(soldier)
    return tuple(mage.id for mage in mages if base.within(length, PlacedBase.of(mage)))


def acting(scene: WarbandScene) -> list[Model]:
    return [model for model in scene.on_table if scene.may_act(model)]


def banner(scene: WarbandScene) -> str:
    turns, phase = scene.state.turns, scene.state.phase
    if turns.deploying or not scene.table.turns:
        return "Deployment" if turns.deploying else "Free play"
    if turns.side:
        return f"Round {turns.round}: {turns.side}'s {phase} phase"
    return f"Round {turns.round}: {'the creatures' if phase else 'initiative'}"


def due(scene: WarbandScene) -> StepData | None:
    state = scene.state
    if state.turns.deploying or state.ending:
        return None
    if state.encounters:
        return StepData(do="encounter")
    if not scene.table.turns:
        return None
    if state.phase is None:
        return StepData(do="initiative") if scene.in_the_field else None
    if state.phase != "creature":
        return None
    creature = next((one for one in scene.on_table if can_prowl(scene, one)), None)
    return StepData(do="prowl", model=creature.id) if creature else StepData(do="next-turn")
