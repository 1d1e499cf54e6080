"""The terrain as solids: what a miniature can stand on, and what hides it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from calibration.camera import Array
from table.board.pieces import TerrainEntry
from table.board.shapes import placed
from table.vision.figure import Place
from table.vision.view import Box, View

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

    def faces(self, view: View, above: float = 0.0) -> list[Array]:
        """Polygons that together are the part above a height, as the camera sees it."""
        top = view.pixels(self.outline, self.top)
        if self.hollow:
            return [top]
        foot = view.pixels(self.outline, max(self.place.z, above))
        return [top, *np.stack([top, foot, np.roll(foot, 1, 0), np.roll(top, 1, 0)], axis=1)]


class Relief:
    def __init__(self, view: View, solids: Iterable[Solid]) -> None:
        self._view = view
        self._boxes = [(solid, Box.around(np.vstack(solid.faces(view)))) for solid in solids]

    def levels(self, box: Box) -> list[float]:
        """The heights at which a miniature seen in this box might stand."""
        return sorted({0.0, *(solid.top for solid in self._within(box) if solid.bears)})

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
        return np.asarray(self._view.sheet.holds(points) & borne & free)

    def heights_at(self, point: Array) -> list[float]:
        """Where a miniature at this point could stand, highest first."""
        tops = {0.0, *(s.top for s, _ in self._boxes if s.bears and s.holds(point))}
        return [z for z in sorted(tops)[::-1] if self.can_stand(point[None], z, 0)[0]] or [0.0]

    def hiding(self, box: Box, z: float) -> Array:
        """255 where terrain hides whatever lies at height `z`."""
        taller = [solid for solid in self._within(box) if solid.top > z + STEP]
        return box.mask(*(face for solid in taller for face in solid.faces(self._view, z)))

    def _within(self, box: Box) -> Iterator[Solid]:
        return (solid for solid, around in self._boxes if not around.meet(box).empty)
