"""Making the view of a position, for the live table and for replays alike."""

from collections.abc import Sequence
from typing import Any

from table.devices.led_colours import side_colours
from table.game.referee.referee import Referee, on_the_clock
from table.game.referee.wording import prompt_for
from table.game.storage.entries import Waiting
from table.game.storage.history import Position
from table.game.storage.journal import Journal
from table.game.storage.log import LoggedRuling
from table.game.views.glows import state_glows, with_drawing
from table.game.views.storeys import Storeys
from table.game.views.terrain import storeys_of, terrain_views
from table.game.views.view import (
    AskedRoll,
    ClockView,
    GameView,
    ModelView,
    PositionView,
    SideView,
    TerrainView,
    WantedDie,
)
from table.rules.game import Game
from table.rules.outcomes import Drawing, RollRequest, Ruling
from table.rules.state import Model, State
from table.rules.step_data import StepData

RULINGS_SHOWN = 40


def spectator_view(
    journal: Journal, position: Position, number: int, rulings: Sequence[LoggedRuling]
) -> GameView:
    """What a spectator saw of `position` just after entry `number`, with no camera or devices."""
    game, state, drawing = position.game, position.state, drawing_of(rulings)
    return GameView(
        **dict(position_view(position)),
        game=game_id(journal),
        number=number,
        viewer=None,
        rulings=tuple(rulings),
        drawing=drawing,
        glows=with_drawing(state_glows(game, state), game, state, drawing),
    )


def position_view(
    position: Position, terrain: tuple[TerrainView, ...] | None = None
) -> PositionView:
    """Give `terrain` if it is known from an earlier position."""
    game, state, table = position.game, position.state, position.game.table
    pictured = {entry.id for entry in table.model if entry.portrait}
    colours = side_colours(sides_of(position))
    terrain = terrain_views(game, state) if terrain is None else terrain
    storeys = storeys_of(terrain if table.true_heights else ())
    return PositionView(
        name=table.name or "Smart Table",
        rules=table.rules,
        true_heights=table.true_heights,
        board=table.board,
        sides=tuple(SideView(id=side, colour=colour) for side, colour in colours.items()),
        turn=game.turn(state),
        models=tuple(_model(game, state, one, one.id in pictured, storeys) for one in state.models),
        terrain=terrain,
        objectives=game.objectives(state),
        units=game.units(state),
        lone_player=game.lone_player(state),
    )


def game_id(journal: Journal) -> str:
    """Tells one game from another: the time at which it began."""
    return str(journal.entry(1).ruling.time)


def sides_of(position: Position) -> list[str]:
    """The table file's sides in their order, and then any that joined in play."""
    models = position.game.table.model, position.state.models
    return list(dict.fromkeys(model.side for some in models for model in some))


def drawing_of(rulings: Sequence[LoggedRuling]) -> Drawing:
    return rulings[-1].drawing if rulings else Drawing()


def asked(waiting: Waiting | None) -> AskedRoll | None:
    if waiting is None or not isinstance(waiting.request, RollRequest):
        return None
    slots = zip(waiting.request.dice, waiting.filled, strict=True)
    dice = tuple(WantedDie(**die.model_dump(), face=face) for die, face in slots)
    return AskedRoll(
        text=prompt_for(waiting),
        dice=dice,
        can_cancel=not waiting.play.due,
        by=waiting.play.by,
        so_far=waiting.request.so_far,
        tally=waiting.request.tally,
        adjustments=tuple(option.label for option in waiting.request.adjustments),
    )


def clock_view(referee: Referee) -> ClockView | None:
    if (clock := referee.clock) is None:
        return None
    sides = sides_of(referee.position)
    return ClockView(
        seconds=clock.seconds,
        left={side: round(clock.seconds - clock.spent.get(side, 0), 1) for side in sides},
        side=on_the_clock(referee.cursor, referee.position),
        paused=not clock.running,
    )


def _model(
    game: Game[Any], state: State, model: Model, portrait: bool, storeys: Storeys
) -> ModelView:
    look = game.rule(state, StepData(do="look", model=model.id))
    assert isinstance(look, Ruling)
    own = {"id", "name", "side", "alive", "at", "angle", "base", "height", "cells", "altitude"}
    card = game.card(state, model.id)
    storey, ceiling = (0, None) if model.away else storeys.at(model.at, card.z + model.altitude)
    return ModelView.model_validate(
        model.model_dump(include=own)
        | dict(card)
        | look.facts
        | {"on_table": model.on_table, "portrait": portrait, "storey": storey, "ceiling": ceiling}
    )
