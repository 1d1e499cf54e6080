"""Routes the slow way: the shortest for every choice of what to go round, between all corners."""

import itertools
import math
from random import Random

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra

from tests.rules.terrain.layouts import blob, fine_base, lay, model, piece, random_base

SIDE = 400


def obstacle_course(seed):
    """The ground, the models with the mover first, and some places for it to go."""
    random = Random(seed)

    def somewhere():
        return random.uniform(20, SIDE - 20), random.uniform(20, SIDE - 20)

    kinds = random.choices(["wall", "wall", "building", "chasm"], k=2)
    kinds += random.choices(["forest", "marsh", "lava", "ruins", "barricade"], k=3)
    pieces = []
    for number, kind in enumerate(kinds):
        shape = {"outline": blob(random, random.uniform(30, 80), 5)}
        if kind in ("wall", "barricade"):
            shape = {"size": (random.uniform(60, 330), 8)}
        angle = random.uniform(0, 360)
        pieces.append(piece(f"{kind}-{number}", kind, somewhere(), angle=angle, **shape))
    ground = lay(*pieces, size=(SIDE, SIDE))
    enemy = model("enemy", somewhere(), "blue", **random_base(random))
    enemies = () if ground.footing(enemy).vantage_point else (enemy,)
    solid = [one.shape for one in ground.features if _bars(one) or one.kind == "barricade"]
    solid = shapely.union_all([*solid, ground.board.boundary, *map(fine_base, enemies)])
    base, places = random_base(random), []
    while len(places) < 7:
        if fine_base(mover := model("mover", somewhere(), **base)).distance(solid) > 3.5:
            places.append(mover)
    return ground, (places[0], *enemies), [place.at for place in places[1:]]


class BruteForce:
    def __init__(self, ground, models, goals):
        mover, *enemies = models
        self.goals = goals
        solid = [one.shape for one in ground.features if _bars(one)]
        bars = [_grown(shape, mover) for shape in [*solid, *map(fine_base, enemies)]]
        self.hazards = [one for one in ground.features if one.kind not in ("wall", "building")]
        self.regions = [
            _grown(one.shape, mover, 3 * ("dangerous" in one.traits)) for one in self.hazards
        ]
        # Lava is broken ground only within its outline, but hits from 3 mm away.
        self.lava = [_grown(one.shape, mover) for one in self.hazards if one.kind == "lava"]
        regions = bars + self.regions + self.lava
        corners = shapely.get_coordinates(
            [one.buffer(0.001, join_style="mitre") for one in regions]
        )
        left, bottom, right, top = np.subtract(fine_base(mover).bounds, mover.at * 2)
        inside = shapely.box(-left, -bottom, SIDE - right, SIDE - top)
        free = inside.difference(shapely.union_all(bars))
        shapely.prepare([free, *regions])
        at = np.vstack([[mover.at], goals, corners[shapely.contains_xy(free, corners)]])
        pairs = np.array(np.triu_indices(len(at), 1))
        legs = shapely.linestrings(at[pairs.T])
        legal = shapely.covers(free, legs)
        self.count, self.pairs, legs = len(at), pairs[:, legal], legs[legal]
        self.lengths = shapely.length(legs)
        self.meets = [shapely.intersects(one, legs) for one in self.regions + self.lava]
        self.choices = [self._choice(met) for met in self._subsets()]

    def best(self, goal, budget, charge):
        """The hits, whether a charge is spoilt, and the length; or None if nothing is in budget."""
        return min(
            (
                (hits, charge and spoilt, lengths[goal])
                for hits, spoilt, extra, lengths in self.choices
                if lengths[goal] + extra <= budget and lengths[goal] < math.inf
            ),
            default=None,
        )

    def cheapest(self, goal):
        return min(lengths[goal] + extra for _, _, extra, lengths in self.choices)

    def _subsets(self):
        return itertools.product([False, True], repeat=len(self.meets))

    def _choice(self, allowed):
        usable = np.ones(len(self.lengths), bool)
        for may_enter, meets in zip(allowed, self.meets, strict=True):
            usable &= may_enter | ~meets
        graph = np.zeros((self.count, self.count))
        graph[tuple(self.pairs[:, usable])] = self.lengths[usable]
        lengths = dijkstra(graph, directed=False, indices=0)[1 : 1 + len(self.goals)]
        entered = list(itertools.compress(self.hazards, allowed))
        hits = sum("dangerous" in one.traits for one in entered)
        spoilt = any("hindering" in one.traits or one.kind == "barricade" for one in entered)
        broken = any(one.kind in ("marsh", "ruins") for one in entered)
        return hits, spoilt, 25.4 * (broken or any(allowed[len(self.hazards) :])), lengths


def _bars(feature):
    return feature.kind in ("wall", "building", "chasm")


def _grown(shape, mover, padding=0):
    if not isinstance(mover.base, tuple):
        return shape.buffer(mover.base / 2 + padding, quad_segs=9).simplify(0.03)
    corners = shapely.get_coordinates(fine_base(mover)) - mover.at
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(shape.simplify(0.08)))
    sums = [(shapely.get_coordinates(one)[:, None] + corners).reshape(-1, 2) for one in triangles]
    swept = shapely.union_all(shapely.convex_hull(shapely.multipoints(np.array(sums))))
    return swept.buffer(padding, quad_segs=3).simplify(0.001)
