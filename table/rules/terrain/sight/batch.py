"""The plain cases among many round targets at once, for a map.

Two lines run along the outside of both bases, and two views start from the viewer's flanks. One
open line or one whole view settles a question, and so does one thing that spoils both.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from table.rules.terrain.sight.plane import GRAZE, NUDGE, Rim
from table.rules.terrain.sight.solids import FlatSolid

Points: TypeAlias = NDArray[np.complex128]
Lengths: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]

UNSURE, CLEAR, OBSCURED, BLOCKED = range(4)
IGNORED, OBSCURES, BLOCKS = range(3)


def plain_verdicts(
    viewer: Rim,
    targets: Points,
    radius: float,
    solids: Sequence[FlatSolid],
    roles: NDArray[np.int8],
) -> NDArray[np.int8]:
    """A verdict or UNSURE for each target. `roles` has a row a target and a column a solid.

    No target may be near enough to touch the circle round the viewer, and no solid may reach it.
    """
    if not solids:
        return np.full(len(targets), CLEAR, np.int8)
    strokes = _Strokes(viewer, targets, radius, solids, roles)
    outer = strokes.spoilt(viewer.extent - NUDGE)
    inner = outer if viewer.radius else strokes.spoilt(min(viewer.half.real, viewer.half.imag))
    blocks, on_target = strokes.blocks, strokes.on_target
    in_one_piece = strokes.count(blocks & on_target) < 2
    seen = in_one_piece & strokes.spare_either(inner[0] & blocks)
    whole = in_one_piece & strokes.spare_either(inner[1])
    hidden = strokes.one_spoils_both(outer[0] & blocks, unless=on_target)
    partly = strokes.one_spoils_both(outer[1])
    return np.select([whole, hidden, seen & partly], [CLEAR, BLOCKED, OBSCURED]).astype(np.int8)


class _Strokes:
    """Each edge or disc near each target's corridor, as seen along that corridor.

    Arrays of two rows hold the left-hand case and then, mirrored, the right-hand one.
    """

    def __init__(
        self,
        viewer: Rim,
        targets: Points,
        radius: float,
        solids: Sequence[FlatSolid],
        roles: NDArray[np.int8],
    ) -> None:
        self._radius = radius - GRAZE
        self._distance = np.abs(targets - viewer.centre)
        turn = np.sign(targets - viewer.centre).conj()
        width = max(viewer.extent, radius)
        radii = np.array([solid.radius for solid in solids])
        centres = (np.array([solid.centre for solid in solids]) - viewer.centre) * turn[:, None]
        near = (np.abs(centres.imag) < radii + width) & (centres.real > -radii - width)
        near &= (centres.real < self._distance[:, None] + radii + width) & (roles != IGNORED)
        target, solid = np.nonzero(near)

        strokes = [one.edges or [(one.centre, one.centre)] for one in solids]
        counts = np.array([len(some) for some in strokes])
        ends = np.array([stroke for some in strokes for stroke in some]).T - viewer.centre
        pair = np.repeat(np.arange(len(solid)), counts[solid])
        skipped = (np.cumsum(counts) - counts)[solid] - (np.cumsum(counts[solid]) - counts[solid])
        a, b = ends[:, np.arange(len(pair)) + skipped[pair]] * turn[target[pair]]
        pad = np.where(counts == 1, radii, 0.0)[solid[pair]]
        keep = np.minimum(a.imag, b.imag) - pad < width
        keep &= np.maximum(a.imag, b.imag) + pad > -width
        a, b, self._pad, pair = a[keep], b[keep], pad[keep], pair[keep]

        self._target = target[pair]
        # A solid that spoils both sides spoils all between, unless it goes round behind a base.
        across, ahead = _axis_crossings(a, b)
        behind = across & ((ahead < 0) | (ahead > self._distance[self._target]))
        self._groups = np.flatnonzero((np.diff(pair, prepend=-1) > 0) | np.isin(pair, pair[behind]))
        self._a, self._b = np.stack([a, a.conj()]), np.stack([b, b.conj()])
        self.blocks: Flags = roles[self._target, solid[pair]] == BLOCKS
        to_centre = _distance_to_stroke(self._distance[self._target] - a, b - a)
        self.on_target: Flags = to_centre < self._radius + self._pad

    def spoilt(self, reach: float) -> tuple[Flags, Flags]:
        """For a round viewer of that radius, which strokes cross a side line, and which a view."""
        distance, radius = self._distance, self._radius
        outward = 1j * np.exp(1j * np.arcsin((radius - reach) / distance))
        line, _ = self._met(reach * outward, distance + radius * outward)
        inward = 1j * np.exp(-1j * np.arcsin((radius + reach) / distance))
        eye, right = reach * inward, distance - radius * inward
        left = eye + (right - eye).conj() * np.sign(distance - eye) ** 2
        on_right, from_right = self._met(eye, right)
        on_left, from_left = self._met(eye, left)
        short = ((self._a - right[self._target]) * (left - right).conj()[self._target]).imag > 0
        inside = (from_right > 0) & (from_left < 0) & short
        return line, on_right | on_left | inside | self.on_target

    def count(self, flags: Flags) -> NDArray[np.intp]:
        return np.bincount(self._target[flags], minlength=len(self._distance))

    def spare_either(self, spoils: Flags) -> Flags:
        return np.asarray((self.count(spoils[0]) == 0) | (self.count(spoils[1]) == 0))

    def one_spoils_both(self, spoils: Flags, unless: Flags | None = None) -> Flags:
        found = np.zeros(len(self._distance), bool)
        if len(self._groups):
            both = np.logical_or.reduceat(spoils, self._groups, axis=1).all(axis=0)
            if unless is not None:
                both &= ~np.logical_or.reduceat(unless, self._groups)
            found[self._target[self._groups[both]]] = True
        return found

    def _met(self, starts: Points, ends: Points) -> tuple[Flags, Lengths]:
        """Which strokes meet their target's line, and how far to its left each begins."""
        start, length = starts[self._target], np.abs(ends - starts)[self._target]
        turn = np.sign(ends - starts).conj()[self._target]
        a, b = (self._a - start) * turn, (self._b - start) * turn
        across, ahead = _axis_crossings(a, b)
        beyond = ahead - np.clip(ahead, 0, length)
        in_disc = beyond * beyond + a.imag * a.imag < self._pad * self._pad
        return (across & (beyond == 0)) | in_disc, a.imag


def _axis_crossings(a: Points, b: Points) -> tuple[Flags, Lengths]:
    """Which strokes cross the x axis, and where. For the others, where they begin."""
    across = (a.imag > 0) != (b.imag > 0)
    part = np.divide(a.imag, a.imag - b.imag, out=np.zeros(a.shape), where=across)
    return across, a.real + (b.real - a.real) * part


def _distance_to_stroke(point: Points, span: Points) -> Lengths:
    """From a point to a stroke that starts at the origin."""
    along = np.divide(point, span, out=np.zeros_like(point), where=span != 0).real
    return np.asarray(np.abs(point - span * np.clip(along, 0, 1)))
