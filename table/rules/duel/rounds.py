"""Whose turn it is, what a turn still allows, and the end of a round."""

from table.rules.duel.scene import DuelContext, DuelScene, change_hand, whose
from table.rules.duel.stats import money
from table.rules.engine.budgets import renew_budgets, spend
from table.rules.engine.objectives import Result, leader
from table.rules.engine.scene import Turns
from table.rules.engine.steps import ModelStep, Step
from table.rules.engine.turns import require_begun
from table.rules.engine.words import capital, counted
from table.rules.outcomes import Facts
from table.rules.state import Model


def require_turn(context: DuelContext, model: Model) -> None:
    scene = context.scene
    require_begun(context)
    if scene.sheet(model).spent.over:
        context.refuse("turn-over", f"{whose(model)} turn is over for this round.")
    elif not scene.state.turns.deploying and not scene.may_act(model):
        context.refuse("not-your-turn", f"{model.name} must wait: {_awaited(scene)}.")


def _awaited(scene: DuelScene) -> str:
    if scene.active:
        return f"it is {whose(scene.active)} turn, with initiative {scene.initiative(scene.active)}"
    return "the game is over" if scene.result else "the spells are not all taken yet"


def require_unmoved(context: DuelContext, model: Model, rule: str) -> None:
    if context.scene.sheet(model).spent.moved:
        context.refuse("moved", f"{model.name} has moved already, and {rule}.")


def end_turn(context: DuelContext, step: ModelStep, model: Model) -> None:
    require_turn(context, model)
    spend(context, model, over=True, orders=None)
    context.say(f"{model.name} ends its turn.")


def next_round(context: DuelContext, step: Step) -> Facts:
    scene = context.scene
    require_begun(context)
    if scene.active or (scene.table.turns and scene.picker):
        context.refuse("not-your-turn", f"The round is not over: {_awaited(scene)}.")
    ended = scene.state.turns.round
    renew_budgets(context)
    context.update(turns=Turns(round=ended + 1))
    if scene.result:
        context.say(f"Round {ended} ends. {capital(scene.result.text)}.")
    elif scene.format.rounds and ended >= scene.format.rounds:
        _end_on_points(context, ended)
    else:
        context.say(f"Round {ended + 1} begins.")
    for side, hand in scene.state.hands.items():
        if hand.failed:
            change_hand(context, side, tokens=hand.tokens + hand.failed, failed=())
            context.say(f"{side} takes back {counted(len(hand.failed), 'failed token')}.")
    result = context.scene.result
    return {"winner": result.winner if result else None}


def _end_on_points(context: DuelContext, last_round: int) -> None:
    scores = {side: context.scene.destroyed_by(side) for side in context.scene.sides}
    (first, one), (second, other) = scores.items()
    score = f"{first} has destroyed {money(one)}, and {second} {money(other)}"
    context.say(f"Round {last_round} was the last: {score}.")
    text = f"{winner} wins on cost" if (winner := leader(scores)) else "It is a draw"
    context.update(on_points=Result(winner=winner, text=text))
