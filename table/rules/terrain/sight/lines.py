"""The two questions of sight, answered exactly: is any line open, and is any view whole?

Both rest on one idea. If there is an answer, it can be slid or turned until something stops it,
so only the few that graze a corner or a base need be tried. The bases must not overlap.
"""

import math
from collections.abc import Iterator
from itertools import product

import shapely

from table.rules.terrain.sight.plane import (
    GRAZE,
    NUDGE,
    Corner,
    Disc,
    Edge,
    Rim,
    crosses,
    distance_to_edge,
    edges_of,
    tangent,
    unit,
)
from table.rules.terrain.sight.solids import Clipped, FlatSolid

_PARALLEL = 1e-3
_PADDING = 0.05
_SMOOTH: Corner = (0j, 0j, 0j)
"""Stands for a corner that a line may graze in any direction."""


def open_line(viewer: Rim, target: Rim, blockers: Clipped) -> Edge | None:
    """A line from one base to the other that crosses no blocker, if there is one."""
    for point, direction in _lines_to_try(viewer, target, blockers):
        near, far = viewer.chord(point, direction), target.chord(point, direction)
        if near and far and near[0] < far[1]:
            start, end = point + direction * near[1], point + direction * far[0]
            if not crosses(start, end, blockers.edges) and not _buried(start, blockers):
                return start, end
    return None


def whole_view(viewer: Rim, target: Rim, obstacles: Clipped) -> complex | None:
    """A point of the viewer's base from which no line to the target crosses anything."""
    target = target.grown(-GRAZE)
    if _overlaps(target, obstacles):
        return None
    for eye in _eyes_to_try(viewer, target, obstacles):
        if not _in_view(eye, target, obstacles):
            return eye
    return None


def intrudes(eye: complex, target: Rim, obstacle: Clipped) -> bool:
    """Whether any line from one point to the target crosses the obstacle."""
    return _in_view(eye, target, obstacle) or _overlaps(target, obstacle)


def may_be_cut(base: Rim, edges: list[Edge]) -> bool:
    """Whether this base, or a smaller one within it, has the two faces of a wall across it."""
    return len(edges) > 1 and sum(map(base.meets, edges)) > 1


def strays(base: Rim, edges: list[Edge], blockers: Clipped) -> list[FlatSolid]:
    """The parts of a base that poke out beyond a blocker. Nothing sees from or to them."""
    if len(edges) < 2 or len([*_crossings(base, edges)]) <= 2:
        return []
    whole = base.shape
    cutting = [solid for solid in blockers.solids if solid.shape.intersects(whole)]
    ids = tuple(name for solid in cutting for name in solid.ids)
    left = whole.difference(shapely.union_all([solid.shape for solid in cutting]))
    parts = sorted(shapely.get_parts(left), key=lambda part: part.area)
    # Padded, since the polygon of a round base lies just inside it.
    padded = [part.convex_hull.buffer(_PADDING, quad_segs=1) for part in parts[:-1]]
    body = parts[-1].buffer(_PADDING) if padded else None
    return [solid for part in padded for solid in FlatSolid.filling(ids, part.difference(body))]


def _lines_to_try(viewer: Rim, target: Rim, blockers: Clipped) -> Iterator[Edge]:
    """The middle line, then each that could not turn any further to the left."""
    span = target.centre - viewer.centre
    axis = unit(span)
    yield viewer.centre, axis
    corners = [
        *blockers.corners,
        *_crossings(viewer, blockers.by_viewer),
        *_crossings(target, blockers.by_target),
    ]
    # No line between the bases strays further from the axis than this, as a sine.
    stray = (viewer.extent + target.extent) / abs(span) + _PARALLEL
    rears = [(at, radius, _SMOOTH) for at, radius in viewer.posts]
    rears += [(one[0], 0.0, one) for one in corners if _lies_right(one, axis, stray)]
    fronts = [(at, radius, _SMOOTH) for at, radius in target.posts]
    fronts += [(one[0], 0.0, one) for one in corners if _lies_right(one, -axis, stray)]
    for (rear, radius, right), (front, other_radius, left) in product(rears, fronts):
        line = tangent(rear, radius, front, -other_radius)
        if line and _lies_right(right, line[1]) and _lies_right(left, -line[1]):
            yield line


