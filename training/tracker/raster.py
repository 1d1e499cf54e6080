"""A small renderer: ellipsoids, cones and boxes under parallel rays, with shadows."""

import math

import numpy as np
from numba import njit

BALL, CONE, BOX = 0, 1, 2

# A solid is one row. It is the unit shape, stretched by the matrix AXES and moved to CENTRE.
SHAPE, TAPER, GRAIN, GLOSS, OWNER, IS_BASE = range(6)
CENTRE, AXES, COLOUR, SECOND = slice(6, 9), slice(9, 18), slice(18, 21), slice(21, 24)
WIDTH = 24

NOISE = np.random.default_rng(0).random((32, 32, 32)).astype(np.float32)


def frame_of(ray):
    """Rows: right, up and forward, for a picture whose right is as near +x as can be."""
    forward = np.array(ray, float) / np.linalg.norm(ray)
    right = np.array([1.0, 0, 0]) - forward[0] * forward
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(right, forward), forward])


@njit(cache=True, fastmath=True, inline="always")
def _slab(origin, step):
    if abs(step) < 1e-9:
        return (-1e9, 1e9) if abs(origin) <= 1 else (1e9, -1e9)
    first, second = (-1 - origin) / step, (1 - origin) / step
    return min(first, second), max(first, second)


@njit(cache=True, fastmath=True, inline="always")
def _hit(shape, taper, x, y, z, dx, dy, dz):
    """How far along a ray the unit shape begins, and its normal there. 1e9 is a miss."""
    if shape == BALL:
        a, b = dx * dx + dy * dy + dz * dz, x * dx + y * dy + z * dz
        root = b * b - a * (x * x + y * y + z * z - 1)
        if root < 0:
            return 1e9, 0.0, 0.0, 0.0
        t = (-b - math.sqrt(root)) / a
        return t, x + t * dx, y + t * dy, z + t * dz
    near, far = _slab(z, dz)
    if shape == BOX:
        (near_x, far_x), (near_y, far_y) = _slab(x, dx), _slab(y, dy)
        t = max(near, near_x, near_y)
        if t > min(far, far_x, far_y):
            return 1e9, 0.0, 0.0, 0.0
        return t, -dx * (t == near_x), -dy * (t == near_y), -dz * (t == near)
    slope = (taper - 1) / 2
    radius, growth = (1 + taper) / 2 + slope * z, slope * dz
    if (x + near * dx) ** 2 + (y + near * dy) ** 2 <= (radius + near * growth) ** 2:
        return near, 0.0, 0.0, -dz
    a, b = dx * dx + dy * dy - growth * growth, x * dx + y * dy - radius * growth
    root = b * b - a * (x * x + y * y - radius * radius)
    if root < 0 or abs(a) < 1e-12:
        return 1e9, 0.0, 0.0, 0.0
    t = (-b - math.sqrt(root)) / a
    if t < near or t > far:
        return 1e9, 0.0, 0.0, 0.0
    return t, x + t * dx, y + t * dy, -slope * (radius + t * growth)


@njit(cache=True, fastmath=True)
def cast(solids, inverses, frame, side, scale):
    """Depth, the solid's row (-1 is the ground) and the normal at each pixel."""
    depth = np.empty((side, side), np.float32)
    rows = np.full((side, side), -1, np.int32)
    normals = np.zeros((side, side, 3), np.float32)
    normals[:, :, 2] = 1
    middle = (side - 1) / 2
    for v in range(side):
        for u in range(side):
            rise = (u - middle) * frame[0, 2] + (middle - v) * frame[1, 2]
            depth[v, u] = -rise / scale / frame[2, 2]
    steps, seen, reach = np.empty((3, 3)), np.empty(3), np.empty(3)
    for row in range(len(solids)):
        solid, inverse = solids[row], inverses[row]
        for i in range(3):
            seen[i] = reach[i] = 0
            for j in range(3):
                seen[i] += frame[i, j] * solid[6 + j]
                along = steps[i, j] = 0.0
                for k in range(3):
                    steps[i, j] += inverse[j, k] * frame[i, k]
                    along += frame[i, k] * solid[9 + 3 * k + j]
                reach[i] += abs(along) * scale
        u0, v0 = middle + seen[0] * scale, middle - seen[1] * scale
        shape, taper = int(solid[SHAPE]), solid[TAPER]
        dx, dy, dz = steps[2, 0], steps[2, 1], steps[2, 2]
        for v in range(max(int(v0 - reach[1]), 0), min(int(v0 + reach[1]) + 2, side)):
            for u in range(max(int(u0 - reach[0]), 0), min(int(u0 + reach[0]) + 2, side)):
                a, b = (u - u0) / scale, (v0 - v) / scale
                x, y = a * steps[0, 0] + b * steps[1, 0], a * steps[0, 1] + b * steps[1, 1]
                z = a * steps[0, 2] + b * steps[1, 2]
                t, nx, ny, nz = _hit(shape, taper, x, y, z, dx, dy, dz)
                if t + seen[2] < depth[v, u]:
                    depth[v, u], rows[v, u] = t + seen[2], row
                    for k in range(3):
                        normals[v, u, k] = (
                            nx * inverse[0, k] + ny * inverse[1, k] + nz * inverse[2, k]
                        )
    return depth, rows, normals


