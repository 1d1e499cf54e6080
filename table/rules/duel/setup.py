"""Before the first round: the terms, initiative numbers, random deployment, and beginning."""

from pydantic import JsonValue

from table.board.fields import Json, Word, fold
from table.rules.duel.armies import faults, holds_high_edge, home_cells, require_deploying
from table.rules.duel.boosts import swap_initiative
from table.rules.duel.keys import ROLLED, TARGETINGS, Initiative, Options
from table.rules.duel.scene import DuelContext, DuelScene, whose
from table.rules.duel.stats import money
from table.rules.engine import basics
from table.rules.engine.dice_tests import draw_lot
from table.rules.engine.steps import (
    AnySideStep,
    LivingStep,
    SideStep,
    Step,
    find,
    find_name,
    parse_step,
)
from table.rules.engine.words import capital, listed, spoken
from table.rules.state import Model, cell_of

TERMS = {
    "format": "format",
    "budget": "budget",
    "die": "die",
    "spells": "spells",
    "highest_level": "highest spell level",
    "retry": "failed spells",
    "ai_side": "solo opponent",
    "ai": "its targets",
    "ai_range": "its shooters",
    "ai_deployment": "its deployment",
    "player_edge": "the player's edge",
}
_MEANINGS: dict[object, str] = {
    "blind": "drawn blind",
    "draft": "picked in turn",
    "near": "the two nearest columns",
    "any": "anywhere",
    "placed": "by hand",
    "random": "at random",
    "low": "the low columns",
    "high": "the high columns",
    True: "come back next round",
    False: "discarded",
}


class Agree(Step):
    """Set one of the options that the players agree before the game."""

    term: Word
    value: JsonValue = None


class Agreed(Step):
    """An `Agree` step's value, checked as the table file's options are."""

    value: Options


class Renumber(LivingStep):
    """Give a squad another initiative number."""

    initiative: Initiative


def describe_term(scene: DuelScene, term: str, value: object) -> str:
    match term, value:
        case "format", str():
            form = scene.table.formats.get(value)
            return form.title.lower() if form else value
        case "budget", _:
            gold = value or scene.format.budget
            return money(gold) if isinstance(gold, int | float) else "no limit"
        case "highest_level", _:
            return str(value or "any")
        case "ai_side", tuple():
            return f"plays {listed(value)}" if value else "none"
        case "ai", tuple():
            return ", then ".join(_MEANINGS.get(word) or spoken(word) for word in value)
    return _MEANINGS.get(value, str(value))


def agree(context: DuelContext, step: Agree) -> None:
    scene = context.scene
    term = find_name(TERMS, step.term.replace("-", "_"), "term", "term")
    # A form has no way to send nothing, so 0 stands for no limit.
    unset = step.value is None or (term in ("budget", "highest_level") and step.value == 0)
    given = parse_step({"do": step.do, "value": {} if unset else {term: step.value}}, Agreed).value
    changes: Json = {term: getattr(given, term)}
    if term == "format":
        form = find(scene.table.formats, given.format, "format", "value")
        changes = {"format": fold(form.id), "budget": None}
    if term == "ai_side":
        sides = changes[term] = tuple(dict.fromkeys(map(scene.side, given.ai_side)))
        if sides:
            changes["player_edge"] = "low" if holds_high_edge(scene, sides[0]) else "high"
    require_deploying(context)
    context.update(terms=scene.terms.updated(**changes))
    context.say(
        f"Agreed. {capital(TERMS[term])}: {describe_term(context.scene, term, changes[term])}."
    )


def renumber(context: DuelContext, step: Renumber, model: Model) -> None:
    scene = context.scene
    require_deploying(context)
    context.say(f"{model.name} takes initiative {step.initiative}.")
    for holder in scene.state.models:
        if scene.initiative(holder) == step.initiative and holder.id != model.id:
            swap_initiative(context, model, holder)
            context.say(f"{holder.name} takes its {scene.initiative(model)}.")
    context.note(model, initiative=step.initiative)


def deal(context: DuelContext, step: AnySideStep) -> None:
    scene = context.scene
    squads = scene.army(scene.side(step.side)) if step.side else list(scene.state.models)
    require_deploying(context)
    _shuffle_numbers(context, squads)


def _shuffle_numbers(context: DuelContext, squads: list[Model]) -> None:
    left, text = list(squads), []
    for number in sorted(map(context.scene.initiative, squads)):
        squad = draw_lot(context, left, f"for initiative {number}")
        left.remove(squad)
        context.note(squad, initiative=number)
        text.append(f"{number} to {squad.name}")
    context.say(f"Initiative is dealt at random: {listed(text)}.")


def scatter(context: DuelContext, step: SideStep) -> None:
    scene = context.scene
    side = scene.side(step.side)
    require_deploying(context)
    squads = [one for one in scene.army(side) if one.alive]
    home, room = home_cells(scene, side), scene.house.home_columns * scene.grid.rows
    for squad in squads:
        # Never into a cell still to be left, so that they can be moved one at a time.
        held = {cell_of(one) for one in context.scene.on_table if one.id != squad.id}
        free = [cell for cell in home[:room] if cell not in held]
        free = free or [cell for cell in home if cell not in held][:1]
        if not free:
            context.forbid("no-room", f"The board has no room for {side}'s army.")
        cell = draw_lot(context, free, f"for {whose(squad)} cell")
        context.put(scene.in_cell(squad, cell), away=False)
    context.update(scattered=tuple(dict.fromkeys((*scene.state.scattered, side))))
    context.say(f"{side} deploys at random: stand each squad where the table shows.")
    _shuffle_numbers(context, squads)


def begin(context: DuelContext, step: Step) -> None:
    scene = context.scene
    basics.begin(context, step)
    for side in scene.sides:
        for word, text in faults(scene, side):
            context.refuse(word, capital(f"{text}. Change the army, or the terms."))
    for model in scene.state.models:
        if model.alive and model.away:
            context.refuse(
                "not-deployed", f"{model.name} is not on the table; place or dismiss it."
            )
        elif model.alive and (other := scene.occupants[cell_of(model)]).id != model.id:
            context.refuse("no-room", f"{model.name} and {other.name} share a cell; move one.")
        elif not scene.grid.holds(cell_of(model)):
            context.refuse("off-board", f"{model.name} is off the board; place it.")
    if scene.terms.ai == (ROLLED,) and scene.terms.ai_side:
        targeting = draw_lot(context, TARGETINGS, "for the solo opponent's targets")
        context.update(terms=scene.terms.updated(ai=(targeting,)))
        context.say(f"By the die, the solo opponent goes for the {spoken(targeting)}.")
