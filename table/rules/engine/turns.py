"""Whose turn it is, for games whose sides take turns within a round."""

from itertools import groupby
from typing import Any

from table.rules.engine.context import RuleContext
from table.rules.engine.objectives import Result
from table.rules.engine.scene import Scene, Turns
from table.rules.engine.words import capital, listed, possessive
from table.rules.offers import Turn
from table.rules.outcomes import Die
from table.rules.state import Model


def require_begun(context: RuleContext[Scene[Any]]) -> None:
    if context.scene.state.turns.deploying:
        text = 'The game has not begun: place the models, then choose "Begin" (do = "begin").'
        context.refuse("deploying", text)


def require_turn(context: RuleContext[Scene[Any]], model: Model) -> None:
    require_begun(context)
    scene = context.scene
    if not scene.state.turns.deploying and not scene.may_act(model):
        context.refuse("not-your-turn", f"{model.name} must wait: {scene.why_wait(model)}.")


def ranked(context: RuleContext[Scene[Any]], sides: tuple[str, ...], die: int) -> list[str]:
    """Initiative, highest first. Those that tie roll again among themselves."""
    ranks, why = [sides], "for initiative"
    while tied := next((rank for rank in ranks if len(rank) > 1), None):
        dice = [Die(sides=die, why=why, side=side) for side in tied]
        faces = dict(zip(tied, context.roll(dice), strict=True))
        rolled = listed(f"{side} rolls {face}" for side, face in faces.items())
        again = ": a tie, to be rolled again" * (len(set(faces.values())) < len(tied))
        context.say(f"{rolled}{again}.")
        why = "again, as the initiative is tied"
        by_face = groupby(sorted(tied, key=faces.__getitem__, reverse=True), faces.__getitem__)
        index = ranks.index(tied)
        ranks[index : index + 1] = [tuple(alike) for _, alike in by_face]
    return [rank[0] for rank in ranks]


def new_round(turns: Turns, order: tuple[str, ...]) -> Turns:
    """With no order given, the round waits for its initiative."""
    return Turns(round=turns.round + 1, side=order[0] if order else None, waiting=order[1:])


def handed_on(turns: Turns, playing: tuple[str, ...], side: str | None) -> Turns | None:
    """The turn passed to `side`, or else to the next. None if that takes a new round."""
    waiting = [other for other in turns.waiting if other in playing]
    if side is None and waiting:
        side = waiting[0]
    if side not in waiting:
        return None
    rest = tuple(other for other in waiting if other != side)
    return Turns(round=turns.round, side=side, waiting=rest)


def led_by(side: str | None, sides: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(sides, key=lambda other: other != side))


def banner(turns: Turns) -> str:
    if turns.deploying:
        return "Deployment"
    if turns.side:
        return f"Round {turns.round}: {possessive(turns.side)} turn"
    return f"Round {turns.round}: initiative" if turns.round else "Free play"


def describe_free_turn(side: str | None) -> str:
    """For a new turn in a game that keeps no order of play."""
    return f"{possessive(capital(side))} turn begins." if side else "A new turn begins."


def final_turn(result: Result, turns: Turns) -> Turn:
    """Where a game stands once it is over."""
    return Turn(text=capital(result.text), round=turns.round, over=True, winner=result.winner)
