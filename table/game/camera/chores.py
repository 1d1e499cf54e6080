"""The differences between the table and the rules, as things for a player to do."""

import math
from collections.abc import Sequence
from typing import Any

from table.board.fields import Point
from table.board.lengths import show_length
from table.board.sightings import Stand
from table.board.table_file import TableFile
from table.game.camera.casualties import owed
from table.game.camera.seen import SeenPieces
from table.game.camera.tolerances import BUMP, BY_EYE, floor_at, pose_of, stands_at
from table.game.views.view import Chore
from table.rules.engine.words import capital, cell_name
from table.rules.game import Game
from table.rules.offers import Unit
from table.rules.state import Model, State

_BY_EYE_BUMPS = 3.0


def chores(game: Game[Any], state: State, seen: SeenPieces) -> tuple[Chore, ...]:
    choices = [pair for pair in owed(game, state, seen) if _has_a_choice(game, state, *pair)]
    counted = {model for _, dead in choices for model in dead}
    return (
        *(_casualty_chore(unit, dead, seen) for unit, dead in choices),
        *(chore for chore in _model_chores(game, state, seen) if chore.model not in counted),
        *_terrain_chores(game.table, state, seen),
    )


def goals(game: Game[Any], state: State, seen: SeenPieces) -> dict[str, Stand | None]:
    """With true heights, where each model that has a chore belongs. None is off the board."""
    return {
        model.id: _stand(game, state, model) if model.on_table else None
        for model in state.models
        if game.table.true_heights and model.id in seen.misplaced
    }


def _stand(game: Game[Any], state: State, model: Model) -> Stand:
    return Stand(model.at, game.card(state, model.id).z)


def _has_a_choice(game: Game[Any], state: State, unit: Unit, dead: Sequence[str]) -> bool:
    living = (one.id for one in state.models if one.on_table and one.id in unit.models)
    return any(game.lifted_instead(state, model, dead[0]) for model in living)


def _casualty_chore(unit: Unit, dead: Sequence[str], seen: SeenPieces) -> Chore:
    """It points at one that would do."""
    return Chore(
        key=f"unit:{unit.id}",
        text=f"Take any {len(dead)} of {unit.name} off the board.",
        model=dead[-1],
        stands=seen.models[dead[-1]],
        belongs=None,
        can_overrule=True,
    )


def _model_chores(game: Game[Any], state: State, seen: SeenPieces) -> list[Chore]:
    found = []
    for model in state.models:
        stands = seen.models.get(model.id)
        unseen = model.on_table and model.id not in seen.models
        if (model.id in seen.misplaced or unseen) and (stands or model.on_table):
            why = seen.misplaced.get(model.id, "")
            found.append(
                Chore(
                    key=f"model:{model.id}",
                    text=f"{why} {_task(game, state, model, stands, bool(why))}".strip(),
                    model=model.id,
                    stands=stands,
                    belongs=model.at if model.on_table else None,
                    can_overrule=model.id in seen.models,
                )
            )
    return found


def _task(game: Game[Any], state: State, model: Model, stands: Point | None, back: bool) -> str:
    if not model.on_table:
        return f"Take {model.name} off the board."
    place = f"in {cell_name(model.cell)}" if model.cell else "on the marked spot"
    if len(game.surfaces(state, model.at)) > 1:
        place += f" on {floor_at(game, state, _stand(game, state, model)).name}"
    if stands and not model.cell and (away := math.dist(stands, model.at)) > BUMP:
        place += f", {show_length(away, game.table.board.unit)} away"
    return f"Put {model.name} {'back ' if back else ''}{place}."


def _terrain_chores(table: TableFile, state: State, seen: SeenPieces) -> list[Chore]:
    names = {entry.id: entry.name or entry.id for entry in table.terrain}
    found = []
    for piece in (piece for piece in state.terrain if piece.id in seen.terrain):
        stands, belongs = seen.terrain[piece.id], pose_of(piece)
        if stands and piece.destroyed:
            text = f"{capital(names[piece.id])} is destroyed: take it off the board."
        elif belongs and not (stands and stands.near(belongs, _BY_EYE_BUMPS)):
            text = f"Put {names[piece.id]} back where the screen shows it."
            text += " If it is there, uncover its tag." * (table.true_heights and not stands)
        else:
            continue
        where = {"stands": stands and stands.at, "belongs": belongs and belongs.at}
        found.append(Chore.model_validate({"key": f"terrain:{piece.id}", "text": text, **where}))
    return found


def reused_miniatures(table: TableFile, state: State, seen: SeenPieces) -> dict[str, Point]:
    """Models that are wanted just where a dead one of their side and base stands.

    Players with few miniatures raise the next skeleton with the one that fell.
    """
    misplaced = [model for model in state.models if model.id in seen.misplaced]
    wanted = [model for model in misplaced if model.on_table and not seen.models.get(model.id)]
    return {
        model.id: at
        for spare in misplaced
        if not spare.alive and (at := seen.models.get(spare.id))
        for model in wanted
        if (model.side, model.base) == (spare.side, spare.base)
        and stands_at(table, model, at, BY_EYE)
    }
