"""Choosing places for all the miniatures together, so that each is the others' best evidence."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import block_array, csr_array, eye_array

from calibration.camera import Array
from table.vision.figure import Figure, Place
from table.vision.fitting import Fit
from table.vision.identity import Option
from table.vision.miniature import CERTAIN, Miniature
from table.vision.view import View

_OVERLAP = 0.8
"""Bases cannot overlap, but their sizes and places are not exact."""
_MOST_SECONDS = 10


def choose(view: View, options: Sequence[Option]) -> list[Option]:
    """The set of greatest worth in which no miniature is twice, and no two bases overlap."""
    options = [option for option in options if option.worth > 0]
    if not options:
        return []
    fits = list(dict.fromkeys(option.fit for option in options))
    number = {fit: index for index, fit in enumerate(fits)}
    owners = {m: index for index, m in enumerate(dict.fromkeys(o.miniature for o in options))}
    clashing = overlaps(view, _spots(fits), _spots(fits))
    uses = _membership([number[option.fit] for option in options])
    first, second = np.nonzero(np.triu(clashing, 1))
    owns = _membership([owners[option.miniature] for option in options])
    # After the options come the fits, each used or not, which keeps a crowd's clashes sparse.
    used = eye_array(len(fits), format="csr")
    blocks: Any = [[uses, -used], [owns, None], [None, used[first] + used[second]]]
    limits = block_array(blocks)
    most = np.arange(limits.shape[0]) >= len(fits)
    worths = np.append([option.worth for option in options], np.zeros(len(fits)))
    result = milp(
        -worths,
        integrality=np.ones(len(worths), int),
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(limits, ub=most),
        options={"time_limit": _MOST_SECONDS, "mip_rel_gap": 1e-6},
    )
    if result.status == 0 and result.x is not None:
        return list(compress(options, result.x > 0.5))
    # Out of time: the best first is nearly as good.
    chosen: dict[Miniature, Option] = {}
    blocked = np.zeros(len(fits), bool)
    for option in sorted(options, key=lambda option: -option.worth):
        if option.miniature not in chosen and not blocked[number[option.fit]]:
            chosen[option.miniature] = option
            blocked |= clashing[number[option.fit]]
    return list(chosen.values())


def rivals(
    option: Option, chosen: Sequence[Option], options: Sequence[Option]
) -> list[tuple[float, Miniature]]:
    """Who else could be at a chosen place, and the log odds against each, least first."""
    held = {other.miniature: other for other in chosen}
    leads: dict[Miniature, float] = {}
    own = [other for other in options if other.miniature is option.miniature]
    for other in options:
        if other.miniature is option.miniature or not _same_spot(other, option):
            continue
        lead = option.worth - other.worth
        if theirs := held.get(other.miniature):
            swapped = [mine.worth for mine in own if _same_spot(mine, theirs)]
            lead += theirs.worth - max([0.0, *swapped])
        leads[other.miniature] = min(lead, leads.get(other.miniature, CERTAIN))
    return sorted(((lead, rival) for rival, lead in leads.items()), key=lambda pair: pair[0])


def overlaps(
    view: View, these: Sequence[tuple[Figure, Place]], those: Sequence[tuple[Figure, Place]]
) -> Array:
    """For each pair, whether the two bases would fill the same part of the picture."""
    (centres, radii), (others, other_radii) = _discs(view, these), _discs(view, those)
    apart = np.abs(centres[:, None, :, None] - others[None, :, None, :]).min(axis=(2, 3))
    return np.asarray(apart < _OVERLAP * (radii[:, None] + other_radii))


def _discs(view: View, spots: Sequence[tuple[Figure, Place]]) -> tuple[Array, Array]:
    centres = np.zeros((len(spots), 3, 2))
    for discs, (figure, place) in zip(centres, spots, strict=True):
        along = 0 if figure.round else figure.discs(place.angle) * view.scale(place.z)
        discs[:] = view.pixels(place.at, place.z) + along
    radii = [figure.radius * view.scale(place.z) for figure, place in spots]
    return centres @ [1, 1j], np.array(radii)


def _spots(fits: Sequence[Fit]) -> list[tuple[Figure, Place]]:
    return [(fit.figure, fit.place) for fit in fits]


def _same_spot(one: Option, other: Option) -> bool:
    return math.dist(one.fit.place.at, other.fit.place.at) < 0.7 * one.fit.figure.radius


def _membership(groups: list[int]) -> csr_array:
    return csr_array((np.ones(len(groups)), (groups, range(len(groups)))))
