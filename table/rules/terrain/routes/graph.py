"""The corners that a shortest route may bend at, and the straight legs between them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from table.board.fields import Point
from table.rules.terrain.routes.regions import Region

Points: TypeAlias = NDArray[np.complex128]
"""Each as x + iy."""

START, GOAL = 0, 1

_NUDGE = 1e-5
_PARALLEL = 1e-3
_CORNERS_AT_ONCE = 64


class Leg(NamedTuple):
    """A straight part of a route: the corner where it ends, and the regions that it crosses."""

    to: int
    length: float
    meets: tuple[Region, ...]


class Graph:
    """The corners that a route no longer than `longest` could use. Legs are found on demand."""

    def __init__(
        self,
        start: Point,
        goal: Point | None,
        longest: float,
        bars: Sequence[Region],
        hazards: Sequence[Region] = (),
        noted: Sequence[Region] = (),
    ) -> None:
        """Legs keep out of `bars`, may go round `hazards`, and only report meeting the `noted`."""
        self._regions = [*bars, *hazards, *noted]
        self._bar_count = len(bars)
        self._tree = shapely.STRtree([region.shape for region in self._regions])
        ends = np.array([complex(*start), complex(*(goal or start))])
        at, back, on = np.hstack(
            [np.stack([ends, 0 * ends, 0 * ends]), *(_corners(one) for one in (*bars, *hazards))]
        )
        from_start = np.abs(at - ends[START])
        to_goal = np.abs(at - ends[GOAL]) if goal else np.zeros(len(at))
        keep = from_start + to_goal <= longest
        corner, region = self._meetings(shapely.points(at.real, at.imag))
        keep[corner[region < self._bar_count]] = False
        keep[START], keep[GOAL] = True, bool(goal)
        self.at: Points = at[keep]
        self.back: Points = back[keep]
        self.on: Points = on[keep]
        """With `back`, the directions of the two edges that leave each corner."""
        self.to_goal: list[float] = to_goal[keep].tolist()
        self._behind, self._ahead = from_start[keep], longest - to_goal[keep]
        self._legs: dict[int, list[Leg]] = {}

    def point(self, node: int) -> Point:
        return float(self.at[node].real), float(self.at[node].imag)

    def legs(self, node: int) -> list[Leg]:
        if node not in self._legs:
            first = node - node % _CORNERS_AT_ONCE
            self._find_legs(np.arange(first, min(first + _CORNERS_AT_ONCE, len(self.at))))
        return self._legs[node]

    def _find_legs(self, nodes: NDArray[np.intp]) -> None:
        span = self.at - self.at[nodes, None]
        length = np.abs(span)
        # A taut route is tangent to the region at each corner that it turns.
        useful = _is_tangent(span, length, self.back, self.on)
        row, end = np.nonzero(useful & (length > 0))
        start, span, length = nodes[row], span[row, end], length[row, end]
        useful = _is_tangent(span, length, self.back[start], self.on[start])
        useful &= (self._behind[start] + length <= self._ahead[end]) & (end != START)
        start, end, length = start[useful], end[useful], length[useful]
        meets: list[list[Region] | None] = [[] for _ in start]
        line, region = self._meetings(segments(self.at[start], self.at[end]))
        for index, which in zip(line.tolist(), region.tolist(), strict=True):
            if which < self._bar_count:
                meets[index] = None
            elif (met := meets[index]) is not None:
                met.append(self._regions[which])
        found: dict[int, list[Leg]] = {node: [] for node in nodes.tolist()}
        for a, b, far, met in zip(
            start.tolist(), end.tolist(), length.tolist(), meets, strict=True
        ):
            if met is not None:
                found[a].append(Leg(b, far, tuple(met)))
        self._legs.update(found)

    def _meetings(self, shapes: NDArray[np.object_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        # Not the tree's own test: that would prepare each line, and the regions are prepared.
        shape, region = self._tree.query(shapes)
        met = shapely.intersects(self._tree.geometries[region], shapes[shape])
        return shape[met], region[met]


def segments(starts: Points, ends: Points) -> NDArray[np.object_]:
    pairs = np.stack([starts, ends], axis=1).view(float).reshape(-1, 2, 2)
    return np.asarray(shapely.linestrings(pairs))


def rings(shape: shapely.Geometry) -> list[Points]:
    """Each without its repeated point, and with the inside of the shape on its left."""
    found = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
    return [shapely.get_coordinates(ring).view(complex)[:-1, 0] for ring in found]


def _corners(region: Region) -> Points:
    """Three rows: the convex corners, nudged outward, and the directions of their edges."""
    found = [np.empty((3, 0), complex)]
    for ring in rings(region.shape):
        on = np.sign(np.concatenate([ring[1:], ring[:1]]) - ring)
        back = -np.concatenate([on[-1:], on[:-1]])
        at = ring + _NUDGE * np.sign(1j * (back - on))
        found.append(np.stack([at, back, on])[:, (back * on.conj()).imag > 0])
    return np.hstack(found)


def _is_tangent(
    span: Points, length: NDArray[np.float64], back: Points, on: Points
) -> NDArray[np.bool_]:
    one, other = (span * back.conj()).imag, (span * on.conj()).imag
    slack = _PARALLEL * length
    return np.asarray((np.minimum(one, other) >= -slack) | (np.maximum(one, other) <= slack))
