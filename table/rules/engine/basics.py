"""The steps that every game has: looking, placing, correcting and plain dice."""

from typing import Any, ClassVar

from pydantic import Field

from table.board.fields import Angle, Name, Word
from table.rules.engine.context import RuleContext
from table.rules.engine.keys import Stat, Stats
from table.rules.engine.scene import Scene, Turns
from table.rules.engine.step_game import Rule
from table.rules.engine.steps import BadStep, ModelStep, SpotStep, Step, parse_step
from table.rules.engine.words import cell_name, listed, spoken
from table.rules.outcomes import Die, Facts

MOST_DICE = 100
MOST_SIDES = 1000


class LookStep(ModelStep):
    needs_life: ClassVar[bool] = False
    needs_table: ClassVar[bool] = False


class PlaceStep(SpotStep):
    under: bool = False
    angle: Angle | None = None

    needs_table: ClassVar[bool] = False


class SetStep(LookStep):
    stats: Stats = Field(default_factory=dict)
    stat: Word | None = None
    """With `value`, one stat, as a form gives it."""
    value: Stat | None = None
    alive: bool | None = None


class RemoveStep(ModelStep):
    needs_table: ClassVar[bool] = False


class RollDice(Step):
    count: int = Field(1, ge=1, le=MOST_DICE)
    sides: int = Field(6, ge=2, le=MOST_SIDES)
    side: Name | None = None


def look(context: RuleContext[Scene[Any]], step: LookStep) -> Facts:
    scene = context.scene
    model = scene.model(step.model)
    facts = scene.look(model)
    if not model.on_table:
        context.say(f"{model.name} is {'not on the table' if model.alive else 'dead'}.")
        return facts
    words = [f"has {facts['stats']['health']:g} health"]
    if facts["elevation"]:
        words.append(f"stands at elevation {facts['elevation']}")
    if facts["engaged"]:
        words.append(f"is engaged with {listed(scene.models[it].name for it in facts['engaged'])}")
    context.say(f"{model.name} {listed(words)}.")
    return facts


def place(context: RuleContext[Scene[Any]], step: PlaceStep) -> None:
    scene = context.scene
    model = scene.destination(scene.model(step.model), step)
    angle = model.angle if step.angle is None else step.angle
    context.put(model, away=False, under=step.under, angle=angle)
    across, up = map(scene.length, model.at)
    where = f"in {cell_name(model.cell)}" if model.cell else f"{across} across and {up} up"
    context.say(f"{model.name} is placed {where}.")


def correct(context: RuleContext[Scene[Any]], step: SetStep) -> None:
    model = context.scene.model(step.model)
    sheet = context.scene.sheet(model)
    changes = _changes(context.scene, step)
    alive = step.alive
    if alive is None:
        alive = changes["health"] > 0 if "health" in changes else model.alive
    stats = sheet.stats | changes
    stats["health"] = max(int(stats["health"]), int(alive))
    context.note(model, stats=stats, full_health=max(sheet.full_health, stats["health"]))
    if changes:
        text = listed(f"{spoken(name)} {stats[name]:g}" for name in changes)
        context.say(f"{model.name} now has {text}.")
    if alive != model.alive or not changes:
        context.put(model, alive=alive)
        context.say(f"{model.name} is {'back in play' if alive else 'dead'}.")


def _changes(scene: Scene[Any], step: SetStep) -> dict[str, float]:
    if (step.stat is None) != (step.value is None):
        raise BadStep("`stat` and `value` go together; give both", "stat")
    changes = step.stats
    if step.stat:
        one = {"do": step.do, "model": step.model, "stats": {step.stat: step.value}}
        changes = changes | parse_step(one, SetStep).stats
    if not changes and step.alive is None:
        raise BadStep("say what to correct, with `stats` or `alive`", "stats")
    try:
        return scene.check_stats(changes)
    except ValueError as error:
        raise BadStep(str(error), "stats") from None


def remove(context: RuleContext[Scene[Any]], step: RemoveStep) -> Facts:
    model = context.scene.model(step.model)
    context.kill(model)
    context.say(f"{model.name} is a casualty.")
    return {"killed": [model.id]}


def begin(context: RuleContext[Scene[Any]], step: Step) -> None:
    scene = context.scene
    if not scene.state.turns.deploying:
        context.forbid("begun", "The game has begun already.")
    for side in scene.sides:
        if not any(model.side == side for model in scene.on_table):
            context.refuse("not-deployed", f"{side} has no model on the table; place one first.")
    context.update(turns=Turns(round=1))
    context.say("The game begins.")


def roll(context: RuleContext[Scene[Any]], step: RollDice) -> Facts:
    side = step.side and context.scene.side(step.side)
    faces = context.roll([Die(sides=step.sides, why="for the table", side=side)] * step.count)
    working = f"{' + '.join(map(str, faces))} = " if step.count > 1 else ""
    context.say(f"{side or 'The table'} rolls {step.count}d{step.sides}: {working}{sum(faces)}.")
    return {"faces": faces, "total": sum(faces)}


BASIC_RULES: dict[str, Rule] = {
    "look": look,
    "place": place,
    "set": correct,
    "remove": remove,
    "begin": begin,
    "roll": roll,
}
