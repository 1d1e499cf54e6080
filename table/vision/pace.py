"""When to look hard at a video: soon after it settles, and never while nothing changes."""

from enum import Enum, auto

from calibration.camera import Array
from table.vision.gate import Gate

# Seconds, so that the frame rate does not matter.
_SETTLE = 0.09
_DOZE = 0.075
_BETWEEN_GLIMPSES = 0.045
_CLEAR_OF_ARMS = 0.09
_RESTLESS = 1.5
_HEARTBEAT = 2.0


class Step(Enum):
    WAIT = auto()
    CHECK_FOR_ARMS = auto()
    EXAMINE = auto()


class Pace:
    def __init__(self) -> None:
        self._examined: Array | None = None
        self._examined_at = -_HEARTBEAT
        self._resting: Array | None = None
        self._resting_since = 0.0
        self._checked_at = self._glanced_at = -_HEARTBEAT
        self._clear_since: float | None = None
        self._overdue_at = 0.0

    def dozes(self, time: float) -> bool:
        """While nothing stirs, a few glances a second are enough."""
        return self._resting is self._examined and time - self._glanced_at < _DOZE

    def step(self, gate: Gate, glance: Array, time: float, wary: bool) -> Step:
        """`wary` asks for a look now and then even if nothing seems to change."""
        self._glanced_at = time
        if self._resting is self._examined and not gate.differ(glance, self._examined):
            return Step.EXAMINE if wary and time - self._examined_at > _HEARTBEAT else Step.WAIT
        if self._resting is self._examined:
            self._overdue_at = time + _RESTLESS
        if gate.differ(glance, self._resting):
            self._resting, self._resting_since = glance, time
        elif time - self._resting_since >= _SETTLE:
            return Step.EXAMINE
        # Flicker, a pacing shadow or a spinning die must not hold the game up.
        clear = self._clear_since is not None and time - self._clear_since >= _CLEAR_OF_ARMS
        if clear and time >= self._overdue_at:
            return Step.EXAMINE
        if self._resting is glance and time - self._checked_at >= _BETWEEN_GLIMPSES:
            self._checked_at = time
            return Step.CHECK_FOR_ARMS
        return Step.WAIT

    def checked(self, time: float, arm: bool) -> None:
        if arm or self._clear_since is None:
            self._clear_since = None if arm else time
        if arm:  # what a hand leaves behind is wanted at once
            self._overdue_at = time

    def examined(self, glance: Array, time: float) -> None:
        self._examined = self._resting = glance
        self._examined_at, self._clear_since = time, None
