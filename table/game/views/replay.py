"""Replaying a saved game. Nothing here is secret: it is what a spectator saw."""

from collections.abc import Iterator
from pathlib import Path

from table.game.storage.history import History
from table.game.storage.journal import Journal
from table.game.storage.log import LoggedRuling
from table.game.storage.saved_games import noted_table
from table.game.views.build import spectator_view
from table.game.views.view import GameView
from table.rules.offers import Turn


class Replay:
    """A spectator's view of any moment of a game, which may still be in progress.

    Give it a journal opened with `write=False`.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._history = History(journal)

    def rulings(self) -> list[LoggedRuling]:
        """The timeline. Each ruling's `number` can be given to `view`."""
        return self._journal.rulings()

    def view(self, number: int | None = None) -> GameView:
        """The game just after an entry: 1 is its start, and None its latest."""
        entry = self._journal.last() if number is None else self._journal.entry(number)
        return spectator_view(
            self._journal, self._history.position(entry.cursor.head), entry.number
        )

    def background(self) -> Path | None:
        """The board's picture, beside the table file that the game was begun from."""
        name = self._history.latest().game.table.board.picture
        return (noted_table(self._journal) or self._journal.path).parent / name if name else None

    def turn(self, number: int) -> Turn:
        """Where the game stood just after an entry. Much quicker than its whole view."""
        position = self._history.position(self._journal.entry(number).cursor.head)
        return position.game.turn(position.state)

    def standing(self) -> Iterator[LoggedRuling]:
        """The rulings that changed the game and have not been undone, newest first."""
        number: int | None = self._journal.last().cursor.head
        while number:
            entry = self._journal.entry(number)
            if entry.listed and not entry.secret:
                yield entry.ruling
            number = entry.change.parent if entry.change else None
