"""What should glow on the board, for a state and whatever is being pointed at."""

from collections.abc import Iterable
from typing import Any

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


def state_glows(
    game: Game[Any], state: State, drawing: Drawing, aiming: str | None = None
) -> tuple[Glow, ...]:
    """`aiming` is the side that aims `drawing`, whose models inside it are warned."""
    models = {model.id: model for model in state.models}

    def around(meaning: Meaning, ids: Iterable[str]) -> list[Glow]:
        found = (models[name] for name in ids if name in models)
        return [_spot(game, meaning, model, model.at) for model in found]

    zones, turn = game.zones(state).items(), game.turn(state)
    movers = turn.models if turn.shows_reach else ()
    friends = [name for name in drawing.struck if drawing.area and models[name].side == aiming]
    glows = [
        *(Glow(meaning="zone", outlines=zone, side=side) for side, zone in zones),
        *(
            Glow(meaning="zone", outlines=outlines(base_shape(_OBJECTIVE, one.at)), side=one.side)
            for one in game.objectives(state)
        ),
        *(Glow(meaning="reach", outlines=game.reach(state, m), side=turn.side) for m in movers),
        Glow(meaning="area", outlines=drawing.area),
        *around("active", turn.models),
        *around("warning", friends),
        *around("hit", drawing.hurt),
        *around("fall", drawing.fallen),
    ]
    return tuple(glow for glow in glows if glow.outlines)


def chore_glows(game: Game[Any], state: State, chores: Iterable[Chore]) -> tuple[Glow, ...]:
    """Each chore lights where its model belongs or, if that is off the board, where it stands."""
    models = {model.id: model for model in state.models}
    return tuple(
        _spot(game, "chore", models[chore.model], at)
        for chore in chores
        if chore.model and (at := chore.belongs or chore.stands)
    )


def _spot(game: Game[Any], meaning: Meaning, model: Model, at: Point) -> Glow:
    grid = game.table.board.grid
    shape: tuple[Outline, ...]
    if grid:
        shape = (grid.outline(grid.cell_at(at, model.cells), model.cells),)
    else:
        shape = outlines(base_shape(2 * (base_radius(model.base) + _HALO), at))
    return Glow(meaning=meaning, outlines=shape, side=model.side)
