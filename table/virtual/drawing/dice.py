"""A dice tray, and ordinary dice with pips or numerals."""

from typing import Literal, TypeAlias

import numpy as np

from table.board.shapes import rectangle
from table.virtual.drawing import paints
from table.virtual.drawing.pinhole import Floats
from table.virtual.drawing.polyhedra import numeral_die
from table.virtual.drawing.solids import Colour, Face, Paint, prism, walls

DieMarks: TypeAlias = Literal["pips", "numerals", "emblem"]
"""What a d6 has on its top face."""

DIE_SIDE = 16.0
TRAY_RIM = 8.0
IVORY = (240, 234, 218)

_FELT = paints.mottled((96, 26, 34), (112, 34, 42), rough=0.02)
_OAK = paints.mottled((150, 110, 68), (172, 130, 84))
_INK = (26, 24, 28)
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]


def tray(width: float, depth: float) -> list[Face]:
    """About its centre. The sizes are those of the felt."""
    faces = [Face(rectangle((0, 0), width, depth), _FELT, (0, 0, 0.01))]
    for side in (-1, 1):
        along = rectangle((0, side * (depth + TRAY_RIM) / 2), width + 2 * TRAY_RIM, TRAY_RIM)
        across = rectangle((side * (width + TRAY_RIM) / 2, 0), TRAY_RIM, depth)
        faces += prism(along, 0, 12, _OAK, _OAK) + prism(across, 0, 12, _OAK, _OAK)
    return faces


def die(value: int, sides: int = 6, body: Colour = IVORY, marks: DieMarks = "pips") -> list[Face]:
    if not 1 <= value <= sides:
        raise ValueError(f"a d{sides} has no face {value}")
    ink = _INK if body[1] > 150 else IVORY
    if marks == "numerals" or sides != 6:
        return numeral_die(sides, value, body, ink)
    square = rectangle((0, 0), DIE_SIDE, DIE_SIDE)
    red, green, blue = (0.855 * level for level in body)
    shaded = walls(square, 0, DIE_SIDE, paints.plain((red, green, blue)))
    top = _star(body, ink) if marks == "emblem" else _pips(value, body, ink)
    return [*shaded, Face(square, top, (0, 0, DIE_SIDE))]


def _star(body: Colour, ink: Colour) -> Paint:
    def paint(u: Floats, v: Floats) -> Floats:
        reach = 2.4 + 4 * np.abs(np.arctan2(v, u) * 5 / np.pi % 2 - 1) ** 2
        away = np.hypot(u, v)
        return paints.mix(body, ink, np.minimum(reach - away, away - 1.1) * 3)

    return paint


def _pips(value: int, body: Colour, ink: Colour) -> Paint:
    pips = [*_CORNERS, (-1, 0), (1, 0)][: value - value % 2] + [(0, 0)] * (value % 2)

    def paint(u: Floats, v: Floats) -> Floats:
        away = np.min([np.hypot(u - 4.2 * x, v - 4.2 * y) for x, y in pips], axis=0)
        return paints.mix(body, ink, (1.7 - away) * 3)

    return paint
