"""Making the view of a position, for the live table and for replays alike."""

from collections.abc import Sequence
from typing import Any

from table.board.fields import Json
from table.board.pieces import TerrainEntry
from table.board.shapes import placed
from table.devices.led_colours import side_colours
from table.game.referee.wording import prompt_for
from table.game.storage.entries import Waiting
from table.game.storage.history import Position
from table.game.storage.journal import Journal
from table.game.views.glows import state_glows
from table.game.views.view import AskedRoll, GameView, ModelView, SideView, TerrainView, WantedDie
from table.rules.game import Game
from table.rules.outcomes import Drawing, RollRequest, Ruling
from table.rules.state import Model, Piece, State

RULINGS_SHOWN = 40


def view_of(journal: Journal, position: Position, number: int, *, lit: bool = True) -> GameView:
    """What a spectator sees of `position`, as of entry `number`, with nothing of the live table.

    The glows are half its cost, and are left out unless it is `lit`.
    """
    game, state, table = position.game, position.state, position.game.table
    rulings = journal.latest_rulings(RULINGS_SHOWN, until=number)
    drawing = drawing_of(rulings)
    entries = {entry.id: entry for entry in table.terrain}
    pictured = {entry.id for entry in table.model if entry.portrait}
    colours = side_colours([m.side for m in table.model] + [m.side for m in state.models])
    return GameView(
        game=str(journal.entry(1).ruling["time"]),
        number=number,
        name=table.name or "Smart Table",
        rules=table.rules,
        board=table.board,
        sides=tuple(SideView(id=side, colour=colour) for side, colour in colours.items()),
        viewer=None,
        turn=game.turn(state),
        models=tuple(_model(game, state, model, model.id in pictured) for model in state.models),
        terrain=tuple(
            terrain_view(entries[piece.id], piece)
            for piece in state.terrain
            if piece.at and not piece.destroyed
        ),
        rulings=tuple(rulings),
        drawing=drawing,
        glows=state_glows(game, state, drawing) if lit else (),
        objectives=game.objectives(state),
    )


def drawing_of(rulings: Sequence[Json]) -> Drawing:
    return Drawing.model_validate(rulings[-1].get("drawing", {}) if rulings else {})


def asked(waiting: Waiting | None) -> AskedRoll | None:
    if waiting is None or not isinstance(waiting.request, RollRequest):
        return None
    slots = zip(waiting.request.dice, waiting.filled, strict=True)
    dice = tuple(WantedDie(**die.model_dump(), face=face) for die, face in slots)
    return AskedRoll(text=prompt_for(waiting), dice=dice, can_cancel=not waiting.play.due)


def _model(game: Game[Any], state: State, model: Model, portrait: bool) -> ModelView:
    look = game.rule(state, {"do": "look", "model": model.id})
    assert isinstance(look, Ruling)
    own = {"id", "name", "side", "alive", "at", "angle", "base", "height", "cells"}
    return ModelView.model_validate(
        model.model_dump(include=own)
        | dict(game.card(state, model.id))
        | look.facts
        | {"on_table": model.on_table, "portrait": portrait}
    )


def terrain_view(entry: TerrainEntry, piece: Piece) -> TerrainView:
    assert piece.at
    pose = piece.at, piece.angle
    return TerrainView(
        id=entry.id,
        name=entry.name or entry.id,
        kind=entry.kind,
        traits=entry.traits,
        at=piece.at,
        angle=piece.angle,
        outline=placed(entry.outline, *pose),
        height=entry.height,
        pathways={pathway.id: placed(pathway.ends, *pose) for pathway in entry.pathways},
        openings=placed((opening.at for opening in entry.openings), *pose),
        door=entry.door and ("open" if piece.open else "closed"),
        drawn=entry.drawn,
    )
