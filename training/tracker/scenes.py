"""Drawn close-ups of a table, with the truth about each miniature in them."""

import math
import random
from dataclasses import dataclass

import cv2
import numpy as np
import raster
import scenery
import sculpts
from chance import any_colour, between, chance, hsv, near, pick, spread
from sculpts import Parts, Scheme, around, moved

SIDE = 128
_FINE = 192
"""The side at which a scene is drawn, before the camera spoils it."""
_MATS = []


@dataclass
class Standing:
    kind: int
    sculpt: sculpts.Sculpt
    at: tuple
    turn: float


@dataclass
class Scene:
    picture: np.ndarray
    tilt: float
    mask: np.ndarray
    """The share of each pixel that shows a miniature."""
    truth: np.ndarray
    """A row a miniature: x, y, width, length and height in pixels; turn; whether it has corners;
    the share of it that shows; the share of its base behind terrain; and its kind."""


def pair():
    """Two scenes of one game: the same sculpts elsewhere, turned, and in a somewhat other light."""
    mat, large, regiment = _mat(), chance(0.17), chance(0.1)
    ground, scale = mat.mean(axis=(0, 1)), spread(0.85, 1.3) * (0.5 if large else 1)
    if not large and chance(0.14):
        pale = hsv(0.11, between(0.1, 0.6), between(0.6, 0.95))
        colours = [pale, any_colour() * spread(0.03, 1)]
        colours, gloss = colours if chance(0.5) else [random.choice(colours)], between(0.1, 1.5)
        mat = scenery.chequers(near(pale, 0.3)) if chance(0.55) else mat
        kinds = [sculpts.pawn(random.choice(colours), gloss) for _ in range(4)]
    else:
        schemes = [Scheme.random(ground) for _ in range(random.choice([1, 2, 2]))]
        kinds = [
            sculpts.miniature(random.choice(schemes), large and n < 2, regiment and n == 0)
            for n in range(3)
        ]
    tilt = between(0, 28) if chance(0.45) else between(28, 60) if chance(0.9) else between(60, 68)
    camera = _Camera()
    return [
        _scene(kinds, each, scale * spread(0.95, 1.05), min(abs(tilt + around(13)), 69), camera)
        for each in (mat, mat if chance(0.5) else _mat())
    ]


def _mat():
    """Mats are slow to draw, so each serves several times."""
    if len(_MATS) < 30 or chance(0.12):
        _MATS.append(scenery.mat())
        del _MATS[:-300]
    return random.choice(_MATS)


def _scene(kinds, mat, scale, tilt, camera):
    tilt = math.radians(tilt)
    frame = raster.frame_of((random.gauss(0, 0.05), math.tan(tilt) + random.gauss(0, 0.05), -1))
    reach = SIDE / scale / 2
    table = _Table(reach, reach / math.cos(tilt))
    table.furnish(kinds)
    solids = np.vstack([*table.solids, np.zeros((0, raster.WIDTH))])
    inverses = np.linalg.inv(solids[:, raster.AXES].reshape(-1, 3, 3))
    fine = scale * _FINE / SIDE
    depth, rows, normals = raster.cast(solids, inverses, frame, _FINE, fine)
    ground = _ground(mat, frame, fine, table.standing)
    bumps = between(0, 1.2) * chance(0.6)
    points, colours, gloss = raster.surfaces(
        solids, frame, fine, depth, rows, normals, ground, raster.NOISE, bumps
    )
    light, glints = _light(solids, inverses, frame, points, normals, gloss, 1.5 * table.far)
    owners = np.append(solids[:, raster.OWNER], -2).astype(int)[rows]
    picture = camera.photograph(colours * light + glints)
    mask = cv2.resize((owners >= 0).astype(np.float32), (SIDE,) * 2, interpolation=cv2.INTER_AREA)
    truth = [
        _truth(n, one, solids, inverses, frame, scale, owners)
        for n, one in enumerate(table.standing)
    ]
    return Scene(picture, tilt, mask, np.array(truth, np.float32).reshape(-1, 10))


