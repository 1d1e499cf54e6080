"""Terrain pieces as solids, each in its own frame."""

import zlib
from collections.abc import Iterator

import numpy as np
import shapely
from shapely import Polygon

from table.board.fields import Point
from table.board.pieces import TerrainEntry
from table.board.shapes import Outline, outlines, rectangle
from table.virtual.drawing import paints
from table.virtual.drawing.pinhole import Floats
from table.virtual.drawing.solids import Face, Paint, Solid, ball, prism, rod, walls

_MASONRY = paints.courses((176, 170, 160), 17, 9)
_COPING = paints.courses((188, 184, 176), 13, 13)
_PLANKS = paints.courses((176, 134, 88), 75, 11, streak=12)
_ROCK = paints.mottled((104, 92, 78), (156, 142, 120), patch=8, rough=0.1)
_BANK = paints.mottled((128, 110, 78), (166, 148, 108), patch=8, rough=0.08)
_TOPS: dict[str, Paint] = {
    "zone": paints.mottled((176, 156, 116), (200, 184, 144)),
    "chasm": paints.mottled((18, 16, 20), (56, 48, 46)),
    "forest": paints.mottled((84, 112, 62), (124, 126, 72), patch=14, rough=0.08),
    "marsh": paints.mottled((70, 108, 100), (126, 134, 76), patch=14),
    "lava": paints.mottled((110, 28, 16), (255, 150, 34), patch=12),
    "pond": paints.mottled((58, 116, 150), (92, 156, 178), patch=35, rough=0.012),
    "ruins": paints.courses((160, 156, 146), 24, 18),
    "hill": paints.mottled((136, 164, 86), (176, 186, 108), rough=0.05),
    "building": _PLANKS,
    "overhang": _PLANKS,
}
_EDGE = 5.0
_FLOOR_THICKNESS = 4.0
_TREE_SPACING = 44.0


def scenery(piece: TerrainEntry) -> list[Solid]:
    outline, top = piece.outline, max(piece.height, 0.01)
    if piece.kind in ("wall", "barricade"):
        return [*prism(outline, 0, top, _MASONRY, _COPING)]
    solids: list[Solid]
    if piece.kind == "building":
        solids = [*prism(outline, 0, top, _windowed(top), _COPING)]
    elif piece.kind == "overhang":
        solids = [*prism(outline, top - _FLOOR_THICKNESS, top, _PLANKS, _PLANKS)]
        for post in (corner for inner in _inset(outline, _EDGE) for corner in inner):
            solids += walls(rectangle(post, 6, 6), 0, top - _FLOOR_THICKNESS, _PLANKS)
    else:
        solids = [*prism(outline, 0, top, _ROCK, _ROCK if piece.kind == "hill" else _BANK)]
    solids += [Face(inner, _TOPS[piece.kind], (0, 0, top)) for inner in _inset(outline, _EDGE)]
    if piece.kind == "forest":
        solids += _trees(piece)
    return solids


def _inset(outline: Outline, by: float) -> tuple[Outline, ...]:
    return tuple(filter(None, outlines(Polygon(outline).buffer(-by, join_style="mitre"))))


def _windowed(height: float) -> Paint:
    def paint(u: Floats, v: Floats) -> Floats:
        window = (np.abs((u + 20) % 40 - 20) < 5) & (np.abs(v % 38 - 22) < 8) & (v < height - 6)
        return paints.mix(_MASONRY(u, v), (38, 32, 34), window.astype(np.float32))

    return paint


def _trees(piece: TerrainEntry) -> Iterator[Solid]:
    """Round the edge and clear of the tag, as players set them so that models fit inside."""
    chance = np.random.default_rng(zlib.crc32(piece.id.encode()))
    tag = piece.marker
    for ring in map(shapely.LinearRing, _inset(piece.outline, 10)):
        for along in np.linspace(0, 1, max(3, int(ring.length / _TREE_SPACING)), endpoint=False):
            spot = ring.interpolate(along + chance.uniform(0, 0.03), normalized=True)
            if not tag or spot.distance(shapely.Point(tag.at)) > tag.size + 28:
                yield from _tree((spot.x, spot.y), piece.height, chance)


def _tree(at: Point, floor: float, chance: np.random.Generator) -> Iterator[Solid]:
    crown, spread = floor + chance.uniform(24, 32), chance.uniform(9, 12)
    leaf = np.array([58 + chance.uniform(0, 34), 112 + chance.uniform(0, 18), 52])
    yield rod((*at, floor), (*at, crown), 2.2, (92, 66, 44))
    yield ball((*at, crown), spread, tuple(leaf * 0.7))
    for way in chance.normal(size=(34, 3)):
        x, y, z = way / np.linalg.norm(way) * spread
        tuft = tuple(leaf * chance.uniform(0.85, 1.2))
        yield ball((at[0] + x, at[1] + y, crown + abs(z)), chance.uniform(2.6, 4.4), tuft)
