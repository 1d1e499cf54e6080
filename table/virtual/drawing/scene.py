"""Keeps the still picture, and redraws only the parts of it that have changed."""

from collections.abc import Hashable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from table.virtual.drawing.solids import Colour, Spot
from table.virtual.drawing.sprites import Box, Sprite
from table.virtual.drawing.view import Floats, View

_SHADOW_DEPTH = 0.36
_FLOOR_SLACK = 4.0
_LED_CORE, _LED_HALO = 2.0, 6.0
"""Millimetres."""


class Scene:
    def __init__(self, view: View, ground: Floats) -> None:
        self._view = view
        self._ground = ground
        self._sprites: dict[Hashable, Sprite] = {}
        self._leds: Sequence[tuple[Spot, Colour]] = ()
        self._stale = [Box(0, 0, *view.size)]
        self._height = np.zeros(ground.shape[:2], np.float32)
        self._unlit = np.zeros(ground.shape, np.uint8)
        self._picture: NDArray[np.uint8] | None = None

    def set(self, key: Hashable, sprite: Sprite | None) -> None:
        """Adds, replaces or removes one thing."""
        if old := self._sprites.pop(key, None):
            self._stale.append(old.box)
        if sprite:
            self._sprites[key] = sprite
            self._stale.append(sprite.box)

    def shine(self, leds: Sequence[tuple[Spot, Colour]]) -> None:
        if leds != self._leds:
            self._leds, self._picture = leds, None

    def picture(self) -> NDArray[np.uint8]:
        """In OpenCV's order of colours. The caller must not change it."""
        whole = Box(0, 0, *self._view.size)
        crowded = sum(box.size[0] * box.size[1] for box in self._stale) > self._height.size
        for box in [whole] if crowded else self._stale:
            self._redraw(box)
        if self._stale or self._picture is None:
            self._picture = self._with_leds()
        self._stale = []
        return self._picture

    def _redraw(self, box: Box) -> None:
        colour = self._ground[box.within()].copy()
        height = self._height[box.within()]
        height[:] = 0
        for sprite in sorted(self._sprites.values(), key=lambda sprite: sprite.height.max()):
            if (part := box.overlap(sprite.box)).empty:
                continue
            here, own = part.within(box), part.within(sprite.box)
            on_floor = np.abs(height[here] - sprite.floor) < _FLOOR_SLACK
            shown = sprite.height[own] >= height[here]
            shade = 1 - np.float32(_SHADOW_DEPTH) * sprite.shadow[own] * on_floor
            colour[here] *= (shade * (1 - sprite.cover[own] * shown))[..., None]
            colour[here] += sprite.colour[own] * shown[..., None]
            np.maximum(height[here], sprite.height[own], out=height[here])
        self._unlit[box.within()] = cv2.cvtColor(cv2.convertScaleAbs(colour), cv2.COLOR_RGB2BGR)

    def _with_leds(self) -> NDArray[np.uint8]:
        picture = self._unlit.copy()
        for spot, colour in self._leds:
            pixel, scale = self._view.project([spot]), self._view.scale(spot)
            box = Box.around(pixel, 2.5 * _LED_HALO * scale, self._view.size)
            if box.empty:
                continue
            x, y = box.pixels()
            away = ((x - pixel[0, 0]) ** 2 + (y - pixel[0, 1]) ** 2) / scale**2
            if self._height[box.within()].flat[away.argmin()] > spot[2] + _FLOOR_SLACK:
                continue
            core = np.exp(-away / (2 * _LED_CORE**2))[..., None]
            halo = np.exp(-away / (2 * _LED_HALO**2))[..., None]
            light = np.array(colour[::-1])
            behind = picture[box.within()]
            glow = (1.2 * core + 0.22 * halo) * light + 0.3 * core * light.max()
            behind[:] = np.minimum(behind + glow + 0.5, 255)
        return picture