@njit(cache=True, fastmath=True)
def surfaces(solids, frame, scale, depth, rows, normals, ground, noise, bumps):
    """Each pixel's point, colour and gloss. Normals are roughened and made whole, in place."""
    side = len(depth)
    points = np.empty((side, side, 3), np.float32)
    colours, gloss = ground.copy(), np.zeros((side, side), np.float32)
    middle = (side - 1) / 2
    for v in range(side):
        for u in range(side):
            a, b = (u - middle) / scale, (middle - v) / scale
            for k in range(3):
                points[v, u, k] = a * frame[0, k] + b * frame[1, k] + depth[v, u] * frame[2, k]
            row = rows[v, u]
            if row < 0:
                continue
            grain = solids[row, GRAIN]
            x, y, z = points[v, u, 0] / grain, points[v, u, 1] / grain, points[v, u, 2] / grain
            i, j = int(0.8 * x + 0.6 * y + 999) & 31, int(0.8 * y - 0.6 * x + 999) & 31
            mix = noise[i, j, int(z + 999.5) & 31]
            size = math.sqrt(normals[v, u, 0] ** 2 + normals[v, u, 1] ** 2 + normals[v, u, 2] ** 2)
            rough = bumps if solids[row, GLOSS] < 0.5 and solids[row, IS_BASE] == 0 else 0.0
            for k in range(3):
                colours[v, u, k] = mix * solids[row, 18 + k] + (1 - mix) * solids[row, 21 + k]
                bump = noise[j, (int(z + 999.5) + 7 * k) & 31, i] - 0.5
                normals[v, u, k] = normals[v, u, k] / (size + 1e-9) + rough * bump
            gloss[v, u] = solids[row, GLOSS]
    return points, colours, gloss


@njit(cache=True, fastmath=True)
def behind(points, frame, scale, depth):
    """How far each point lies behind what another view, with this frame and depth, sees."""
    side, middle = len(depth), (len(depth) - 1) / 2
    out = np.zeros(points.shape[:2], np.float32)
    for v in range(points.shape[0]):
        for u in range(points.shape[1]):
            x, y, z = points[v, u, 0], points[v, u, 1], points[v, u, 2]
            i = int(middle + 0.5 - scale * (x * frame[1, 0] + y * frame[1, 1] + z * frame[1, 2]))
            j = int(middle + 0.5 + scale * (x * frame[0, 0] + y * frame[0, 1] + z * frame[0, 2]))
            if 0 <= i < side and 0 <= j < side:
                out[v, u] = x * frame[2, 0] + y * frame[2, 1] + z * frame[2, 2] - depth[i, j]
    return out


@njit(cache=True, fastmath=True)
def shine(light, glints, normals, gloss, lit, to_lamp, halfway, colour):
    """Adds one lamp to `light` and `glints`."""
    for v in range(light.shape[0]):
        for u in range(light.shape[1]):
            x, y, z = normals[v, u, 0], normals[v, u, 1], normals[v, u, 2]
            facing = max(x * to_lamp[0] + y * to_lamp[1] + z * to_lamp[2], 0.0) * lit[v, u]
            glint = 0.0
            if gloss[v, u] > 0:
                mirror = min(max(x * halfway[0] + y * halfway[1] + z * halfway[2], 0.0), 1.0)
                glint = gloss[v, u] * mirror**40 * lit[v, u]
            for k in range(3):
                light[v, u, k] += facing * colour[k]
                glints[v, u, k] += glint * colour[k]
