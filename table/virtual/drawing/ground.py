"""The bare table: a wooden top, the mat, and the paper that markers are printed on."""

import numpy as np

from table.board.pieces import Tag
from table.board.shapes import rectangle
from table.board.table_file import BoardEntry
from table.virtual.drawing import paints
from table.virtual.drawing.pinhole import Floats, Pinhole, pixels_of
from table.virtual.drawing.solids import Face
from table.vision.geometry.rectified import Box

_WOOD = paints.courses((104, 70, 46), 1900, 140, streak=40)
_GRASS = paints.mottled((122, 148, 84), (156, 168, 100), patch=70, rough=0.03)
_EARTH = (184, 168, 122)
_PAPER_SIDE = 1.36
"""As a share of the black square's."""


def draw_ground(view: Pinhole, board: BoardEntry, seed: int) -> Floats:
    """The colour of every pixel of an empty table."""
    column, row = pixels_of(Box(0, 0, *view.size))
    back = np.linalg.inv(view.matrix[:, [0, 1, 3]]).astype(np.float32)
    x, y, depth = (line[0] * column + line[1] * row + line[2] for line in back)
    x, y = x / depth, y / depth
    width, length = board.size
    scale = view.scale((width / 2, length / 2, 0))
    inside = np.minimum(np.minimum(x, width - x), np.minimum(y, length - y))
    wood = _WOOD(x + 700, y + 55) * np.clip(0.72 - inside / 14, 0.72, 1)[..., None]
    colour = paints.mix(wood, _mat(x, y, board, scale, seed), inside * scale + 0.5)
    off_axis = (column - view.size[0] / 2) ** 2 + (row - view.size[1] / 2) ** 2
    return np.asarray(colour * (1 - 0.6 * off_axis / sum(np.square(view.size)))[..., None], "f4")


def _mat(x: Floats, y: Floats, board: BoardEntry, scale: float, seed: int) -> Floats:
    u, v = x + 370 * (seed % 16), y
    worn = paints.noise(v, u, 150) + 0.3 * paints.noise(u, v, 22) + 0.15 * paints.noise(u, v, 5)
    colour = paints.mix(_GRASS(u, v), _EARTH, np.clip(0.7 * worn - 0.3, 0, 0.75))
    if cell := board.cell:
        to_line = np.minimum(*(np.abs(axis - cell * np.rint(axis / cell)) for axis in (x, y)))
        colour *= np.clip(0.76 + 0.24 * to_line * scale, 0, 1)[..., None]
    return colour


def paper(dictionary: str, tag: Tag, z: float) -> Face:
    """A printed marker with its white margin. It lies at `z` unless the tag says otherwise."""
    side = tag.size * _PAPER_SIDE
    face = Face(rectangle((0, 0), side, side), paints.marker(dictionary, tag.id, tag.size))
    return face.moved((*tag.at, (z if tag.z is None else tag.z) + 0.02), tag.angle)
