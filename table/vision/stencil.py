"""Where to sample a view for one figure, as pixel offsets from the centre of its base."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration.camera import Array
from table.vision.figure import BODY_WIDTH, Figure, sunflower

_BASE_THICKNESS, _BEVEL = 3.0, 0.5
_BEHIND_THE_BODY = 0.35
"""The weight of the part of a rim that the body probably hides."""

_BASE, _AROUND = sunflower(14, 0, 0.85), sunflower(14, 1.3, 1.5)
_BODY = sunflower(14, 0, BODY_WIDTH * 0.8)
_PAINTED_BASE, _PAINTED_BODY = sunflower(160, 0.3, 0.9), sunflower(300, 0, BODY_WIDTH * 1.25)


@dataclass(frozen=True, eq=False)
class Stencil:
    figure: Figure
    angle: float
    scale: float
    lean: Array
    """From the figure's foot to its top."""

    @cached_property
    def rim(self) -> tuple[Array, Array, Array]:
        """Points, their weights, and the two patterns that a rim makes in `Evidence.edges`.

        One pattern is an edge that is darker inside. The other is any edge along the rim.
        """
        points, normals = self.figure.rim(self.angle)
        points = points * self.scale
        weights = np.where(self._clear_of_body(points, BODY_WIDTH), 1, _BEHIND_THE_BODY)
        weights = (weights / weights.sum()).astype(np.float32)
        # On the side away from the camera, the outline is the top of the base and not its foot.
        rise = normals @ self.lean * _BASE_THICKNESS / self.figure.height
        points = points + normals * np.maximum(rise - _BEVEL * self.scale, 0)[:, None]
        x, y = normals.T
        patterns = np.zeros((len(points), 4, 2), np.float32)
        patterns[:, :2, 0] = normals
        patterns[:, 2, 1], patterns[:, 3, 1] = x * x - y * y, 2 * x * y
        return points, weights, (patterns * weights[:, None, None]).reshape(-1, 2)

    @property
    def base(self) -> Array:
        return self._on_base(_BASE)

    @property
    def inside(self) -> Array:
        return np.vstack([self.base, self._on_body(_BODY)])

    @property
    def around(self) -> Array:
        points = self._on_base(_AROUND)
        return np.asarray(points[self._clear_of_body(points, 1.1)])

    @property
    def painted(self) -> tuple[Array, Array]:
        """Many points on the base, and many on the body."""
        return self._on_base(_PAINTED_BASE), self._on_body(_PAINTED_BODY)

    def _on_base(self, pattern: Array) -> Array:
        return self.figure.spread(pattern, self.angle) * self.scale

    def _on_body(self, pattern: Array) -> Array:
        # Heights in an order that has nothing to do with the pattern's own.
        heights = 0.15 + 0.6 * (np.arange(len(pattern)) * np.sqrt(2) % 1)
        return np.asarray(self._on_base(pattern) + heights[:, None] * self.lean)

    def _clear_of_body(self, points: Array, width: float) -> Array:
        up = (points @ self.lean / (self.lean @ self.lean + 1e-6)).clip(0, 0.8)
        away = np.hypot(*(points - up[:, None] * self.lean).T)
        return np.asarray(away > width * self.figure.radius * self.scale)
