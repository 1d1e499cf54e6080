"""Templates: the shapes that players lay on the table to see who is under them."""

import cmath
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import shapely

from table.board.fields import Point
from table.board.shapes import Outline, rectangle
from table.rules.state import Model
from table.rules.terrain.bases import PlacedBase

_DEGREES_A_STROKE = 4


class Template(ABC):
    @property
    @abstractmethod
    def outline(self) -> Outline:
        """To draw. `covers` measures to the true curve."""

    @abstractmethod
    def covers(self, model: Model) -> bool:
        """Whether any part of the base is inside, or on the edge."""


def circle(at: Point, radius: float) -> Template:
    return _Sector(at, radius, 0.0, 360.0)


def square(at: Point, size: float, angle: float = 0.0) -> Template:
    return _Rectangle(rectangle(at, size, size, angle))


def line(at: Point, to: Point, width: float) -> Template:
    middle = (at[0] + to[0]) / 2, (at[1] + to[1]) / 2
    return _Rectangle(rectangle(middle, math.dist(at, to), width, _bearing(at, to)))


def cone(at: Point, to: Point, spread: float) -> Template:
    """A sector with its tip at `at`, `spread` degrees wide, that just reaches `to`."""
    return _Sector(at, math.dist(at, to), _bearing(at, to), min(spread, 360.0))


@dataclass(frozen=True)
class _Rectangle(Template):
    corners: Outline

    @property
    def outline(self) -> Outline:
        return self.corners

    def covers(self, model: Model) -> bool:
        return PlacedBase.of(model).within(0, shapely.MultiPoint(self.corners).convex_hull)


@dataclass(frozen=True)
class _Sector(Template):
    tip: Point
    radius: float
    bearing: float
    spread: float

    @property
    def outline(self) -> Outline:
        strokes = max(1, math.ceil(self.spread / _DEGREES_A_STROKE))
        arc = tuple(self._on_arc(stroke / strokes) for stroke in range(strokes + 1))
        return arc[:-1] if self.spread == 360 else (self.tip, *arc)

    def covers(self, model: Model) -> bool:
        base, tip = PlacedBase.of(model), shapely.Point(self.tip)
        if not base.within(self.radius, tip):
            return False
        if base.within(0, shapely.LineString([self._on_arc(0), self.tip, self._on_arc(1)])):
            return True
        # It meets neither side, so all of it that is in range lies on one side of them.
        x, y = shapely.shortest_line(base.core, tip).coords[0]
        off_axis = (_bearing(self.tip, (x, y)) - self.bearing + 180) % 360 - 180
        return abs(off_axis) <= self.spread / 2

    def _on_arc(self, part: float) -> Point:
        offset = cmath.rect(self.radius, math.radians(self.bearing + (part - 0.5) * self.spread))
        return self.tip[0] + offset.real, self.tip[1] + offset.imag


def _bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
