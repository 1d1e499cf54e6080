"""A second copy of a game's rules, so that slow questions can be asked without the table's lock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from table.game.storage.history import Position
from table.rules.game import Game
from table.rules.games import restore_game


class RulesCopy:
    """A `Game` for one thread at a time, apart from the referee's.

    A game keeps Shapely's prepared shapes, which crash if two threads use them at once. A state
    holds no shapes and never changes, so any number of games can read the same one.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._original: Game[Any] | None = None
        self._copy: Game[Any]

    @contextmanager
    def held(self) -> Iterator[None]:
        """Wait until no other thread is using the copy."""
        with self._lock:
            yield

    def on_copy(self, position: Position) -> Position:
        """The same position, with the copy as its game. Use it only inside `held`."""
        if position.game is not self._original:
            self._copy = restore_game(position.game.record())
            self._original = position.game
        return replace(position, game=self._copy)
