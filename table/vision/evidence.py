"""What a part of the view shows that the bare table there would not: new edges, and new stuff."""

import weakref
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from calibration.camera import Array
from table.vision.relief import Relief
from table.vision.view import LEVELS_A_NAT, Box, Picture

# Differences, in nats, that are as likely to be a thing as not. A shadow changes brightness a
# lot, but hardly changes colour or fine detail.
_DARKER = 0.45
_BRIGHTER = 0.25
_COLOUR = 0.06
_DETAIL = 0.045
_FAINT_EDGE = 0.025
_NOISE_MULTIPLE = 3.0

_MEAN = np.full((1, 3), 1 / 3, np.float32)
_NO_MAP: Any = None
_BRIGHTNESS_AND_COLOUR = np.array([[1, 1, 1], [0, -2, 2], [2, -1, -1]], np.float32) / 3


class Evidence:
    """Maps over one box of a view."""

    def __init__(self, box: Box, now: Picture, bare: Array, unknown: Array, clear: Array) -> None:
        """`bare` is the table with nothing on it, in the same light, except where `unknown`."""
        self.box, self.unknown = box, unknown
        self._clear = clear
        self._shown: dict[float, Shown] = {}
        pixels = box.of(now.pixels)
        nats = _nats(pixels)
        self.colours = cv2.subtract(nats, np.append(now.tint, 0.0))
        """In the light of the game's first view."""
        self._difference = nats - _nats(_surroundings(pixels) if unknown.all() else bare)
        self.stuff = _stuff(self._difference)
        """From 0 where the table shows, to 1 where something surely covers it."""
        if unknown.any() and not unknown.all():
            guessed = nats - _nats(_surroundings(pixels))
            cv2.copyTo(guessed, unknown, self._difference)
            cv2.copyTo(_stuff(guessed), unknown, self.stuff)

    @cached_property
    def edges(self) -> Array:
        """The way to brighter (x, y), and the edge's direction in any colour (cos 2a, sin 2a)."""
        return _new_edges(self.colours, self._difference)

    def shown(self, relief: Relief, z: float) -> "Shown":
        if z not in self._shown:
            self._shown[z] = Shown(self, self._clear & ~relief.hiding(self.box, z))
        return self._shown[z]

    def sample(self, layer: Array, pixels: Array, how: int = cv2.INTER_LINEAR) -> Array:
        """One of the maps at pixels (N x K x 2) of the view. Outside the box it is 0."""
        inside = np.ascontiguousarray(pixels, "f4").view("c8") - complex(*self.box[:2])
        return cv2.remap(layer, inside.view("f4"), _NO_MAP, how)


class Shown:
    """The evidence, blanked wherever the camera cannot see a miniature at some height."""

    def __init__(self, evidence: Evidence, visible: Array) -> None:
        # A weak link, or the two would keep each other's maps alive.
        self._evidence, self._visible = weakref.proxy(evidence), visible
        self.mask: Array = (visible > 0).astype(np.float32)
        self.stuff = evidence.stuff * self.mask

    @cached_property
    def edges(self) -> Array:
        edges: Array = self._evidence.edges
        return edges if self._visible.all() else cv2.copyTo(edges, self._visible)


def _nats(picture: Array) -> Array:
    return np.asarray(np.multiply(picture, 1 / LEVELS_A_NAT, dtype=np.float32))


def _surroundings(now: Array) -> Array:
    """A guess at the bare table: the commonest colour within a base's width."""
    small = cv2.resize(now, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.medianBlur(small, 19), now.shape[1::-1])


def _stuff(difference: Array) -> Array:
    brightness, red, blue = cv2.split(cv2.transform(_blur(difference, 0.8), _BRIGHTNESS_AND_COLOUR))
    colour = cv2.magnitude(red, blue)
    detail = _blur(np.abs(brightness - _blur(brightness, 2.0)), 1.0)
    odds = (
        np.square(np.maximum(brightness / _BRIGHTER, -brightness / _DARKER))
        + np.square(colour / _over_noise(colour, _COLOUR))
        + np.square(detail / _over_noise(detail, _DETAIL))
    )
    odds *= odds
    return np.asarray(odds / (1 + odds))


def _new_edges(colours: Array, difference: Array) -> Array:
    dx, dy = _gradients(colours)
    xx, yy, xy = (cv2.transform(product, _MEAN) for product in (dx * dx, dy * dy, dx * dy))
    strength = cv2.sqrt(xx + yy) + 1e-6
    new_x, new_y = _gradients(difference)
    novelty = cv2.sqrt(cv2.transform(new_x * new_x + new_y * new_y, _MEAN))
    new = np.minimum(strength, novelty)
    # Measured against its surroundings, a faint rim counts as much as a bold one, yet still peaks.
    weight = new / (0.5 * new + 0.5 * _blur(new, 2.0) + _over_noise(new, _FAINT_EDGE) / 2)
    slope, line = weight / strength, weight / (strength * strength)
    to_x, to_y = cv2.transform(dx, _MEAN), cv2.transform(dy, _MEAN)
    return np.asarray(cv2.merge([to_x * slope, to_y * slope, (xx - yy) * line, 2 * xy * line]))


def _gradients(colours: Array) -> tuple[Array, Array]:
    return (
        cv2.Sobel(colours, cv2.CV_32F, 1, 0, scale=1 / 8),
        cv2.Sobel(colours, cv2.CV_32F, 0, 1, scale=1 / 8),
    )


def _over_noise(amounts: Array, least: float) -> float:
    """Most of a box is bare table, so its quieter pixels tell the noise."""
    sampled = amounts[::3, ::3].ravel()
    quiet = len(sampled) * 2 // 5
    return max(least, _NOISE_MULTIPLE * float(np.partition(sampled, quiet)[quiet]))


def _blur(layer: Array, sigma: float) -> Array:
    side = 2 * round(2 * sigma) + 1
    return cv2.GaussianBlur(layer, (side, side), sigma)
