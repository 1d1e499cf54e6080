"""Taking a player's word for who is where."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from table.board.fields import Point
from table.vision.figure import Place
from table.vision.miniature import CERTAIN, SEARCHES, Miniature, Stand
from table.vision.scene import Scene
from table.vision.survey import Survey

TAP = 10.0
"""How many millimetres a finger on a screen can be out."""

_CLEAR_RIM = 0.45


def put_at(scene: Scene, miniatures: Sequence[Miniature], miniature: Miniature, at: Point) -> None:
    """It really stands at `at`. If another was thought to stand there, the two were mixed up."""
    mistaken = _standing_at(miniatures, at)
    if mistaken and mistaken is not miniature:
        exchange(miniatures, miniature, mistaken)
    else:
        miniature.confirm(_stand_by_hand(scene, miniatures, miniature, at))
        rule_out(miniatures, miniature)


def exchange(miniatures: Sequence[Miniature], miniature: Miniature, mistaken: Miniature) -> None:
    """The stand of `mistaken` is really that of `miniature`, and so the other way round."""
    theirs, own = mistaken.stand, miniature.stand
    assert theirs is not None
    if mistaken is not miniature and own:
        doubt = own.doubt
        mistaken.confirm(own)
        if doubt:
            names = dict.fromkeys((mistaken.entry.id, *doubt.candidates))
            own.doubt, own.lead = replace(doubt, candidates=tuple(names)), 0.0
    elif mistaken is not miniature:
        mistaken.stand, mistaken.searches = None, SEARCHES
        mistaken.last, mistaken.hidden = miniature.last, miniature.hidden
    miniature.confirm(theirs)
    rule_out(miniatures, miniature)


def rule_out(miniatures: Sequence[Miniature], settled: Miniature) -> None:
    """It is accounted for, so it is no longer a candidate anywhere else."""
    for stand in (miniature.stand for miniature in miniatures):
        if stand and stand.doubt:
            names = tuple(name for name in stand.doubt.candidates if name != settled.entry.id)
            if len(names) > 1:
                stand.doubt = replace(stand.doubt, candidates=names)
            else:
                stand.doubt, stand.lead = None, CERTAIN


def _standing_at(miniatures: Sequence[Miniature], at: Point) -> Miniature | None:
    apart = {m: math.dist(m.stand.place.at, at) for m in miniatures if m.stand}
    nearest = min(apart, key=apart.__getitem__, default=None)
    return nearest if nearest and apart[nearest] < nearest.figure.radius else None


def _stand_by_hand(
    scene: Scene, miniatures: Sequence[Miniature], miniature: Miniature, at: Point
) -> Stand:
    """A tap is rough, so a clear rim beside it is the better place, unless that was corrected."""
    figure, old = miniature.figure, miniature.stand
    if old and math.dist(old.place.at, at) < TAP:
        return replace(old, place=replace(old.place, at=at))
    fits = [
        fit
        for fit in scene.search_near(figure, at, TAP)
        if fit.rim > _CLEAR_RIM and _standing_at(miniatures, fit.place.at) in (None, miniature)
    ]
    if fits:
        fit = scene.refine(max(fits, key=lambda fit: fit.shape))
    else:
        fit = scene.fit_at(figure, Place(at, scene.relief.heights_at(np.array(at))[0]))
    return Survey(scene, miniatures).stand_at(miniature, fit)
