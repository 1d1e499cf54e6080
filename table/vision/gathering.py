"""Live cameras see a move come to rest a moment apart, so the first to do so waits for the others.

A game acts on the first report of a move, and one camera alone may miss or misplace a model that
another sees plainly.
"""

from collections.abc import Collection, Mapping, Sequence

from table.vision.observer import Observer
from table.vision.sources import Frame

# Seconds.
_LAG = 0.45
"""For a camera that has seen nothing yet, as long as its frames keep coming."""
_LONGEST_WAIT = 2.0
"""For a camera that is waiting for a change to settle, or that should have seen a move."""
_LONGEST_TICK = 0.15
"""A longer gap went on work, and gave the other cameras no turn."""

_PACE_IN_A_STALL = 0.4
"""How fast a wait runs out while a camera is stalled, so that it has time left when it wakes."""


class Gathering:
    """The frames that are worth examining, kept until each camera has one or is overdue."""

    def __init__(self) -> None:
        self._due: dict[int, Frame] = {}
        self._waited = self._released_at = 0.0

    @property
    def is_waiting(self) -> bool:
        return bool(self._due)

    def ready(
        self,
        glanced: Mapping[int, Frame | None],
        watching: Sequence[Observer],
        seconds: float,
        connected: Collection[int],
        deploying: bool,
    ) -> dict[int, Frame]:
        """`glanced` has the cameras that looked just now, each with its frame if that is due.

        A silent camera has stopped, unless it is `connected`. Then it has only stalled.
        While models are `deploying`, many places are fixed at once, and nobody is in a hurry.
        """
        newest = max((observer.time for observer in watching), default=0.0)
        silent = {one.number for one in watching if newest - one.time >= _LAG}
        stopped = silent.difference(connected)
        pace = _PACE_IN_A_STALL if silent.difference(stopped, self._due) else 1.0
        self._waited = self._waited + pace * min(seconds, _LONGEST_TICK) if self._due else 0.0
        self._due = {number: frame for number, frame in {**self._due, **glanced}.items() if frame}
        if not self._due:
            return {}
        live = all(frame.time is not None for frame in self._due.values())
        patience = (
            self._patience(one, watching, one.number not in stopped, deploying) for one in watching
        )
        if live and len(watching) > 1 and self._waited < max(patience):
            return {}
        self._released_at = newest
        due, self._due = self._due, {}
        return due

    def _patience(
        self, observer: Observer, watching: Sequence[Observer], sending: bool, deploying: bool
    ) -> float:
        motion, since = observer.motion, self._released_at
        due = observer.number in self._due
        others = (one.motion for one in watching if one.motion)
        late = motion and any(motion.has_yet_to_see(other, since, deploying) for other in others)
        # A flicker can make it due while its picture is still of the old board. And a sender
        # may fall silent after a changed picture, which may be the one that was skipped.
        if late and (due or sending or (motion and motion.time < observer.time)):
            return _LONGEST_WAIT
        if due:
            return 0.0
        if motion and motion.is_behind:
            return _LONGEST_WAIT
        return _LAG if sending else 0.0
