"""Inflating a shape by a base, so that a question about the base is one about its centre."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from table.board.lengths import LONGEST
from table.rules.terrain.bases import PlacedBase


def inflated(shape: BaseGeometry, base: PlacedBase, padding: float, sag: float) -> BaseGeometry:
    """Wherever the base's centre would bring the base within `padding` of the shape.

    Curves are cut by chords that lie up to `sag` inside them. To err outward, pad by `sag` more.
    """
    if not base.radius:
        shape = _swept(shape, base)
    radius = base.radius + padding
    chords = math.ceil(math.pi / 2 / math.sqrt(8 * sag / radius)) if radius > 0 else 1
    return shape.buffer(radius, quad_segs=chords)


def surround(shape: BaseGeometry) -> BaseGeometry:
    """All that is outside a shape, for a base that must stay in."""
    return shape.envelope.buffer(LONGEST, join_style="mitre").difference(shape)


def _swept(shape: BaseGeometry, base: PlacedBase) -> BaseGeometry:
    """All that a rectangular base covers as its centre goes over a shape."""
    corners = np.array(base.corners) - base.at
    parts = [shape]
    for line in shapely.get_parts(shape.boundary if shape.area else shape):
        at = shapely.get_coordinates(line)[:, None] + corners
        strokes = np.hstack([at[:-1], at[1:]]) if len(at) > 1 else at
        parts += [shapely.MultiPoint(ends).convex_hull for ends in strokes]
    return shapely.union_all(parts)
