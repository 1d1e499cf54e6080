"""Sight the slow way, by trying thousands of lines, and cluttered scenes to try it on."""

import itertools
import math
from random import Random

import numpy as np
import shapely

from tests.rules.terrain.layouts import blob, fine_base, model, piece, random_base


def cluttered(seed):
    """Terrain and models thrown down anyhow, so that much overlaps."""
    random = Random(seed)
    side = random.choice([160, 240, 360])

    def somewhere():
        return random.uniform(0, side) + 40, random.uniform(0, side) + 40

    pieces = []
    for number in range(random.randint(3, side // 32)):
        kind = random.choice(["wall"] * 5 + ["building", "building", "barricade", "forest", "hill"])
        keys = {"angle": random.uniform(0, 360), "height": random.choice([52, 76, 130, 160])}
        if kind in ("wall", "barricade"):
            keys["size"] = random.uniform(8, 140), random.choice([1, 4, 12])
        else:
            keys["outline"] = blob(random, random.uniform(15, 70))
        at = somewhere()
        pieces.append(piece(f"{kind}-{number}", kind, at, **keys))
        if kind == "wall" and random.random() < 0.5:
            apart, turn = keys["size"][0] + random.uniform(0, 8), math.radians(keys["angle"])
            at = at[0] + apart * math.cos(turn), at[1] + apart * math.sin(turn)
            pieces.append(piece(f"next-{number}", kind, at, **keys))
    models = []
    while len(models) < 6:
        size = random.choice([2, 2, 2, 3, 4])
        new = model(f"m{len(models)}", somewhere(), size=size, **random_base(random))
        if not any(fine_base(new).dwithin(fine_base(old), 0.1) for old in models):
            models.append(new)
    return pieces, tuple(models)


def brute_verdict(ground, models, viewer, target, points):
    blockers, obscurers = _obstacles(ground, models, viewer, target)
    eyes, marks = (_samples(_body(one, blockers), points) for one in (viewer, target))
    lines = np.stack([np.repeat(eyes, len(marks), 0), np.tile(marks, (len(eyes), 1))], axis=1)
    shapely.prepare(blockers)
    for some in np.array_split(lines, 8):
        if not shapely.intersects(blockers, shapely.linestrings(some)).all():
            break
    else:
        return "blocked"
    rim = shapely.get_coordinates(fine_base(target))
    views = shapely.convex_hull(shapely.linestrings([[eye, *rim] for eye in eyes]))
    anything = shapely.union_all([blockers, *obscurers])
    shapely.prepare(anything)
    return "obscured" if shapely.intersects(anything, views).all() else "clear"


def _obstacles(ground, models, viewer, target):
    near, far = ground.footing(viewer), ground.footing(target)
    reaches = viewer.size + near.elevation, target.size + far.elevation
    things = [
        (one.shape, one.top, True)
        for one in ground.features
        if one.size and one not in near.stands_on + far.stands_on
    ] + [
        (fine_base(one), one.size + ground.footing(one).elevation, False)
        for one in models
        if one.id not in (viewer.id, target.id)
    ]
    blockers = []
    obscurers = [
        one.shape for one in ground.features if "obscuring" in one.traits and one not in near.zones
    ]
    for shape, top, is_terrain in things:
        if top <= near.elevation and top <= far.elevation:
            continue
        if is_terrain and all(top >= reach for reach in reaches):
            blockers.append(shape)
        elif shape.distance(fine_base(viewer)) > 3 or shape.distance(fine_base(target)) <= 3:
            obscurers.append(shape)
    return shapely.union_all(blockers + _joints(blockers)), obscurers


def _joints(blockers):
    return [
        shapely.shortest_line(corner, side).buffer(0.01)
        for one, other in itertools.permutations(blockers, 2)
        if one.dwithin(other, 3)
        for corner in shapely.points(one.exterior.coords)
        for side in map(shapely.LineString, itertools.pairwise(other.exterior.coords))
        if corner.distance(side) < 3
    ]


def _body(one, blockers):
    parts = shapely.get_parts(fine_base(one).difference(blockers))
    body = max(parts, key=lambda part: part.area, default=shapely.Polygon()).buffer(-0.002)
    return fine_base(one) if body.is_empty else body


def _samples(body, points):
    """Evenly round the rim, at its sharp corners, and one inside."""
    rim = shapely.line_interpolate_point(body.boundary, np.arange(points) / points, normalized=True)
    return shapely.get_coordinates([*rim, body.simplify(1), body.representative_point()])