def _truth(number, one, solids, inverses, frame, scale, owners):
    x, y = (SIDE - 1) / 2 + scale * (frame[:2] @ one.at) * (1, -1)
    own, coarse = solids[:, raster.OWNER] == number, _FINE // 3
    alone = raster.cast(solids[own], inverses[own], frame, coarse, scale * coarse / SIDE)[1]
    shown = np.count_nonzero(owners == number) / 9 / max(np.count_nonzero(alone >= 0), 1)
    turns, radius = np.arange(8) * math.pi / 4, 0.33 * one.sculpt.sides[0]
    ring = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(8)]) * radius
    spots = (_FINE - 1) / 2 + (ring + one.at + (0, 0, 3)) @ frame[:2].T * (1, -1) * scale * 1.5
    u, v = np.clip(spots.round().astype(int), 0, _FINE - 1).T
    behind = 0.0 if one.sculpt.clear else np.mean(owners[v, u] == -1)
    sizes = np.array([*one.sculpt.sides, one.sculpt.height]) * scale
    return x, y, *sizes, one.turn, one.sculpt.cornered, min(shown, 1), behind, one.kind


class _Table:
    """Lays things out, so that none stands inside another."""

    def __init__(self, wide, far):
        self.wide, self.far = wide, far
        self.solids, self.standing, self._discs, self._blocks = [], [], [], []

    def furnish(self, kinds):
        for _ in range(random.choice([0, 0, 0, 1, 1, 2])):
            solids, half, top = scenery.terrain()
            at, turn = (around(1.2 * self.wide), around(1.2 * self.far), 0), between(0, 6.3)
            self.solids.append(moved(solids, at, turn))
            self._blocks.append((complex(*at[:2]), turn, half, top))
        in_ranks = kinds[0].cornered and kinds[0].sides[0] < 30 and chance(0.6)
        layout = "ranks" if in_ranks else pick(none=0.6, few=4, crowd=3.5, ranks=1.3)
        if layout == "ranks":
            self._ranks(kinds)
        elif layout == "crowd":
            self._crowd(kinds)
        for _ in range(0 if layout == "none" else random.randint(2, 5) if layout == "few" else 1):
            self._stand(kinds, random.randrange(len(kinds)), self._anywhere(), between(0, 6.3))
        for _ in range(random.choice([0, 0, 1, 1, 2, 3])):
            solids, radius = scenery.clutter()
            for _ in range(random.choice([1, 1, 2, 5])):
                at = self._anywhere()
                if (z := self._room([at], radius)) is not None:
                    self.solids.append(moved(solids, (at.real, at.imag, z), between(0, 6.3)))

    def _anywhere(self):
        return complex(around(0.85 * self.wide), between(-0.9, 0.7) * self.far)

    def _crowd(self, kinds):
        gap, facing, mixed = spread(0.2, 25), between(0, 6.3), chance(0.6)
        kind, unruly = random.randrange(len(kinds)), random.choice([0.3, 3.2])
        self._stand(kinds, kind, self._anywhere() / 2, facing)
        for _ in range(random.randint(5, 40)):
            kind = random.randrange(len(kinds)) if mixed else kind
            if self.standing:
                other = random.choice(self.standing)
                apart = (other.sculpt.sides[0] + kinds[kind].sides[0]) / 2 + between(0, gap)
                at = complex(*other.at[:2]) + apart * np.exp(1j * between(0, 6.3))
                self._stand(kinds, kind, at, facing + around(unruly))

    def _ranks(self, kinds):
        kind, turn, middle = 0, between(0, 6.3), self._anywhere() / 2
        mixed = chance(0.1 if kinds[0].cornered else 0.5)
        sides = np.max([k.sides for k in kinds], axis=0) if mixed else np.array(kinds[kind].sides)
        gap = between(0.1, 1) if chance(0.7) else between(1, 22)
        files, ranks, (wide, deep) = random.randint(2, 6), random.randint(1, 4), sides + gap
        if not self._blocks and gap < 1 and chance(0.5):
            tray, paint = Parts(), sculpts.mottled(any_colour() * 0.5)
            half = files * wide / 2 + 4, ranks * deep / 2 + 4
            tray.add(raster.BOX, (0, 0, 0.8), (*half, 0.8), paint)
            self.solids.append(moved(tray.solids(), (middle.real, middle.imag, 0), turn))
        for file in range(files):
            for rank in range(ranks):
                own = complex((file - (files - 1) / 2) * wide, (rank - (ranks - 1) / 2) * deep)
                own += complex(around(gap / 4), around(gap / 4))
                kind = random.randrange(len(kinds)) if mixed else kind
                if chance(0.93):
                    self._stand(kinds, kind, middle + own * np.exp(1j * turn), turn + around(0.03))

    def _stand(self, kinds, kind, at, turn):
        sculpt = kinds[kind]
        (wide, long), ahead = sculpt.sides, 1j * np.exp(1j * turn)
        if abs(at.real) > self.wide + wide / 2 or abs(at.imag) > self.far + 30:
            return
        discs = [
            at + way * ahead * (long - wide) / 2 for way in ((-1, 0, 1) if long > wide else [0])
        ]
        if (z := self._room(discs, wide / 2)) is None:
            return
        place, number, matrix = (at.real, at.imag, z), len(self.standing), None
        if chance(0.03):  # a ring or a chip marks it
            chip, size = Parts(), wide / 2 + between(2, 8)
            chip.add(raster.CONE, (0, 0, 1), (size, size, 1), sculpts.plain(any_colour()))
            self.solids.append(moved(chip.solids(), place, 0, number))
        solids = moved(sculpt.solids, (0, 0, 0), turn)
        if chance(0.025) and wide < 41:  # knocked over
            matrix = cv2.Rodrigues(np.array([ahead.real, ahead.imag, 0]) * 1.65)[0]
            solids = moved(solids, (0, 0, -0.4 * sculpt.height), 0)
            solids = moved(solids, (0, 0, 0.35 * wide), 0, matrix=matrix)
        elif chance(0.03):  # on a slope
            matrix = cv2.Rodrigues(np.array([around(0.25), around(0.25), 0]))[0]
            solids = moved(solids, (0, 0, 2), 0, matrix=matrix)
        self.solids.append(moved(solids, place, 0, number))
        self.standing.append(Standing(kind, sculpt, place, turn))

    def _room(self, discs, radius):
        """The height at which these discs can lie, which are then taken. None if they cannot."""
        z = 0.0
        for at in discs:
            if any(abs(at - other) < radius + taken - 0.2 for other, taken in self._discs):
                return None
            for middle, turn, (a, b), top in self._blocks:
                own = (at - middle) * np.exp(-1j * turn)
                if top and math.hypot(own.real / a, own.imag / b) < 1 - 0.7 * radius / min(a, b):
                    z = max(z, top)
                elif a and abs(own.real) < a + radius and abs(own.imag) < b + radius:
                    return None
        self._discs += [(at, radius) for at in discs]
        return z


