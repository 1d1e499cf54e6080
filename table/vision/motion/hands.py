"""The paths of hands: where each paused to pick something up, and where it paused next."""

import math
from collections import deque
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from calibration.camera import Array
from table.board.fields import Point

_PAUSED = 180.0
"""Millimetres a second."""
_HAND = 90.0
"""Millimetres: two hands nearer than this look like one."""
_LONGEST_JUMP = 300.0
_LOST, _REMEMBERED = 0.55, 4.0


@dataclass
class _Hand:
    """One hand, as last seen."""

    at: Array
    time: float
    speed: Array = field(default_factory=lambda: np.zeros(2))
    paused_at: Point | None = None
    passing: bool = False
    """It is hidden with another hand, and expected on that one's far side."""


class HandPaths:
    """Follows hands from frame to frame. Two that meet are taken to pass each other."""

    def __init__(self) -> None:
        self._hands: list[_Hand] = []
        self._carries: deque[tuple[float, Point, Point]] = deque(maxlen=32)
        self._time = 0.0

    def carries(self, time: float) -> list[tuple[Point, Point]]:
        return [(start, end) for then, start, end in self._carries if time - then < _REMEMBERED]

    def wait(self, time: float) -> None:
        """Nothing has moved."""
        for hand in (hand for hand in self._hands if hand.time == self._time < time):
            self._move(hand, hand.at, time)
        self._time = time

    def follow(self, grips: Array, time: float) -> None:
        """`grips` are the points of the board at which hands could be holding something."""
        if time == self._time:
            return
        hands = [hand for hand in self._hands if time - hand.time < _LOST * (1 + hand.passing)]
        if merged := len(grips) < len(hands):
            _pass([hand for hand in hands if hand.time == self._time])
        ahead = [hand.at + hand.speed * (time - hand.time) for hand in hands]
        apart = np.linalg.norm(np.reshape(ahead, (-1, 1, 2)) - grips, axis=2)
        known = set()
        for row, column in zip(*linear_sum_assignment(apart**2), strict=True):
            if apart[row, column] < _LONGEST_JUMP:
                known.add(column)
                if not (merged and hands[row].passing):
                    self._move(hands[row], grips[column], time)
        self._hands = hands + [_Hand(grip, time) for n, grip in enumerate(grips) if n not in known]
        self._time = time

    def _move(self, hand: _Hand, to: Array, time: float) -> None:
        hand.speed = (to - hand.at) / (time - hand.time)
        seen, hand.at, hand.time, hand.passing = not hand.passing, to, time, False
        if seen and np.linalg.norm(hand.speed) < _PAUSED:
            here = float(to[0]), float(to[1])
            if hand.paused_at and math.dist(hand.paused_at, here) > _HAND / 2:
                self._carries.append((time, hand.paused_at, here))
                hand.paused_at = here
            hand.paused_at = hand.paused_at or here


def _pass(hands: list[_Hand]) -> None:
    """Exchange the places of any two that were about to meet."""
    for one, other in combinations(hands, 2):
        apart = other.at - one.at
        meeting = np.linalg.norm(apart) < 2 * _HAND and (one.speed - other.speed) @ apart > 0
        if meeting and not (one.passing or other.passing):
            one.at, other.at = other.at, one.at
            one.speed = other.speed = np.zeros(2)
            one.passing = other.passing = True
