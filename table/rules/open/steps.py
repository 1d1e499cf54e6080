"""The open table's own steps."""

import math
from typing import ClassVar, TypeAlias

from table.board.fields import Angle, Json, Name, Whole
from table.rules.engine.hearing import Hearing
from table.rules.engine.keys import MOST_STATS
from table.rules.engine.steps import Action, BadStep, ModelStep, SpotStep
from table.rules.engine.turns import NextTurn, banner, handed_on, led_by, new_round
from table.rules.engine.words import capital
from table.rules.open.scene import OpenScene
from table.rules.state import Model
from table.rules.terrain.steps.climbing import Fall, jump
from table.rules.terrain.steps.harm import heal, hurt
from table.rules.terrain.steps.moving import Move, measure, walk
from table.rules.terrain.survey import cell_of

OpenHearing: TypeAlias = Hearing[OpenScene]


class Scramble(Action, SpotStep):
    under: bool = False
    angle: Angle | None = None


class Wound(ModelStep):
    amount: Whole = 1
    """Less than 0 heals."""

    needs_table: ClassVar[bool] = False


class Counter(Wound):
    name: Name


def move(hearing: OpenHearing, step: Move) -> Json:
    model = hearing.scene.model(step.model)
    moved = walk(hearing, step, hearing.scene.allowance(model))
    _count_distance(hearing, model, moved.length)
    return moved.facts


def scramble(hearing: OpenHearing, step: Scramble) -> Json:
    """A change of level by some rule of the players' own game. Only the distance is counted."""
    scene = hearing.scene
    model = scene.model(step.model)
    angle = model.angle if step.angle is None else step.angle
    end = hearing.put(scene.destination(model, step), under=step.under, angle=angle)
    if scene.grid:
        length: float = max(abs(a - b) for a, b in zip(cell_of(model), cell_of(end), strict=True))
    else:
        length = math.dist(model.at, end.at)
    elevation = scene.elevation(end)
    hearing.draw(route=(model.at, end.at))
    hearing.say(f"{model.name} moves {measure(scene, length)}, to elevation {elevation}.")
    _count_distance(hearing, model, length)
    return {"elevation": elevation}


def _count_distance(hearing: OpenHearing, model: Model, length: float) -> None:
    before = hearing.scene.sheet(model).moved
    hearing.note(model, moved=before + length)
    if before:
        hearing.say(f"That makes {measure(hearing.scene, before + length)} this turn.")


def fall(hearing: OpenHearing, step: Fall) -> Json:
    return jump(hearing, step, near_only=False)


def wound(hearing: OpenHearing, step: Wound) -> Json:
    model, before = hearing.scene.model(step.model), hearing.scene
    hurt(hearing, model, step.amount)
    heal(hearing, model, -step.amount)
    health = hearing.scene.sheet(model).stats["health"]
    if hearing.scene is before:
        hearing.say(f"{model.name} still has {health:g} health.")
    return {"health": health, "killed": hearing.killed}


def counter(hearing: OpenHearing, step: Counter) -> Json:
    model = hearing.scene.model(step.model)
    counters = dict(hearing.scene.sheet(model).counters)
    name = next((one for one in counters if one.casefold() == step.name.casefold()), step.name)
    count = max(0, counters.pop(name, 0) + step.amount)
    if count and len(counters) >= MOST_STATS:
        raise BadStep(f"a model holds at most {MOST_STATS} counters; take one off first", "name")
    hearing.note(model, counters=counters | ({name: count} if count else {}))
    hearing.say(f"{model.name}: {name} {count or 'is taken off'}.")
    return {"count": count}


def next_turn(hearing: OpenHearing, step: NextTurn) -> Json:
    scene = hearing.scene
    side = step.side and scene.side(step.side)
    sheets = scene.state.sheets
    hearing.update(sheets={id: one.model_copy(update={"moved": 0.0}) for id, one in sheets.items()})
    if not scene.table.turns:
        hearing.say(f"{capital(side)}'s turn begins." if side else "A new turn begins.")
        return {}
    turns, sides = scene.state.turns, scene.playing or scene.sides
    turns = handed_on(turns, sides, side) or new_round(turns, led_by(side, sides))
    hearing.update(turns=turns)
    hearing.say(f"{banner(turns)}.")
    return {}
