"""Helps for building offers, and the offers that every game makes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from table.rules.engine.basics import MOST_DICE
from table.rules.engine.scene import Scene
from table.rules.engine.words import spoken
from table.rules.offers import Blank, Offer
from table.rules.outcomes import Option
from table.rules.state import Model
from table.rules.step_data import StepData

USUAL_DICE = (4, 6, 8, 10, 12, 20, 100)
_LEVELS = Option(label="On top", value=False), Option(label="Beneath", value=True)
_UNDER = (Blank(key="under", kind="pick", prompt="If there is an overhang?", options=_LEVELS),)


def options(models: Iterable[Model]) -> tuple[Option, ...]:
    return tuple(Option(label=model.name, value=model.id) for model in models)


def model_blank(key: str, prompt: str, models: Iterable[Model]) -> Blank:
    return Blank(key=key, kind="model", prompt=prompt, options=options(models))


def spot_blank(scene: Scene[Any], model: Model, prompt: str, most: float | None = None) -> Blank:
    if scene.grid:
        return Blank(key="cell", kind="cell", prompt=prompt, cells=model.cells, most=most)
    return Blank(key="to", kind="point", prompt=prompt)


def offer(model: Model, label: str, do: str, *blanks: Blank, hint: str = "", **keys: Any) -> Offer:
    """Something that this model's side may have it do."""
    step = StepData(do=do, model=model.id, **keys)
    return Offer(label=label, step=step, blanks=blanks, side=model.side, hint=hint)


def correction(model: Model, label: str, do: str, *blanks: Blank, **keys: Any) -> Offer:
    step = StepData(do=do, model=model.id, **keys)
    return Offer(label=label, step=step, blanks=blanks, kind="correction")


def tool(label: str, do: str, *blanks: Blank, **keys: Any) -> Offer:
    return Offer(label=label, step=StepData(do=do, **keys), blanks=blanks, kind="tool")


def basic_offers(scene: Scene[Any]) -> Iterator[Offer]:
    deploying = scene.state.turns.deploying
    if deploying and {model.side for model in scene.on_table} == set(scene.sides):
        yield Offer(label="Begin", step=StepData(do="begin"), hint="Ends deployment.")
    overhangs = any(piece.kind == "overhang" for piece in scene.table.terrain)
    for model in scene.state.models:
        if not model.alive:
            yield correction(model, "Bring back", "set", alive=True)
            continue
        where = (spot_blank(scene, model, "Where?"), *_UNDER * overhangs)
        if deploying or model.away:
            yield offer(model, "Place", "place", *where)
        else:
            yield correction(model, "Put elsewhere", "place", *where)
        yield correction(model, "Correct a stat", "set", *_stat_blanks(*scene.stats(model)))
        yield correction(model, "Remove as a casualty", "remove")
    dice = tuple(Option(label=f"d{sides}", value=sides) for sides in USUAL_DICE)
    yield tool(
        "Roll dice",
        "roll",
        Blank(key="sides", kind="pick", prompt="Which die?", options=dice),
        Blank(key="count", kind="number", prompt="How many?", least=1, most=MOST_DICE),
    )


@lru_cache
def _stat_blanks(*stats: str) -> tuple[Blank, Blank]:
    names = tuple(Option(label=spoken(name), value=name) for name in stats)
    return (
        Blank(key="stat", kind="pick", prompt="Which stat?", options=names),
        Blank(key="value", kind="number", prompt="What should it be?", least=0),
    )


def target_offer(
    model: Model, label: str, do: str, prompt: str, targets: Sequence[Model]
) -> list[Offer]:
    """The offer of a step against one of the targets, if there are any."""
    return [offer(model, label, do, model_blank("target", prompt, targets))] if targets else []
