"""The open table's own steps."""

import math

from pydantic import Field

from table.board.fields import Json, Misplaced, Name, Whole
from table.rules.engine import correcting
from table.rules.engine.basics import PoseStep
from table.rules.engine.damage import heal, hurt
from table.rules.engine.keys import MOST_STATS
from table.rules.engine.steps import Action, BadStep, LivingStep, parse_step
from table.rules.game import CAMERA_ERROR
from table.rules.open.keys import split_stats
from table.rules.open.play.moves import threats_passed
from table.rules.open.rulebook.amounts import in_cells
from table.rules.open.scene import OpenContext
from table.rules.outcomes import Facts
from table.rules.state import Model, cell_of
from table.rules.terrain.steps import climbing
from table.rules.terrain.steps.climbing import Fall
from table.rules.terrain.steps.moving import Move, measure, walk


class Scramble(Action, PoseStep):
    """Change level by a rule of the players' own game. Only the distance is counted."""


class Wound(LivingStep):
    """Take health from a model. An amount below 0 heals it."""

    amount: Whole = 1


class Counter(Wound):
    """Add to a named counter on a model, or take from it."""

    name: Name


class SetOpenStats(correcting.SetStep):
    """A correction, with stats as the open table's file may give them."""

    stats: Json = Field(default_factory=dict)


def correct(context: OpenContext, step: SetOpenStats, model: Model) -> None:
    table, stats = context.scene.table, step.stats
    if table.has_rulebook and table.board.cell:
        stats = {name: in_cells(value, table.scale) for name, value in stats.items()}
    try:
        numbers, dice = split_stats(stats)
    except Misplaced as error:
        raise BadStep(str(error), *error.place) from None
    for name in dice:
        raise BadStep("a correction gives a number; for dice, edit the table file", "stats", name)
    keys = step.model_dump(exclude_unset=True) | {"stats": numbers}
    correcting.correct(context, parse_step(keys, correcting.SetStep), model)


def move(context: OpenContext, step: Move, model: Model) -> Facts:
    before = context.scene
    facts, way = walk(context, step, model)
    count_distance(context, model, way.length)
    return facts | threats_passed(context, before, step, model)


def scramble(context: OpenContext, step: Scramble, model: Model) -> Facts:
    scene = context.scene
    end = context.put(step.posed(scene, model))
    length = length_from_above(model, end)
    elevation = scene.elevation(end)
    context.draw(route=(model.at, end.at))
    context.say(f"{model.name} moves {measure(scene, length)}, to elevation {elevation}.")
    count_distance(context, model, length)
    return {"elevation": elevation}


def length_from_above(model: Model, end: Model) -> float:
    """Of a straight move: steps on a grid, or else millimetres."""
    if model.cell:
        return max(abs(a - b) for a, b in zip(model.cell, cell_of(end), strict=True))
    return math.dist(model.at, end.at)


def count_distance(context: OpenContext, model: Model, length: float) -> None:
    scene = context.scene
    before, left = scene.sheet(model).moved, scene.allowance(model) if scene.table.move else None
    context.note(model, moved=before + length)
    if before and length:
        context.say(f"That makes {measure(scene, before + length)} this turn.")
    if left is not None and length > left + (0 if scene.grid else CAMERA_ERROR):
        context.say(f"That is {measure(scene, length - left)} more than it had left.")


def fall(context: OpenContext, step: Fall, model: Model) -> Facts:
    return climbing.fall(context, step, model, near_only=False)


def wound(context: OpenContext, step: Wound, model: Model) -> Facts:
    before = context.scene
    hurt(context, model, step.amount)
    heal(context, model, -step.amount)
    health = context.scene.sheet(model).stats["health"]
    if context.scene is before:
        context.say(f"{model.name} still has {health:g} health.")
        context.count_as_a_step()
    return {"health": health, "killed": context.killed}


def counter(context: OpenContext, step: Counter, model: Model) -> Facts:
    counters = dict(context.scene.sheet(model).counters)
    name = next((one for one in counters if one.casefold() == step.name.casefold()), step.name)
    count = max(0, counters.pop(name, 0) + step.amount)
    if count and len(counters) >= MOST_STATS:
        raise BadStep(f"a model holds at most {MOST_STATS} counters; take one off first", "name")
    context.note(model, counters=counters | ({name: count} if count else {}))
    context.say(f"{model.name}: {name} {count or 'is taken off'}.")
    return {"count": count}
