"""What may stand in the way, and the part of it that lies between two bases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

import shapely

from table.board.fields import Point
from table.rules.terrain.sight.plane import NUDGE, Corner, Disc, Edge, Rim, as_point, edges_of, unit


@dataclass(slots=True, eq=False)
class FlatSolid:
    """An obstacle seen from above: a polygon, or with no edges the whole of its bounding circle."""

    ids: tuple[str, ...]
    """The pieces or the model to blame for it."""
    centre: complex
    radius: float
    edges: Sequence[Edge] = ()
    """Counter-clockwise."""
    corners: Sequence[Corner] = ()

    @classmethod
    def polygon(cls, ids: tuple[str, ...], outline: Iterable[Point]) -> Self:
        ring = [complex(*point) for point in outline]
        edges = edges_of(ring)
        corners = []
        for (before, at), (_, after) in zip([edges[-1], *edges], edges, strict=False):
            back, on = unit(before - at), unit(after - at)
            if (back / on).imag > 0:
                corners.append((at + NUDGE * unit(1j * (back - on)), back, on))
        centre = sum(ring) / len(ring)
        return cls(ids, centre, max(abs(point - centre) for point in ring), edges, corners)

    @classmethod
    def of_base(cls, model: str, rim: Rim) -> Self:
        if rim.radius:
            return cls((model,), rim.centre, rim.radius)
        return cls.polygon((model,), map(as_point, rim.corners))

    @classmethod
    def filling(cls, ids: tuple[str, ...], shape: shapely.Geometry) -> list[Self]:
        """One for each part of a shape, with its holes filled."""
        parts = shapely.get_parts(shapely.orient_polygons(shape))
        return [cls.polygon(ids, part.exterior.coords[:-1]) for part in parts if not part.is_empty]

    @property
    def is_convex(self) -> bool:
        return len(self.corners) == len(self.edges)

    @property
    def shape(self) -> shapely.Polygon:
        return shapely.Polygon([as_point(start) for start, _ in self.edges])

    def holds(self, point: complex) -> bool:
        if abs(point - self.centre) >= self.radius:
            return False
        inside = not self.edges
        x, y = point.real, point.imag
        for a, b in self.edges:
            if (a.imag > y) != (b.imag > y):
                inside ^= x < a.real + (b.real - a.real) * (y - a.imag) / (b.imag - a.imag)
        return inside


@dataclass(slots=True)
class Clipped:
    """Of some solids, the edges, corners and discs that lie in one corridor."""

    solids: list[FlatSolid] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    corners: list[Corner] = field(default_factory=list)
    discs: list[Disc] = field(default_factory=list)
    by_viewer: list[Edge] = field(default_factory=list)
    """Those of the edges that may reach the viewer's base."""
    by_target: list[Edge] = field(default_factory=list)

    @classmethod
    def of(cls, parts: Sequence["Clipped"]) -> "Clipped":
        if len(parts) == 1:
            return parts[0]
        whole = cls()
        for part in parts:
            whole.solids += part.solids
            whole.edges += part.edges
            whole.corners += part.corners
            whole.discs += part.discs
            whole.by_viewer += part.by_viewer
            whole.by_target += part.by_target
        return whole


class Corridor:
    """A rectangle that holds two bases, with a margin, and so every line between them."""

    def __init__(self, viewer: Rim, target: Rim, margin: float) -> None:
        span = target.centre - viewer.centre
        near, far = viewer.extent + margin, target.extent + margin
        self.origin, self.direction = viewer.centre, unit(span)
        self.half_width = max(near, far)
        self.start, self.end = min(-near, abs(span) - far), max(near, abs(span) + far)
        self._viewer_ends, self._target_starts = near, abs(span) - far
        self._cache: dict[FlatSolid, Clipped | None] = {}

    def clipped(self, solid: FlatSolid) -> Clipped | None:
        """What of a solid lies in the corridor, if anything."""
        if solid not in self._cache:
            self._cache[solid] = self._clip(solid)
        return self._cache[solid]

    def _clip(self, solid: FlatSolid) -> Clipped | None:
        if not solid.edges:
            return Clipped([solid], [], [], [(solid.centre, solid.radius)], [], [])
        origin, direction, width = self.origin, self.direction, self.half_width
        start, end = self.start, self.end
        edges, by_viewer, by_target = [], [], []
        b = (solid.edges[0][0] - origin) / direction
        for edge in solid.edges:
            a, b = b, (edge[1] - origin) / direction
            if (a.imag > width and b.imag > width) or (a.imag < -width and b.imag < -width):
                continue
            near, far = (a.real, b.real) if a.real < b.real else (b.real, a.real)
            if far >= start and near <= end:
                edges.append(edge)
                if near <= self._viewer_ends:
                    by_viewer.append(edge)
                if far >= self._target_starts:
                    by_target.append(edge)
        if not edges and not solid.holds(origin):
            return None
        corners = [
            corner
            for corner in solid.corners
            if -width <= ((corner[0] - origin) / direction).imag <= width
        ]
        return Clipped([solid], edges, corners, [], by_viewer, by_target)
