"""Lifting models chooses the casualties: whichever of a unit are taken off are its dead."""

from collections.abc import Iterable, Iterator
from typing import Any

from table.game.camera.seen import SeenPieces
from table.game.referee.referee import Referee, log_record
from table.game.storage.entries import Play
from table.game.storage.history import play_all
from table.rules.game import Game
from table.rules.offers import Unit
from table.rules.outcomes import Ruling
from table.rules.state import State


def owed(game: Game[Any], state: State, seen: SeenPieces) -> list[tuple[Unit, list[str]]]:
    """Each unit whose dead are still standing, with those dead."""
    dead = {one.id for one in state.models if not one.alive and one.id in seen.misplaced}
    standing = {model for model in dead if seen.models.get(model)}
    units = game.units(state) if standing else ()
    return [(unit, own) for unit in units if (own := [m for m in unit.models if m in standing])]


def falling_instead(
    game: Game[Any], state: State, seen: SeenPieces, lifted: Iterable[str]
) -> Iterator[tuple[Play, Ruling[Any]]]:
    """As many of the living models that were `lifted` as can fall in place of the standing dead.

    Each play is `carried` by the unit: it leaves the moves before it open, but is part of none.
    """
    for model in lifted:
        steps = (
            (unit.id, game.lifted_instead(state, model, casualty))
            for unit, dead in owed(game, state, seen)
            if model in unit.models
            for casualty in dead
        )
        for play in (Play(step=step, carried=unit) for unit, step in steps if step):
            [ruling] = play_all(game, state, [play])
            if ruling.ok:
                state = ruling.state
                yield play, ruling
                break


def choose_casualties(referee: Referee, seen: SeenPieces, in_sight: Iterable[str]) -> None:
    """It goes by what is off the board, and not by when, so it holds after an undo or correction.

    A player cannot tell whether the models that they lifted were the rules' own choice. So this
    is no step of its own to undo.
    """
    off = {m for m in seen.misplaced if m in seen.models and not seen.models[m]} - set(in_sight)
    lifted = [model.id for model in referee.state.models if model.on_table and model.id in off]
    for play, ruling in falling_instead(referee.game, referee.state, seen, lifted):
        record, undone = log_record(ruling, play), referee.cursor.undone
        referee.record_state(record, ruling.state, [play], chained=True, undone=undone)
