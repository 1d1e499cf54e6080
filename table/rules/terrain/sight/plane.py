"""The shapes that sight is worked out on. A point or a direction is a complex number.

Dividing by a unit direction turns the plane so that it points along x: the real part is then how
far a point lies ahead, and the imaginary part how far to the left.
"""

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import shapely

from table.board.fields import Point
from table.rules.terrain.bases import PlacedBase

NUDGE = 1e-5
"""Millimetres. A line that is meant to graze something is moved this far to the safe side."""

GRAZE = 10 * NUDGE
"""A target is this much smaller for a whole view, so that what it stands against hides nothing."""

_ROUNDING = 1e-12

Edge: TypeAlias = tuple[complex, complex]
Disc: TypeAlias = tuple[complex, float]
Corner: TypeAlias = tuple[complex, complex, complex]
"""A point just outside a convex corner, and the directions of the two edges that leave it."""


def as_point(point: complex) -> Point:
    return point.real, point.imag


def unit(direction: complex) -> complex:
    return direction / abs(direction) if direction else 1 + 0j


def tangent(rear: complex, rear_left: float, front: complex, front_left: float) -> Edge | None:
    """The line from rear to front that has each that far to its left, as a point and direction."""
    span, drift = front - rear, front_left - rear_left
    ahead = abs(span) ** 2 - drift * drift
    if ahead <= 0:
        return None
    direction = span / complex(math.sqrt(ahead), drift)
    return rear - 1j * direction * rear_left, direction


def crosses(start: complex, end: complex, edges: Iterable[Edge]) -> bool:
    """Whether a line meets any edge. Grazing counts, whichever way rounding goes."""
    span = end - start
    if not span:
        return False
    for first, second in edges:
        a, b = (first - start) / span, (second - start) / span
        if a.imag > b.imag:
            a, b = b, a
        if a.imag <= _ROUNDING and b.imag >= -_ROUNDING:
            part = a.imag / (a.imag - b.imag) if a.imag < 0 < b.imag else float(a.imag < 0)
            if 0 <= a.real + (b.real - a.real) * part <= 1:
                return True
    return False


def distance_to_edge(point: complex, start: complex, end: complex) -> float:
    span = end - start
    along = ((point - start) / span).real if span else 0.0
    return abs(point - (start if along < 0 else end if along > 1 else start + span * along))


def edges_of(ring: Sequence[complex]) -> list[Edge]:
    return [(a, b) for a, b in zip(ring, [*ring[1:], *ring[:1]], strict=True) if a != b]


@dataclass(slots=True)
class Rim:
    """The outline of a base: round with a `radius`, or else a rectangle."""

    centre: complex
    radius: float
    half: complex = 0j
    """From a rectangle's centre to its corner, before it is turned."""
    turn: complex = 1 + 0j

    @classmethod
    def of(cls, base: PlacedBase) -> Self:
        if base.radius:
            return cls(complex(*base.at), base.radius)
        first, second, third, _ = (complex(*corner) for corner in base.corners)
        half = complex(abs(second - first), abs(third - second)) / 2
        return cls(complex(*base.at), 0.0, half, unit(second - first))

    @property
    def extent(self) -> float:
        return self.radius or abs(self.half)

    @property
    def corners(self) -> list[complex]:
        half, other = self.half * self.turn, self.half.conjugate() * self.turn
        return [self.centre - half, self.centre + other, self.centre + half, self.centre - other]

    @property
    def posts(self) -> list[Disc]:
        """What a line that barely meets the base is tangent to."""
        if self.radius:
            return [(self.centre, self.radius - NUDGE)]
        return [(corner, 0.0) for corner in self.grown(-NUDGE).corners]

    @property
    def shape(self) -> shapely.Polygon:
        if self.radius:
            return shapely.Point(as_point(self.centre)).buffer(self.radius, quad_segs=32)
        return shapely.Polygon(map(as_point, self.corners))

    def grown(self, by: float) -> "Rim":
        if self.radius:
            return Rim(self.centre, self.radius + by)
        return Rim(self.centre, 0.0, self.half + complex(by, by), self.turn)

    def scaled(self, by: float) -> "Rim":
        return Rim(self.centre, self.radius * by, self.half * by, self.turn)

    def shifted(self, by: complex) -> "Rim":
        return Rim(self.centre + by, self.radius, self.half, self.turn)

    def breadth(self, direction: complex) -> float:
        """How far the base reaches from its centre in a direction."""
        own = direction / self.turn
        return self.radius + abs(own.real) * self.half.real + abs(own.imag) * self.half.imag

    def chord(self, point: complex, direction: complex) -> tuple[float, float] | None:
        """How far along a line, from `point`, it enters and leaves the base."""
        if self.radius:
            centre = (self.centre - point) / direction
            squared = self.radius * self.radius - centre.imag * centre.imag
            if squared <= 0:
                return None
            half = math.sqrt(squared)
            return centre.real - half, centre.real + half
        point, direction = (point - self.centre) / self.turn, direction / self.turn
        across = _slab(point.real, direction.real, self.half.real)
        along = _slab(point.imag, direction.imag, self.half.imag)
        enters, leaves = max(across[0], along[0]), min(across[1], along[1])
        return (enters, leaves) if enters < leaves else None

    def meets(self, edge: Edge) -> bool:
        start, end = edge
        length = abs(end - start)
        chord = self.chord(start, (end - start) / length)
        return chord is not None and chord[0] < length and chord[1] > 0

    def distance(self, point: complex) -> float:
        if self.radius:
            return abs(point - self.centre) - self.radius
        own = (point - self.centre) / self.turn
        beyond = abs(own.real) - self.half.real, abs(own.imag) - self.half.imag
        return math.hypot(max(beyond[0], 0), max(beyond[1], 0))

    def flanks(self, eye: complex) -> Edge:
        """Its rightmost and leftmost points, as seen from a point outside it."""
        span = self.centre - eye
        if self.radius:
            sine = min(1.0, self.radius / abs(span))
            cosine = math.sqrt(1 - sine * sine)
            left = complex(cosine, sine) * cosine
            return eye + span * left.conjugate(), eye + span * left
        corners = sorted(self.corners, key=lambda corner: cmath.phase((corner - eye) / span))
        return corners[0], corners[-1]


def _slab(start: float, speed: float, half: float) -> tuple[float, float]:
    if not speed:
        return (-math.inf, math.inf) if abs(start) < half else (math.inf, -math.inf)
    one, other = (-half - start) / speed, (half - start) / speed
    return (one, other) if one < other else (other, one)


def scale_to_touch(one: Rim, other: Rim) -> float:
    """By what factor both bases could grow about their centres before they meet."""
    span = other.centre - one.centre
    if one.radius and other.radius:
        return abs(span) / (one.radius + other.radius)
    axes = [unit(span)]
    for rim, facing in ((one, other), (other, one)):
        if not rim.radius:
            axes += [rim.turn, rim.turn * 1j, *(unit(at - facing.centre) for at in rim.corners)]
    return max(abs((span / axis).real) / (one.breadth(axis) + other.breadth(axis)) for axis in axes)
