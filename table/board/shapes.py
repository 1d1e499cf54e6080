"""Bases and outlines, seen from above."""

import math
from collections.abc import Iterable
from typing import TypeAlias

import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from table.board.fields import Point

Base: TypeAlias = float | tuple[float, float]
"""A round base's diameter, or a rectangular one's width and depth."""

Outline: TypeAlias = tuple[Point, ...]


def to_board(point: Point, origin: Point, angle: float) -> Point:
    """A point in a piece's own frame, for the piece standing at `origin` turned by `angle`."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    x, y = point
    return origin[0] + x * cos - y * sin, origin[1] + x * sin + y * cos


def placed(outline: Iterable[Point], origin: Point, angle: float) -> Outline:
    return tuple(to_board(point, origin, angle) for point in outline)


def rectangle(centre: Point, width: float, depth: float, angle: float = 0.0) -> Outline:
    x, y = width / 2, depth / 2
    return placed(((-x, -y), (x, -y), (x, y), (-x, y)), centre, angle)


def base_shape(base: Base, at: Point, angle: float = 0.0) -> Polygon:
    """A base as a polygon. A round one is within 0.06 % of its diameter of the true circle."""
    if isinstance(base, tuple):
        return Polygon(rectangle(at, *base, angle))
    return shapely.Point(at).buffer(base / 2, quad_segs=16)


def base_radius(base: Base) -> float:
    """From a base's centre to its farthest point."""
    return math.hypot(*base) / 2 if isinstance(base, tuple) else base / 2


def outlines(shape: BaseGeometry) -> tuple[Outline, ...]:
    """Every ring of a shape, to a tenth of a millimetre. Fill them by the even-odd rule."""
    rings = shapely.get_rings(shapely.get_parts(shapely.get_parts(shape)))
    return tuple(
        tuple((round(x, 1), round(y, 1)) for x, y in ring.coords[:-1]) for ring in rings.tolist()
    )
