"""Drawn pairs of coarse views of a table, before and now, with the truth about the arms in them."""

import math
import random

import cv2
import numpy as np
import scenery
from chance import any_colour, between, chance, earth, hsv, near, spread

SIDE = 96
"""Cells of 8 mm. A scene is drawn twice as finely."""
_FINE, _MM = 2 * SIDE, 4.0
_MATS = []


def scene():
    """Now, before, the board's mask, the picture's mask, the people's mask, and each grip."""
    board = _region(between(35, 90))
    seen = board.mean(axis=0) + (board - board.mean(axis=0)) * np.random.uniform(0.95, 1.6, (4, 1))
    board_mask, seen_mask = _mask(board), _mask(seen) if chance(0.75) else _mask(_region(400))
    table = _texture(earth() if chance(0.5) else _skin() * between(0.3, 1))
    _lay(table, 1 - _mask(_region(between(70, 150))), _texture(any_colour()))
    _lay(table, board_mask, _mat())
    for _ in range(random.randint(0, 9)):
        _thing(table)
    now, before = table.copy(), table
    for picture in (now, before):
        for _ in range(random.choice([0, 0, 1, 2, 7])):
            _thing(picture)
    people, grips = np.zeros((_FINE, _FINE), np.float32), []
    for _ in range(random.choice([0, 0, 1, 1, 1, 2, 2, 3])):
        mask, grip = _person(now, board, seen_mask, grips)
        people = np.maximum(people, mask)
        grips += grip
    if chance(0.12):
        _person(before, board, seen_mask, [])
    noise, cast = spread(0.3, 4), np.exp(np.random.normal(0, 0.15, 3)) * spread(0.4, 1.6)
    lit = _projector(board_mask) if chance(0.18) else None
    unlike = chance(0.55)
    lights = (
        _light(lit, unlike),
        _light(lit if chance(0.5) or lit is None else _projector(board_mask), unlike),
    )
    if chance(0.2):  # the shadow of somebody out of the picture
        shadow = cv2.GaussianBlur(
            _arm_shape(_anywhere(), between(0, 6.3))[0], (0, 0), spread(0.7, 6)
        )
        now *= (1 - between(0.3, 0.8) * shadow)[..., None]
    pair = [
        _photograph(p * light * cast, noise, unlike)
        for p, light in zip((now, before), lights, strict=True)
    ]
    masks = (
        cv2.resize(m, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        for m in (board_mask, seen_mask, people)
    )
    return *pair, *masks, [grip / 2 for grip in grips]


def _anywhere():
    return np.random.uniform(0, _FINE, 2)


def _region(half):
    middle = _FINE / 2 + np.random.normal(0, 0.25 * min(half, 110), 2)
    return cv2.boxPoints((middle.tolist(), (2 * half * between(1, 1.5), 2 * half), between(-8, 8)))


def _mask(polygon):
    mask = np.zeros((_FINE, _FINE), np.uint8)
    cv2.fillPoly(mask, [np.round(polygon).astype(np.int32)], 1)
    return mask.astype(np.float32)


def _lay(picture, mask, paint):
    x, y, wide, high = cv2.boundingRect((mask > 0.01).astype(np.uint8))
    part = np.s_[y : y + high, x : x + wide]
    picture[part] += mask[part][..., None] * (paint[part] - picture[part])


def _mat():
    if len(_MATS) < 40 or chance(0.02):
        fine = np.tile(scenery.mat(), (2, 2, 1))[: random.choice([384, 768, 768]), :768]
        _MATS.append(cv2.resize(fine[:, : len(fine)], (_FINE, _FINE), interpolation=cv2.INTER_AREA))
    return np.roll(random.choice(_MATS), random.randrange(_FINE), random.randrange(2))


def _texture(colour, depth=None):
    grain = scenery.clouds(spread(2, 25), _FINE) * (spread(0.02, 0.4) if depth is None else depth)
    return cv2.transform(cv2.exp(grain), colour.astype(np.float32)[:, None])


def _skin():
    return hsv(between(0.02, 0.09), between(0.25, 0.65), between(0.25, 0.95))


def _shade(picture, mask, height):
    shift = np.column_stack([np.eye(2), np.random.normal(0, height, 2)])
    side = 2 * round(spread(0.4, 1 + height)) + 1
    shadow = cv2.blur(cv2.warpAffine(mask, shift, mask.shape), (side, side))
    picture *= (1 - between(0, 0.75) * shadow)[..., None]


def _thing(picture):
    """Terrain, a card, a tape, a monster or a unit."""
    at, turn = _anywhere(), between(0, 180)
    if chance(0.45):
        colours, size, wide = [any_colour() for _ in range(3)], spread(2.5, 6), spread(4, 30)
        for _ in range(int(spread(1, 30))):
            x, y = (at + np.random.normal(0, wide, 2) * (1, 0.5)).astype(int).tolist()
            for share, colour in zip((1, 0.6, 0.3), colours, strict=True):
                cv2.circle(picture, (x, y), round(share * size), colour.tolist(), -1)
        return
    sides = (spread(10, 75), spread(10, 60)) if chance(0.8) else (spread(30, 120), spread(2, 7))
    if chance(0.6):
        mask = _mask(cv2.boxPoints((at.tolist(), sides, turn)))
    else:
        half = (int(sides[0] / 2), int(sides[1] / 2))
        mask = _mask(cv2.ellipse2Poly(at.astype(int).tolist(), half, int(turn), 0, 360, 30))
    _shade(picture, mask, 2)
    _lay(
        picture, mask, _mat() if chance(0.3) else _texture(earth() if chance(0.6) else any_colour())
    )
    if chance(0.5):
        for size, level in ((14, 0.8), (10, 0.03), (4, 0.8)):
            corners = cv2.boxPoints((at.tolist(), (size, size), turn)).astype(np.int32)
            cv2.fillConvexPoly(picture, corners, (level,) * 3)


def _arm_shape(grip, turn):
    """The masks of a whole arm and of its sleeve, and its shading, for a hand that grips there."""
    size, way = spread(0.8, 1.8) / _MM, np.exp(1j * turn)
    skin, sleeve = np.zeros((2, _FINE, _FINE), np.uint8)

    def stroke(layer, start, end, width):
        ends = (complex(*grip) + point * way * size for point in (start, end))
        a, b = ((round(point.real), round(point.imag)) for point in ends)
        cv2.line(layer, a, b, random.randint(205, 255), max(round(width * size), 1))

    curl, splay, thumb = between(0.3, 1), between(0.7, 1.5), random.choice([-1j, 1j])
    knuckles = -15 - 55 * curl
    wrist = knuckles - between(75, 95)
    elbow = wrist - 260 * np.exp(1j * random.gauss(0, 0.3))
    shoulder = elbow - 600 * np.exp(1j * random.gauss(0, 0.5))
    for side in (-28, -9, 9, 28):
        tip = 22 - abs(side) * between(0.2, 0.9) + 1j * side * splay
        stroke(skin, knuckles + 1j * side, tip, 17)
    stroke(skin, wrist + 25 + 25 * thumb, knuckles + between(0, 50) + between(40, 75) * thumb, 21)
    stroke(skin, wrist + 35, knuckles - 22, 78)
    stroke(skin, wrist + 20, elbow, between(50, 62))
    stroke(skin, (wrist + elbow) / 2, elbow, between(62, 85))
    stroke(skin, elbow, shoulder, 90)
    cuff = between(0.1, 0.3) if chance(0.5) else between(0.3, 1)
    stroke(sleeve, wrist + cuff * (elbow - wrist), elbow, between(70, 115))
    stroke(sleeve, elbow, shoulder, 120)
    whole = np.maximum(skin, sleeve)
    return (whole > 0).astype(np.float32), (sleeve > 0).astype(np.float32), whole / np.float32(255)


def _person(picture, board, seen, others):
    middle = board.mean(axis=0)
    turn = between(0, 6.3)
    outward = np.array([math.cos(turn), math.sin(turn)])
    if chance(0.22):  # a head and shoulders lean in
        at, radius, grips = (
            middle + outward * np.abs(board - middle).max() * between(0.6, 1.2),
            spread(22, 50),
            [],
        )
        head, body = (
            _mask(
                cv2.ellipse2Poly(
                    c.astype(int).tolist(), (int(a), int(b)), int(turn * 57.3), 0, 360, 15
                )
            )
            for c, a, b in (
                (at, 1.2 * radius, radius),
                (at + 2.4 * radius * outward, 1.8 * radius, 2.2 * radius),
            )
        )
        mask, cloth, shading = np.maximum(head, body), body * (1 - head), 1.0
        paint = _texture(hsv(between(0.04, 0.13), between(0.1, 0.7), spread(0.08, 0.8)))
    else:
        grip = np.random.uniform(
            np.maximum(board.min(axis=0), 5), np.minimum(board.max(axis=0), _FINE - 5)
        )
        if chance(0.45):  # it has only just come in
            edge, _ = cv2.findContours((_mask(board) * seen).astype(np.uint8), 0, 1)
            if edge:
                entry = random.choice(edge[0])[0]
                turn = math.atan2(*(middle - entry)[::-1]) + random.gauss(0, 0.7)
                grip = entry + between(-2, 22) * np.array([math.cos(turn), math.sin(turn)])
        elif others and chance(0.7):
            grip = others[-1] + np.random.normal(0, 18, 2)
        (mask, cloth, shading), grips = _arm_shape(grip, turn), [grip]
        paint = _texture(_skin() if chance(0.95) else any_colour(), spread(0.02, 0.12))
    _lay(
        paint,
        cloth,
        _texture(any_colour() * random.choice([1, 1, 0.2])) if chance(0.85) else _mat(),
    )
    rounded = np.minimum(cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3) / 6, 1)
    paint *= (shading * (1 - between(0.1, 0.6) * (1 - rounded)))[..., None]
    _shade(picture, mask, spread(2, 16))
    paint, cover = paint * mask[..., None], mask
    if chance(0.35):
        smear = (random.randint(1, 14), random.randint(1, 14))
        paint, cover = cv2.blur(paint, smear), cv2.blur(mask, smear)
    picture *= (1 - cover)[..., None]
    picture += paint
    return mask * seen, grips