def _eyes_to_try(viewer: Rim, target: Rim, obstacles: Clipped) -> Iterator[complex]:
    """Each point of the viewer's rim that could not slide any further to the right."""
    if viewer.radius:
        ends = (tangent(viewer.centre, viewer.radius, at, -radius) for at, radius in target.posts)
        yield from (line[0] for line in ends if line)
    else:
        yield from viewer.corners
    for front, radius in target.grown(2 * NUDGE).posts:
        lines = [tangent(at, -size - NUDGE, front, radius) for at, size in obstacles.discs]
        for corner in obstacles.corners:
            line = tangent(corner[0], 0.0, front, radius)
            if line and _lies_right(corner, line[1]):
                lines.append(line)
        for line in lines:
            if line and (chord := viewer.chord(*line)):
                yield line[0] + line[1] * chord[1]
    yield from (crossing[0] for crossing in _crossings(viewer, obstacles.by_viewer))
    for disc in obstacles.discs:
        if viewer.distance(disc[0]) < disc[1]:
            yield from _disc_crossings(viewer, disc)


def _lies_right(corner: Corner, direction: complex, slack: float = _PARALLEL) -> bool:
    """Whether a line through the corner, going that way, has both its edges on the right."""
    return (corner[1] / direction).imag < slack and (corner[2] / direction).imag < slack


def _crossings(base: Rim, edges: list[Edge]) -> Iterator[Corner]:
    """Where edges cross a base's rim. A line is stopped there as at a corner."""
    for start, end in edges:
        direction = unit(end - start)
        outside = start - 1j * direction * NUDGE
        for along in base.chord(outside, direction) or ():
            if 0 <= along <= abs(end - start):
                yield outside + direction * along, 0j, 0j


def _disc_crossings(base: Rim, disc: Disc) -> Iterator[complex]:
    centre, radius = disc[0], disc[1] + NUDGE
    if not base.radius:
        sides = edges_of(base.corners)
        yield from (crossing[0] for crossing in _crossings(Rim(centre, radius), sides))
    elif apart := abs(centre - base.centre):
        ahead = (apart**2 + base.radius**2 - radius**2) / (2 * apart)
        aside = math.sqrt(max(0.0, base.radius**2 - ahead**2))
        if aside:
            for offset in (complex(ahead, aside), complex(ahead, -aside)):
                yield base.centre + offset * unit(centre - base.centre)


def _buried(point: complex, clipped: Clipped) -> bool:
    return any(solid.holds(point) for solid in clipped.solids)


def _overlaps(target: Rim, clipped: Clipped) -> bool:
    return (
        any(map(target.meets, clipped.by_target))
        or any(target.distance(centre) < radius for centre, radius in clipped.discs)
        or _buried(target.centre, clipped)
    )


def _in_view(eye: complex, target: Rim, clipped: Clipped) -> bool:
    """Whether anything lies in the triangle between a point and the target's flanks."""
    right, left = target.flanks(eye)
    if crosses(eye, right, clipped.edges) or crosses(eye, left, clipped.edges):
        return True
    for centre, radius in clipped.discs:
        if min(distance_to_edge(centre, eye, right), distance_to_edge(centre, eye, left)) < radius:
            return True
    # What crosses neither side is wholly in or wholly out.
    to_right, to_left, across = right - eye, left - eye, left - right
    return bool(to_right and to_left and across) and any(
        ((point - eye) / to_right).imag > 0
        and ((point - eye) / to_left).imag < 0
        and ((point - right) / across).imag > 0
        for point, _ in (*clipped.edges, *clipped.discs)
    )
