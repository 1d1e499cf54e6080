"""Random miniatures, and the things on a table that are no miniature. Lengths are millimetres."""

import math
import random
from dataclasses import dataclass

import numpy as np
import raster
from chance import any_colour, between, chance, earth, hsv, near, pick, spread
from raster import BALL, BOX, CONE


class Parts:
    """Solids, gathered one by one. A paint is two colours, their grain, and a gloss."""

    def __init__(self):
        self.rows = []

    def add(self, shape, centre, half, paint, turn=0.0, taper=1.0, base=False):
        cos, sin = math.cos(turn), math.sin(turn)
        a, b, c = half
        self._row(shape, centre, (a * cos, -b * sin, 0, a * sin, b * cos, 0, 0, 0, c), paint, taper)
        self.rows[-1][raster.IS_BASE] = base

    def limb(self, start, end, radius, paint, taper=1.0, shape=CONE, flat=1.0):
        x, y, z = ((b - a) / 2 + 1e-3 for a, b in zip(start, end, strict=True))
        level = math.hypot(x, y)
        wide, deep = radius / level, radius * flat / level / math.hypot(level, z)
        axes = (-y * wide, -x * z * deep, x, x * wide, -y * z * deep, y, 0, level**2 * deep, z)
        self._row(shape, (start[0] + x, start[1] + y, start[2] + z), axes, paint, taper)

    def solids(self):
        return np.array(self.rows, float).reshape(-1, raster.WIDTH)

    def _row(self, shape, centre, axes, paint, taper):
        first, second, grain, gloss = paint
        self.rows.append([shape, taper, grain, gloss, -1, 0, *centre, *axes, *first, *second])


def moved(solids, at, turn, owner=-1, matrix=None):
    cos, sin = math.cos(turn), math.sin(turn)
    matrix = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) if matrix is None else matrix
    solids = solids.copy()
    solids[:, raster.CENTRE] = solids[:, raster.CENTRE] @ matrix.T + at
    solids[:, raster.AXES] = (matrix @ solids[:, raster.AXES].reshape(-1, 3, 3)).reshape(-1, 9)
    solids[:, raster.OWNER] = owner
    return solids


def plain(colour, gloss=0.1):
    return colour.tolist(), colour.tolist(), 1.0, gloss


def mottled(colour, depth=None, gloss=0.05):
    depth = between(0.1, 0.8) if depth is None else depth
    light, dark = np.minimum(near(colour, 0.15) * (1 + depth), 1), colour * (1 - depth)
    return light.tolist(), dark.tolist(), spread(0.7, 3.0), gloss


def around(size):
    return between(-size, size)


@dataclass
class Scheme:
    """How an army is painted and based."""

    paints: list
    rim: tuple
    top: tuple
    heaped: float

    @classmethod
    def random(cls, ground):
        kind = pick(painted=7.5, primed=1.5, dark=1)
        depth = between(0, 0.35) if chance(0.5) else between(0.35, 0.9)
        if kind == "painted":
            skin = hsv(between(0.04, 0.1), between(0.25, 0.55), between(0.4, 0.9))
            steel = hsv(0.6, between(0, 0.1), between(0.45, 0.85))
            colours = [any_colour(), any_colour(), any_colour(), skin, steel]
        elif kind == "primed":
            colours = [hsv(between(0, 1), between(0, 0.2), between(0.1, 0.9))] * 5
        else:
            colours = [any_colour() * between(0.05, 0.3) for _ in range(5)]
        black = hsv(0, 0, between(0.05, 0.2))
        rim = {"black": black, "earth": earth(), "any": any_colour()}[pick(black=6, earth=2, any=2)]
        tops = {"mat": near(ground, 0.2) * between(0.5, 1.1), "earth": earth(), "rim": rim}
        top = tops[pick(mat=4, earth=4.5, rim=1.5)]
        if kind != "painted" and chance(0.6):
            rim = top = black if chance(0.6) else colours[0]
        return cls(
            [mottled(colour, depth, between(0, 0.45)) for colour in colours],
            plain(rim, between(0, 0.3)),
            plain(top) if top is rim else mottled(top),
            between(0.3, 1.5) if chance(0.4) else 0.0,
        )


@dataclass
class Sculpt:
    solids: np.ndarray
    sides: tuple
    """Of the base, along x and y. The sculpt faces +y."""
    height: float
    cornered: bool = False
    clear: bool = False


