"""Moving on a free board: the best route to a point, a stated path, and all that is in reach."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import shapely

from table.board.fields import Point
from table.board.shapes import Outline, outlines
from table.rules.state import Model
from table.rules.terrain.bases import HAIR
from table.rules.terrain.ground import Feature, Ground
from table.rules.terrain.routes.course import Course, Region, Role, shrunk_from
from table.rules.terrain.routes.graph import Graph
from table.rules.terrain.routes.reach import open_ground, within_reach
from table.rules.terrain.routes.search import Aim, search
from table.rules.terrain.routes.tolls import Route, Toll

_FIRST_DETOUR = 100.0
"""Millimetres. Most routes are at most this much longer than the straight line."""


class Mover:
    """One model about to move, among the others. Whether it may end somewhere is not asked here."""

    def __init__(self, ground: Ground, models: Sequence[Model], model: Model) -> None:
        self._ground, self._model = ground, model
        self._course = Course(ground, models, model)

    def best_route(
        self, to: Point, budget: float | None = None, *, charge: bool = False, slack: float = 0.0
    ) -> Route | None:
        """Fewest hits, then still charging, then shortest, then fewest barricades.

        `charge` says that ending there could be a charge. If no legal route costs at most `budget`
        this is the cheapest, and if there is none at all, None. The base may overlap what bars it
        by `slack`, but only where it has to.
        """
        if budget is None:
            aims = [Aim(math.inf, 0.0, charge)]
        else:
            broken_ground = self._ground.rules.broken_ground
            aims = [Aim(budget + HAIR, broken_ground, charge), Aim(None, broken_ground)]
        for aim in aims:
            for squeeze in dict.fromkeys((0.0, slack)):
                if waypoints := self._find(to, aim, slack, squeeze):
                    return replace(self.follow(waypoints), barred_by=(), off_board=False)
        return None

    def follow(self, waypoints: Sequence[Point], *, slack: float = 0.0) -> Route:
        """A stated path, legal or not. It may overlap what bars it by `slack`."""
        points = (self._model.at, *waypoints)
        toll, zones = self._unavoidable(points[-1])
        bars: list[Region] = []
        for start, end in pairwise(points):
            met = self._met(start, end, slack)
            toll = self._pay(toll, start, met)
            zones |= {one.feature for one in met if one.feature and one.role is Role.ZONE}
            bars += [region for region in met if region.bars]
        length = sum(math.dist(start, end) for start, end in pairwise(points))
        above = self._ground.near(shapely.Point(points[-1]))
        return Route(
            points=points,
            length=length,
            cost=length + self._ground.rules.broken_ground * toll.broken,
            zones=self._in_order(zones),
            dangers=self._in_order(toll.dangers),
            barricades=self._in_order(toll.barricades),
            keeps_charge=toll.keeps_charge,
            under=any(map(self._course.is_overhead, above)),
            barred_by=tuple(dict.fromkeys(one.id for one in bars if one.role is Role.BAR)),
            off_board=any(region.role is Role.EDGE for region in bars),
        )

    def reach(self, budget: float | None) -> tuple[Outline, ...]:
        """Where the centre of its base may end a move."""
        return outlines(within_reach(self._course, budget))

    def _find(self, to: Point, aim: Aim, slack: float, squeeze: float) -> list[Point] | None:
        start = self._model.at
        straight = math.dist(start, to)
        least, _ = self._unavoidable(to)
        if not aim.affords(straight, least):
            return None
        met = self._eased(self._met(start, to, squeeze), to, slack, 0.0)
        if not any(region.bars and region.shape.intersects(_leg(start, to)) for region in met):
            toll = self._pay(least, start, met)
            ideal = aim.rank(straight, least)
            if aim.rank(straight, toll) == ideal and aim.affords(straight, toll):
                return [to]
        return self._search_ever_wider(to, aim, least, slack, squeeze)

    def _search_ever_wider(
        self, to: Point, aim: Aim, least: Toll, slack: float, squeeze: float
    ) -> list[Point] | None:
        start = self._model.at
        straight = math.dist(start, to)
        limit = math.inf if aim.budget is None else aim.budget
        detour = _FIRST_DETOUR
        while True:
            whole = detour > math.hypot(*self._ground.size)
            longest = limit if whole else min(limit, straight + detour)
            # No point of a route that long is further than this from the straight line.
            width = math.sqrt(max(0.0, longest**2 - straight**2)) / 2
            regions = self._eased(self._course.regions(_leg(start, to), width), to, slack, squeeze)
            bars = [region for region in regions if region.bars]
            if not open_ground(self._course, bars).intersects(shapely.Point(to)):
                return None
            graph = Graph(start, to, longest, bars, *self._hazards(regions, aim, least))
            waypoints = search(graph, aim, least, self._pay)
            if longest == limit or (waypoints and self._beats_all(waypoints, aim, least, longest)):
                return waypoints
            detour *= 3

    def _beats_all(self, waypoints: list[Point], aim: Aim, least: Toll, longest: float) -> bool:
        """Whether no route longer than `longest` could be better."""
        route = self.follow(waypoints)
        toll = Toll(frozenset(route.dangers))
        for feature in route.zones + route.barricades:
            toll = toll.through(feature)
        return aim.rank(route.length, toll) <= aim.rank(longest, least)

    def _hazards(
        self, regions: Iterable[Region], aim: Aim, least: Toll
    ) -> tuple[list[Region], list[Region]]:
        """The regions worth going round, and the others that count."""
        hazards, noted = [], []
        for region in regions:
            if region.feature is None or region.bars:
                continue
            brink = region.role is Role.BRINK
            toll = least.touching(region.feature) if brink else least.through(region.feature)
            worse = aim.rank(0, toll)[:2] > aim.rank(0, least)[:2]
            if worse or aim.cost(0, toll) > aim.cost(0, least):
                hazards.append(region)
            elif toll != least:
                noted.append(region)
        return hazards, noted

    def _unavoidable(self, to: Point) -> tuple[Toll, set[Feature]]:
        """The toll and the zones of the two ends, measured to the true curve."""
        if self._course.floor:
            return Toll(), set()
        ground, start = self._ground, self._model
        end = start.model_copy(update={"at": to, "under": True})
        zones = {*ground.footing(start).zones, *ground.footing(end).zones}
        toll = Toll()
        for zone in zones:
            toll = toll.through(zone)
        for feature in ground.features:
            if "dangerous" in feature.traits and ground.touches(end, feature.shape):
                toll = toll if ground.touches(start, feature.shape) else toll.touching(feature)
        return toll, zones

    def _pay(self, toll: Toll, start: Point, met: Iterable[Region]) -> Toll:
        for region in met:
            if region.feature is None or region.bars:
                continue
            if region.role is not Role.BRINK:
                toll = toll.through(region.feature)
            elif not self._is_touching(start, region):
                toll = toll.touching(region.feature)
        return toll

    def _is_touching(self, at: Point, brink: Region) -> bool:
        """A leg that starts in touch with a danger does not move into touch with it."""
        if at == self._model.at and brink.feature:
            return self._ground.touches(self._model, brink.feature.shape)
        return bool(shapely.intersects_xy(brink.shape, *at))

    def _met(self, start: Point, end: Point, squeeze: float) -> list[Region]:
        leg = _leg(start, end)
        regions = self._eased(self._course.regions(leg, 0.0), end, 0.0, squeeze)
        return [region for region in regions if region.shape.intersects(leg)]

    def _eased(
        self, regions: list[Region], to: Point, slack: float, squeeze: float
    ) -> list[Region]:
        """With the bars drawn back: all by `squeeze`, and from the goal by up to `slack`."""
        eased = []
        for region in regions:
            if region.bars and (slack or squeeze):
                shape = region.shape.buffer(-squeeze) if squeeze else region.shape
                shape = shrunk_from(shape, to, slack - squeeze)
                shapely.prepare(shape)
                region = replace(region, shape=shape)
            eased.append(region)
        return eased

    def _in_order(self, features: Iterable[Feature]) -> tuple[Feature, ...]:
        return tuple(sorted(features, key=self._ground.features.index))


def _leg(start: Point, end: Point) -> shapely.Point | shapely.LineString:
    return shapely.Point(start) if start == end else shapely.LineString([start, end])
