"""All that a model can reach: a fan from its start, and one from each corner that it can turn."""

import heapq
import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from table.rules.terrain.routes.graph import START, Graph, Points, rings, segments
from table.rules.terrain.routes.regions import Region, RegionKind, RegionMap

_SAG = 0.4
"""Millimetres. A map needs less detail than a ruling."""
_RAY_SPACING = 6.0
"""Millimetres between neighbouring rays of a fan, at their far ends."""
_OVERLAP = 0.02
"""Radians by which fans overlap, so that no seam shows."""
_WIDEST_STEP = 1.0
"""Radians between rays, so that even a sliver of a move makes a polygon."""


def open_ground(region_map: RegionMap, bars: Sequence[Region]) -> BaseGeometry:
    """Where the model's centre could get to with no limit."""
    # The margin is for a base that starts a little over the board's edge.
    everywhere = region_map.ground.board.buffer(1, join_style="mitre")
    free = everywhere.difference(shapely.union_all([region.shape for region in bars]))
    parts = shapely.get_parts(free)
    return shapely.union_all(parts[shapely.intersects_xy(parts, *region_map.model.at)])


def within_reach(region_map: RegionMap, budget: float | None) -> BaseGeometry:
    """Where the model's centre may end a move that costs at most `budget`."""
    start = shapely.Point(region_map.model.at)
    regions = region_map.regions(start, math.inf if budget is None else budget, _SAG)
    bars = [region for region in regions if region.bars]
    reached = open_ground(region_map, bars)
    if budget is not None and not reached.is_empty:
        broken = [
            region
            for region in regions
            if region.kind is RegionKind.ZONE
            and region.feature
            and "broken" in region.feature.traits
        ]
        fans = []
        if not any(region.shape.intersects(start) for region in broken):
            fans += _fans(region_map, bars + broken, budget)
        if broken:
            fans += _fans(region_map, bars, budget - region_map.ground.rules.broken_ground)
        reached = reached.intersection(shapely.union_all(fans))
    taken = [one.shape for one in regions if one.kind in (RegionKind.FRIEND, RegionKind.BARRICADE)]
    parts = shapely.get_parts(reached.difference(shapely.union_all(taken)).simplify(_SAG / 4))
    return shapely.MultiPolygon([part for part in parts if part.area > _SAG])


def _fans(region_map: RegionMap, bars: Sequence[Region], budget: float) -> list[BaseGeometry]:
    if budget <= 0:
        return []
    graph = Graph(region_map.model.at, None, budget, bars)
    tips, lengths, bearings = [], [], []
    for node, (so_far, before) in _shortest(graph, budget).items():
        tips.append(graph.at[node])
        lengths.append(budget - so_far)
        bearings.append(_bearings(graph, node, before, budget - so_far))
    counts = [len(fan) for fan in bearings]
    starts = np.repeat(tips, counts)
    rays = np.repeat(lengths, counts) * np.exp(1j * np.concatenate(bearings))
    ends = starts + rays * _open_parts(starts, rays, bars)
    fans = np.split(ends, np.cumsum(counts)[:-1])
    outlines = [
        fans[0],
        *(np.append(fan, tip) for fan, tip in zip(fans[1:], tips[1:], strict=True)),
    ]
    shapes = np.array([shapely.polygons(one.view(float).reshape(-1, 2)) for one in outlines])
    return list(shapes[shapely.is_valid(shapes)])


def _shortest(graph: Graph, budget: float) -> dict[int, tuple[float, int]]:
    """How far each corner in reach is, and the corner before it. The start comes first."""
    reached: dict[int, tuple[float, int]] = {}
    queue = [(0.0, START, START)]
    while queue:
        so_far, node, before = heapq.heappop(queue)
        if node not in reached:
            reached[node] = so_far, before
            for to, length, _ in graph.legs(node):
                if to not in reached and so_far + length < budget:
                    heapq.heappush(queue, (so_far + length, to, node))
    return reached


def _bearings(graph: Graph, node: int, before: int, length: float) -> NDArray[np.float64]:
    """The rays of one fan, in order: evenly spread, and to either side of each corner in view."""
    step = min(_RAY_SPACING / length, math.sqrt(8 * _SAG / length), _WIDEST_STEP)
    first, sweep, side = 0.0, 2 * math.pi - step, 1.0
    if node != START:
        # From straight on, round to the edge of the region that the route is turning.
        heading = graph.at[node] - graph.at[before]
        turns = np.angle(np.array([graph.back[node], graph.on[node]]) / heading)
        turn = float(min(turns, key=abs))
        side = math.copysign(1.0, np.sin(turns).sum())
        first, sweep = float(np.angle(heading)) - side * _OVERLAP, abs(turn) + _OVERLAP
    evenly = np.linspace(0, sweep, math.ceil(sweep / step) + 1)
    corners = graph.at[[leg.to for leg in graph.legs(node)]] - graph.at[node]
    grazing = (side * (np.angle(corners) - first) + [[-1e-4], [1e-4]]).ravel() % (2 * math.pi)
    wanted = grazing if node == START else grazing[grazing < sweep]
    return first + side * np.sort(np.concatenate([evenly, wanted]))


def _open_parts(starts: Points, rays: Points, bars: Sequence[Region]) -> NDArray[np.float64]:
    """What part of each ray is covered before it meets a bar."""
    parts = np.ones(len(rays))
    if borders := [ring for region in bars for ring in rings(region.shape)]:
        firsts = np.concatenate(borders)
        seconds = np.concatenate([np.roll(ring, -1) for ring in borders])
        ray, edge = shapely.STRtree(segments(firsts, seconds)).query(
            segments(starts, starts + rays)
        )
        a, b = (firsts[edge] - starts[ray]) / rays[ray], (seconds[edge] - starts[ray]) / rays[ray]
        across = (a.imag > 0) != (b.imag > 0)
        a, b, ray = a[across], b[across], ray[across]
        ahead = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
        np.minimum.at(parts, ray[ahead > 0], ahead[ahead > 0])
    return parts