def _projector(board):
    cell = int(spread(4, 22))
    count = _FINE // cell + 1
    colours = np.array(
        [np.zeros(3), *(spread(0.4, 5) * near(any_colour() + 0.1) for _ in range(2))], "f4"
    )
    field = scenery.clouds(spread(1, 8), count) + between(-1.5, 1.5)
    cells = colours[
        (field > 0.5) * np.random.randint(1, 3, field.shape) if chance(0.5) else (field > 0.5) * 1
    ]
    return 1 + np.repeat(np.repeat(cells, cell, 0), cell, 1)[:_FINE, :_FINE] * board[..., None]


def _light(projected, unlike):
    light = np.ones((_FINE, _FINE, 3), np.float32)
    if unlike and chance(0.6):
        tint = np.exp(np.random.normal(0, 0.25, 3)).astype(np.float32)
        edge = np.clip(scenery.clouds(spread(50, 120), _FINE) * spread(0.4, 14), 0, 1)
        light = cv2.exp(cv2.transform(edge, -spread(0.2, 1.8) * tint[:, None]))
    if projected is None:
        return light
    ambient = np.exp(np.random.normal(0, 0.3 * unlike, 3)).astype(np.float32)
    return (light * ambient + projected - 1) / projected.mean() ** 0.7


def _photograph(light, noise, unlike):
    gain = np.exp(np.random.normal(0, 0.12, 3) + random.gauss(0, 0.35)) if unlike else np.ones(3)
    shift = np.column_stack([np.eye(2), np.random.normal(0, 0.6 if chance(0.2) else 0.05, 2)])
    light = cv2.warpAffine(
        (light * gain).astype("f4"), shift, (_FINE, _FINE), borderMode=cv2.BORDER_REFLECT
    )
    light = cv2.resize(np.clip(light, 0, 1), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    levels = 255 * cv2.pow(light, 0.46 + unlike * random.gauss(0, 0.035))
    return (levels + noise * np.random.standard_normal(levels.shape)).clip(0, 255).astype(np.uint8)
