"""A dice tray, and ordinary dice with pips."""

import numpy as np

from table.board.shapes import rectangle
from table.virtual.drawing import paints
from table.virtual.drawing.pinhole import Floats
from table.virtual.drawing.solids import Face, Paint, prism, walls

DIE_SIDE = 16.0
TRAY_RIM = 8.0

_FELT = paints.mottled((96, 26, 34), (112, 34, 42), rough=0.02)
_OAK = paints.mottled((150, 110, 68), (172, 130, 84))
_IVORY, _INK = (240, 234, 218), (26, 24, 28)
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]


def tray(width: float, depth: float) -> list[Face]:
    """About its centre. The sizes are those of the felt."""
    faces = [Face(rectangle((0, 0), width, depth), _FELT, (0, 0, 0.01))]
    for side in (-1, 1):
        along = rectangle((0, side * (depth + TRAY_RIM) / 2), width + 2 * TRAY_RIM, TRAY_RIM)
        across = rectangle((side * (width + TRAY_RIM) / 2, 0), TRAY_RIM, depth)
        faces += prism(along, 0, 12, _OAK, _OAK) + prism(across, 0, 12, _OAK, _OAK)
    return faces


def die(value: int) -> list[Face]:
    square = rectangle((0, 0), DIE_SIDE, DIE_SIDE)
    sides = walls(square, 0, DIE_SIDE, paints.plain((206, 200, 186)))
    return [*sides, Face(square, _pips(value), (0, 0, DIE_SIDE))]


def _pips(value: int) -> Paint:
    pips = [*_CORNERS, (-1, 0), (1, 0)][: value - value % 2] + [(0, 0)] * (value % 2)

    def paint(u: Floats, v: Floats) -> Floats:
        away = np.min([np.hypot(u - 4.2 * x, v - 4.2 * y) for x, y in pips], axis=0)
        return paints.mix(_IVORY, _INK, (1.7 - away) * 3)

    return paint