def miniature(scheme, large=False, regiment=False):
    parts = Parts()
    if large:
        kind = pick(soldier=3, beast=3, rider=1, blob=1.5, vehicle=4)
        width = between(50, 95)
        sides = (width, width * between(1.3, 1.75)) if kind == "vehicle" or chance(0.5) else None
    elif regiment:
        kind, width, sides = "soldier", random.choice([20, 20, 25]), None
    else:
        kind = pick(soldier=12, beast=2, rider=2.6, blob=1.2, flyer=1.6, standee=0.9)
        width = random.choice([20, 20, 25, 25, 25, 25, 28, 32, 32, 32, 40, 40, 50])
        long = kind == "rider" or (kind == "beast" and chance(0.3))
        sides = (between(22, 34), between(46, 60)) if long else None
    cornered = kind == "vehicle" or regiment or chance(0.6 if sides else 0.1)
    sides = sides or (width, width)
    width, clear = sides[0], chance(0.7 if kind == "flyer" else 0.1) and not cornered
    height = width * between(0.7, 1.5) if large else (22 + 0.55 * width) * spread(0.75, 1.45)
    if kind == "vehicle":
        height = _vehicle(parts, scheme.paints, sides)
        return Sculpt(parts.solids(), sides, height, cornered)
    floor = 2.0 if clear else _base(parts, scheme, sides, cornered)
    paints = scheme.paints if chance(0.7) else random.sample(scheme.paints, 5)
    body = Parts()
    height = BODIES[kind](body, paints, sides, height - floor) + floor
    if chance(0.45):
        _details(body, paints, height)
    stands = moved(body.solids(), (around(0.07 * width), around(0.07 * width), floor), around(0.3))
    return Sculpt(np.vstack([parts.solids(), stands]), sides, height, cornered, clear)


def pawn(colour, gloss):
    """A turned playing piece, such as stands in for a miniature."""
    parts, radius, paint = Parts(), between(11, 21), mottled(colour, between(0, 0.1), gloss)
    height, foot = radius * between(2.6, 5.4), radius * between(0.25, 0.6)
    parts.add(CONE, (0, 0, foot / 2), (radius, radius, foot / 2), paint, 0, between(0.8, 1), True)
    parts.add(BALL, (0, 0, foot), (0.85 * radius, 0.85 * radius, 0.35 * radius), paint)
    head = radius * between(0.42, 0.7)
    neck = height - head * between(1.8, 3)
    if chance(0.2):
        parts.limb((0, 0, foot), (0, -0.1 * radius, height), 0.8 * radius, paint, 0.6, flat=0.7)
        parts.limb((0, 0, 0.92 * height), (0, radius, 0.7 * height), 0.45 * radius, paint, 0.6)
        return Sculpt(parts.solids(), (2 * radius, 2 * radius), height)
    parts.limb((0, 0, foot), (0, 0, neck), radius * between(0.5, 0.75), paint, between(0.35, 0.9))
    for _ in range(random.randint(0, 2)):
        collar = radius * between(0.5, 0.72)
        parts.add(BALL, (0, 0, neck * between(0.88, 1)), (collar, collar, 0.13 * radius), paint)
    if chance(0.6):
        parts.add(BALL, (0, 0, (height + neck) / 2), (head, head, (height - neck) / 2), paint)
    else:
        parts.limb((0, 0, height), (0, 0, neck), 1.1 * head, paint, between(0.5, 1))
        for turn in np.arange(random.choice([0, 5, 8])) * 1.257:
            at = head * math.cos(turn), head * math.sin(turn), height
            parts.add(BOX, at, (0.2 * head,) * 3, paint, turn)
    if chance(0.4):
        parts.add(BALL, (0, 0, height), (0.3 * head, 0.3 * head, 0.6 * head), paint)
    return Sculpt(parts.solids(), (2 * radius, 2 * radius), height)


def _base(parts, scheme, sides, cornered):
    a, b, thick = sides[0] / 2, sides[1] / 2, between(2.5, 4.2)
    bevel, lip = between(0.88, 0.98), 1.8 * between(0, 1) ** 2
    if a == b and not cornered and chance(0.07):
        for turn in (0, 1.047, 2.094):
            parts.add(BOX, (0, 0, thick / 2), (0.93 * a, 0.537 * a, thick / 2), scheme.rim, turn)
            parts.add(BOX, (0, 0, thick), (0.85 * a, 0.49 * a, 0.2), scheme.top, turn)
    else:
        shape = BOX if cornered else CONE
        parts.add(shape, (0, 0, thick / 2), (a, b, thick / 2), scheme.rim, 0, bevel)
        top = (a - lip - 0.2, b - lip - 0.2) if cornered else (a * bevel - lip, b * bevel - lip)
        parts.add(shape, (0, 0, thick), (*top, 0.25), scheme.top)
    for row in parts.rows:
        row[raster.IS_BASE] = 1
    heaps = [scheme.top, mottled(earth()), mottled(earth())]
    for _ in range(int(scheme.heaped * between(3, 9))):
        turn, out, size = between(0, 6.3), between(0.3, 0.95), spread(1.5, 3 + a / 6)
        at = a * out * math.cos(turn), b * out * math.sin(turn), thick
        half = size, size * between(0.6, 1.2), size * between(0.5, 1.4)
        parts.add(random.choice([BALL, BALL, BOX]), at, half, random.choice(heaps), turn)
    return thick


