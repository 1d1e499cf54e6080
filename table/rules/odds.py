"""The exact chances of a step, found by ruling on it with every roll that could come."""

from collections import defaultdict, deque
from fractions import Fraction
from typing import Any

from table.board.fields import Frozen
from table.rules.game import Game, Share
from table.rules.outcomes import ChoiceRequest, Drawing, RollRequest, Ruling
from table.rules.state import State
from table.rules.step_data import StepData

MOST_RULINGS = 2000
UNTOUCHED = "is untouched"


class Chance(Frozen):
    """How likely a model is to meet one `outcome`, such as "resists". `fraction` is as "2/3"."""

    model: str
    outcome: str
    chance: float
    fraction: str


class Odds(Frozen):
    """A preview of a step: its refusal, or else whom it strikes and with what chances."""

    text: str
    refused: str | None = None
    struck: tuple[str, ...] = ()
    chances: tuple[Chance, ...] = ()
    drawing: Drawing = Drawing()


def odds(game: Game[Any], state: State, step: StepData) -> Odds:
    """What would come of the step, changing nothing."""
    first = game.rule(state, step)
    if isinstance(first, ChoiceRequest):
        return Odds(text=first.text)
    if isinstance(first, Ruling) and not first.ok:
        return Odds(text=first.text, refused=first.refused, drawing=first.drawing)
    if question := game.forecast(state, step):
        # The step itself is legal, even if its odds are too many to work out.
        return odds(game, state, question).updated(refused=None)
    chances = _chances(game, state, step)
    text = first.text if isinstance(first, Ruling) else _describe(state, chances)
    return Odds(text=text, struck=first.drawing.struck, chances=chances, drawing=first.drawing)


def _chances(game: Game[Any], state: State, step: StepData) -> tuple[Chance, ...]:
    shares = game.chances(state, step)
    tally: dict[str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for model, upshot, weight in _every_roll(game, state, step) if shares is None else shares:
        upshots = tally[model]
        if upshot:
            upshots[upshot] += weight
    return tuple(
        Chance(model=model, outcome=upshot, chance=float(weight), fraction=str(weight))
        for model, upshots in sorted(tally.items())
        for upshot, weight in [
            *sorted(upshots.items(), key=lambda item: -item[1]),
            (UNTOUCHED, 1 - sum(upshots.values())),
        ]
        if weight
    )


def _every_roll(game: Game[Any], state: State, step: StepData) -> list[Share]:
    """Empty if the step has too many possible rolls to rule on each."""
    pending: deque[tuple[tuple[int, ...], Fraction]] = deque([((), Fraction(1))])
    shares: list[Share] = []
    count = 0
    while pending:
        faces, weight = pending.popleft()
        outcome = game.rule(state, step, faces)
        if isinstance(outcome, Ruling):
            shares += [(model, upshot, weight) for model, upshot in outcome.upshots.items()]
        elif isinstance(outcome, RollRequest):
            sides = outcome.dice[0].sides
            # Dice that do not bear on each other can all be tried with the same face at once.
            together = outcome.independent and all(die.sides == sides for die in outcome.dice)
            times = len(outcome.dice) if together else 1
            pending += [(faces + (face,) * times, weight / sides) for face in range(1, sides + 1)]
            count += sides
            if count > MOST_RULINGS:
                return []
    return shares


def _describe(state: State, chances: tuple[Chance, ...]) -> str:
    names = {model.id: model.name for model in state.models}
    parts: dict[str, list[str]] = defaultdict(list)
    for one in chances:
        share = "for certain" if one.chance == 1 else one.fraction.replace("/", " in ")
        parts[one.model].append(f"{one.outcome}, {share}")
    text = [f"{names.get(model, model)} {'; '.join(words)}." for model, words in parts.items()]
    return " ".join(text) or "The dice decide."
