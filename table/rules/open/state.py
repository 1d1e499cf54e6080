"""What the open table saves."""

from collections.abc import Mapping

from pydantic import Field

from table.board.fields import Frozen
from table.rules.engine.budgets import Spent
from table.rules.engine.scene import PlayState
from table.rules.terrain.scene import TerrainSheet


class OpenSpent(Spent):
    """What a model has done this turn, by a rulebook."""

    did: tuple[str, ...] = ()
    """The `key` of each move that it declared, and of each action that it made."""
    used: tuple[str, ...] = ()
    """Likewise its weapons."""
    declared: str | None = None
    """The id of the latest of those moves."""
    most: float | None = None
    """How far that lets it have moved in the whole turn. None is no limit."""


class OpenSheet(TerrainSheet):
    """A model's counters, and how far it has `moved` this turn: steps, or else millimetres."""

    moved: float = 0.0
    counters: dict[str, int] = Field(default_factory=dict)
    spent: OpenSpent = OpenSpent()


class Progress(Frozen):
    """How far a game has got by its rulebook, apart from the round and the side."""

    phase: str | None = None
    unit: str | None = None
    """The one that has the turn, where units take turns."""
    played: tuple[str, ...] = ()
    """The units whose turn in this round is over."""
    initiative: tuple[str, ...] = ()
    points: dict[str, int | float] = Field(default_factory=dict)
    winners: tuple[str, ...] | None = None
    """None until the game is over."""


class OpenState(PlayState):
    """Everything that the open table saves."""

    sheets: Mapping[str, OpenSheet]
    progress: Progress = Progress()
