"""Before the first round: the terms, initiative numbers, random deployment, and beginning."""

from typing import ClassVar

from pydantic import JsonValue

from table.board.fields import Json, Name, Word, fold
from table.rules.duel.armies import SideStep, faults, holds_high_edge, home_cells, require_deploying
from table.rules.duel.boosts import swap_initiative
from table.rules.duel.dice import draw_lot
from table.rules.duel.keys import ROLLED, TARGETINGS, Initiative, Options
from table.rules.duel.scene import DuelHearing, DuelScene, cell_of, whose
from table.rules.duel.stats import money
from table.rules.engine import basics
from table.rules.engine.steps import ModelStep, Step, find, parse_step
from table.rules.engine.words import capital, listed, spoken
from table.rules.state import Model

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
    term: Word
    value: JsonValue = None


class Agreed(Step):
    value: Options


class Renumber(ModelStep):
    initiative: Initiative

    needs_table: ClassVar[bool] = False


class Deal(Step):
    side: Name | None = None


def term_told(scene: DuelScene, term: str, value: object) -> str:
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


def agree(hearing: DuelHearing, step: Agree) -> Json:
    scene = hearing.scene
    term = find({term: term for term in TERMS}, step.term.replace("-", "_"), "term", "term")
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
    require_deploying(hearing)
    hearing.update(terms=scene.terms.model_copy(update=changes))
    hearing.say(f"Agreed. {capital(TERMS[term])}: {term_told(hearing.scene, term, changes[term])}.")
    return {}


def renumber(hearing: DuelHearing, step: Renumber) -> Json:
    scene = hearing.scene
    model = scene.model(step.model)
    require_deploying(hearing)
    hearing.say(f"{model.name} takes initiative {step.initiative}.")
    for holder in scene.state.models:
        if scene.initiative(holder) == step.initiative and holder.id != model.id:
            swap_initiative(hearing, model, holder)
            hearing.say(f"{holder.name} takes its {scene.initiative(model)}.")
    hearing.note(model, initiative=step.initiative)
    return {}


def deal(hearing: DuelHearing, step: Deal) -> Json:
    scene = hearing.scene
    squads = scene.army(scene.side(step.side)) if step.side else list(scene.state.models)
    require_deploying(hearing)
    _shuffle_numbers(hearing, squads)
    return {}


def _shuffle_numbers(hearing: DuelHearing, squads: list[Model]) -> None:
    left, told = list(squads), []
    for number in sorted(map(hearing.scene.initiative, squads)):
        squad = draw_lot(hearing, left, f"for initiative {number}")
        left.remove(squad)
        hearing.note(squad, initiative=number)
        told.append(f"{number} to {squad.name}")
    hearing.say(f"Initiative is dealt at random: {listed(told)}.")


def scatter(hearing: DuelHearing, step: SideStep) -> Json:
    scene = hearing.scene
    side = scene.side(step.side)
    require_deploying(hearing)
    squads = [one for one in scene.army(side) if one.alive]
    home, room = home_cells(scene, side), scene.house.home_columns * scene.field.rows
    for squad in squads:
        # Never into a cell still to be left, so that they can be moved one at a time.
        held = {cell_of(one) for one in hearing.scene.on_table if one.id != squad.id}
        free = [cell for cell in home[:room] if cell not in held]
        free = free or [cell for cell in home if cell not in held][:1]
        if not free:
            hearing.forbid("no-room", f"The board has no room for {side}'s army.")
        cell = draw_lot(hearing, free, f"for {whose(squad)} cell")
        hearing.put(scene.in_cell(squad, cell), away=False)
    hearing.update(scattered=tuple(dict.fromkeys((*scene.state.scattered, side))))
    hearing.say(f"{side} deploys at random: stand each squad where the table shows.")
    _shuffle_numbers(hearing, squads)
    return {}


def begin(hearing: DuelHearing, step: Step) -> Json:
    scene = hearing.scene
    basics.begin(hearing, step)
    for side in scene.sides:
        for word, text in faults(scene, side):
            hearing.refuse(word, capital(f"{text}. Change the army, or the terms."))
    for model in scene.state.models:
        if model.alive and model.away:
            hearing.refuse(
                "not-deployed", f"{model.name} is not on the table; place or dismiss it."
            )
        elif model.alive and (other := scene.occupants[cell_of(model)]).id != model.id:
            hearing.refuse("no-room", f"{model.name} and {other.name} share a cell; move one.")
        elif not scene.field.holds(cell_of(model)):
            hearing.refuse("off-board", f"{model.name} is off the board; place it.")
    if scene.terms.ai == (ROLLED,) and scene.terms.ai_side:
        targeting = draw_lot(hearing, TARGETINGS, "for the solo opponent's targets")
        hearing.update(terms=scene.terms.model_copy(update={"ai": (targeting,)}))
        hearing.say(f"By the die, the solo opponent goes for the {spoken(targeting)}.")
    return {}
