"""Whether a miniature that cannot be seen is hidden by terrain, or off the board."""

from collections.abc import Iterable

import numpy as np

from table.board.fields import Point
from table.vision.figure import Figure
from table.vision.scene import Scene
from table.vision.view import Box

_REACH = 20.0
_STEP = 5.0
_PEEPING = 0.1
"""A change of this share of its base could be the tip of a hidden miniature."""


def could_be_hiding(scene: Scene, figure: Figure, changes: Iterable[Box]) -> bool:
    """Whether a blind spot lies beside any change: the place that it left, or a spear's tip.

    A blind spot further off is not enough, or no casualty would ever leave a board with a tower.
    """
    for box in changes:
        if scene.changed_area(box) < _PEEPING * figure.area:
            continue
        (left, far), (right, near) = scene.view.points(box.corners)
        reach = _REACH + figure.radius
        grid = np.mgrid[left - reach : right + reach : _STEP, near - reach : far + reach : _STEP]
        points = grid.reshape(2, -1).T
        blind = points[scene.hides(figure, points)]
        if len(blind) and scene.relief.can_stand(blind, 0, figure.radius).any():
            return True
    return False


def is_base_hidden(scene: Scene, at: Point) -> bool:
    return bool(scene.relief.hiding(Box.around(scene.view.pixels(at)), 0).any())
