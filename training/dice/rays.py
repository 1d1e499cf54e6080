"""Traces the rays that meet one convex solid: its rounded edges, its material and its marks."""

import math
from typing import NamedTuple

import numba
import numpy as np

GRAIN = np.random.default_rng(0).standard_normal((32, 32, 32)).astype(np.float32) * 1.6
fast = numba.njit(fastmath=True, error_model="numpy")


class Material(NamedTuple):
    body: tuple[float, float, float]
    vein: tuple[float, float, float]
    ink: tuple[float, float, float]
    ball: float
    """The solid is cut down to a ball of this radius."""
    bevel: float
    grain: float
    streak: float
    veins: float
    vein_bias: float
    clear: float
    gloss: float
    sharpness: float
    bold: float
    worn: float
    engraved: float
    ornament: float
    """How much of the face beside the mark is patterned in ink."""
    ornament_grain: float
    border: float
    """How far from each edge a line of ink runs, if at all."""
    seed: float


@fast
def _dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@fast
def _row(a):
    return (a[0], a[1], a[2])


@fast
def _step(a, b, times):
    return (a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times)


@fast
def _times(a, times):
    return (a[0] * times, a[1] * times, a[2] * times)


@fast
def _unit(a):
    return _times(a, 1 / math.sqrt(_dot(a, a)))


@fast
def _share(value):
    return min(1.0, max(0.0, value))


@fast
def _mix(a, b, share):
    return _step(_times(a, 1 - share), b, share)


@fast
def _noise(point, scale, seed):
    x, y, z = point[0] * scale + seed + 99, point[1] * scale + 3 * seed + 99, point[2] * scale + 99
    i, j, k = int(x), int(y), int(z)
    total = 0.0
    for a in range(2):
        for b in range(2):
            near, far = (
                GRAIN[(i + a) & 31, (j + b) & 31, k & 31],
                GRAIN[(i + a) & 31, (j + b) & 31, (k + 1) & 31],
            )
            total += abs(1 - a - x + i) * abs(1 - b - y + j) * (near + (far - near) * (z - k))
    return total


@fast
def _field(fields, mark, u, v):
    x, y = (u + 1) * 32 - 0.5, (1 - v) * 32 - 0.5
    if not (0 <= x < 63 and 0 <= y < 63):
        return -0.6
    i, j = int(x), int(y)
    upper = fields[mark, j, i] * (i + 1 - x) + fields[mark, j, i + 1] * (x - i)
    lower = fields[mark, j + 1, i] * (i + 1 - x) + fields[mark, j + 1, i + 1] * (x - i)
    return upper + (lower - upper) * (y - j)


@fast
def _place(faces, face, point):
    """Where a point lies in the field of a face's mark."""
    offset = _step(point, _row(faces[face, 1]), -1.0)
    return _dot(offset, _row(faces[face, 2])), _dot(offset, _row(faces[face, 3]))


@fast
def _meet(planes, ball, eye, way):
    """How far the ray goes to enter, and through which face: -1 for the ball, -2 for a miss."""
    along = -_dot(eye, way)
    within = ball * ball - _dot(eye, eye) + along * along
    if within <= 0:
        return 0.0, -2
    enter, leave, face = along - math.sqrt(within), along + math.sqrt(within), -1
    for index in range(len(planes)):
        slope = planes[index, 0] * way[0] + planes[index, 1] * way[1] + planes[index, 2] * way[2]
        far = planes[index, 4] / slope
        if slope >= 0:
            leave = min(leave, far)
        elif far > enter:
            enter, face = far, index
    return enter, face if enter < leave else -2


@fast
def _rounded(planes, look, point, face):
    """The normal, which bends near an edge, and the distance to the nearest other face."""
    gap = look.ball - math.sqrt(_dot(point, point))
    normal, edge = _times(_unit(point), _share(1 - gap / (0.4 * look.bevel)) ** 2), 9.0
    for index in range(len(planes)):
        plane = (planes[index, 0], planes[index, 1], planes[index, 2])
        gap = planes[index, 3] - _dot(plane, point)
        if gap < look.bevel:
            normal = _step(normal, plane, (1 - gap / look.bevel) ** 2)
        if index != face:
            edge = min(edge, gap)
    return _unit(normal), edge


