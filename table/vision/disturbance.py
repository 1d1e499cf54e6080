"""Which of the standing miniatures may have moved."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from table.vision.identity import NEW_LIGHT, SETTLED, Option, is_plain, weigh_staying
from table.vision.miniature import SEARCHES, SURE, Miniature, Stand
from table.vision.scene import Scene

_TOUCHED = 0.02
"""The share of the picture around a miniature that must change for it to be looked at."""
_UNTOUCHED, _FAMILIAR = 0.85, 0.5
"""The sameness of its place from which it has surely stayed, and from which it probably has."""
_REPAINTED = 0.25
_INERTIA = 4.5
"""The log odds that a miniature is where it was, if nothing shows that it has left."""


def disturbed(scene: Scene, miniatures: Sequence[Miniature]) -> dict[Miniature, Option]:
    """Each of them, with the option that it has not. Lifts them out of the scene's bare table.

    One that was never sure of its place counts too, so that a better one can still be found.
    """
    stands = {miniature: miniature.stand for miniature in miniatures if miniature.stand}
    alike = {m: _sameness(scene, m, stand) for m, stand in stands.items()}
    touched = {m for m, stand in stands.items() if alike[m] < _UNTOUCHED or stand.portrait}
    scene.lifted = [stand.under for m, stand in stands.items() if m in touched]
    staying = {}
    for miniature, stand in stands.items():
        if miniature in touched:
            weigh = _weigh_again if stand.portrait else _weigh
            option, familiar = weigh(scene, miniature, stand, alike[miniature])
            if familiar and option.worth > SETTLED:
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
    core = miniature.figure.core(scene.view, stand.place)
    alike = scene.sameness(core)
    # Another of the same build may have taken its place.
    repainted = (
        alike > _FAMILIAR
        and scene.recoloured(stand.under.box, core) > _REPAINTED
        and scene.relighting(stand.under) < NEW_LIGHT[0]
    )
    return _FAMILIAR / 2 if repainted else alike


def _weigh(scene: Scene, miniature: Miniature, stand: Stand, alike: float) -> tuple[Option, bool]:
    """The option that it stays, and whether its place looks familiar."""
    fit = scene.fit_at(miniature.figure, stand.place)
    portrait = scene.portrait(stand.under.box)
    if stand.seen:
        stand.lately = scene.paint_before(miniature.figure, stand)
        if not is_plain(fit):
            stand.portrait, stand.checks = portrait, SEARCHES
    # What it was covered by may look the same as ever, which says nothing of the miniature.
    option = weigh_staying(miniature, fit, alike * stand.seen, scene.relighting(stand.under))
    return _or_covered(scene, option, stand), alike > _FAMILIAR


def _weigh_again(
    scene: Scene, miniature: Miniature, stand: Stand, lately_alike: float
) -> tuple[Option, bool]:
    """It was given the benefit of the doubt, so the view before may already have lacked it."""
    assert stand.portrait
    fit = scene.fit_at(miniature.figure, stand.place)
    core = miniature.figure.core(scene.view, stand.place)
    alike, relit = scene.resemblance(stand.portrait, stand.under, core)
    option = weigh_staying(miniature, fit, alike, relit)
    if stand.seen and lately_alike > _FAMILIAR:
        option = replace(option, worth=option.worth + _INERTIA / 2)
    stand.checks -= lately_alike >= _UNTOUCHED
    if is_plain(fit) or alike >= _UNTOUCHED or stand.checks <= 0:
        stand.portrait = None
    return _or_covered(scene, option, stand), alike > _FAMILIAR


def _or_covered(scene: Scene, option: Option, stand: Stand) -> Option:
    if option.worth < _INERTIA and _is_covered(scene, option.miniature, stand):
        return replace(option, worth=_INERTIA, covered=True)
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
