"""The terrain's steps as a skirmish limits them, zones of control, and siege."""

from table.board.fields import Cell, Json, Name
from table.rules.engine.steps import Step
from table.rules.engine.words import counted
from table.rules.skirmish.aiming import stand_ins
from table.rules.skirmish.scene import (
    SkirmishHearing,
    SkirmishScene,
    require_attack,
    require_awake,
    spend,
)
from table.rules.state import Model
from table.rules.terrain.borders import cell_outlines
from table.rules.terrain.ground import Feature
from table.rules.terrain.room import Search, has_footing, nearest_spot
from table.rules.terrain.steps import climbing, pathways, scenery
from table.rules.terrain.steps.moving import Allowance, Move, walk
from table.rules.terrain.steps.pushing import drop
from table.rules.terrain.survey import cells_around, cells_of


class Zone(Step):
    side: Name


def allowance(scene: SkirmishScene, model: Model) -> Allowance:
    return Allowance(scene.steps_left(model), halts=True)


def move(hearing: SkirmishHearing, step: Move) -> Json:
    scene = hearing.scene
    model = scene.model(step.model)
    require_awake(hearing, model)
    moved = walk(hearing, step, allowance(scene, model))
    steps = scene.spent(model).steps + int(moved.cost)
    spend(hearing, model, steps=steps, charged=moved.facts["charging"])
    return moved.facts


def climb(hearing: SkirmishHearing, step: climbing.Climb) -> Json:
    require_awake(hearing, hearing.scene.model(step.model))
    _take_attack(hearing, step.model)
    return climbing.climb(hearing, step)


def fall(hearing: SkirmishHearing, step: climbing.Fall) -> Json:
    require_awake(hearing, hearing.scene.model(step.model))
    return climbing.fall(hearing, step)


def pathway(hearing: SkirmishHearing, step: pathways.TakePathway) -> Json:
    require_awake(hearing, hearing.scene.model(step.model))
    return pathways.pathway(hearing, step)


def breach(hearing: SkirmishHearing, step: pathways.Breach) -> Json:
    model = _take_attack(hearing, step.model)
    facts = pathways.breach(hearing, step)
    if hearing.scene.spent(model).concentrated:
        hearing.say(f"But {model.name} has concentrated on a spell, and strikes no blow this turn.")
    else:
        spend(hearing, model, storming=tuple(facts["targets"]))
    return facts


def dismantle(hearing: SkirmishHearing, step: scenery.AtTerrain) -> Json:
    _take_attack(hearing, step.model)
    return scenery.dismantle(hearing, step)


def _take_attack(hearing: SkirmishHearing, name: str) -> Model:
    model = hearing.scene.model(name)
    require_attack(hearing, model)
    spend(hearing, model, attacked=True)
    return model


def require_can_batter(hearing: SkirmishHearing, model: Model, name: str) -> Feature:
    scene = hearing.scene
    feature = scenery.standing(hearing, name)
    if not scene.table.options.traits_in_play:
        hearing.refuse("no-siege", "Siege needs `traits_in_play = true` under [options].")
    if scene.stat(model, "siege") <= 0:
        hearing.refuse("no-siege", f"{model.name} has no siege.")
    scenery.require_unengaged(hearing, model)
    if feature.is_zone or feature.kind == "barricade":
        hearing.forbid("not-touching", f"The {feature.name} is no wall or building.")
    if feature in scene.ground.footing(model).stands_on:
        hearing.refuse("not-touching", f"{model.name} is standing on the {feature.name}.")
    scenery.require_touching(hearing, model, feature)
    return feature


def batter(hearing: SkirmishHearing, step: scenery.AtTerrain) -> Json:
    """Siege adds up until the piece comes down, and all who stood on it fall."""
    model = _take_attack(hearing, step.model)
    scene = hearing.scene
    feature = require_can_batter(hearing, model, step.terrain)
    battered = dict(scene.state.battered)
    total = battered.pop(feature.id, 0) + scene.stat(model, "siege")
    strength = feature.size * scene.table.house.masonry
    hearing.say(f"{model.name} batters the {feature.name}: {total} siege of the {strength} needed.")
    if total < strength:
        hearing.update(battered=(*battered.items(), (feature.id, total)))
        return {"destroyed": [], "killed": []}
    hearing.update(battered=tuple(battered.items()))
    destroyed = scenery.destroy(hearing, [feature])
    for other in scene.on_table:
        if (start := scene.elevation(other)) > hearing.scene.elevation(other):
            below = Search(hearing.scene.floor(other), other.at)
            drop(hearing, other, nearest_spot(hearing.scene, other, below) or other, start)
    return {"destroyed": destroyed, "killed": sorted(hearing.killed)}


def controlled_cells(scene: SkirmishScene, side: str) -> list[Cell]:
    """Each cell where an enemy infantry model could stand and be engaged with one of that side."""
    cells: set[Cell] = set()
    for model in (one for one in scene.on_table if one.side == side):
        for cell in set(cells_around(model)).difference(cells_of(model), cells):
            if any(
                scene.are_engaged(enemy, model) and has_footing(scene, enemy)
                for enemy in stand_ins(scene, cell)
            ):
                cells.add(cell)
    return sorted(cells)


def zone(hearing: SkirmishHearing, step: Zone) -> Json:
    scene = hearing.scene
    side = scene.side(step.side)
    cells = controlled_cells(scene, side)
    if scene.grid:
        hearing.draw(area=cell_outlines(scene.grid, cells))
    hearing.say(f"{side} controls {counted(len(cells), 'cell')}.")
    return {"cells": [list(cell) for cell in cells]}