def _ground(mat, frame, fine, standing):
    """The mat as the camera sees it, with the faint rims of clear bases."""
    seen = frame[:2, :2] * [[fine], [-fine]]
    turn, zoom = between(0, 6.3), spread(0.75, 1.35)
    laid = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]]) * zoom
    warp = laid @ np.linalg.inv(seen)
    shift = np.random.uniform(100, scenery.MAT - 100, 2) - warp @ [_FINE / 2, _FINE / 2]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    ground = cv2.warpAffine(
        mat, np.column_stack([warp, shift]), (_FINE, _FINE), None, flags, cv2.BORDER_REFLECT
    )
    rims, turns = np.zeros((2, _FINE, _FINE), np.uint8), np.linspace(0, 2 * math.pi, 32)
    for one in (one for one in standing if one.sculpt.clear):
        ring = np.cos(turns) * one.sculpt.sides[0] + 1j * np.sin(turns) * one.sculpt.sides[1]
        ring = ring / 2 * np.exp(1j * one.turn) + complex(*one.at[:2])
        for layer, z in zip(rims, (0, 2), strict=True):
            points = np.column_stack([ring.real, ring.imag, np.full(32, one.at[2] + z)])
            pixels = (_FINE - 1) / 2 + points @ frame[:2].T * (fine, -fine)
            cv2.polylines(layer, [(pixels * 16).astype(np.int32)], True, 255, 1, cv2.LINE_AA, 4)
    if rims.any():
        dark, bright = rims[..., None] / np.float32(255)
        sheen = np.clip(0.6 + 0.5 * scenery.clouds(25, _FINE), 0, 1)[..., None] * between(0, 0.6)
        ground = ground * (1 - between(0, 0.4) * dark) + bright * sheen * (0.7 - ground)
    return ground.astype(np.float32)


