"""The steps that every game has, as a duel words them."""

import shapely

from table.board.fields import Json, Name
from table.board.shapes import base_shape
from table.rules.duel.dice import throw
from table.rules.duel.scene import DuelHearing, apart, cell_of
from table.rules.engine import basics
from table.rules.engine.steps import PairStep
from table.rules.engine.words import counted, listed


class Roll(basics.RollDice):
    model: Name | None = None


def look(hearing: DuelHearing, step: basics.Look) -> Json:
    scene = hearing.scene
    model = scene.model(step.model)
    if not model.on_table:
        return basics.look(hearing, step)
    count, number = counted(scene.count(model), "creature"), scene.initiative(model)
    words = [f"has {count}, initiative {number} and defence {scene.stat(model, 'defence')}"]
    if foes := scene.engaged(model):
        words.append(f"is next to {listed(foe.name for foe in foes)}")
    hearing.say(f"{model.name} {', and '.join(words)}.")
    return scene.look(model)


def correct(hearing: DuelHearing, step: basics.Set) -> Json:
    """A squad's `count` is its health, and a corrected stat no longer grows with it."""
    stats = {"health" if name == "count" else name: value for name, value in step.stats.items()}
    stat = "health" if step.stat == "count" else step.stat
    facts = basics.correct(hearing, step.model_copy(update={"stats": stats, "stat": stat}))
    model = hearing.scene.model(step.model)
    rows = hearing.scene.sheet(model).by_count
    hearing.note(model, by_count={name: rows[name] for name in rows if name not in (*stats, stat)})
    return facts


def roll(hearing: DuelHearing, step: Roll) -> Json:
    if step.model is None:
        return basics.roll(hearing, step)
    model = hearing.scene.model(step.model)
    thrown = throw(hearing, model, "roll")
    working = f"{thrown.told} = " * (thrown.told != str(thrown.total))
    hearing.say(f"{model.name} rolls {working}{thrown.total}.")
    return {"total": thrown.total}


def distance(hearing: DuelHearing, step: PairStep) -> Json:
    scene = hearing.scene
    model, target = scene.model(step.model), scene.model(step.target)
    gap = float(shapely.distance(*(base_shape(m.base, m.at, m.angle) for m in (model, target))))
    cells = apart(cell_of(model), cell_of(target))
    hearing.draw(line=(model.at, target.at))
    told = f"{counted(cells, 'cell')}, or {scene.length(gap)},"
    hearing.say(f"{model.name} is {told} from {target.name}.")
    return {"distance": round(gap, 2), "cells": cells}
