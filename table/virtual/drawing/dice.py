"""A dice tray, and ordinary dice with pips or numerals."""

import numpy as np

from table.board.shapes import rectangle
from table.virtual.drawing import paints
from table.virtual.drawing.pinhole import Floats
from table.virtual.drawing.polyhedra import numeral_die
from table.virtual.drawing.solids import Colour, Face, Paint, prism, walls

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


def die(value: int, sides: int = 6, body: Colour = IVORY, *, numerals: bool = False) -> list[Face]:
    if not 1 <= value <= sides:
        raise ValueError(f"a d{sides} has no face {value}")
    ink = _INK if body[1] > 150 else IVORY
    if numerals or sides != 6:
        return numeral_die(sides, value, body, ink)
    square = rectangle((0, 0), DIE_SIDE, DIE_SIDE)
    red, green, blue = (0.855 * level for level in body)
    shaded = walls(square, 0, DIE_SIDE, paints.plain((red, green, blue)))
    return [*shaded, Face(square, _pips(value, body, ink), (0, 0, DIE_SIDE))]


def _pips(value: int, body: Colour, ink: Colour) -> Paint:
    pips = [*_CORNERS, (-1, 0), (1, 0)][: value - value % 2] + [(0, 0)] * (value % 2)

    def paint(u: Floats, v: Floats) -> Floats:
        away = np.min([np.hypot(u - 4.2 * x, v - 4.2 * y) for x, y in pips], axis=0)
        return paints.mix(body, ink, (1.7 - away) * 3)

    return paint
