"""Learns from the players' answers about dice, and unlearns those that they take back."""

from collections import deque
from collections.abc import Collection, Sequence
from functools import cache

from table.game.referee.referee import Referee
from table.game.storage.entries import Entry
from table.game.tray.known_dice import GivenDie, KnownDice, LearntFace
from table.game.views.build import game_id
from table.game.views.view import DieInTray
from table.vision.dice import SeenDie

_TAKING_BACK = ("undo", "cancel", "overrule", "correct")
_MOST_REMEMBERED = 1000


class Lessons:
    """Nobody can tell which known face misled the reader. So when a sure reading is corrected,
    all that were learnt as that number of that kind of die are forgotten."""

    def __init__(self, referee: Referee, known: KnownDice) -> None:
        self._referee, self._known = referee, known
        self._game = game_id(referee.journal)
        self._reviewed = referee.last.number
        self._counted: deque[tuple[GivenDie, int, int]] = deque(maxlen=_MOST_REMEMBERED)
        """The sure readings that went into the game, with their sides and values."""

    def given(self, slot: int | None, face: int | None) -> GivenDie:
        """For a die that is about to go into this slot of the open roll."""
        waiting = self._referee.cursor.waiting
        index = len(waiting.play.faces) + slot if waiting and slot is not None else None
        return GivenDie(game=self._game, after=self._referee.last.number, index=index, face=face)

    def take(self, answers: Sequence[tuple[SeenDie, DieInTray, GivenDie]]) -> bool:
        """Each die as it was seen and as it was settled. Was anything learnt?"""
        new, misread = [], set()
        for seen, said, given in answers:
            if said.verdict == "not-thrown":
                continue
            value = None if said.verdict == "no-die" else said.value
            as_read = (seen.sides, seen.value) == (said.sides, value)
            if seen.sure and as_read:
                self._counted.append((given, seen.sides, seen.value))
            elif seen.sure:
                misread.add((seen.sides, seen.value))
            # A guess that was only let pass may not have been looked at.
            if said.doubt != "face" and not (seen.sure and as_read):
                new.append(LearntFace.of(seen.face, said.sides, value, given))
        self._forget_all(misread)
        self._known.learn(new)
        return bool(new)

    def review(self) -> None:
        """Call it after anything has been written in the journal."""
        last = self._referee.last
        numbers, self._reviewed = range(self._reviewed + 1, last.number + 1), last.number
        entries = (last if n == last.number else self._referee.journal.entry(n) for n in numbers)
        for entry in entries:
            if entry.ruling.ok and entry.ruling.do in _TAKING_BACK:
                self._unlearn(entry)

    def roll_back(self) -> None:
        """Later entries were never saved, so their numbers will be used again."""
        self._reviewed = self._referee.last.number

    def _unlearn(self, entry: Entry) -> None:
        referee, plays = self._referee, entry.change.plays if entry.change else ()
        corrected = next((play for play in plays if play.ruling == entry.ruling.amends), None)

        @cache
        def ruling_after(number: int) -> int | None:
            return referee.standing.ruling_that_used(number, referee.cursor.head)

        def is_corrected(die: GivenDie) -> bool:
            if not corrected or die.index is None or ruling_after(die.after) != corrected.ruling:
                return False
            return corrected.faces[die.index : die.index + 1] != (die.face,)

        def is_taken_back(face: LearntFace) -> bool:
            die = face.given
            return die.game == self._game and (not ruling_after(die.after) or is_corrected(die))

        self._known.forget(is_taken_back)
        self._forget_all({(sides, value) for d, sides, value in self._counted if is_corrected(d)})

    def _forget_all(self, faces: Collection[tuple[int, int]]) -> None:
        self._known.forget(lambda face: (face.sides, face.value) in faces)
