"""Dice with numerals, as the solids that they are, each resting with one face on top."""

import math
from functools import cache
from itertools import product

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial import ConvexHull

from table.virtual.drawing import paints
from table.virtual.drawing.pinhole import Floats
from table.virtual.drawing.solids import Colour, Face, Paint

_PHI = (1 + math.sqrt(5)) / 2
_HEIGHTS = {6: 16.0, 8: 15.0, 10: 16.0, 12: 18.0, 20: 20.0}
"""Millimetres from a face to the one opposite."""
_LETTER_HEIGHTS = {6: 8.5, 8: 6.5, 10: 5.8, 12: 6.0, 20: 4.6}
_GLYPH = 64
"""Pixels from a numeral's foot to its top."""


def numeral_die(sides: int, value: int, body: Colour, ink: Colour) -> list[Face]:
    """About the point on which it stands. Opposite faces add up to one more than its sides."""
    points, normals = _solid(sides)
    top, corner = normals[value - 1], _corners(points, normals[value - 1])[0]
    away = _unit(corner - top * (corner @ top))
    turn = np.array([np.cross(away, top), away, top])
    points, lift = points @ turn.T, np.array([0, 0, _HEIGHTS[sides] / 2])
    faces = []
    for number, normal in enumerate(normals @ turn.T, 1):
        corners = _corners(points, normal)
        # Only its second axis may rise, since a canvas takes each pixel's height from that.
        level = np.cross((0, 0, 1), normal)
        across = _unit(level) if np.linalg.norm(level) > 1e-6 else np.array([1.0, 0, 0])
        up, middle = np.cross(normal, across), corners.mean(axis=0)
        flat = (corners - middle) @ np.array([across, up]).T
        # A numeral points at a corner; but on a cube, at an edge.
        towards = math.atan2(flat[0, 1], flat[0, 0]) + (math.pi / 4 if sides == 6 else 0)
        outline = tuple(map(tuple, flat[np.argsort(np.arctan2(*flat.T[::-1]))].tolist()))
        paint = _numeral(_label(sides, number), _LETTER_HEIGHTS[sides], towards, body, ink)
        faces.append(Face(outline, paint, tuple(middle + lift), tuple(across), tuple(up)))
    return faces


def _label(sides: int, number: int) -> str:
    label = str(number % 10 if sides == 10 else number)
    return f"{label}." if sides > 8 and number in (6, 9) else label


@cache
def _solid(sides: int) -> tuple[Floats, Floats]:
    """Its corners, and the normal of each face in the order of their numbers."""
    points = _points(sides)
    planes = ConvexHull(points).equations
    _, firsts = np.unique(planes.round(4) + 0.0, axis=0, return_index=True)
    # Sorted, the last normal is the opposite of the first, and so on inwards.
    return points * _HEIGHTS[sides] / 2 / -planes[0, 3], planes[firsts, :3]


def _points(sides: int) -> Floats:
    def turned(*axes: float) -> list[Floats]:
        signed = product(*({axis, -axis} for axis in axes))
        return [np.roll(point, shift) for point in signed for shift in range(3)]

    if sides == 10:
        # The belt zigzags by just enough for each kite to be flat.
        rise = 1.1 * math.tan(math.pi / 10) ** 2
        angles = np.arange(10) * math.pi / 5
        belt = np.column_stack([np.cos(angles), np.sin(angles), rise * (-1) ** np.arange(10)])
        return np.vstack([belt, (0, 0, 1.1), (0, 0, -1.1)])
    cube = turned(1, 1, 1)
    twelve = cube + turned(0, 1 / _PHI, _PHI)
    points = {6: cube, 8: turned(1, 0, 0), 12: twelve, 20: turned(0, 1, _PHI)}[sides]
    return np.asarray(np.unique(points, axis=0), float)


def _corners(points: Floats, normal: Floats) -> Floats:
    """Of one face. The furthest from its middle is first, which on a d10 is the sharp one."""
    heights = points @ normal
    corners = points[heights > heights.max() - 1e-3]
    reach = np.linalg.norm(corners - corners.mean(axis=0), axis=1).round(3)
    return np.asarray(corners[np.argsort(-reach, kind="stable")])


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector))


def _numeral(label: str, height: float, towards: float, body: Colour, ink: Colour) -> Paint:
    glyph, cos, sin = _glyph(label), math.cos(towards), math.sin(towards)
    middle, scale = (len(glyph) - 1) / 2, _GLYPH / height

    def paint(u: Floats, v: Floats) -> Floats:
        right, up = u * sin - v * cos, u * cos + v * sin
        x, y = (
            np.clip(middle + axis * scale, -1, len(glyph)).astype(np.float32)
            for axis in (right, -up)
        )
        return paints.mix(body, ink, np.asarray(cv2.remap(glyph, x, y, cv2.INTER_LINEAR)))

    return paint


@cache
def _glyph(label: str) -> Floats:
    """Its ink from 0 to 1, in the middle of a square."""
    sheet = Image.new("L", (3 * _GLYPH,) * 2)
    font = ImageFont.load_default(1.36 * _GLYPH)
    foot = 1.5 * _GLYPH, 2 * _GLYPH - 2
    ImageDraw.Draw(sheet).text(foot, label, 255, font, "ms")
    return np.asarray(cv2.blur(np.asarray(sheet, np.float32) / 255, (3, 3)))
