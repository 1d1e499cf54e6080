"""The best route through a graph, when length is not all that counts."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from table.board.fields import Point
from table.rules.terrain.routes.graph import GOAL, START, Graph
from table.rules.terrain.routes.penalties import Penalty
from table.rules.terrain.routes.regions import Region

Pay: TypeAlias = Callable[[Penalty, Point, Iterable[Region]], Penalty]
"""The penalty after a leg that starts at a point and meets some regions."""

_TIE = 0.1
"""Millimetres. Routes as near as this are equally short, and fewer barricades decide."""


@dataclass(frozen=True)
class Criteria:
    """What makes one route better than another. With no `budget`, only the smallest cost."""

    budget: float | None
    broken_ground: float
    charge: bool = False

    def cost(self, length: float, penalty: Penalty) -> float:
        return length + self.broken_ground * penalty.broken

    def rank(self, length: float, penalty: Penalty) -> tuple[int, bool, float]:
        """Less is better, and it never falls as a route goes on."""
        if self.budget is None:
            return 0, False, self.cost(length, penalty)
        spoilt = self.charge and not penalty.keeps_charge
        return len(penalty.dangers), spoilt, length + _TIE * len(penalty.barricades)

    def affords(self, length: float, penalty: Penalty) -> bool:
        return self.budget is None or self.cost(length, penalty) <= self.budget

    def dominates(
        self, length: float, penalty: Penalty, other_length: float, other: Penalty
    ) -> bool:
        """Whether, of two routes to one corner, the first is as good however they go on."""
        if self.budget is not None and (
            not penalty.dangers <= other.dangers
            or (self.charge and other.keeps_charge and not penalty.keeps_charge)
        ):
            return False
        extra = self.broken_ground * (penalty.broken and not other.broken)
        return length + extra + _TIE * len(penalty.barricades - other.barricades) <= other_length


@dataclass(frozen=True, slots=True)
class _Path:
    """A route so far: its last corner, its length and penalty, and each corner after the start."""

    node: int
    length: float
    penalty: Penalty
    corners: tuple[int, ...] = ()


def search(graph: Graph, criteria: Criteria, penalty: Penalty, pay: Pay) -> list[Point] | None:
    """The waypoints of the best route, after its start. This is A*, keeping rivals at a corner."""
    order = count()
    queue = [(criteria.rank(0.0, penalty), next(order), _Path(START, 0.0, penalty))]
    settled: defaultdict[int, list[_Path]] = defaultdict(list)

    def is_dominated(node: int, length: float, penalty: Penalty) -> bool:
        return any(
            criteria.dominates(old.length, old.penalty, length, penalty) for old in settled[node]
        )

    while queue:
        step = heapq.heappop(queue)[2]
        if step.node == GOAL:
            return list(map(graph.point, step.corners))
        if is_dominated(step.node, step.length, step.penalty):
            continue
        settled[step.node].append(step)
        for to, length, meets in graph.legs(step.node):
            penalty = pay(step.penalty, graph.point(step.node), meets) if meets else step.penalty
            so_far = step.length + length
            at_least = so_far + graph.to_goal[to]
            if criteria.affords(at_least, penalty) and not is_dominated(to, so_far, penalty):
                onward = _Path(to, so_far, penalty, (*step.corners, to))
                heapq.heappush(queue, (criteria.rank(at_least, penalty), next(order), onward))
    return None
