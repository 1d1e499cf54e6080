"""The shape that a miniature is taken to have: a base, with a narrower body standing on it."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from calibration.camera import Array
from table.board.fields import Point
from table.board.shapes import Base
from table.vision.view import View

BODY_WIDTH = 0.55
"""As a share of the base's."""

_RIM_POINTS = 40


@dataclass(frozen=True)
class Place:
    at: Point
    z: float = 0.0
    angle: float = 0.0

    @property
    def rounded(self) -> "Place":
        x, y = self.at
        return Place((round(x, 1), round(y, 1)), round(self.z, 1), round(self.angle, 1))

    def is_near(self, other: "Place", mm: float, degrees: float, period: float = 360) -> bool:
        turned = abs((other.angle - self.angle + period / 2) % period - period / 2)
        return self.z == other.z and math.dist(self.at, other.at) < mm and turned < degrees


@dataclass(frozen=True)
class Figure:
    base: Base
    height: float

    @property
    def round(self) -> bool:
        return not isinstance(self.base, tuple)

    @property
    def half_sides(self) -> Point:
        width, depth = self.base if isinstance(self.base, tuple) else (self.base, self.base)
        return width / 2, depth / 2

    @cached_property
    def radius(self) -> float:
        """Of the largest circle inside the base."""
        return min(self.half_sides)

    @property
    def area(self) -> float:
        return math.prod(self.half_sides) * (math.pi if self.round else 4)

    def stands_alike(self, one: Place, other: Place, mm: float, degrees: float) -> bool:
        """A round base shows no turn, and a rectangular one no half turn."""
        return one.is_near(other, mm, 180 if self.round else degrees, period=180)

    def rim(self, angle: float) -> tuple[Array, Array]:
        """Points round the base, in millimetres along a view's axes, and their outward normals."""
        points, normals = _rim(self.half_sides, self.round)
        turn = _turn(angle)
        return points @ turn, normals @ turn

    def spread(self, pattern: Array, angle: float) -> Array:
        """Points of the unit disc, laid over the base."""
        return np.asarray((pattern * self.half_sides) @ _turn(angle))

    def discs(self, angle: float) -> Array:
        """The centres of circles of `radius` that between them nearly fill the base."""
        slack = 1 - self.radius / np.array(self.half_sides)
        return self.spread(np.linspace(-1, 1, 3)[:, None] * slack, angle)

    def outline(self, view: View, place: Place, base: float, body: float, rise: float) -> Array:
        """The figure's polygon in a view, with its base, body and height scaled by these."""
        rim = self.rim(place.angle)[0] * view.scale(place.z)
        top = view.lean(place.at, place.z, self.height * rise)
        points = np.vstack([rim * base, rim * body + top]) + view.pixels(place.at, place.z)
        return cv2.convexHull(points.astype(np.float32)).reshape(-1, 2)

    def core(self, view: View, place: Place) -> Array:
        """What the miniature is sure to fill most of."""
        return self.outline(view, place, 1.05, BODY_WIDTH, 0.7)

    def halo(self, view: View, place: Place) -> Array:
        """What holds all of it but the tip of a spear or a wing."""
        return self.outline(view, place, 1.35, 1.25, 1.0)


def sunflower(count: int, inner: float = 0.0, outer: float = 1.0) -> Array:
    """Points spread evenly over a ring about the origin."""
    steps = np.arange(count)
    radii = np.sqrt(inner**2 + (outer**2 - inner**2) * (steps + 0.5) / count)
    turns = steps * np.pi * (3 - np.sqrt(5))
    return np.asarray(radii[:, None] * np.column_stack([np.cos(turns), np.sin(turns)]))


@lru_cache(maxsize=64)
def _rim(half_sides: Point, is_round: bool) -> tuple[Array, Array]:
    if is_round:
        turns = np.linspace(0, 2 * np.pi, _RIM_POINTS, endpoint=False)
        normals = np.column_stack([np.cos(turns), np.sin(turns)])
        return normals * half_sides, normals
    sides = []
    for normal in np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)]):
        share = float(np.abs(normal[::-1]) @ half_sides) / (2 * sum(half_sides))
        along = np.linspace(-0.88, 0.88, max(round(_RIM_POINTS * share), 2))[:, None]
        points = (normal + along * normal[::-1]) * half_sides
        sides.append(np.hstack([points, np.broadcast_to(normal, points.shape)]))
    both = np.vstack(sides)
    return both[:, :2], both[:, 2:]


def _turn(angle: float) -> Array:
    """Counter-clockwise on the board, for row vectors in a view, whose y runs the other way."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return np.array([[cos, -sin], [sin, cos]])
