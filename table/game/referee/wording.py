"""Sentences and lists that several parts of the referee use."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from table.game.storage.entries import Entry, Waiting
from table.rules.engine.words import capital, short_list, spoken
from table.rules.game import Game
from table.rules.outcomes import ChoiceRequest, RollRequest
from table.rules.state import Model, State
from table.rules.step_data import StepData

SECRET = "something that only one side knows."
CHOICE = "choice"
"""The key of the question that a waiting step asks."""

_MANY_DICE = 10
_MOST_HANDFULS = 4
_FATES = {
    "changes": ("turns out differently", "turn out differently"),
    "illegal": ("is now against the rules, but stands", "are now against the rules, but stand"),
    "drops": (
        "can no longer be played, and is dropped",
        "can no longer be played, and are dropped",
    ),
}


def readable_text(entry: Entry, side: str | None = None) -> str:
    """A ruling's words, if `side` may read them. With no side, if everybody may."""
    return entry.ruling.text if entry.secret in (None, side) else SECRET


def later_fates(fates: Sequence[tuple[str | None, str]]) -> str:
    """What a correction does to later rulings, given each one's fate and kind of step."""
    sentences = []
    for fate, (one, many) in _FATES.items():
        steps = [spoken(do) for its, do in fates if its == fate]
        if len(steps) == 1:
            sentences.append(f" A later {steps[0]} {one}.")
        elif steps:
            kinds = short_list(list(dict.fromkeys(steps)))
            sentences.append(f" {len(steps)} later rulings ({kinds}) {many}.")
    return "".join(sentences)


def changed_lives(before: State, after: State) -> str:
    """Who lives or dies by a correction, which is what the players most need to hear."""
    was_alive = {model.id: model.alive for model in before.models}
    changed = [one for one in after.models if was_alive.get(one.id, one.alive) != one.alive]
    sentences = []
    for alive, words in ((True, "alive again"), (False, "now dead")):
        if names := [model.name for model in changed if model.alive == alive]:
            verb = "is" if len(names) == 1 else "are"
            sentences.append(f" {capital(short_list(names))} {verb} {words}.")
    return "".join(sentences)


def changed_floors(game: Game[Any], before: State, after: State) -> str:
    """Who goes up or down by a correction. Seen from above, nothing may seem to have changed."""
    if not game.table.true_heights:
        return ""

    def level(state: State, model: Model) -> tuple[int, bool]:
        return round(game.card(state, model.id).z), model.altitude > 0

    was = {model.id: level(before, model) for model in before.models if model.on_table}
    places: dict[str, list[str]] = {}
    for model in after.models:
        if model.on_table and model.id in was and was[model.id] != level(after, model):
            where = game.card(after, model.id).where or "ground"
            place = "in the air" if model.altitude else f"on the {where}"
            places.setdefault(place, []).append(model.name)
    return "".join(
        f" {capital(short_list(names))} {'is' if len(names) == 1 else 'are'} now {place}."
        for place, names in places.items()
    )


def called_off(waiting: Waiting) -> str:
    step = waiting.play.step
    name = step.get({"act": "action", "declare": "move"}.get(step.do, "do"), step.do)
    rolled = ", and the dice rolled for it do not count" if waiting.begun else ""
    return f"The {name} is called off{rolled}."


def last_given(before: Waiting, after: Waiting) -> str:
    """The dice, the number, the adjustment or the choice that was put into a wait."""
    if isinstance(before.request, ChoiceRequest):
        return f"the answer to “{before.request.text}”"
    if after.play.step != before.play.step:
        return _amendment(before.play.step, before.request, after.play.step)
    same_request = after.play.faces == before.play.faces
    faces = after.filled if same_request else after.play.faces[len(before.play.faces) :]
    slots = zip(before.request.dice, before.filled, faces, strict=False)
    given = [(die, face) for die, old, face in slots if old is None and face]
    if not given:
        return "the answer about the tray."
    (die, face), *others = given
    if others:
        why = die.why if all(other.why == die.why for other, _ in others) else ""
        return f"the {len(others) + 1} dice {why}".rstrip() + "."
    shown = face % die.sides if die.from_zero else face
    return f"the {shown} on a d{die.sides} {die.why}".rstrip() + "."


def _amendment(step: StepData, request: RollRequest, amended: StepData) -> str:
    numbers = amended.get("successes")
    if request.tally and isinstance(numbers, dict) and request.tally.stage in numbers:
        stage = request.tally.stage
        return f"the {numbers[stage]} of {request.tally.most} for “{spoken(stage)}”."
    for option in request.adjustments:
        if isinstance(option.value, dict) and step | option.value == amended:
            return f"“{option.label}”."
    return "the change to the roll."


def prompt_for(waiting: Waiting) -> str:
    """What the table is waiting for, as the referee would ask for it."""
    if isinstance(waiting.request, ChoiceRequest):
        return waiting.request.text
    request, dice = waiting.request, list(waiting.open_dice.values())
    side = dice[0].side
    handfuls = [((dice[0].sides, dice[0].why), 1)]
    if request.tally or request.adjustments or len(request.dice) > _MANY_DICE:
        # These are thrown by the handful. One number stands for them all, so each kind is told.
        kinds = Counter((die.sides, die.why) for die in dice if die.side == side)
        handfuls = list(kinds.items())[: _MOST_HANDFULS if request.tally else 1]
    asked = "; and ".join(
        f"{'a' if count == 1 else count} d{sides} {why}".rstrip()
        for (sides, why), count in handfuls
    )
    who = f"{capital(side)} rolls" if side else "Roll"
    more = len(dice) - sum(count for _, count in handfuls)
    return f"{who} {asked}." + (f" Then {more} more." if more else "")
