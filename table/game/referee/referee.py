"""Takes steps and dice, asks the rules, and saves each ruling in the journal."""

import random
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from typing import Any

from table.game.referee.wording import prompt_for
from table.game.storage.entries import Cursor, Entry, Play, StateChange, Waiting
from table.game.storage.history import History, Position
from table.game.storage.journal import Journal
from table.game.storage.log import LoggedRuling, RulingRecord
from table.rules.game import Game
from table.rules.outcomes import ChoiceRequest, RollRequest, Ruling
from table.rules.state import State

HIDDEN_DICE = "The table rolls those dice unseen, so nobody may choose them."

_CHANCE = random.SystemRandom()


def roll_die(sides: int) -> int:
    return _CHANCE.randint(1, sides)


def start_journal(journal: Journal, game: Game[Any]) -> None:
    """Make an empty journal into a game at its start."""
    ruling = LoggedRuling(number=1, time=time.time(), do="start", ok=True, text="A new game.")
    with journal.transaction():
        journal.create_tables()
        change = StateChange(setup=journal.add_setup(game.record()))
        entry = Entry(number=1, ruling=ruling, cursor=Cursor(), listed=False, change=change)
        journal.add(entry, game.start().model_dump_json())


class Referee:
    """Holds a game's present state and adds to its journal. Write only inside `transaction`."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.history = History(journal)
        self.last = journal.last()
        self.position = self.history.position(self.cursor.head)

    @property
    def cursor(self) -> Cursor:
        return self.last.cursor

    @property
    def game(self) -> Game[Any]:
        return self.position.game

    @property
    def state(self) -> State:
        return self.position.state

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One action and all that follows from it: saved whole, or forgotten whole."""
        before = self.last, self.position
        try:
            with self.journal.transaction():
                yield
        except BaseException:
            self.last, self.position = before
            raise

    def play(self, play: Play) -> Entry:
        """Rule on a step, or begin to wait for its dice."""
        play = play.model_copy(update={"lenient": play.lenient or self.cursor.advisory})
        if play.faces and self._fixes_a_hidden_die(play):
            return self.refuse(play.step.do, "hidden-dice", HIDDEN_DICE)
        waiting = self.cursor.waiting
        if waiting and waiting.begun and not self._changes_nothing(play):
            advice = "Finish that first, or cancel it."
            return self.refuse(play.step.do, "waiting", f"{prompt_for(waiting)} {advice}")
        return self._rule(play)

    def _fixes_a_hidden_die(self, play: Play) -> bool:
        """Whoever chose the face of a blind draw would know what was drawn."""
        used = 0
        while used < len(play.faces):
            outcome = self.game.rule(self.state, play.step, play.faces[:used], lenient=play.lenient)
            if not isinstance(outcome, RollRequest):
                return False
            if any(die.hidden for die in outcome.dice):
                return True
            used += len(outcome.dice)
        return False

    def _changes_nothing(self, play: Play) -> bool:
        outcome = self.game.rule(self.state, play.step, play.faces, lenient=play.lenient)
        return isinstance(outcome, Ruling) and outcome.state is self.state

    def _rule(self, play: Play, *, awaited: bool = False) -> Entry:
        # A step that comes with its faces is a scenario's, whose choices have their defaults.
        asking = awaited or not play.faces
        rule = partial(self.game.rule, self.state, play.step, lenient=play.lenient, asking=asking)
        outcome = rule(play.faces)
        while isinstance(outcome, RollRequest) and outcome.dice[0].hidden:
            unseen = takewhile(lambda die: die.hidden, outcome.dice)
            faces = (*play.faces, *(roll_die(die.sides) for die in unseen))
            play, outcome = play.model_copy(update={"faces": faces}), rule(faces)
        if not isinstance(outcome, Ruling):
            filled = (None,) * len(outcome.dice) if isinstance(outcome, RollRequest) else ()
            return self.wait(Waiting(play=play, request=outcome, filled=filled))
        if outcome.state is self.state:
            return self.record_ruling(
                outcome, play, waiting=None if awaited else self.cursor.waiting
            )
        return self.record_state(
            log_record(outcome, play),
            outcome.state,
            [play],
            chained=play.due and not awaited,
            secret=outcome.secret,
        )

    def take_due_step(self) -> bool:
        """Take the step that nobody has to choose, if there is one. Did that change the game?"""
        head = self.cursor.head
        if step := None if self.cursor.waiting else self.game.due(self.state):
            self._rule(Play(step=step, due=True))
        return self.cursor.head != head

    def has_moved_on(self, seen: int) -> bool:
        """Whether the state, or what is waited for, has changed since entry `seen`."""
        if not 1 <= seen <= self.last.number:
            return True
        then = self.journal.entry(seen).cursor
        return (then.head, _wanted(then)) != (self.cursor.head, _wanted(self.cursor))

    def wait(self, waiting: Waiting) -> Entry:
        step = waiting.play.step
        record = RulingRecord(do=step.do, ok=True, waiting=True, text=prompt_for(waiting))
        return self.write(record, listed=False, waiting=waiting)

    def roll(self, slot: int, face: int) -> Entry:
        """Give a face for one of the dice being waited for."""
        waiting = self.cursor.waiting
        assert waiting
        filled = (*waiting.filled[:slot], face, *waiting.filled[slot + 1 :])
        if None in filled:
            return self.wait(waiting.model_copy(update={"filled": filled}))
        play = waiting.play.model_copy(update={"faces": waiting.play.faces + filled})
        return self._rule(play, awaited=True)

    def choose(self, option: int) -> Entry:
        """Make the choice being waited for."""
        waiting = self.cursor.waiting
        assert waiting and isinstance(waiting.request, ChoiceRequest)
        chosen = {waiting.request.key: waiting.request.options[option].value}
        play = waiting.play.model_copy(update={"step": waiting.play.step | chosen})
        return self._rule(play, awaited=True)

    def record_state(
        self,
        record: RulingRecord,
        state: State,
        plays: Sequence[Play],
        *,
        basis: int | None = None,
        chained: bool = False,
        secret: str | None = None,
    ) -> Entry:
        """Make `state` the present one. It came of `plays` on `basis`, or on the present state."""
        head, number = self.cursor.head, self.last.number + 1
        change = StateChange(
            setup=self.position.change.setup,
            parent=head,
            basis=basis or head,
            plays=tuple(p if p.ruling else p.model_copy(update={"ruling": number}) for p in plays),
            chained=chained,
        )
        return self.record_position(record, Position(number, change, self.game, state), secret)

    def record_position(
        self, record: RulingRecord, position: Position, secret: str | None = None
    ) -> Entry:
        cursor = self.cursor.model_copy(
            update={"head": position.number, "undone": None, "waiting": None}
        )
        entry = Entry(
            number=position.number,
            ruling=_logged(record, position.number),
            cursor=cursor,
            secret=secret,
            change=position.change,
        )
        self.position = position
        return self._add(entry, position.state.model_dump_json())

    def record_ruling(self, ruling: Ruling[Any], play: Play, **cursor: object) -> Entry:
        """Save a refusal, or the answer to a question."""
        entry = self._draft(log_record(ruling, play), cursor)
        refused = None if ruling.ok else play
        return self._add(entry.model_copy(update={"secret": ruling.secret, "refused": refused}))

    def announce(self, do: str, text: str, **cursor: object) -> Entry:
        """Save one of the table's own rulings, and what it changes in the cursor."""
        return self.write(RulingRecord(do=do, ok=True, text=text), True, **cursor)

    def refuse(self, do: str, word: str, text: str) -> Entry:
        return self.write(RulingRecord(do=do, ok=False, refused=word, text=text))

    def write(self, record: RulingRecord, listed: bool = True, **cursor: object) -> Entry:
        entry = self._add(self._draft(record, cursor).model_copy(update={"listed": listed}))
        if self.cursor.head != self.position.number:
            self.position = self.history.position(self.cursor.head)
        return entry

    def _draft(self, record: RulingRecord, cursor: Mapping[str, object]) -> Entry:
        number = self.last.number + 1
        return Entry(
            number=number, ruling=_logged(record, number), cursor=self.cursor.updated(**cursor)
        )

    def _add(self, entry: Entry, state: str | None = None) -> Entry:
        self.last = entry
        self.journal.add(entry, state)
        return entry


def log_record(ruling: Ruling[Any], play: Play) -> RulingRecord:
    """A ruling as the log gives it, with the step that it rules on."""
    record = RulingRecord(**ruling.as_json(), step=play.step)
    return record.updated(due=True) if play.due else record


def _logged(record: RulingRecord, number: int) -> LoggedRuling:
    return LoggedRuling(**record.as_json(), number=number, time=round(time.time(), 3))


def _wanted(cursor: Cursor) -> Play | None:
    """The same while two players enter their dice for one request."""
    return cursor.waiting.play if cursor.waiting else None