def _light(solids, inverses, frame, points, normals, gloss, reach):
    side, light = 128, np.empty((_FINE, _FINE, 3), np.float32)
    scale, down = side / 2 / reach, raster.frame_of((0, 0, -1))
    heights = cv2.GaussianBlur(
        raster.cast(solids, inverses, down, side, scale)[0], (0, 0), 3 * scale
    )
    sheltered = np.clip(raster.behind(points, down, scale, heights), 0, 25)
    sheltered = cv2.blur(sheltered, (3, 3))
    sky = (0.65 + 0.35 * normals[..., 2]) / (1 + between(0.02, 0.2) * sheltered)
    ambient = between(0.12, 0.8)
    light[:] = (ambient * sky)[..., None]
    glints, lamps = np.zeros_like(light), random.choice([1, 1, 2])
    for _ in range(lamps):
        lamp = raster.frame_of((random.gauss(0, 0.6), random.gauss(0, 0.6), -1))
        depth = raster.cast(solids, inverses, lamp, side, scale)[0]
        lit = (raster.behind(points, lamp, scale, depth) < 1.6 / scale).astype(np.float32)
        lit = cv2.GaussianBlur(lit, (0, 0), spread(0.6, 6))
        halfway = -(lamp[2] + frame[2]) / np.linalg.norm(lamp[2] + frame[2])
        colour = np.exp(np.random.normal(0, 0.07, 3)) * (1 - ambient) / lamps / -lamp[2, 2]
        raster.shine(light, glints, normals, gloss, lit, -lamp[2], halfway, colour)
    if chance(0.2):  # somebody's shadow
        edge = np.clip(scenery.clouds(120, _FINE) * spread(1, 12), 0, 1)
        light *= (1 - between(0.3, 0.75) * edge)[..., None]
    if chance(0.13):
        light *= _projected(points)
    if chance(0.15):  # glare
        glints += (np.clip(scenery.clouds(130, _FINE), 0, 2) * spread(0.01, 0.2))[..., None]
    if chance(0.06):
        glints += _leds(frame)
    return light, glints


def _projected(points):
    """A projector's cells, some lit and some not."""
    cell, turn = between(16, 32), np.exp(1j * between(0, 6.3))
    flat = (
        points[..., 0] + 1j * points[..., 1] + points[..., 2] * complex(around(0.4), 0.2)
    ) * turn
    across, along = flat.real / cell + 64, flat.imag / cell + 64
    colours = [np.full(3, 1.0), *(1 + spread(0.5, 5) * near(any_colour()) for _ in range(2))]
    cells = np.array(colours, np.float32)[np.random.randint(0, 3, (8, 8))]
    lit = cells[across.astype(int) & 7, along.astype(int) & 7]
    lit[(across % 1 < 0.07) | (along % 1 < 0.07)] *= between(0.5, 1)
    return lit / lit.mean() ** 0.7


def _leds(frame):
    dots = np.zeros((_FINE, _FINE, 3), np.float32)
    for _ in range(random.randint(1, 3)):
        middle, radius = np.random.uniform(0, _FINE, 2), spread(15, 90)
        colour = (hsv(between(0, 1), between(0.5, 1), 1) * spread(1, 8)).tolist()
        for turn in np.linspace(0, 2 * math.pi, random.choice([8, 12, 16, 24]), endpoint=False):
            x, y = middle + radius * np.array([math.cos(turn), math.sin(turn) * frame[1, 1]])
            cv2.circle(dots, (int(x), int(y)), 3, colour, -1)
    return cv2.GaussianBlur(dots, (0, 0), 1) + cv2.GaussianBlur(dots, (0, 0), spread(2, 7))


class _Camera:
    def __init__(self):
        self._pixels = spread(0.55, 1) if chance(0.55) else between(1, 1.5)
        self._gain, self._gamma = spread(0.55, 1.5), between(0.38, 0.62)
        self._balance = np.exp(np.random.normal(0, 0.12, 3))
        self._noise = spread(0.5, 7)

    def photograph(self, light):
        side = round(SIDE * min(self._pixels * spread(0.87, 1.15), 1.5))
        if chance(0.1):
            smear, (x, y) = np.zeros((9, 9), np.float32), np.random.randint(-3, 4, 2).tolist()
            cv2.line(smear, (4 - x, 4 - y), (4 + x, 4 + y), 1)
            light = cv2.filter2D(light, -1, smear / smear.sum())
        light = cv2.GaussianBlur(light, (0, 0), spread(0.35, 0.85) * _FINE / side)
        light = cv2.resize(light, (side, side), interpolation=cv2.INTER_LINEAR)
        exposure = self._gain * spread(0.7, 1.4) * (0.2 / (light.mean() + 0.01)) ** 0.35
        colour = self._balance * np.exp(np.random.normal(0, 0.05, 3)) * exposure
        levels = 255 * cv2.pow(np.clip(light * colour.astype(np.float32), 0, 1), self._gamma)
        if chance(0.4):
            levels += between(0.3, 1.3) * (levels - cv2.GaussianBlur(levels, (0, 0), 1.2))
        levels += self._noise * np.random.standard_normal(levels.shape)
        quality = [cv2.IMWRITE_JPEG_QUALITY, random.randint(45, 96)]
        jpeg = cv2.imencode(".jpg", levels.clip(0, 255).astype(np.uint8), quality)[1]
        return cv2.resize(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), (SIDE, SIDE))