def _soldier(parts, paints, sides, h, lift=0.0):
    main, second, trim, skin, steel = paints
    bulk = min(h * spread(0.1, 0.21), 0.3 * sides[0])
    stoop, hip, shoulder = between(-0.03, 0.16) * h, lift + 0.42 * h, lift + 0.76 * h
    for way in (-1, 1):
        foot = way * bulk * between(0.5, 1.4), around(0.13 * h), lift
        parts.limb((way * bulk * 0.45, 0, hip), foot, 0.5 * bulk, random.choice(paints[:2]), 0.75)
        joint = way * bulk * 1.1, stoop, shoulder
        hand = way * bulk * between(0.5, 2.2), between(0, 0.3) * h, lift + between(0.4, 0.85) * h
        parts.limb(joint, hand, 0.36 * bulk, random.choice([main, skin]), 0.8)
        if bulk > 0.14 * h:
            parts.add(BALL, joint, (0.62 * bulk,) * 3, random.choice([second, trim]))
        _held(parts, paints, hand, h)
    parts.add(BALL, (0, stoop / 2, lift + 0.6 * h), (1.1 * bulk, 0.85 * bulk, 0.24 * h), main)
    head = h * between(0.07, 0.11)
    parts.add(BALL, (0, 1.3 * stoop, lift + h - head), (head,) * 3, random.choice(paints))
    if chance(0.3):
        hem = min(bulk * between(1.3, 2.1), 0.48 * sides[0])
        parts.limb((0, around(2), lift), (0, 0, shoulder), hem, random.choice(paints[:3]), 0.45)
    if chance(0.25):
        tail = around(3), -between(0.15, 0.4) * h, lift + 0.1 * h
        parts.limb(tail, (0, -0.5 * bulk, shoulder), 1.6 * bulk, second, 0.6, flat=0.3)
    if chance(0.35):
        parts.add(BOX, (0, -bulk, shoulder - 2), (0.8 * bulk, 0.5 * bulk, 0.13 * h), trim)
    if chance(0.15):
        parts.limb((0, stoop, lift + h - head), (0, 0, lift + 1.15 * h), 1.7 * head, steel, 0.1)
    if chance(0.06 if h < 50 else 0.35):
        _wings(parts, second, shoulder, 0.7 * h)
    return lift + h


def _held(parts, paints, hand, h):
    kind, (x, y, z) = pick(nothing=2, blade=3, spear=2, gun=3, shield=2, banner=0.3), hand
    if kind == "blade":
        tip = x + around(0.4 * h), y + between(-0.1, 0.45) * h, z + between(-0.1, 0.5) * h
        parts.limb(hand, tip, h * between(0.02, 0.05), paints[4], 0.5)
    elif kind in ("spear", "banner"):
        tip = x + around(0.15 * h), y + between(0, 0.7) ** 2 * 2 * h, z + between(0.4, 0.9) * h
        parts.limb((x, y - 1, z - 0.3 * h), tip, between(0.4, 0.9), random.choice(paints))
        if kind == "banner":
            parts.add(BOX, tip, (0.2 * h, 0.5, 0.2 * h), paints[1], around(1))
    elif kind == "gun":
        tip = x + around(0.4 * h), y + between(0.1, 0.4) * h, z + around(0.1 * h)
        parts.limb(hand, tip, h * between(0.03, 0.06), random.choice(paints), shape=BOX)
    elif kind == "shield":
        face = x * 1.15, y + 0.8, z + 0.3
        parts.limb(hand, face, h * between(0.12, 0.2), random.choice(paints[:3]))


def _wings(parts, paint, z, span):
    for way in (-1, 1):
        tip = way * span * between(0.7, 1.1), around(0.4 * span), z + between(0, 0.6) * span
        parts.limb((0, 0, z), tip, span * between(0.15, 0.35), paint, shape=BALL, flat=0.12)