@fast
def _seen_through(planes, faces, marks, fields, look, point, way, body):
    """The far side of a clear die, with its marks."""
    leave, face = 9.0, 0
    for index in range(len(planes)):
        plane = (planes[index, 0], planes[index, 1], planes[index, 2])
        slope = _dot(plane, way)
        if slope > 0 and (planes[index, 3] - _dot(plane, point)) / slope < leave:
            leave, face = (planes[index, 3] - _dot(plane, point)) / slope, index
    far = _step(point, way, leave)
    u, v = _place(faces, face, far)
    glow = 0.4 * math.sin(face * 2.4 + look.seed) + 0.25 * _noise(far, 4.0, look.seed)
    ghost = _share(_field(fields, marks[face], u, v) * 10 + 0.5) * 0.3 * look.clear
    return _mix(_times(body, max(0.2, 1 + glow * look.clear)), look.ink, ghost)


@fast
def _ink(faces, marks, fields, look, point, face, edge, pixel):
    """How much ink covers a point, and the slope of the engraving there."""
    u, v = _place(faces, face, point)
    right, up = _row(faces[face, 2]), _row(faces[face, 3])
    soft = pixel * math.sqrt(_dot(up, up))
    inside = _field(fields, marks[face], u, v) + look.bold
    cover, slope = _share(inside / soft + 0.5), (0.0, 0.0, 0.0)
    if cover > 0:
        across = _field(fields, marks[face], u + 0.04, v) + look.bold - inside
        along = _field(fields, marks[face], u, v + 0.04) + look.bold - inside
        slope = _step(_times(_unit(right), across), _unit(up), along)
        slope = _times(slope, 25 * look.engraved * cover * _share(1 - 4 * inside))
        cover *= 1 - look.worn * _share(0.4 + 0.5 * _noise(point, 6.0, look.seed + 7))
    if look.ornament > 0 and inside < -0.1:
        scroll = look.ornament - abs(_noise(point, look.ornament_grain, look.seed))
        cover = _share(scroll * 6) * _share((-0.1 - inside) * 15)
    if look.border > 0:
        cover = max(cover, _share((0.008 - abs(edge - look.border)) / pixel + 0.5))
    return cover, slope


@fast
def _lit(colour, normal, way, lamps, look):
    """`lamps` has the way to each lamp and its strength. The last is the sky."""
    light, shine = 0.0, 0.0
    mirrored = _step(way, normal, -2 * _dot(way, normal))
    for index in range(len(lamps) - 1):
        lamp = (lamps[index, 0], lamps[index, 1], lamps[index, 2])
        light += lamps[index, 3] * max(0.0, _dot(normal, lamp))
        shine += lamps[index, 3] * _share(1.3 - (1 - _dot(mirrored, lamp)) * look.sharpness) ** 2
    sky = (lamps[-1, 0], lamps[-1, 1], lamps[-1, 2])
    light += lamps[-1, 3] * (0.7 + 0.3 * _dot(normal, sky))
    shine += 0.4 * (1 + _dot(way, normal)) ** 4
    return _step(_times(colour, light), (255.0, 255.0, 255.0), shine * look.gloss)


@fast
def trace(canvas, depth, owner, number, box, eye, rays, planes, faces, marks, fields, lamps, look):
    """Draws a solid, in whose own axes everything is given. `rays` takes a pixel to its ray.

    `depth` is measured along the camera's axis. `owner` gets `number` where it shows.
    """
    origin = _row(eye)
    across, down, ahead = _row(rays[:, 0]), _row(rays[:, 1]), _row(rays[:, 2])
    pixel = math.sqrt(_dot(across, across) * _dot(origin, origin))
    for y in range(box[1], box[3]):
        for x in range(box[0], box[2]):
            ray = _step(_step(ahead, across, float(x)), down, float(y))
            length = math.sqrt(_dot(ray, ray))
            way = _times(ray, 1 / length)
            far, face = _meet(planes, look.ball, origin, way)
            if face == -2 or far / length > depth[y, x]:
                continue
            depth[y, x], owner[y, x] = far / length, number
            point = _step(origin, way, far)
            normal, edge = _rounded(planes, look, point, face)
            colour = look.body
            if look.veins > 0:
                drawn = (point[0] + point[1], (point[1] - point[2]) * look.streak, point[2])
                vein = _noise(drawn, look.grain, look.seed) + 0.4 * _noise(
                    drawn, 2.3 * look.grain, 1.0
                )
                colour = _mix(colour, look.vein, _share(vein * look.veins + look.vein_bias))
            if look.clear > 0:
                bent = _unit(_step(way, normal, -0.6))
                colour = _seen_through(planes, faces, marks, fields, look, point, bent, colour)
            if face >= 0:
                cover, slope = _ink(faces, marks, fields, look, point, face, edge, pixel)
                colour, normal = _mix(colour, look.ink, cover), _unit(_step(normal, slope, 1.0))
            canvas[y, x, 0], canvas[y, x, 1], canvas[y, x, 2] = _lit(
                colour, normal, way, lamps, look
            )
