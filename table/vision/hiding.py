"""Whether a miniature that cannot be seen is hidden by terrain, or off the board."""

from collections.abc import Iterable

import numpy as np

from calibration.camera import Array
from table.board.fields import Point
from table.vision.figure import Figure, Place
from table.vision.scene import Scene
from table.vision.view import Box

_STEP = 5.0
_SHORT_MOVE = 50.0
_PEEPING = 0.04, 2.0
"""The shares of its base between which a change could be the tip of a hidden miniature."""
_SHADOW = 0.6
"""The sameness from which a change is only one of light."""


def could_be_hiding(scene: Scene, figure: Figure, left: Place, changes: Iterable[Box]) -> bool:
    """Whether terrain could hide it beside the place that it left, or beside a spear's tip.

    A blind spot further off is not enough, or no casualty would ever leave a board with a tower.
    """
    # With nothing of it showing, the spot has to hide its head too.
    if _has_blind_spot(scene, figure, np.array([left.at]), _SHORT_MOVE, 1.0):
        return True
    return any(
        _has_blind_spot(scene, figure, scene.view.points(box.corners), figure.radius, 0.6)
        for box in changes
        if _could_be_a_tip(scene, figure, box)
    )


def is_base_hidden(scene: Scene, at: Point) -> bool:
    return bool(scene.relief.hiding(Box.around(scene.view.pixels(at)), 0).any())


def _could_be_a_tip(scene: Scene, figure: Figure, box: Box) -> bool:
    """Neither too small nor too large, nor a shadow, nor where terrain has been moved."""
    if scene.uncharted is not None and box.of(scene.uncharted).any():
        return False
    least, most = _PEEPING
    sized = least < scene.changed_area(box) / figure.area < most
    return sized and scene.changed_sameness(box) < _SHADOW


def _has_blind_spot(scene: Scene, figure: Figure, near: Array, reach: float, share: float) -> bool:
    (left, front), (right, back) = near.min(axis=0) - reach, near.max(axis=0) + reach
    points = np.mgrid[left:right:_STEP, front:back:_STEP].reshape(2, -1).T
    blind = points[scene.hides(figure, points, share=share)]
    return bool(len(blind) and scene.relief.can_stand(blind, 0, figure.radius).any())