def _beast(parts, paints, sides, h, lift=0.0):
    long, wide = sides[1] * between(0.28, 0.48), sides[0] * between(0.13, 0.27)
    h *= 0.75
    back = lift + 0.58 * h
    parts.add(BALL, (0, 0, back), (wide, long, 0.22 * h), paints[0])
    spider = chance(0.25)
    for y in np.linspace(-0.65, 0.65, 4 if spider else 2) * long:
        for way in (-1, 1):
            foot = way * (0.47 * sides[0] if spider else wide), y * 1.2 + around(2), lift
            parts.limb((way * wide * 0.6, y, back), foot, 0.33 * wide, paints[spider], 0.5)
    head = around(3), long * between(0.9, 1.3), lift + h * between(0.6, 0.9)
    parts.limb((0, 0.6 * long, back), head, 0.7 * wide, paints[0], 0.6)
    parts.add(BALL, head, (0.6 * wide, wide, 0.6 * wide), random.choice(paints[:3]))
    tail = around(long), -long * between(1.1, 1.8), back * between(0.4, 1.3)
    parts.limb((0, -0.8 * long, back), tail, 0.35 * wide, paints[1], 0.2)
    if lift or chance(0.1 if sides[0] < 50 else 0.5):
        _wings(parts, paints[1], back, sides[0] * between(0.6, 1.0))
    return lift + h


def _rider(parts, paints, sides, h):
    back = _beast(parts, paints[::-1], sides, h)
    return _soldier(parts, paints, sides, 0.85 * h, 0.45 * back)


def _flyer(parts, paints, sides, h):
    lift = between(15, 55)
    parts.limb((0, 0, 0), (0, 0, lift + 0.4 * h), 1.2, plain(hsv(0, 0, between(0.3, 0.8)), 0.6))
    return _beast(parts, paints, sides, 0.8 * h, lift)


def _blob(parts, paints, sides, h):
    for _ in range(random.randint(5, 14)):
        start = around(0.2 * sides[0]), around(0.2 * sides[1]), between(0, 0.6) * h
        end = around(0.45 * sides[0]), around(0.45 * sides[1]), between(0.2, 1) * h
        shape, radius = random.choice([BALL, CONE, BOX]), sides[0] * spread(0.04, 0.2)
        parts.limb(start, end, radius, random.choice(paints[:3]), between(0.1, 1), shape)
    return 0.9 * h


def _standee(parts, paints, sides, h):
    first, second = paints[0][0], paints[1][0]
    half = sides[0] * between(0.35, 0.55), between(0.4, 1.2), h / 2
    parts.add(BOX, (0, 0, h / 2), half, (first, second, between(3, 8), 0.1))
    parts.add(BOX, (0, 0, h), (*half[:2], 0.2), plain(hsv(0.1, 0.2, between(0.5, 0.9))))
    return h


def _vehicle(parts, paints, sides):
    a, b, h = sides[0] / 2, sides[1] / 2, sides[0] * between(0.3, 0.5)
    track = mottled(hsv(0.1, 0.1, between(0.1, 0.35))) if chance(0.7) else paints[0]
    parts.add(BOX, (0, 0, 0.6 * h), (a * between(0.65, 0.95), 0.92 * b, 0.4 * h), paints[0])
    for way in (-1, 1):
        parts.add(BOX, (way * 0.82 * a, 0, 0.4 * h), (0.18 * a, b, 0.4 * h), track, base=True)
    turret, size = (0, around(0.3 * b), 1.2 * h), a * between(0.4, 0.65)
    parts.add(random.choice([CONE, BOX, BALL]), turret, (size, size, 0.3 * h), paints[0], around(1))
    parts.limb(turret, (around(a), b * between(0.6, 1.2), 1.3 * h), 0.08 * a, random.choice(paints))
    for _ in range(random.randint(2, 10)):
        half = spread(2, 0.4 * a), spread(2, 0.3 * a), spread(1, 5)
        at = around(0.6 * a), around(0.8 * b), h
        parts.add(random.choice([BOX, CONE]), at, half, random.choice([*paints, track]))
    return 1.5 * h


def _details(parts, paints, height):
    """Pouches, spikes and trim, which break up a body's plain shapes."""
    for row in random.choices(parts.rows, k=random.randint(5, 22)):
        start = [value + around(0.09 * height) for value in row[raster.CENTRE]]
        end = [value + around(0.13 * height) for value in start]
        shape, radius = random.choice([BALL, CONE, BOX]), height * spread(0.015, 0.055)
        parts.limb(start, end, radius, random.choice(paints), between(0.1, 1), shape)


BODIES = {
    "soldier": _soldier,
    "beast": _beast,
    "rider": _rider,
    "flyer": _flyer,
    "blob": _blob,
    "standee": _standee,
}
