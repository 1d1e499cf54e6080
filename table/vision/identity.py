"""Who is who: how well each fit suits each miniature, by its shape, its paint and how far it is.

An option's worth is its log odds against the miniature being nowhere in sight.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Array
from table.vision import paint
from table.vision.figure import Figure, Place
from table.vision.fitting import Fit
from table.vision.miniature import Miniature

SETTLED = 4.0
"""An option worth this much needs no further search."""

# Each pair is the measure at which the odds are even, and the log odds gained by a unit of it.
_SHAPE = 0.48, 10.0
_PAINT = 0.74, 16.0
_SAMENESS = 0.35, 8.0
_FILL = 0.25, 6.0
# These two only ever count against a fit.
_CHANCE_RIM = 0.4, 10.0
_PLAIN_SHAPE = 0.56, 40.0

# The log odds of turning up, for a miniature that
_DUE = 3.5  # is due at that very place,
_MOVED = 3.0  # has left its place,
_MISSED = -1.25  # vanished just now, or into hiding,
_STRANGER = -2.0  # has never been seen,
_RETURNED = -2.75  # or was taken off the board.
_LARGE = 12.5, 20.0
"""Radii over which a return gains up to 2: dice and tokens seldom pass for a large base."""

_UNCHARTED = -1.0
_STILL_THERE = 3.0
_WRONG_PAINT = -8.0
_STRICTER = 0.7
_USUAL_MOVE = 250.0
NEW_LIGHT = 0.08, 0.25
"""Changes of light, in nats, that excuse nothing and that excuse most."""
_TWINS = 0.05
"""Two copies of one sculpt differ in likeness by up to this, just by how they stand."""
_SPARE_OPTIONS = 8


@dataclass(frozen=True, eq=False)
class Option:
    miniature: Miniature
    fit: Fit
    worth: float
    stays: bool = False
    covered: bool = False
    """It stays, but something lies over it."""
    untouched: bool = False
    """It stays, and there is nothing new to learn of its place."""
    hold: float = 0.0
    """It stays, and these are the log odds against another having taken its very place."""


def due_spread(figure: Figure) -> float:
    """One standard deviation, in millimetres, of a miniature from where it is due."""
    return 0.6 * min(max(figure.radius, 12.5), 15)


def weigh(miniatures: Sequence[Miniature], fits: Sequence[Fit], deploying: bool) -> list[Option]:
    """The options of these miniatures among the fits of their own figure.

    While whole armies are `deploying`, a faint fit where a miniature is due is enough.
    """
    squads: dict[tuple[Figure, str], list[Miniature]] = defaultdict(list)
    for miniature in miniatures:
        squads[miniature.figure, miniature.entry.side].append(miniature)
    options: list[Option] = []
    for (figure, _), squad in squads.items():
        own = [fit for fit in fits if fit.figure == figure]
        for miniature, odds in zip(squad, _paint_odds(squad, own), strict=True):
            worths = [
                Option(
                    miniature, fit, _shape_odds(fit) + painted + _prior(miniature, fit, deploying)
                )
                for fit, painted in zip(own, odds.tolist(), strict=True)
            ]
            worths.sort(key=lambda option: -option.worth)
            # A squad of twins needs many options each, but only those about as good as the best.
            more = worths[_SPARE_OPTIONS : _SPARE_OPTIONS + 2 * len(squad)]
            more = [o for o in more if o.worth > worths[0].worth - SETTLED]
            options += [o for o in (*worths[:_SPARE_OPTIONS], *more) if o.worth > 0]
    return options


def weigh_staying(miniature: Miniature, fit: Fit, sameness: float, relit: float) -> Option:
    """The option that it has not moved, given how alike its place looks in how new a light."""
    painted = float(_paint_odds([miniature], [fit])[0, 0])
    # In a new light a miniature can look quite different. What counts is that something is there.
    excuse = float(np.interp(relit, NEW_LIGHT, (0, 1)))
    if not is_plain(fit):  # then the paint is all there is, and in the same light it must match
        painted += (1 - excuse) * _STRICTER * min(painted, 0)
    alike = _odds(sameness, _SAMENESS)
    looks = (_shape_odds(fit), painted, alike)
    worth = _MOVED + sum(odds * (1 - 0.7 * excuse * (odds < 0)) for odds in looks)
    there = fit.guessed * _STILL_THERE + (1 - fit.guessed) * _odds(fit.fill, _FILL)
    hold = max(alike, 0) + excuse * _STILL_THERE
    return Option(miniature, fit, worth + excuse * there, stays=True, hold=hold)


def contested(options: Sequence[Option], staying: Sequence[Option]) -> list[Option]:
    """Models seldom change places, but in a new light they often seem to."""
    holders = [option for option in staying if option.hold > 0]
    holds = {
        fit: [h for h in holders if math.dist(h.fit.place.at, fit.place.at) < h.fit.figure.radius]
        for fit in {option.fit for option in options}
    }
    against = (sum(h.hold for h in holds[o.fit] if h.miniature is not o.miniature) for o in options)
    return [replace(o, worth=o.worth - odds) for o, odds in zip(options, against, strict=True)]


def is_plain(fit: Fit) -> bool:
    """Whether its shape alone shows that something stands there."""
    return _shape_odds(fit) > 0


def _odds(measure: float, scale: tuple[float, float]) -> float:
    return (measure - scale[0]) * scale[1]


def _shape_odds(fit: Fit) -> float:
    return _odds(fit.shape, _SHAPE)


def _paint_odds(squad: Sequence[Miniature], fits: Sequence[Fit]) -> Array:
    """For each miniature and fit. Within a squad, a slight difference is no evidence."""
    likeness = np.full((len(squad), len(fits)), np.nan)
    if not fits:
        return likeness
    paints = np.array([fit.paint for fit in fits])
    for row, miniature in zip(likeness, squad, strict=True):
        if known := miniature.known_paints:
            row[:] = paint.likeness(paints, np.array(known))
    best = np.fmax.reduce(likeness, axis=0)
    likeness = np.minimum(likeness + _TWINS * np.clip(3 - (best - likeness) / _TWINS, 0, 1), best)
    odds = np.nan_to_num((likeness - _PAINT[0]) * _PAINT[1])
    least = [[_WRONG_PAINT if miniature.is_learnt else 0.0] for miniature in squad]
    return np.asarray(np.maximum(odds, least))


def _prior(miniature: Miniature, fit: Fit, deploying: bool) -> float:
    """The log odds of its coming to this place, before the picture is heeded."""
    odds = _roaming_odds(miniature, fit.place)
    # Among all the places tried, some show a faint rim by chance.
    odds += min(_odds(fit.rim, _CHANCE_RIM), 0) * fit.shown
    odds += fit.guessed * _UNCHARTED * (1 if miniature.stand or miniature.is_learnt else 3)
    if miniature.due is None:
        return odds
    off = math.dist(miniature.due, fit.place.at)
    near = _DUE - (off / due_spread(fit.figure)) ** 2 / 2
    if not deploying:
        near += min(_odds(fit.shape - 0.15 * fit.guessed, _PLAIN_SHAPE), 0)
    return max(near, odds - off / _USUAL_MOVE / 4)


def _roaming_odds(miniature: Miniature, place: Place) -> float:
    start = miniature.stand.place if miniature.stand else miniature.last
    far = math.dist(start.at, place.at) / _USUAL_MOVE if start else 0.0
    if miniature.stand:
        # The square makes a squad that marches together keep its order.
        return _MOVED - min(far + far**2 / 16, 2 + far / 2)
    if miniature.hidden or miniature.searches:
        return _MISSED - min(far, 0.5 + far / 4)
    if not miniature.is_learnt:
        return _STRANGER - far / 20
    return _RETURNED + float(np.interp(miniature.figure.radius, _LARGE, (0, 2))) - far / 20
