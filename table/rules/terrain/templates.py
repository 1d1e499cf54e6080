"""Templates: the shapes that players lay on the table to see who is under them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import shapely

from table.board.fields import Point
from table.board.shapes import Outline, rectangle
from table.rules.state import Model
from table.rules.terrain.bases import PlacedBase

_DEGREES_A_STROKE = 4


class Template(NamedTuple):
    """A shape on the table: its outline to draw, and an exact test of who is under it."""

    outline: Outline
    covers: Callable[[Model], bool]
    """Whether any part of the base is inside, or on the edge."""


def circle(at: Point, radius: float) -> Template:
    return _sector(at, radius, 0.0, 360.0)


def square(at: Point, size: float, angle: float = 0.0) -> Template:
    return _polygon(rectangle(at, size, size, angle))


def line(at: Point, to: Point, width: float) -> Template:
    middle = (at[0] + to[0]) / 2, (at[1] + to[1]) / 2
    return _polygon(rectangle(middle, math.dist(at, to), width, _bearing(at, to)))


def cone(at: Point, to: Point, spread: float) -> Template:
    """A sector with its tip at `at`, `spread` degrees wide, that just reaches `to`."""
    return _sector(at, math.dist(at, to), _bearing(at, to), min(spread, 360.0))


def _polygon(corners: Outline) -> Template:
    shape = shapely.MultiPoint(corners).convex_hull
    return Template(corners, lambda model: PlacedBase.of(model).within(0, shape))


def _sector(tip: Point, radius: float, bearing: float, spread: float) -> Template:
    strokes = max(1, math.ceil(spread / _DEGREES_A_STROKE))
    turns = (math.radians(bearing + (n / strokes - 0.5) * spread) for n in range(strokes + 1))
    arc = tuple((tip[0] + radius * math.cos(t), tip[1] + radius * math.sin(t)) for t in turns)

    def covers(model: Model) -> bool:
        base = PlacedBase.of(model)
        if not base.within(radius, shapely.Point(tip)):
            return False
        if base.within(0, shapely.LineString([arc[0], tip, arc[-1]])):
            return True
        # It meets neither side, so all of it that is in range lies on one side of them.
        x, y = shapely.shortest_line(base.core, shapely.Point(tip)).coords[0]
        return abs((_bearing(tip, (x, y)) - bearing + 180) % 360 - 180) <= spread / 2

    return Template(arc[:-1] if spread == 360 else (tip, *arc), covers)


def _bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
