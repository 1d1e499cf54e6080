"""The best route through a graph, when length is not all that counts."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from table.board.fields import Point
from table.rules.terrain.routes.course import Region
from table.rules.terrain.routes.graph import GOAL, START, Graph
from table.rules.terrain.routes.tolls import Toll

Pay: TypeAlias = Callable[[Toll, Point, Iterable[Region]], Toll]
"""The toll after a leg that starts at a point and meets some regions."""

_TIE = 0.1
"""Millimetres. Routes as near as this are equally short, and fewer barricades decide."""


@dataclass(frozen=True)
class Aim:
    """What a search wants. With no `budget`, nothing but the smallest cost."""

    budget: float | None
    broken_ground: float
    charge: bool = False

    def cost(self, length: float, toll: Toll) -> float:
        return length + self.broken_ground * toll.broken

    def rank(self, length: float, toll: Toll) -> tuple[int, bool, float]:
        """Less is better, and it never falls as a route goes on."""
        if self.budget is None:
            return 0, False, self.cost(length, toll)
        spoilt = self.charge and not toll.keeps_charge
        return len(toll.dangers), spoilt, length + _TIE * len(toll.barricades)

    def affords(self, length: float, toll: Toll) -> bool:
        return self.budget is None or self.cost(length, toll) <= self.budget

    def outdoes(self, length: float, toll: Toll, other_length: float, other: Toll) -> bool:
        """Whether, of two routes to one corner, the first is as good however they go on."""
        if self.budget is not None and (
            not toll.dangers <= other.dangers
            or (self.charge and other.keeps_charge and not toll.keeps_charge)
        ):
            return False
        extra = self.broken_ground * (toll.broken and not other.broken)
        return length + extra + _TIE * len(toll.barricades - other.barricades) <= other_length


@dataclass(frozen=True, slots=True)
class _Step:
    node: int
    length: float
    toll: Toll
    before: "_Step | None"


def search(graph: Graph, aim: Aim, toll: Toll, pay: Pay) -> list[Point] | None:
    """The waypoints of the best route, after its start. This is A*, keeping rivals at a corner."""
    order = count()
    queue = [(aim.rank(0.0, toll), next(order), _Step(START, 0.0, toll, None))]
    settled: defaultdict[int, list[_Step]] = defaultdict(list)

    def is_outdone(node: int, length: float, toll: Toll) -> bool:
        return any(aim.outdoes(old.length, old.toll, length, toll) for old in settled[node])

    while queue:
        step = heapq.heappop(queue)[2]
        if step.node == GOAL:
            return _waypoints(graph, step)
        if is_outdone(step.node, step.length, step.toll):
            continue
        settled[step.node].append(step)
        for to, length, meets in graph.legs(step.node):
            toll = pay(step.toll, graph.point(step.node), meets) if meets else step.toll
            so_far = step.length + length
            at_least = so_far + graph.to_goal[to]
            if aim.affords(at_least, toll) and not is_outdone(to, so_far, toll):
                onward = _Step(to, so_far, toll, step)
                heapq.heappush(queue, (aim.rank(at_least, toll), next(order), onward))
    return None


def _waypoints(graph: Graph, step: _Step) -> list[Point]:
    points = []
    while step.before:
        points.append(graph.point(step.node))
        step = step.before
    return points[::-1]
