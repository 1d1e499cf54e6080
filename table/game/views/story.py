"""A game as it finally stood: each step and measurement that still counts, in its place."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from table.game.referee.standing import Standing
from table.game.referee.unit_wording import record_of
from table.game.storage.entries import Play, StateChange
from table.game.storage.history import History, Position, play_again, rulings_on
from table.game.storage.journal import Journal
from table.game.storage.log import LoggedRuling
from table.rules.state import State


@dataclass(frozen=True)
class Moment:
    """One ruling of the story, and where to find the game just after it."""

    ruling: LoggedRuling
    entry: int
    """The entry that holds its rules and, unless `state` is given, its state."""
    state: State | None = None
    """For a step that a correction played again, whose state was never saved."""
    first_told: int | None = None
    """For such a step, the number that its ruling had when it was played."""

    def position(self, history: History) -> Position:
        position = history.position(self.entry)
        return replace(position, state=self.state) if self.state else position


def story_of(journal: Journal, history: History) -> list[Moment]:
    """Oldest first, and with no secret ruling."""
    head = journal.last().cursor.head
    rows = Standing(journal, history).mark(journal.rulings(), head)
    public = {row.number: row for row in rows}
    changes = dict(reversed(list(history.rested_on(head))))
    steps = [
        moment
        for number, change in changes.items()
        for moment in _moments_in(number, change, history, public)
    ]
    told = {moment.ruling.number for moment in steps}
    asides: list[tuple[int, Moment]] = []
    for row in rows:
        if row.number in told or not _is_an_aside(row):
            continue
        made_on = journal.entry(row.number).cursor.head
        if made_on in changes:
            place = bisect_right(steps, made_on, key=lambda step: step.entry)
            asides.append((place, Moment(row, made_on)))
        elif moved := _on_the_changed_game(row, steps, history):
            asides.append(moved)
    ordered = sorted([*enumerate(steps, 1), *asides], key=lambda pair: pair[0])
    return [moment for _, moment in ordered]


def _moments_in(
    entry: int, change: StateChange, history: History, public: dict[int, LoggedRuling]
) -> Iterator[Moment]:
    own = public.get(entry)
    if all(play.ruling == entry for play in change.plays):
        if own and (change.plays or change.basis is None):
            yield Moment(own, entry)
        return
    start = history.position(change.basis or 1)
    replayed = zip(change.plays, rulings_on(start.game, start.state, change.plays), strict=True)
    for number, told in groupby(replayed, lambda pair: pair[0].told_in):
        plays, rulings = zip(*told, strict=True)
        if (row := public.get(number)) is None:
            continue
        if row.do == "correct" or not row.stands:
            # The log has these words only inside a correction's, or, in format 1, not at all.
            record = record_of(start.game, plays, rulings)
            row = LoggedRuling(**record.as_json(), number=number, time=row.time, stands=True)
        state = None if plays[-1] is change.plays[-1] else rulings[-1].state
        yield Moment(row.updated(drawing=rulings[-1].drawing), entry, state, plays[0].ruling)


def _is_an_aside(row: LoggedRuling) -> bool:
    """A range, a sight check or a template is no step. Nor, in format 1, was a plain roll."""
    tells = row.drawing.line or row.drawing.area or (row.do == "roll" and row.rolls)
    return bool(tells and row.ok and row.stands and not row.amends)


def _on_the_changed_game(
    aside: LoggedRuling, steps: Sequence[Moment], history: History
) -> tuple[int, Moment] | None:
    """For one made before an undo or a correction: how many steps it follows, if it is still so."""
    first_told = (step.first_told or step.entry for step in steps)
    place = max((n for n, told in enumerate(first_told, 1) if told < aside.number), default=0)
    moment = replace(steps[place - 1], ruling=aside) if place else Moment(aside, 1)
    if aside.step and not aside.rolls:
        position = moment.position(history)
        now = play_again(position.game, position.state, Play(step=aside.step))
        if now is None or (now.text, now.drawing) != (aside.text, aside.drawing):
            return None
    return place, moment
