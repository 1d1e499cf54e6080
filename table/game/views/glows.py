"""What should glow on the board, for a state and whatever is being pointed at."""

from collections.abc import Iterable
from typing import Any, get_args

from table.board.fields import Point
from table.board.glow import Glow, Meaning
from table.board.shapes import Outline, base_radius, base_shape, outlines
from table.game.views.view import Chore
from table.rules.game import Game
from table.rules.outcomes import Drawing
from table.rules.state import Model, State

# Wide enough to take in a ring of LEDs around the base.
_HALO = 12.0
_OBJECTIVE = 40.0


def state_glows(game: Game[Any], state: State) -> tuple[Glow, ...]:
    """What is lit for as long as the state lasts: zones, objectives, and the models that act."""
    zones, turn = game.zones(state).items(), game.turn(state)
    movers = turn.models if turn.shows_reach else ()
    glows = [
        *(Glow(meaning="zone", outlines=zone, side=side) for side, zone in zones),
        *(
            Glow(meaning="zone", outlines=outlines(base_shape(_OBJECTIVE, one.at)), side=one.side)
            for one in game.objectives(state)
        ),
        *(Glow(meaning="reach", outlines=game.reach(state, m), side=turn.side) for m in movers),
        *_around(game, state, "active", turn.models),
    ]
    return tuple(glow for glow in glows if glow.outlines)


def with_drawing(
    lit: Iterable[Glow], game: Game[Any], state: State, drawing: Drawing, aiming: str | None = None
) -> tuple[Glow, ...]:
    """Add a step's area and victims to `lit`. Models of the side `aiming` it are warned."""
    own = {model.id for model in state.models if model.side == aiming}
    friends = [name for name in drawing.struck if drawing.area and name in own]
    glows = [
        *lit,
        Glow(meaning="area", outlines=drawing.area),
        *_around(game, state, "warning", friends),
        *_around(game, state, "hit", drawing.hurt),
        *_around(game, state, "fall", drawing.fallen),
    ]
    glows.sort(key=lambda glow: get_args(Meaning).index(glow.meaning))
    return tuple(glow for glow in glows if glow.outlines)


def chore_glows(game: Game[Any], state: State, chores: Iterable[Chore]) -> tuple[Glow, ...]:
    """Each chore lights where its model belongs or, if that is off the board, where it stands."""
    models = {model.id: model for model in state.models}
    return tuple(
        _spot(game, "chore", models[chore.model], at)
        for chore in chores
        if chore.model and (at := chore.belongs or chore.stands)
    )


def _around(game: Game[Any], state: State, meaning: Meaning, ids: Iterable[str]) -> list[Glow]:
    models = {model.id: model for model in state.models}
    return [_spot(game, meaning, models[name], models[name].at) for name in ids if name in models]


def _spot(game: Game[Any], meaning: Meaning, model: Model, at: Point) -> Glow:
    grid = game.table.board.grid
    shape: tuple[Outline, ...]
    if grid:
        shape = (grid.outline(grid.cell_at(at, model.cells), model.cells),)
    else:
        shape = outlines(base_shape(2 * (base_radius(model.base) + _HALO), at))
    return Glow(meaning=meaning, outlines=shape, side=model.side)
