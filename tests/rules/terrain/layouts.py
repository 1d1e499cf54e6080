"""Short ways to lay out terrain and models, with no game on top."""

import math

import shapely

from table.board.shapes import rectangle
from table.board.table_file import TableFile
from table.rules.state import Model, Piece
from table.rules.terrain.ground import Ground, GroundRules

RULES = GroundRules(
    touch=3,
    joint=3,
    size_slack=1,
    broken_ground="1in",
    zones={
        "chasm": {"traits": ["impassable", "dangerous"]},
        "forest": {"traits": ["hindering", "obscuring"]},
        "marsh": {"traits": ["broken", "hindering"]},
        "lava": {"traits": ["broken", "dangerous"]},
        "ruins": {"traits": ["broken", "obscuring"]},
        "hill": {"elevation": 1},
    },
)


def piece(name, kind, at, size=None, **keys):
    """A terrain entry. `size` makes it a rectangle, and built pieces are 3 in tall."""
    outline = keys.pop("outline", None) or rectangle((0, 0), *size)
    height = 76 if kind in ("wall", "building", "overhang") else 2
    return {"id": name, "kind": kind, "at": at, "outline": outline, "height": height, **keys}


def table(*pieces, size=(600, 600), cell=None):
    return TableFile.model_validate({"board": {"size": size, "cell": cell}, "terrain": pieces})


def standing(table_file):
    return tuple(Piece(id=one.id, at=one.at, angle=one.angle) for one in table_file.terrain)


def lay(*pieces, **board):
    table_file = table(*pieces, **board)
    return Ground(table_file, RULES, standing(table_file))


def model(name, at, side="red", **keys):
    return Model(id=name, name=name, side=side, at=at, **keys)


def in_cell(ground, name, cell, cells=(1, 1), **keys):
    return model(name, ground.grid.centre(cell, cells), cell=cell, cells=cells, **keys)


def fine_base(one):
    """A base as a polygon that is true to a hundredth of a millimetre."""
    if isinstance(one.base, tuple):
        return shapely.Polygon(rectangle(one.at, *one.base, one.angle))
    return shapely.Point(one.at).buffer(one.base / 2, quad_segs=48)


def filled(outlines):
    """Outlines as one shape, by the even-odd rule."""
    shape = shapely.Polygon()
    for outline in outlines:
        shape = shape.symmetric_difference(shapely.make_valid(shapely.Polygon(outline)).buffer(0))
    return shape


def blob(random, radius, corners=7):
    turns = [2 * math.pi * corner / corners for corner in range(corners)]
    reaches = [radius * random.uniform(0.45, 1) for _ in turns]
    return [(r * math.cos(t), r * math.sin(t)) for r, t in zip(reaches, turns, strict=True)]


def random_base(random):
    base = random.choice([25, 25, 32, 40, 60, (25, 50), (20, 20), (60, 35)])
    return {"base": base, "angle": random.uniform(0, 360)}
