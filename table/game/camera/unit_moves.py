"""A unit that is moved model by model makes one move, with one line in the log and one undo.

Each model's move is ruled on and saved by itself. The unit's moves are then saved again as one.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from table.game.camera.moves import open_moves
from table.game.referee.referee import Referee
from table.game.referee.unit_wording import record_of
from table.game.storage.entries import Entry, Play
from table.game.storage.history import play_all
from table.game.storage.log import RulingRecord
from table.rules.offers import Unit
from table.rules.outcomes import Ruling
from table.rules.state import State


def units_of(referee: Referee, models: Collection[str]) -> list[Unit]:
    """The units of several models that these are in."""
    units = referee.game.units(referee.state) if models else ()
    return [unit for unit in units if unit.models[1:] and not set(unit.models).isdisjoint(models)]


def is_lift(referee: Referee, play: Play) -> bool:
    """Whether the camera saw a model taken off, as one more casualty."""
    model = play.step.model
    return bool(model and play.step == referee.game.lifted(referee.state, model))


@dataclass(frozen=True)
class Rewind:
    """The game without some of the moves that are still open."""

    basis: int
    plays: tuple[Play, ...]
    state: State

    def save(self, referee: Referee, unit: Unit, text: str, chained: bool = False) -> None:
        record = RulingRecord(do="take-back", ok=True, text=text, unit=unit.id)
        referee.record_state(record, self.state, self.plays, basis=self.basis, chained=chained)


def rewind(referee: Referee, is_dropped: Callable[[Play], bool]) -> Rewind | None:
    """None if another move depends on one of them."""
    basis, run = open_moves(referee)
    dropped = list(filter(is_dropped, run))
    if not dropped:
        return Rewind(referee.cursor.head, (), referee.state)
    first = min(play.ruling for play in dropped)
    start, later = referee.history.plays_since(referee.cursor.head, first)
    state = referee.history.position(start).state
    rulings = play_all(referee.game, state, (play for play in later if play not in dropped))
    if not all(ruling.ok for ruling in rulings):
        return None
    kept = tuple(play for play in run if play not in dropped)
    return Rewind(basis, kept, rulings[-1].state if rulings else state)


def gather(referee: Referee, unit: Unit) -> Entry | None:
    """Make one line of the unit's open moves, unless they are one already.

    It goes after the other open moves, so it is the first to be undone.
    """

    def is_own(play: Play) -> bool:
        return play.carried in unit.models and not (play.faces or is_lift(referee, play))

    basis, run = open_moves(referee)
    if referee.cursor.waiting or not any(map(is_own, run)):
        return None
    while _is_rewind(referee, basis, unit) and not referee.history.change(basis).plays:
        basis = next(referee.history.backwards(basis))[0]
    head = referee.position.change
    for start, done, passed in reversed(list(_starts(referee, unit, basis, run, is_own))):
        own = [play for play in run[done:] if is_own(play)]
        others = [play for play in run[done:] if not is_own(play)]
        if not own or (head.parent == start and {p.ruling for p in run[done:]} == {passed[0]}):
            return None
        rulings = play_all(referee.game, referee.history.position(start).state, [*others, *own])
        if all(ruling.ok for ruling in rulings):
            told = (p.told_in for number in passed for p in referee.history.change(number).plays)
            replaced = {*passed, *told} - {play.told_in for play in (*run[:done], *others)}
            start = _save_again(referee, start, others, rulings[: len(others)])
            return _save_line(referee, start, own, rulings[len(others) :], replaced)
    return None


def _starts(
    referee: Referee, unit: Unit, basis: int, run: Sequence[Play], is_own: Callable[[Play], bool]
) -> Iterator[tuple[int, int, list[int]]]:
    """The entries that the line could follow, newest first, as far back as it needs to go.

    With each are how many plays of the `run` it rests on, and the entries since it.
    """
    number: int | None = referee.cursor.head
    passed: list[int] = []
    while number and number >= basis:
        plays = referee.history.plays_since(number, basis + 1)[1] if number > basis else []
        if plays == list(run[: len(plays)]) and not _is_rewind(referee, number, unit):
            yield number, len(plays), list(passed)
            if not any(map(is_own, plays)):
                return
        if referee.journal.entry(number).ruling.do in ("correct", "overrule"):
            return  # it must stay a step of its own to undo
        passed.append(number)
        number = referee.history.change(number).parent


def _is_rewind(referee: Referee, number: int, unit: Unit) -> bool:
    """The unit's line takes its place, and that of all that it took back."""
    ruling = referee.journal.entry(number).ruling
    return ruling.do == "take-back" and (ruling.model_extra or {}).get("unit") == unit.id


def _save_again(
    referee: Referee, start: int, plays: Sequence[Play], rulings: Sequence[Ruling[Any]]
) -> int:
    """Other pieces' moves keep their lines, but each needs a state for an undo to go back to."""
    for _, pairs in groupby(zip(plays, rulings, strict=True), lambda pair: pair[0].told_in):
        told, its = zip(*pairs, strict=True)
        first = referee.journal.entry(told[0].ruling).change
        record, chained = record_of(referee.game, told, its), bool(first and first.chained)
        start = referee.record_state(
            record, its[-1].state, told, parent=start, chained=chained
        ).number
        referee.journal.unlist([start])
    return start


def _save_line(
    referee: Referee,
    start: int,
    plays: Sequence[Play],
    rulings: Sequence[Ruling[Any]],
    replaced: Collection[int],
) -> Entry:
    record = record_of(referee.game, plays, rulings).updated(replaces=sorted(replaced))
    referee.journal.unlist(replaced)
    anew = [play.updated(ruling=0, retold=0) for play in plays]
    return referee.record_state(record, rulings[-1].state, anew, parent=start)
