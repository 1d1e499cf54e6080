"""Fitting a standing figure to the evidence."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Array
from table.vision import paint
from table.vision.evidence import Evidence
from table.vision.figure import Figure, Place
from table.vision.relief import Relief
from table.vision.stencil import Stencil
from table.vision.view import Box, View

_STRIDE = 2
_ANGLE_STEP = 10.0
_MOST_PLACES, _MOST_PLACES_TURNED = 5000, 400
_LEAST_INTEREST = 0.12
_LEAST_RIM = 0.18
_RIM_SHARE = 0.65
_PALE_RIM = 0.6
"""Nearly all bases are darker than the table at their rim, if only by their own shadow."""

_NUDGES = np.mgrid[-2:3, -2:3].reshape(2, -1).T


@dataclass(frozen=True, eq=False)
class Fit:
    """A figure at a place, and how well the picture bears it out."""

    figure: Figure
    place: Place
    rim: float
    """About 1 for a whole, clear rim, and 0 for chance."""
    fill: float
    """From 0 to 1: how much of the figure is not bare table, less how much around it is not."""
    shown: float
    """The share of its rim that terrain does not hide."""
    guessed: float
    """The share of its base under which the bare table has never been seen."""
    paint: Array

    @property
    def shape(self) -> float:
        """Rim and fill together. Fill says less where the bare table is only a guess."""
        fill = self.fill + 0.4 * self.guessed * (self.rim - self.fill)
        return _RIM_SHARE * self.rim + (1 - _RIM_SHARE) * fill


class Fitter:
    """Fits one figure at one height, in a box small enough for it to lean the same way all over."""

    def __init__(
        self, view: View, relief: Relief, evidence: Evidence, figure: Figure, near: Place
    ) -> None:
        self._view, self._relief, self._evidence, self._figure = view, relief, evidence, figure
        self._z = near.z
        self._scale = view.scale(near.z)
        self._lean = view.lean(near.at, near.z, figure.height)
        self._stencils: dict[float, Stencil] = {}
        self._shown = evidence.shown(relief, near.z)

    def search(self, box: Box, interest: Array, most: int) -> list[Fit]:
        """The best places with their base in a box. `interest` maps where it is worth looking."""
        pixels, worth = self._places(box, interest)
        if not len(pixels):
            return []
        angles = np.zeros(1) if self._figure.round else np.arange(0, 180, _ANGLE_STEP)
        rims = np.array([self._rim(pixels, angle, cv2.INTER_NEAREST)[0] for angle in angles])
        rim, turned = rims.max(axis=0), angles[rims.argmax(axis=0)]
        scores = (rim + 0.3 * worth) * (rim > _LEAST_RIM)
        peaks = _peaks(pixels, scores, 0.4 * self._figure.radius * self._scale, most)
        pixels, turned = pixels[peaks], turned[peaks]
        return [
            fit
            for angle in set(turned)
            for moved, turn in self._polish(pixels[turned == angle], angle, _STRIDE / 3)
            for fit in self._fits(moved, turn)
        ]

    def at(self, place: Place) -> Fit:
        return self._fits(self._view.pixels([place.at], self._z), place.angle)[0]

    def paint_at(self, place: Place) -> Array:
        return np.asarray(self._paint(self._view.pixels([place.at], self._z), place.angle)[0])

    def refine(self, place: Place) -> Fit:
        """The best fit within a pixel or two of a place."""
        pixels, angle = self._view.pixels([place.at], self._z), place.angle
        for step in (0.7, 0.25):
            ((pixels, angle),) = self._polish(pixels, angle, step)
        return self._fits(pixels, angle)[0]

    def _places(self, box: Box, interest: Array) -> tuple[Array, Array]:
        """Where a base could be, with how much of interest the figure would cover there."""
        side = max(round(1.5 * self._figure.radius * self._scale), 1)
        nearby = cv2.blur(interest, (side, side))
        grid = np.mgrid[box.left : box.right : _STRIDE, box.top : box.bottom : _STRIDE].T
        base, body = (
            self._evidence.sample(nearby, grid + up * self._lean, cv2.INTER_NEAREST)
            for up in (0, 0.5)
        )
        pixels, worth = grid.reshape(-1, 2), (base + body).ravel() / 2
        chosen = np.flatnonzero(worth > _LEAST_INTEREST)
        if len(chosen):
            points = self._view.points(pixels[chosen], self._z)
            chosen = chosen[self._relief.can_stand(points, self._z, self._figure.radius)]
        most = _MOST_PLACES if self._figure.round else _MOST_PLACES_TURNED
        chosen = chosen[np.argsort(-worth[chosen])[:most]]
        return pixels[chosen], worth[chosen]

    def _polish(self, pixels: Array, angle: float, step: float) -> list[tuple[Array, float]]:
        """The places moved, by up to two steps, to where their rims are clearest; by angle."""
        turns = np.zeros(1) if self._figure.round else np.arange(-1, 2) * step * _ANGLE_STEP / 2
        tried = _offset(pixels, _NUDGES * step)
        rims = [self._rim(tried.reshape(-1, 2), angle + turn)[0] for turn in turns]
        best = np.hstack([rim.reshape(len(pixels), -1) for rim in rims]).argmax(axis=1)
        turned, nudged = np.divmod(best, len(_NUDGES))
        moved = pixels + _NUDGES[nudged] * step
        return [(moved[turned == turn], float(angle + turns[turn])) for turn in set(turned)]

    def _fits(self, pixels: Array, angle: float) -> list[Fit]:
        stencil = self._stencil(angle)
        rims, shown = self._rim(pixels, angle)
        fills = self._filled(pixels, stencil.inside) - 0.4 * self._filled(pixels, stencil.around)
        unknown = self._evidence.sample(self._evidence.unknown, _offset(pixels, stencil.base))
        measures = np.column_stack([rims, fills, shown, unknown.mean(axis=1) / 255]).tolist()
        points = self._view.points(pixels, self._z).tolist()
        return [
            Fit(self._figure, Place((x, y), self._z, angle), rim, fill, share, guessed, colours)
            for (x, y), (rim, fill, share, guessed), colours in zip(
                points, measures, self._paint(pixels, angle), strict=True
            )
        ]

    def _rim(self, pixels: Array, angle: float, how: int = cv2.INTER_LINEAR) -> tuple[Array, Array]:
        """How clear a rim is at each place, and the share of it that is shown."""
        points, weights, patterns = self._stencil(angle).rim
        grid = _offset(pixels, points)
        edges = self._evidence.sample(self._shown.edges, grid, how)
        dark, aligned = (edges.reshape(len(pixels), -1) @ patterns).T
        shown = self._evidence.sample(self._shown.mask, grid, cv2.INTER_NEAREST) @ weights
        rim = (aligned + np.maximum(dark, -_PALE_RIM * dark)) / 2
        return rim / np.sqrt(np.maximum(shown, 0.3)), shown

    def _filled(self, pixels: Array, points: Array) -> Array:
        if not len(points):
            return np.zeros(len(pixels))
        grid, sample = _offset(pixels, points), self._evidence.sample
        stuff, shown = (sample(m, grid).mean(axis=1) for m in (self._shown.stuff, self._shown.mask))
        return np.asarray(stuff / np.maximum(shown, 0.4))

    def _paint(self, pixels: Array, angle: float) -> Array:
        base, body = (_offset(pixels, points) for points in self._stencil(angle).painted)
        sample, colours = self._evidence.sample, self._evidence.colours
        return paint.describe(
            (sample(colours, base), sample(self._shown.mask, base)),
            (sample(colours, body), sample(self._shown.stuff, body) ** 2),
        )

    def _stencil(self, angle: float) -> Stencil:
        if angle not in self._stencils:
            self._stencils[angle] = Stencil(self._figure, angle, self._scale, self._lean)
        return self._stencils[angle]


def _offset(pixels: Array, points: Array) -> Array:
    """Every pixel plus every point (N x K x 2). As complex numbers, NumPy adds them far faster."""
    first, second = (np.ascontiguousarray(xy, "f4").view("c8") for xy in (pixels, points))
    return np.asarray((first + second.T).view("f4").reshape(len(pixels), -1, 2))


def _peaks(pixels: Array, scores: Array, apart: float, most: int) -> list[int]:
    peaks: list[int] = []
    left = np.flatnonzero(scores)
    while len(left) and len(peaks) < most:
        peaks.append(best := left[scores[left].argmax()])
        left = left[np.hypot(*(pixels[left] - pixels[best]).T) > apart]
    return peaks
