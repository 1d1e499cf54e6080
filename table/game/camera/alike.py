"""Identical models of one unit. Any of their miniatures may stand for any of them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from table.board.sightings import ModelSighting
from table.game.camera.moves import can_reach, model_in
from table.game.camera.seen import SeenPieces
from table.game.camera.tolerances import BY_EYE, is_on_floor, stands_at
from table.rules.game import Game
from table.rules.state import Model, State

_ILLEGAL = 1e12
"""More than any sum of squared millimetres."""


def interchangeable(game: Game[Any], state: State, model: str, other: str) -> bool:
    """Whether it makes no difference which is which. The dead count as they were in life."""
    living = [one.id for one in state.models if one.id in (model, other) and one.alive]
    if len(living) == 2:
        return game.are_alike(state, model, other)
    if not any({model, other} <= set(unit.models) for unit in game.units(state)):
        return False
    start = game.start()
    return (
        {model, other} <= {one.id for one in start.models}
        and game.are_alike(start, model, other)
        and all(game.are_alike(state, one, one) for one in living)
    )


def kinds(game: Game[Any], state: State, models: Iterable[str]) -> list[list[str]]:
    """The models in their order, grouped with those that they are interchangeable with."""
    groups: list[list[str]] = []
    for model in models:
        fitting = (g for g in groups if all(interchangeable(game, state, model, one) for one in g))
        if group := next(fitting, None):
            group.append(model)
        else:
            groups.append([model])
    return groups


def is_back(game: Game[Any], state: State, model: Model, sighting: ModelSighting) -> bool:
    """Whether a miniature has been put, by eye, where a model stands or last stood."""
    model = model.updated(alive=True)
    near = stands_at(game.table, model, sighting.at, BY_EYE)
    return near and is_on_floor(game, state, model, sighting.z)


def stand_ins(
    game: Game[Any], state: State, seen: SeenPieces, sightings: Mapping[str, ModelSighting]
) -> Iterator[tuple[str, str]]:
    """Each model whose miniature has been put back in the place of an identical one, and that one.

    Only those that have a chore, or are dead, are put back. Any other has been moved.
    """
    loose = [
        model
        for model in state.models
        if model.id in seen.models and (model.id in seen.misplaced or not model.alive)
        if not (model.id in sightings and is_back(game, state, model, sightings[model.id]))
    ]
    for model in (one for one in loose if one.id in sightings):
        for other in loose:
            wanted = other.alive or not (model.alive or other.id in sightings)
            there = wanted and is_back(game, state, other, sightings[model.id])
            if there and interchangeable(game, state, model.id, other.id):
                yield model.id, other.id


def best_matching(
    game: Game[Any], state: State, models: Sequence[str], places: Sequence[ModelSighting]
) -> tuple[dict[str, str], int]:
    """Whose miniature each model should take, and how many of the moves are illegal even so.

    As few as can be are illegal, and then the moves are as even and short as can be. The models
    that are left over take the miniatures that are off the board.
    """
    starts = [model_in(state, model).at for model in models]
    costs = np.array([[math.dist(start, one.at) ** 2 for one in places] for start in starts])
    tried: set[tuple[int, int]] = set()
    # Finding a route is slow, so only the moves of the best matching so far are ruled on.
    while untried := (pairs := _cheapest(costs)) - tried:
        tried |= untried
        for row, column in untried:
            alone = _without(state, set(models) - {models[row]})
            if not can_reach(game, alone, replace(places[column], id=models[row])):
                costs[row, column] += _ILLEGAL
    givers = {models[row]: places[column].id for row, column in pairs}
    spare = [model for model in models if model not in givers.values()]
    unplaced = [model for model in models if model not in givers]
    givers |= zip(unplaced, spare, strict=True)
    return givers, sum(int(costs[pair] >= _ILLEGAL) for pair in pairs)


def _cheapest(costs: NDArray[np.float64]) -> set[tuple[int, int]]:
    rows, columns = linear_sum_assignment(costs)
    return set(zip(rows.tolist(), columns.tolist(), strict=True))


def _without(state: State, lifted: set[str]) -> State:
    models = (one.updated(away=True) if one.id in lifted else one for one in state.models)
    return state.updated(models=tuple(models))
