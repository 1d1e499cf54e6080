"""The shapes of dice, and of things that lie among them. Each is about one unit wide."""

import itertools
import math
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.spatial import HalfspaceIntersection

GOLD = (1 + math.sqrt(5)) / 2


class Solid(NamedTuple):
    faces: np.ndarray
    """For each face: its outward normal, its middle, and the right and the up of its mark."""
    corners: np.ndarray
    face_radius: float
    """The length of `right` and `up`, which is what the reader looks at."""

    @property
    def depths(self) -> np.ndarray:
        return (self.faces[:, 0] * self.faces[:, 1]).sum(axis=1)


def _signed(*points: tuple[float, float, float]) -> list[tuple[float, ...]]:
    """The points with every sign, and with their axes taken in turn."""
    signs = list(itertools.product((-1, 1), repeat=3))
    signed = [np.multiply(point, sign) for point in points for sign in signs]
    return sorted({tuple(np.roll(point, turn) + 0.0) for point in signed for turn in range(3)})


def _kites(slope: float) -> list[tuple[float, ...]]:
    ways = [turn * math.tau / 10 for turn in range(10)]
    return [(math.cos(way), math.sin(way), slope * (-1) ** turn) for turn, way in enumerate(ways)]


def _solid(normals: np.ndarray, depths: np.ndarray, radius: float, to_corner: bool) -> Solid:
    corners = HalfspaceIntersection(np.column_stack([normals, -depths]), np.zeros(3)).intersections
    corners = np.unique(corners.round(6), axis=0)
    faces = []
    for normal, depth in zip(normals, depths, strict=True):
        own = corners[np.abs(corners @ normal - depth) < 1e-4]
        middle = (normal * depth + own.mean(axis=0)) / 2
        up = own[np.linalg.norm(own - middle, axis=1).argmax()] - middle
        up *= radius / np.linalg.norm(up)
        up = up if to_corner else (up + np.cross(up, normal)) / math.sqrt(2)
        faces.append([normal, middle, np.cross(up, normal), up])
    return Solid(np.array(faces), corners, radius)


@cache
def die(sides: int, slope: float = 1.0) -> Solid:
    """`slope` is how blunt a d10 is."""
    points, depth, radius = {
        4: ([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)], 0.23, 0.5),
        6: (_signed((1, 0, 0)), 0.4, 0.53),
        8: (_signed((1, 1, 1)), 0.335, 0.43),
        10: (_kites(slope), 0.385, 0.36),
        12: (_signed((0, 1, GOLD)), 0.42, 0.34),
        20: (_signed((1, 1, 1), (0, GOLD, 1 / GOLD)), 0.425, 0.3),
    }[sides]
    normals = np.array(points) / np.linalg.norm(points, axis=1, keepdims=True)
    return _solid(normals, np.full(sides, depth), radius, to_corner=sides != 6)


@cache
def prism(edges: int, height: float, length: float = 1.0) -> Solid:
    """A coin, a tile or a wall, whose first face is its top."""
    ways = [turn * math.tau / edges for turn in range(edges)]
    normals = [(0, 0, 1), (0, 0, -1), *((math.cos(way), math.sin(way), 0) for way in ways)]
    depths = [height / 2] * 2 + [0.45 * (1 if turn % 2 else length) for turn in range(edges)]
    return _solid(np.array(normals), np.array(depths), 0.45, to_corner=False)
