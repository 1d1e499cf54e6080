"""Miniatures as solids. A figure faces +y, and is modelled 35 mm tall on a 25 mm base."""

import colorsys
import re
import zlib
from collections.abc import Callable, Sequence

from table.board.pieces import ModelEntry
from table.board.shapes import rectangle
from table.virtual.drawing import paints
from table.virtual.drawing.solids import Colour, Face, Limb, Solid, ball, circle, prism, rod

_SIDES: dict[str, Colour] = {
    "red": (204, 44, 40),
    "blue": (44, 96, 214),
    "yellow": (236, 196, 44),
    "purple": (134, 62, 184),
    "orange": (238, 128, 32),
    "green": (30, 150, 84),
    "white": (232, 232, 228),
    "black": (48, 46, 54),
}
_STEEL, _GOLD, _BONE = (196, 204, 214), (232, 186, 70), (238, 230, 204)
_SKIN, _LEATHER = (228, 178, 140), (112, 74, 42)
_PERSPEX = (190, 206, 200)
_RIM = paints.plain((24, 23, 24))
_FLOCK = paints.mottled((62, 56, 42), (88, 82, 54), patch=5, rough=0.1)
_BASE_HEIGHT = 3.0


def side_colour(side: str, sides: Sequence[str]) -> Colour:
    """The colour that a side is named for, or else one that none of `sides` is named for."""
    if side.casefold() in _SIDES:
        return _SIDES[side.casefold()]
    names = [name.casefold() for name in sides]
    spare = [colour for name, colour in _SIDES.items() if name not in names] or [_STEEL]
    unnamed = [name for name in names if name not in _SIDES]
    return spare[unnamed.index(side.casefold()) % len(spare)]


def sculpt(model: str) -> str:
    """Models whose ids differ only by a number are the same sculpt."""
    return re.sub(r"[\W\d_]+", " ", model.casefold()).strip()


def figure(model: ModelEntry, livery: Colour, altitude: float = 0.0) -> list[Solid]:
    """A flyer's base stays on the floor, and a clear rod holds the figure `altitude` above it."""
    if isinstance(model.base, tuple):
        width, depth = model.base
        rim, flock = rectangle((0, 0), width, depth), rectangle((0, 0), width - 4, depth - 4)
    else:
        width = depth = model.base
        rim, flock = circle(width / 2), circle(width / 2 - 2)
    body = [
        limb.scaled(min(width, depth) / 25, model.height / 35).moved((0, 0, altitude))
        for limb in _body(sculpt(model.id), livery)
    ]
    if altitude:
        body.append(rod((0, 0, _BASE_HEIGHT), (0, 0, altitude + model.height / 4), 1.2, _PERSPEX))
    return [
        *prism(rim, 0, _BASE_HEIGHT, _RIM, _RIM),
        Face(flock, _FLOCK, (0, 0, _BASE_HEIGHT)),
        *body,
    ]


def _body(name: str, livery: Colour) -> list[Limb]:
    chance = zlib.crc32(name.encode())
    red, green, blue = colorsys.hsv_to_rgb(chance % 360 / 360, 0.6, 235)
    named = [kit for words, kit in _KITS.items() if re.search(words, name)]
    kit = named[0] if named else (_swordsman, _spearman, _archer)[chance // 360 % 3]
    return [
        rod((-2.8, 1.5, 4), (-2, 0, 15), 2, _LEATHER),
        rod((2.8, -1, 4), (2, 0, 15), 2, _LEATHER),
        Limb(((0, -3, 9), (0, -0.5, 23)), (6, 4.4), livery),
        rod((-4.6, 0, 24), (4.6, 0, 24), 3, livery),
        rod((-5.5, 0, 23), (-7, 3.5, 19), 1.8, livery),
        rod((5.5, 0, 23), (7, 3.5, 19), 1.8, livery),
        *kit((red, green, blue)),
    ]


def _swordsman(trim: Colour) -> list[Limb]:
    return [
        ball((0, 0.5, 30), 3.3, _STEEL),
        rod((0, 2, 33), (0, -3, 33), 1.3, trim),
        Limb(((7, 3.5, 20), (5, 11, 32)), (1.2, 0.7), _STEEL),
        rod((5, 4, 22), (9, 5, 22), 0.8, _GOLD),
        rod((-8.5, 2, 20), (-5, 6.5, 20), 2.6, trim),
        ball((-7, 4.5, 23), 1.3, _GOLD),
    ]


def _spearman(trim: Colour) -> list[Limb]:
    return [
        ball((0, 0.5, 30), 3.3, _GOLD),
        rod((7, -7, 10), (7, 8, 30), 0.8, _LEATHER),
        Limb(((7, 8, 30), (7, 11, 34)), (1.5, 0.6), _STEEL),
        ball((-7, 3, 20), 3.8, trim),
    ]


def _archer(trim: Colour) -> list[Limb]:
    bow = [(-9, 4, 16), (-5, 8.5, 20), (1, 10, 24), (7, 7, 28)]
    return [
        ball((0, 1.6, 29.5), 2.6, _SKIN),
        Limb(((0, 0, 30.5), (0, -3.5, 30)), (3.2, 1.4), trim),
        *(rod(bow[part], bow[part + 1], 0.9, (206, 160, 92)) for part in range(3)),
        rod((2, -5, 18), (5, -6, 28), 1.6, _LEATHER),
        ball((5.3, -6, 30), 1.5, _BONE),
    ]


def _caster(trim: Colour) -> list[Limb]:
    return [
        ball((0, 2.2, 28), 2.6, _SKIN),
        Limb(((0, 0, 29), (0, -2, 34)), (4.2, 1), (58, 44, 84)),
        rod((7.5, 4, 4), (7.5, 4.5, 31), 0.9, _LEATHER),
        ball((7.5, 4.5, 32.5), 2.6, trim),
        rod((-8, 4, 20), (-6, 5.5, 20), 1.9, _GOLD),
    ]


def _skeleton(trim: Colour) -> list[Limb]:
    return [
        ball((0, 0.8, 30.5), 3.4, _BONE),
        *(rod((5 * side, 0, 26), (7.5 * side, 4.5, 21), 1.5, _BONE) for side in (-1, 1)),
        Limb(((7.5, 4.5, 21), (4, 11, 30)), (1.1, 0.7), _STEEL),
        ball((-7, 5, 19), 3, trim),
    ]


_KITS: dict[str, Callable[[Colour], list[Limb]]] = {
    "skelet|zombie|ghoul|bone": _skeleton,
    "mancer|mage|wizard|witch|priest|sorcer|shaman|druid|warlock": _caster,
    "arch|bow|ranger|scout|snip": _archer,
    "spear|pike|guard": _spearman,
    "knight|sword|captain|sergeant|raider|brute": _swordsman,
}
