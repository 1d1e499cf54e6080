"""Fitting a standing figure to the evidence."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.camera import Array
from table.vision import paint
from table.vision.evidence import Evidence
from table.vision.figure import BASE_THICKNESS, BODY_WIDTH, Figure, Place, sunflower
from table.vision.relief import Relief
from table.vision.view import Box, View

_STRIDE = 2
_ANGLE_STEP = 10.0
_MOST_PLACES = 5000
_MOST_PLACES_TURNED = 500
_LEAST_INTEREST = 0.12
_LEAST_SHAPE = 0.28
_MOST_FITS = 24
_RIM_SHARE = 0.65
_BEVEL = 0.5
_BEHIND_THE_BODY = 0.35
_PALE_RIM = 0.6
"""Nearly all bases are darker than the table at their rim, if only by their own shadow."""

_BASE, _AROUND = sunflower(14, 0, 0.85), sunflower(14, 1.3, 1.5)
_BODY = sunflower(14, 0, BODY_WIDTH * 0.8)
_PAINTED_BASE, _PAINTED_BODY = sunflower(160, 0.3, 0.9), sunflower(300, 0, BODY_WIDTH * 1.25)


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


@dataclass(frozen=True)
class Fitter:
    """Fits one figure at one height, in a box small enough for it to lean the same way all over."""

    view: View
    relief: Relief
    evidence: Evidence
    figure: Figure
    z: float
    near: Array
    """A pixel of the view in the middle of the places to be tried."""
    tint: Array
    """How the light's colour differs from the one in which paint is remembered."""

    def search(self, box: Box, interest: Array, most: int = _MOST_FITS) -> list[Fit]:
        """The best places with their base in a box. `interest` maps where it is worth looking."""
        pixels = self._places(box, interest)
        if not len(pixels):
            return []
        angles = np.zeros(1) if self.figure.round else np.arange(0, 180, _ANGLE_STEP)
        rims, fills, _ = np.moveaxis(np.array([self._score(pixels, a) for a in angles]), 1, 0)
        scores = _RIM_SHARE * rims + (1 - _RIM_SHARE) * fills
        best, turned = scores.max(axis=0), angles[scores.argmax(axis=0)]
        peaks = _peaks(pixels, best, 0.4 * self.figure.radius * self._scale, most)
        return [
            fit
            for angle in set(turned[peaks])
            for fit in self._polish(pixels[peaks][turned[peaks] == angle], angle, _STRIDE / 3)
        ]

    def at(self, place: Place) -> Fit:
        return self._fits(self.view.pixels([place.at], self.z), place.angle)[0]

    def paint_at(self, place: Place) -> Array:
        return np.asarray(self._paint(self.view.pixels([place.at], self.z), place.angle)[0])

    def refine(self, place: Place) -> Fit:
        """The best fit within a pixel or two of a place."""
        for step in (0.7, 0.25):
            (fit,) = self._polish(self.view.pixels([place.at], self.z), place.angle, step)
            place = fit.place
        return fit

    def _places(self, box: Box, interest: Array) -> Array:
        xs, ys = np.meshgrid(
            range(box.left, box.right, _STRIDE), range(box.top, box.bottom, _STRIDE)
        )
        pixels = np.column_stack([xs.ravel(), ys.ravel()]).astype(np.float32)
        side = max(round(1.5 * self.figure.radius * self._scale), 1)
        nearby = cv2.blur(interest, (side, side))
        grid = pixels.reshape(*xs.shape, 2)
        base, body = (self.evidence.sample(nearby, grid + up * self._lean) for up in (0, 0.5))
        worth = (base + body).ravel() / 2
        chosen = np.flatnonzero(worth > _LEAST_INTEREST)
        if len(chosen):
            points = self.view.points(pixels[chosen], self.z)
            chosen = chosen[self.relief.can_stand(points, self.z, self.figure.radius)]
        most = _MOST_PLACES if self.figure.round else _MOST_PLACES_TURNED
        return np.asarray(pixels[chosen[np.argsort(-worth[chosen])[:most]]])

    def _polish(self, pixels: Array, angle: float, step: float) -> list[Fit]:
        """Move each place, by up to two steps, to where its rim is clearest."""
        nudges = np.mgrid[-2:3, -2:3].reshape(2, -1).T * step
        turns = [0.0] if self.figure.round else np.arange(-2, 3) * step * _ANGLE_STEP / 3
        tried = (pixels[:, None] + nudges).reshape(-1, 2)
        rims = np.hstack(
            [self._rim(tried, angle + turn)[0].reshape(len(pixels), -1) for turn in turns]
        )
        turned, nudged = np.divmod(rims.argmax(axis=1), len(nudges))
        return [
            fit
            for turn in set(turned)
            for fit in self._fits((pixels + nudges[nudged])[turned == turn], angle + turns[turn])
        ]

    def _fits(self, pixels: Array, angle: float) -> list[Fit]:
        points = self.view.points(pixels, self.z).tolist()
        base = _offset(pixels, self._on_base(_BASE, angle))
        guessed = self.evidence.sample(self.evidence.unknown, base).mean(axis=1) / 255
        scores = np.column_stack([*self._score(pixels, angle), guessed]).tolist()
        return [
            Fit(self.figure, Place((x, y), self.z, float(angle)), rim, fill, shown, guess, colours)
            for (x, y), (rim, fill, shown, guess), colours in zip(
                points, scores, self._paint(pixels, angle), strict=True
            )
        ]

    def _score(self, pixels: Array, angle: float) -> tuple[Array, Array, Array]:
        rim, shown = self._rim(pixels, angle)
        base, around = (self._on_base(pattern, angle) for pattern in (_BASE, _AROUND))
        figure = np.vstack([base, self._on_body(_BODY, angle)])
        around = around[self._clear_of_body(around, 1.1)]
        fill = self._share_filled(pixels, figure) - 0.4 * self._share_filled(pixels, around)
        return rim, fill, shown

    def _rim(self, pixels: Array, angle: float) -> tuple[Array, Array]:
        points, normals = self.figure.rim(angle)
        points = points * self._scale
        weights = np.where(self._clear_of_body(points, BODY_WIDTH), 1, _BEHIND_THE_BODY)
        weights = (weights / weights.sum()).astype(np.float32)
        # On the side away from the camera, the outline is the top of the base and not its foot.
        rise = normals @ self._lean * BASE_THICKNESS / self.figure.height
        points = points + normals * np.maximum(rise - _BEVEL * self._scale, 0)[:, None]
        x, y = normals.T
        zero = np.zeros_like(x)
        matchers = np.array([[x, y, zero, zero], [zero, zero, x * x - y * y, 2 * x * y]]) * weights
        grid = _offset(pixels, points)
        edges = self.evidence.sample(self._edges, grid).reshape(len(pixels), -1)
        dark, aligned = matchers.transpose(0, 2, 1).reshape(2, -1).astype(np.float32) @ edges.T
        shown = self.evidence.sample(self._shown, grid) @ weights
        rim = (aligned + np.maximum(dark, -_PALE_RIM * dark)) / 2
        return rim / np.sqrt(np.maximum(shown, 0.3)), shown

    def _share_filled(self, pixels: Array, points: Array) -> Array:
        if not len(points):
            return np.zeros(len(pixels))
        both = self.evidence.sample(self._stuff_and_shown, _offset(pixels, points))
        stuff, shown = (np.full(len(points), 1 / len(points), np.float32) @ both).T
        return np.asarray(stuff / np.maximum(shown, 0.4))

    def _paint(self, pixels: Array, angle: float) -> Array:
        base = _offset(pixels, self._on_base(_PAINTED_BASE, angle))
        body = _offset(pixels, self._on_body(_PAINTED_BODY, angle))
        sample, colours = self.evidence.sample, self.evidence.colours
        return paint.describe(
            (sample(colours, base) - self.tint, sample(self._shown, base)),
            (sample(colours, body) - self.tint, sample(self._stuff_and_shown, body)[..., 0] ** 2),
        )

    def _on_base(self, pattern: Array, angle: float) -> Array:
        return self.figure.spread(pattern, angle) * self._scale

    def _on_body(self, pattern: Array, angle: float) -> Array:
        # Heights in an order that has nothing to do with the pattern's own.
        heights = 0.15 + 0.6 * (np.arange(len(pattern)) * np.sqrt(2) % 1)
        return np.asarray(self._on_base(pattern, angle) + heights[:, None] * self._lean)

    def _clear_of_body(self, points: Array, width: float) -> Array:
        lean = self._lean
        up = np.clip(points @ lean / (lean @ lean + 1e-6), 0, 0.8)
        away = np.linalg.norm(points - up[:, None] * lean, axis=1)
        return np.asarray(away > width * self.figure.radius * self._scale)

    @cached_property
    def _scale(self) -> float:
        return self.view.scale(self.z)

    @cached_property
    def _lean(self) -> Array:
        return self.view.lean(self.view.points(self.near, self.z), self.z, self.figure.height)

    @cached_property
    def _shown(self) -> Array:
        shown = self.evidence.clear & ~self.relief.hiding(self.evidence.box, self.z)
        return np.asarray(shown.astype(np.float32) / 255)

    @cached_property
    def _edges(self) -> Array:
        edges = self.evidence.edges
        return cv2.copyTo(edges, self._shown.astype(np.uint8), np.zeros_like(edges))

    @cached_property
    def _stuff_and_shown(self) -> Array:
        return cv2.merge([self.evidence.stuff * self._shown, self._shown])


def _offset(pixels: Array, points: Array) -> Array:
    """Every pixel plus every point (N x K x 2). As complex numbers, NumPy adds them far faster."""
    first, second = (np.ascontiguousarray(xy, "f4").view("c8") for xy in (pixels, points))
    return np.asarray((first + second.T).view("f4").reshape(len(pixels), -1, 2))


def _peaks(pixels: Array, scores: Array, apart: float, most: int) -> list[int]:
    peaks: list[int] = []
    left = np.flatnonzero(scores > _LEAST_SHAPE)
    while len(left) and len(peaks) < most:
        peaks.append(best := left[scores[left].argmax()])
        left = left[np.linalg.norm(pixels[left] - pixels[best], axis=1) > apart]
    return peaks
