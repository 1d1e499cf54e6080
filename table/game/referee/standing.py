"""Which rulings still stand. It is worked out from the journal, whose entries never change."""

from collections.abc import Sequence
from dataclasses import dataclass

from table.game.referee.rewriting import rewrite
from table.game.referee.wording import CHOICE
from table.game.storage.entries import Entry, Play, StateChange
from table.game.storage.history import History
from table.game.storage.journal import Journal
from table.game.storage.log import LoggedRuling


@dataclass(frozen=True, slots=True)
class _Link:
    """As much of an entry with a state as says which rulings that state rests on."""

    parent: int
    basis: int
    told: tuple[int, ...]
    """The rulings that tell of its plays."""
    played: tuple[int, ...]
    """The rulings that first told of them."""
    lenient: tuple[Play, ...]
    amends: int | None
    replaced: tuple[int, ...]
    """The rulings that it strikes out, changes or drops."""


class Standing:
    """Marks rulings as standing or not. It reads each entry once, and only as far back as asked."""

    def __init__(self, journal: Journal, history: History) -> None:
        self._journal, self._history = journal, history
        self._links: dict[int, _Link | None] = {}

    def forget_after(self, number: int) -> None:
        """Later entries were never saved, so their numbers will be used again."""
        self._links = {key: link for key, link in self._links.items() if key <= number}

    def mark(self, rulings: Sequence[LoggedRuling], head: int) -> list[LoggedRuling]:
        """Give each its `stands`, for the game whose state is that of entry `head`."""
        oldest = min((ruling.number for ruling in rulings), default=head)
        counting, lenient = self._counting(head, oldest)

        def stands(ruling: LoggedRuling) -> bool:
            if not ruling.ok:
                return not any(_overrules(play, ruling) for play in lenient)
            if ruling.do == "answer" and (ruling.model_extra or {}).get("question") == CHOICE:
                return self.ruling_that_used(ruling.number, head) is not None
            is_a_step = ruling.amends is not None or self._link(ruling.number) is not None
            return ruling.number in counting or not is_a_step

        return [ruling.updated(stands=stands(ruling), by=ruling.by) for ruling in rulings]

    def _counting(self, head: int, oldest: int) -> tuple[set[int], list[Play]]:
        """The rulings from `oldest` on that made the state, and the plays that were let pass."""
        counting: set[int] = set()
        lenient: list[Play] = []
        number = head
        while number >= oldest and (link := self._link(number)):
            counting.update(link.told)
            lenient += link.lenient
            number = link.basis
        # A ruling that tells of no play, such as a striking out, stands until it is undone.
        number = head
        replaced: set[int] = set()
        while number >= oldest and (link := self._link(number)):
            if number not in link.told and link.amends not in replaced:
                counting.add(number)
            replaced.update(link.replaced)
            number = link.parent
        return counting - replaced, lenient

    def ruling_that_used(self, answer: int, head: int) -> int | None:
        """The ruling that took the choice or the dice given just after entry `answer`.

        None if they no longer count. For the step that still waits, the number of the next entry.
        """
        later: list[int] = []
        number = head
        while number > answer and (link := self._link(number)):
            later += (ruling for ruling in link.played if ruling > answer)
            number = link.basis
        # Nothing else can be played while a step waits, so only the next one can have used it.
        ruling = min(later, default=self._journal.last().number + 1)
        earlier: int | None = ruling - 1
        while earlier and earlier > answer:
            waiting = self._journal.entry(earlier).cursor.waiting
            earlier = waiting.before if waiting else None
        return ruling if earlier == answer else None

    def _link(self, number: int) -> _Link | None:
        if number not in self._links:
            entry = self._journal.entry(number)
            self._links[number] = self._link_of(entry, entry.change) if entry.change else None
        return self._links[number]

    def _link_of(self, entry: Entry, change: StateChange) -> _Link:
        ruling = entry.ruling
        replaced: tuple[int, ...] = ()
        if ruling.do in ("correct", "overrule") and ruling.amends:
            named = "affects" in ruling.model_fields_set
            affected = ruling.affects if named else self._affected(ruling.amends, change)
            replaced = (ruling.amends, *affected)
        return _Link(
            parent=change.parent or 0,
            basis=change.basis or change.parent or 0,
            told=tuple(play.told_in for play in change.plays),
            played=tuple(play.ruling for play in change.plays),
            lenient=tuple(play for play in change.plays if play.lenient),
            amends=ruling.amends,
            replaced=replaced,
        )

    def _affected(self, amended: int, change: StateChange) -> tuple[int, ...]:
        """A correction saved in format 1 does not say which rulings it made untrue."""
        basis, plays = self._history.plays_since(change.parent or 1, amended)
        start = self._history.position(basis)
        faces = next((play.faces for play in change.plays if play.ruling == amended), None)
        replayed = rewrite(start.game, start.state, plays, amended, faces).plays
        return tuple(one.play.ruling for one in replayed if one.outcome_differs)


def _overrules(play: Play, refusal: LoggedRuling) -> bool:
    """The play's step may have gained keys since, from the questions that it asked."""
    step = refusal.step
    return play.ruling > refusal.number and step is not None and step.items() <= play.step.items()
