"""What lies on a table beside the miniatures: mats, terrain, dice and tokens."""

import math
import random

import cv2
import numpy as np
from chance import any_colour, between, chance, earth, hsv, near, pick, spread
from raster import BALL, BOX, CONE
from sculpts import Parts, around, mottled, plain

MAT = 384
"""Pixels a side. A mat is drawn at about a pixel to the millimetre."""


def clouds(grain, side=MAT):
    cells = max(round(side / grain), 2)
    noise = np.random.standard_normal((cells, cells)).astype(np.float32)
    return cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC)


def mat():
    kind = pick(land=6, plain=1.2, chequers=1.3, paving=1.2, jumble=1.3, wood=0.5)
    colour = earth() if chance(0.8) else any_colour()
    picture = np.empty((MAT, MAT, 3), np.float32)
    picture[:] = colour
    if kind == "land":
        for _ in range(random.randint(0, 3)):
            field = clouds(spread(30, 150)) + 0.4 * clouds(14) + 0.2 * clouds(4) - between(0, 1.5)
            share = np.clip(field * spread(1, 8), 0, 1)[..., None]
            picture += share * ((earth() if chance(0.6) else near(colour)) - picture)
    elif kind == "chequers":
        picture = chequers(hsv(between(0.05, 0.2), between(0, 0.35), between(0.65, 0.95)))
    elif kind == "paving":
        wide, deep, joint = int(spread(8, 50)), int(spread(8, 40)), colour * spread(0.1, 1.6)
        picture[:] = joint
        stagger, rounded = chance(0.6), chance(0.3)
        for y in range(0, MAT, deep):
            for x in range(-(y // deep % 2) * wide // 2 * stagger, MAT, wide):
                stone, corners = near(colour, 0.2).tolist(), (x + wide - 2, y + deep - 2)
                if rounded:
                    cv2.ellipse(picture, ((x, y), (wide - 1, deep - 1), around(20)), stone, -1)
                else:
                    cv2.rectangle(picture, (x, y), corners, stone, -1)
    elif kind == "jumble":
        _scatter(picture, [colour, near(colour), earth(), any_colour()], 700, 2, 45)
    elif kind == "wood":
        streaks = cv2.resize(clouds(3)[:, :12], (MAT, MAT), interpolation=cv2.INTER_CUBIC)
        picture *= np.exp(0.2 * streaks)[..., None]
    rough = between(0, 0.04) if kind in ("plain", "chequers") else spread(0.03, 0.25)
    grain = sum(between(0, 1) * clouds(size) for size in (1.3, 2.5, 5, 12, 40))
    picture *= np.exp(rough * grain)[..., None]
    if kind == "land" and chance(0.7):
        _scatter(picture, [colour * 0.4, earth(), hsv(0, 0, 0.6)], int(spread(10, 500)), 1, 7)
    _print_on(picture)
    return np.clip(picture, 0.002, 1)


def chequers(light):
    """Each square has a grain and a shade of its own."""
    cell, dark = between(24, 62), near(light, 0.6) * 0.3 if chance(0.5) else any_colour() * 0.5
    steps = (np.arange(MAT) // cell).astype(int)
    picture = np.where(((steps[:, None] + steps) % 2 == 1)[..., None], dark, light)
    shades = np.random.normal(0, between(0, 0.12), (20, 20))[steps[:, None], steps]
    streaks = cv2.resize(clouds(2)[:, :40], (MAT, MAT)) * between(0, 0.12)
    return (picture * np.exp(shades + streaks)[..., None]).astype(np.float32)


def _anywhere():
    return random.randrange(MAT), random.randrange(MAT)


def _scatter(picture, colours, count, least, most):
    for size in sorted(least * (most / least) ** random.random() ** 2 for _ in range(count))[::-1]:
        shape = _anywhere(), (2 * size, size * spread(0.5, 2.5)), between(0, 180)
        colour = near(random.choice(colours)).tolist()
        if chance(0.6):
            cv2.ellipse(picture, shape, colour, -1)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(shape).astype(np.int32), colour)


def _print_on(picture):
    """Grids, circles, craters, folds, lettering and markers."""
    ink = picture.copy()
    if chance(0.2):
        step, colour = random.choice([20, 25, 25, 38]), random.choice([0.01, 0.8])
        ink[::step], ink[:, ::step] = colour, colour
    for _ in range(random.choice([0, 0, 2, 6, 14])):
        at, radius = _anywhere(), int(spread(7, 70))
        colour = any_colour() if chance(0.5) else picture[at[::-1]] * spread(0.2, 2.5)
        cv2.circle(ink, at, radius, colour.tolist(), random.choice([-1, 1, 1, 2, 3]))
        if chance(0.5):
            inner = at[0] + random.randint(-2, 2), at[1] + random.randint(-2, 2)
            cv2.circle(ink, inner, int(radius * between(0.4, 0.9)), near(colour, 1).tolist(), 2)
    for _ in range(random.choice([0, 0, 1, 4])):
        cv2.line(ink, _anywhere(), _anywhere(), any_colour().tolist(), int(spread(1, 14)))
    for _ in range(random.choice([0, 0, 0, 5])):
        letters = np.zeros((MAT, MAT), np.uint8)
        cv2.putText(
            letters, f"{random.getrandbits(12):X}", _anywhere(), 0, spread(0.4, 1.5), 255, 2
        )
        ink[letters > 127] = any_colour()
    picture += between(0.3, 1) * (ink - picture)
    for _ in range(random.choice([0, 0, 1, 3])):
        cell, (x, y) = random.randint(3, 9), _anywhere()
        bits = np.pad(np.pad(np.random.rand(4, 4) > 0.5, 1), 1, constant_values=True)
        tag = np.kron(bits, np.ones((cell, cell)))[: MAT - y, : MAT - x, None]
        picture[y : y + len(tag), x : x + tag.shape[1]] = 0.02 + 0.8 * tag


def clutter():
    """Something small, and its radius. The same one may be laid down several times."""
    parts = Parts()
    kind = pick(die=4, token=3, barrel=1.5, crate=1.5, rock=1.5, bush=1.5, junk=1)
    paint, size = plain(any_colour(), between(0.1, 0.8)), between(6, 10)
    if kind == "die":
        parts.add(BOX, (0, 0, size), (size,) * 3, paint)
        pips = plain(hsv(0, 0, 0.05 if sum(paint[0]) > 1 else 0.95))
        spots = [(a * 0.52 * size, b * 0.52 * size) for a in (-1, 0, 1) for b in (-1, 0, 1)]
        for axis, way in ((2, 1), (0, 1), (0, -1), (1, 1), (1, -1)):
            for spot in random.sample(spots, random.randint(1, 6)):
                at, half = list(spot), [0.2 * size] * 2
                at.insert(axis, way * size)
                half.insert(axis, 0.3)
                parts.add(BALL, (at[0], at[1], at[2] + size), half, pips)
        return parts.solids(), 1.3 * size
    if kind == "token":
        size, thick = between(7, 20), between(0.5, 2)
        parts.add(random.choice([CONE, CONE, BOX]), (0, 0, thick), (size, size, thick), paint)
        if chance(0.6):
            inner = size * between(0.3, 0.85)
            print_, arms = mottled(any_colour(), between(0, 0.5)), random.choice([0, 1, 2, 3, 5])
            if not arms:
                parts.add(CONE, (0, 0, 2 * thick), (inner, inner, 0.1), print_)
            for turn in np.linspace(0, math.pi, arms, endpoint=False):
                parts.add(BALL, (0, 0, 2 * thick), (inner, 0.25 * inner, 0.1), print_, turn)
    elif kind in ("barrel", "crate"):
        size, tall, shape = between(8, 16), between(8, 18), CONE if kind == "barrel" else BOX
        paint = mottled(any_colour(), between(0, 0.4), between(0, 0.4))
        parts.add(shape, (0, 0, tall), (size, size, tall), paint)
        for z in random.sample([0.4, 1, 1.6, 1.93], random.randint(0, 3)):
            parts.add(shape, (0, 0, z * tall), (size + 0.5, size + 0.5, 0.6), mottled(earth()))
    else:
        size = between(5, 20)
        colour = hsv(between(0.1, 0.4), 0.7, between(0.2, 0.6)) if kind == "bush" else earth()
        _heap(parts, (0, 0, 0.3 * size), size, colour, kind == "bush")
    return parts.solids(), 1.2 * size


def _heap(parts, at, size, colour, leafy):
    for _ in range(random.randint(25, 70) if leafy else random.randint(1, 9)):
        lump = size * (between(0.12, 0.3) if leafy else between(0.2, 0.6))
        centre = [middle + random.gauss(0, 0.35 * size) for middle in at]
        half = lump, lump * between(0.6, 1.2), lump * between(0.6, 1.2)
        shape = BALL if leafy or chance(0.5) else BOX
        parts.add(shape, centre, half, mottled(near(colour, 0.2)), between(0, 3))


def terrain():
    """A large thing, the half sides of the ground that it takes, and the height of its top.

    A model can stand on that top, unless it is None.
    """
    parts, paint = Parts(), mottled(earth() if chance(0.8) else any_colour())
    kind = pick(house=3, hill=2, ruin=4, tree=2, floor=1.2, card=1, hand=1, tape=0.4)
    a, b, h = between(30, 80), between(30, 80), between(25, 90)
    if kind in ("house", "hill"):
        shape, h = (BOX, h) if kind == "house" else (CONE, between(2, 35))
        parts.add(shape, (0, 0, h / 2), (a, b, h / 2), paint, 0, between(0.85, 1))
        parts.add(shape, (0, 0, h), (0.9 * a, 0.9 * b, 0.3), mottled(earth()))
        if kind == "house":
            _trim(parts, a, b, h)
        return parts.solids(), (a, b), h + 0.3
    if kind == "ruin":
        step, thick = between(5, 16), between(2, 8)
        for x in np.arange(-a, a, step):
            h = min(max(h + around(14), 8), 110)
            low = h * between(0.2, 0.4) if chance(0.3) else h
            parts.add(BOX, (x, 0, low / 2), (step / 2, thick, low / 2), paint)
            parts.add(BOX, (x, 0, 0.9 * h), (step / 2, thick * between(1, 1.5), 0.1 * h), paint)
            if chance(0.3):
                _heap(parts, (x, around(10), 2), between(4, 10), np.array(paint[0]), False)
        return parts.solids(), (a, thick), None
    if kind == "tree":
        parts.limb((0, 0, 0), (0, 0, h), between(2, 6), mottled(hsv(0.07, 0.5, 0.3)), 0.6)
        leaves = hsv(between(0.05, 0.42), between(0.5, 0.9), between(0.2, 0.7))
        _heap(parts, (0, 0, h), between(14, 40), leaves, True)
        return parts.solids(), (5, 5), None
    if kind == "floor":
        parts.add(BOX, (0, 0, between(55, 80)), (a, b, 2), paint)
    elif kind == "card":
        print_ = (any_colour().tolist(), any_colour().tolist(), spread(2, 25), 0.1)
        parts.add(BOX, (0, 0, 0.3), (32, 44, 0.3), print_)
        return parts.solids(), (32, 44), None
    elif kind == "tape":
        yellow = hsv(0.15, 0.8, 0.9).tolist()
        parts.add(BOX, (0, 0, 1), (150, 8, 0.3), (yellow, [0.5 * c for c in yellow], 2, 0.3))
        parts.add(CONE, (0, 0, 14), (30, 26, 14), plain(any_colour(), 0.5))
        return parts.solids(), (32, 28), None
    else:
        skin = plain(hsv(between(0.03, 0.08), between(0.3, 0.6), between(0.25, 0.9)), 0.15)
        parts.add(BALL, (0, -60, h + 20), (42, 60, 16), skin)
        for x in (-40, -24, -4, 14, 31):
            tip = 1.2 * x + around(8), between(10, 55) - abs(x) / 2, h * between(0.3, 1)
            parts.limb((x * 0.8, -35, h + 22), tip, 9, skin, 0.85)
            parts.add(BALL, tip, (7.7,) * 3, skin)
    return parts.solids(), (0, 0), None


def _trim(parts, a, b, h):
    """Windows, beams and battlements."""
    paint, step = mottled(any_colour() * between(0.1, 1)), between(10, 35)
    size, z = between(2, 7), h if chance(0.5) else h * between(0.3, 0.7)
    for turn in np.arange(4) * math.pi / 2:
        long, out = (a, b) if turn % math.pi < 1 else (b, a)
        for x in np.arange(-long + size, long, step):
            cos, sin = math.cos(turn), math.sin(turn)
            at = x * cos - out * sin, x * sin + out * cos, z
            parts.add(BOX, at, (size, 1.5, 1.3 * size), paint, turn)
