"""A base where it stands, measured exactly: a round one is never cut into a polygon."""

import math
from dataclasses import dataclass
from typing import Self

import shapely
from shapely.geometry.base import BaseGeometry

from table.board.fields import Point
from table.board.shapes import Base, Outline, rectangle
from table.rules.state import Model

HAIR = 1e-6
"""Millimetres. Lengths that differ by less are the same length."""


@dataclass(frozen=True, slots=True)
class PlacedBase:
    """Everything within `radius` of a core: a round base's centre, or a rectangle itself."""

    at: Point
    corners: Outline
    """Of the core, counter-clockwise."""
    radius: float

    @classmethod
    def at_point(cls, base: Base, at: Point, angle: float = 0.0) -> Self:
        if isinstance(base, tuple):
            return cls(at, rectangle(at, *base, angle), 0.0)
        return cls(at, (at,), base / 2)

    @classmethod
    def of(cls, model: Model, at: Point | None = None) -> Self:
        """The model's base where it stands, or as it would be at `at`."""
        return cls.at_point(model.base, at or model.at, model.angle)

    @property
    def core(self) -> BaseGeometry:
        return shapely.points(self.at) if self.radius else shapely.polygons(self.corners)

    @property
    def extent(self) -> float:
        """From the centre to the farthest point."""
        return self.radius or math.dist(self.at, self.corners[0])

    def gap(self, other: "PlacedBase | BaseGeometry") -> float:
        """From edge to edge, and 0 where they meet or overlap."""
        return max(0.0, self._apart(other))

    def within(self, length: float, other: "PlacedBase | BaseGeometry") -> bool:
        return self._apart(other) <= length + HAIR

    def overlaps(self, other: "PlacedBase | BaseGeometry", slack: float = 0.0) -> bool:
        """Whether it reaches more than `slack` into the other. Edge to edge is no overlap."""
        return self._shrunk(slack + 2 * HAIR)._apart(other) <= 0

    def fits_on(self, shape: BaseGeometry) -> bool:
        """Whether the whole base is within the shape."""
        inside = shape.covers(shapely.points(self.at))
        return bool(inside) and not self.overlaps(shape.boundary)

    def clear_of(self, shape: BaseGeometry, gap: float) -> "PlacedBase":
        """Made smaller until it is `gap` from the shape, or is hardly more than its centre."""
        base = self
        while base.extent > 2 * gap and base._apart(shape) < gap:
            base = base._shrunk(gap)
        return base

    def _apart(self, other: "PlacedBase | BaseGeometry") -> float:
        if not isinstance(other, PlacedBase):
            return float(shapely.distance(self.core, other)) - self.radius
        if self.radius and other.radius:
            return math.dist(self.at, other.at) - self.radius - other.radius
        return self._apart(other.core) - other.radius

    def _shrunk(self, by: float) -> "PlacedBase":
        if self.radius:
            return PlacedBase(self.at, self.corners, max(HAIR, self.radius - by))
        first, second, third, _ = self.corners
        angle = math.degrees(math.atan2(second[1] - first[1], second[0] - first[0]))
        width, depth = math.dist(first, second) - 2 * by, math.dist(second, third) - 2 * by
        return PlacedBase.at_point((max(HAIR, width), max(HAIR, depth)), self.at, angle)
