"""Which of the standing miniatures may have moved."""

from collections.abc import Sequence

import numpy as np

from table.vision.identity import SETTLED, Option, weigh_staying
from table.vision.miniature import SURE, Miniature, Stand
from table.vision.scene import Scene

_TOUCHED = 0.02
"""The share of the picture around a miniature that must change for it to be looked at."""
_UNTOUCHED, _FAMILIAR = 0.85, 0.5
"""The sameness of its place from which it has surely stayed, and from which it probably has."""
_INERTIA = 4.5
"""The log odds that a miniature is where it was, if nothing shows that it has left."""


def disturbed(scene: Scene, miniatures: Sequence[Miniature]) -> dict[Miniature, Option]:
    """Each of them, with the option that it has not. Lifts them out of the scene's bare table.

    One that was never sure of its place counts too, so that a better one can still be found.
    """
    stands = {miniature: miniature.stand for miniature in miniatures if miniature.stand}
    alike = {m: _sameness(scene, m, stand) for m, stand in stands.items()}
    scene.lifted = [stand.under for m, stand in stands.items() if alike[m] < _UNTOUCHED]
    staying = {}
    for miniature, stand in stands.items():
        if alike[miniature] < _UNTOUCHED:
            option = _weigh(scene, miniature, stand, alike[miniature])
            if alike[miniature] > _FAMILIAR and option.worth > SETTLED:
                scene.lifted.remove(stand.under)
                miniature.stay(option.worth, seen=stand.seen or not option.covered)
            else:
                staying[miniature] = option
        elif stand.seen and stand.odds < SURE:
            fit = scene.fit_at(miniature.figure, stand.place)
            staying[miniature] = Option(
                miniature, fit, stand.odds + _INERTIA, stays=True, untouched=True
            )
    return staying


def _sameness(scene: Scene, miniature: Miniature, stand: Stand) -> float:
    if scene.change is None or scene.change.share(stand.under.box) <= _TOUCHED:
        return 1.0
    return scene.sameness(miniature.figure.core(scene.view, stand.place))


def _weigh(scene: Scene, miniature: Miniature, stand: Stand, alike: float) -> Option:
    fit = scene.fit_at(miniature.figure, stand.place)
    if stand.seen:
        stand.lately = scene.paint_before(miniature.figure, stand)
    # What it was covered by may look the same as ever, which says nothing of the miniature.
    option = weigh_staying(miniature, fit, alike * stand.seen, scene.relighting(stand.under))
    if option.worth < _INERTIA and _is_covered(scene, miniature, stand):
        return Option(miniature, fit, _INERTIA, stays=True, covered=True)
    return option


def _is_covered(scene: Scene, miniature: Miniature, stand: Stand) -> bool:
    point, z = np.array([stand.place.at]), stand.place.z
    if not scene.relief.can_stand(point, z, 0)[0]:
        return False
    if scene.hides(miniature.figure, point, z)[0]:
        return True
    if scene.uncharted is not None and stand.under.box.of(scene.uncharted).any():
        return False
    return scene.is_covered(stand.under, already=not stand.seen)
