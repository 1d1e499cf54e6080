"""The terrain as solids: what a miniature can stand on, and what hides it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from calibration.camera import Array
from table.board.fields import Point
from table.board.pieces import TerrainEntry
from table.board.shapes import placed
from table.vision.geometry.figure import FigureSize, Place
from table.vision.geometry.rectified import Box, Rectifier

STEP = 6.0
"""Anything lower than this hides nothing, and a base can rest half on it."""

_SQUEEZE = 4.0


@dataclass(frozen=True)
class Solid:
    """A piece of terrain, where it stands."""

    entry: TerrainEntry
    place: Place
    # Not a cache for the module: two threads must never share one of Shapely's shapes.
    _wider: dict[float, shapely.Polygon] = field(default_factory=dict, compare=False, repr=False)

    @property
    def top(self) -> float:
        return self.place.z + self.entry.height

    @property
    def bears(self) -> bool:
        return self.entry.kind not in ("wall", "barricade")

    @property
    def hollow(self) -> bool:
        return self.entry.kind == "overhang"

    @cached_property
    def outline(self) -> Array:
        return np.array(placed(self.entry.outline, self.place.at, self.place.angle))

    @cached_property
    def shape(self) -> shapely.Polygon:
        return shapely.Polygon(self.outline)

    def widened(self, by: float) -> shapely.Polygon:
        if by not in self._wider:
            self._wider[by] = self.shape.buffer(by, quad_segs=2)
        return self._wider[by]

    def holds(self, points: Array) -> Array:
        return np.asarray(shapely.contains_xy(self.shape, points[..., 0], points[..., 1]))

    def room_at(self, point: Point) -> float:
        """How far a point of its top is from the edge. A hill's top is smaller than its foot."""
        taper = self.entry.height / 3 if self.entry.kind == "hill" else 0
        return float(self.shape.exterior.distance(shapely.Point(point))) - taper

    def faces(self, view: Rectifier, above: float = 0.0) -> list[Array]:
        """Polygons that together are the part above a height, as the camera sees it."""
        top = view.pixels(self.outline, self.top)
        if self.hollow:
            return [top]
        foot = view.pixels(self.outline, max(self.place.z, above))
        return [top, *np.stack([top, foot, np.roll(foot, 1, 0), np.roll(top, 1, 0)], axis=1)]


class Landscape:
    """All the terrain, as one camera sees it."""

    def __init__(self, view: Rectifier, solids: Iterable[Solid]) -> None:
        self._view = view
        self._boxes = [(solid, Box.around(np.vstack(solid.faces(view)))) for solid in solids]

    def standing_place(self, pixel: Array, radius: float, behind: float) -> Place | None:
        """Where a base stands that appears at a pixel, with this share of it behind terrain.

        From the camera, on a roof can be in line with behind it or under it. None is off the board.
        """
        view, near = self._view, list(self._within(Box.around(pixel)))
        levels = sorted({0.0, *(solid.top for solid in near if solid.bears)}, reverse=True)
        places = [Place(_point(view.points(pixel, z)), z) for z in levels]
        places = [place for place in places if view.area.holds(np.array(place.at))]
        for room in (0.7 * radius, 0):
            if fit := [p for p in places if self.can_stand(np.array([p.at]), p.z, room)[0]]:
                # Nobody stands a base on the very edge of a roof.
                tops = (solid for solid in near if solid.top == fit[0].z)
                inside = max((s.room_at(fit[0].at) for s in tops), default=radius)
                return fit[-1] if behind > min(inside / radius - 0.35, 0.5) else fit[0]
        # In line with a piece's side: on the flank of a hill, or else hard against a wall.
        flank = max((s.top / 2 for s in near if s.entry.kind == "hill"), default=0.0)
        return Place(_point(view.points(pixel, flank)), flank) if places else None

    def can_stand(self, points: Array, z: float, radius: float) -> Array:
        """Which bases of this radius, centred on the points (N x 2), could rest at height `z`."""
        borne = np.full(len(points), z == 0)
        free = np.ones(len(points), bool)
        near = Box.around(self._view.pixels(points, z), radius * self._view.scale(z))
        for solid in self._within(near):
            if solid.bears and solid.top == z:
                borne |= solid.holds(points)
            elif solid.top > z and not solid.hollow:
                room = max(radius - _SQUEEZE, 0) if solid.top > z + STEP else 0
                free &= ~shapely.contains_xy(solid.widened(room), *points.T)
        return np.asarray(self._view.area.holds(points) & borne & free)

    def heights_at(self, point: Array) -> list[float]:
        """Where a miniature at this point could stand, highest first."""
        tops = {0.0, *(s.top for s, _ in self._boxes if s.bears and s.holds(point))}
        return [z for z in sorted(tops)[::-1] if self.can_stand(point[None], z, 0)[0]] or [0.0]

    def hides(self, points: Array, z: float) -> Array:
        """Which points (N x 2), at height `z`, are behind terrain."""
        pixels = self._view.pixels(points, z).round().astype(int)
        box = Box.around(pixels)
        taller = [solid for solid in self._within(box) if solid.top > z + STEP]
        mask = box.mask(*(face for solid in taller for face in solid.faces(self._view, z)))
        x, y = (pixels - box.origin).T
        return np.asarray(mask[y, x] > 0)

    def hidden_share(self, figure: FigureSize, place: Place) -> float:
        """Roughly how much of a miniature is behind terrain."""
        if not any(self._within(Box.around(self._view.pixels(place.at, place.z), figure.radius))):
            return 0.0
        points = 0.7 * figure.rim(0)[0][::5] + place.at
        heights = place.z + np.array([0.1, 0.6]) * figure.height
        return float(np.mean([self.hides(points, z) for z in heights]))

    def _within(self, box: Box) -> Iterator[Solid]:
        return (solid for solid, around in self._boxes if not around.meet(box).empty)


def _point(xy: Array) -> Point:
    return float(xy[0]), float(xy[1])
