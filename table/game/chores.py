"""The differences between the table and the rules, as things for a player to do."""

import math

from table.board.fields import Point
from table.board.lengths import show_length
from table.board.table_file import TableFile
from table.game.agreement import pose_of
from table.game.spotter import Seen
from table.game.view import Chore
from table.game.words import sentence
from table.rules.state import Model, State

_BY_EYE_BUMPS = 3.0


def chores(table: TableFile, state: State, seen: Seen) -> tuple[Chore, ...]:
    return (*_model_chores(table, state, seen), *_terrain_chores(table, state, seen))


def _model_chores(table: TableFile, state: State, seen: Seen) -> list[Chore]:
    found = []
    for model in state.models:
        stands = seen.models.get(model.id)
        unseen = model.on_table and model.id not in seen.models
        if (model.id in seen.misplaced or unseen) and (stands or model.on_table):
            why = seen.misplaced.get(model.id, "")
            found.append(
                Chore(
                    key=f"model:{model.id}",
                    text=f"{why} {_task(table, model, stands, bool(why))}".strip(),
                    model=model.id,
                    stands=stands,
                    belongs=model.at if model.on_table else None,
                    can_overrule=model.id in seen.models,
                )
            )
    return found


def _task(table: TableFile, model: Model, stands: Point | None, back: bool) -> str:
    if not model.on_table:
        return f"Take {model.name} off the board."
    place = f"in cell {model.cell[0]}, {model.cell[1]}" if model.cell else "on the marked spot"
    if stands and not model.cell:
        place += f", {show_length(math.dist(stands, model.at), table.board.unit)} away"
    return f"Put {model.name} {'back ' if back else ''}{place}."


def _terrain_chores(table: TableFile, state: State, seen: Seen) -> list[Chore]:
    names = {entry.id: entry.name or entry.id for entry in table.terrain}
    found = []
    for piece in (piece for piece in state.terrain if piece.id in seen.terrain):
        stands, belongs = seen.terrain[piece.id], pose_of(piece)
        if stands and piece.destroyed:
            text = f"{sentence(names[piece.id])} is destroyed: take it off the board."
        elif belongs and not (stands and stands.near(belongs, _BY_EYE_BUMPS)):
            text = f"Put {names[piece.id]} back where the screen shows it."
        else:
            continue
        where = {"stands": stands and stands.at, "belongs": belongs and belongs.at}
        found.append(Chore.model_validate({"key": f"terrain:{piece.id}", "text": text, **where}))
    return found
