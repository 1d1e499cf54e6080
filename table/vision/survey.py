"""Bringing the miniatures up to date with one scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from statistics import median

import numpy as np

from table.board.sightings import Doubt
from table.vision.figure import Figure, Place
from table.vision.fitting import Fit
from table.vision.identity import (
    Option,
    choose,
    due_spread,
    overlaps,
    rivals,
    weigh,
    weigh_staying,
)
from table.vision.miniature import CERTAIN, SURE, Miniature, Stand
from table.vision.scene import Scene
from table.vision.view import Box

UNMOVED = 1.5
"""Millimetres. A smaller step than this is taken for noise."""
SEARCHES = 3

_TOUCHED = 0.02
_UNTOUCHED = 0.85
_FAMILIAR = 0.5
_SETTLED = 4.0
_INERTIA = 4.5
_DEPLOYED_RIM = 0.36
_ASK_BELOW = 0.7
_MOST_CANDIDATES = 6
_BLIND_REACH = 20.0
_PEEPING = 0.1
"""A change of this share of its base could be the tip of a hidden miniature."""

Ask = Callable[[Miniature, Place, tuple[str, ...]], Doubt]


class Survey:
    def __init__(self, scene: Scene, miniatures: Sequence[Miniature], ask: Ask) -> None:
        self._scene = scene
        self._all = miniatures
        self._ask = ask
        self._arrivals: list[Box] = []
        self._deploying = False

    def follow(self, tagged: Mapping[Miniature, Place]) -> list[Box]:
        """Follow what has changed since the scene before. Returns the changes left unexplained."""
        blobs = self._scene.blobs()
        staying = self._disturbed() if blobs else {}
        self._follow_tags(tagged)
        if not blobs:
            return []
        loose = [m for m in self._all if m not in tagged and (m in staying or m.stand is None)]
        chosen, options = self._search(loose, [staying[m] for m in loose if m in staying], blobs)
        self._take_all(chosen, options)
        unexplained = [blob for blob in blobs if not self._is_explained(blob)]
        placed = {option.miniature for option in chosen}
        for miniature in loose:
            if miniature.stand and miniature not in placed:
                self._lose(miniature, unexplained)
        self._assume_hidden()
        return unexplained

    def begin(self, tagged: Mapping[Miniature, Place]) -> None:
        """With no earlier scene: are the miniatures already standing where they are due?"""
        self._follow_tags(tagged)
        waiting = [miniature for miniature in self._all if miniature.stand is None]
        self._take_all(*self._choose(waiting, [], self._near_due(waiting)))
        self._assume_hidden()

    def look_again(self, sought: Sequence[Miniature], boxes: Sequence[Box]) -> None:
        """Look for missing miniatures where they are due, and in boxes that changed earlier."""
        figures = dict.fromkeys(miniature.figure for miniature in sought)
        fits = [fit for box in boxes for fit in self._scene.search(figures, box)]
        fits += self._near_due(sought)
        self._take_all(*self._choose(sought, [], fits))

    def stand_at(self, miniature: Miniature, fit: Fit, odds: float = CERTAIN) -> Stand:
        others = [m.stand.under for m in self._all if m.stand and m is not miniature]
        return Stand(fit.place, fit.paint, self._scene.patch(fit.figure, fit.place, others), odds)

    def _disturbed(self) -> dict[Miniature, Option]:
        """The standing miniatures that may have moved, each with the option that it has not."""
        scene = self._scene
        touched = {m: alike for m in self._all if (alike := self._touch(m)) is not None}
        scene.lifted = [m.stand.under for m in touched if m.stand]
        staying = {}
        for miniature in self._all:
            stand = miniature.stand
            if stand and miniature in touched:
                fit = scene.fit_at(miniature.figure, stand.place)
                relit = scene.relighting(stand.under)
                if stand.seen:
                    stand.lately = scene.paint_before(miniature.figure, stand)
                option = weigh_staying(miniature, fit, touched[miniature], relit)
                if touched[miniature] > _FAMILIAR and option.worth > _SETTLED:
                    scene.lifted.remove(stand.under)
                    stand.seen = True
                else:
                    staying[miniature] = option
            elif stand and stand.seen and stand.odds < SURE:
                fit = scene.fit_at(miniature.figure, stand.place)
                staying[miniature] = Option(miniature, fit, stand.odds + _INERTIA, stays=True)
        return staying

    def _touch(self, miniature: Miniature) -> float | None:
        """How alike its place looks, if it has changed and is not merely covered."""
        scene, stand = self._scene, miniature.stand
        if not (stand and scene.change and scene.change.share(stand.under.box) > _TOUCHED):
            return None
        alike = scene.sameness(miniature.figure.core(scene.view, stand.place))
        if alike > _UNTOUCHED:
            return None
        if scene.is_covered(stand.under, already=not stand.seen):
            stand.seen = stand.seen and alike > _FAMILIAR
            return None
        return alike

    def _search(
        self, loose: Sequence[Miniature], staying: Sequence[Option], blobs: Sequence[Box]
    ) -> tuple[list[Option], list[Option]]:
        """Look where each is due first, and all over the blobs only for figures left wanting."""
        scene = self._scene
        fits = self._near_due(loose)
        # While terrain is being laid out, those yet to be deployed can only be where they are due.
        roaming = [m for m in loose if scene.uncharted is None or m.is_learnt or not m.due]
        searched: set[Figure] = set()
        while True:
            chosen, options = self._choose(loose, staying, fits)
            content = {o.miniature: o for o in chosen if o.worth > _SETTLED and not o.stays}
            wanting = dict.fromkeys(
                m.figure for m in roaming if m not in content and m.figure not in searched
            )
            if not wanting:
                return chosen, options
            searched.update(wanting)
            taken = [o.fit.figure.core(scene.view, o.fit.place) for o in content.values()]
            fits += [fit for blob in blobs for fit in scene.search(wanting, blob, taken)]

    def _follow_tags(self, tagged: Mapping[Miniature, Place]) -> None:
        for miniature, place in tagged.items():
            stand = miniature.stand
            if stand and _is_unmoved(stand.place, place) and _is_unturned(stand.place, place):
                stand.odds, stand.lead, stand.doubt, stand.seen = CERTAIN, CERTAIN, None, True
            else:
                fit = self._scene.fit_at(miniature.figure, place)
                self._move(miniature, self.stand_at(miniature, replace(fit, place=place)))

    def _near_due(self, miniatures: Sequence[Miniature]) -> list[Fit]:
        """The fits where these are due. Notes whether most of them seem to have come at once."""
        found = [
            self._scene.search_near(m.figure, m.due, 2 * due_spread(m.figure))
            for m in miniatures
            if m.due
        ]
        # A faint rim could be the mat's own pattern, unless there is one at most of the places.
        rims = [max((fit.rim for fit in fits), default=0.0) for fits in found]
        self._deploying = len(rims) > 2 and median(rims) > _DEPLOYED_RIM
        return [fit for fits in found for fit in fits]

    def _choose(
        self, loose: Sequence[Miniature], staying: Sequence[Option], fits: Sequence[Fit]
    ) -> tuple[list[Option], list[Option]]:
        """The best options for the loose miniatures, and all that they were chosen from."""
        view, free = self._scene.view, set(loose)
        fixed = [(m.figure, m.stand.place) for m in self._all if m.stand and m not in free]
        taken = overlaps(view, [(fit.figure, fit.place) for fit in fits], fixed).any(axis=1)
        options = [*staying, *weigh(loose, list(compress(fits, np.ravel(~taken))), self._deploying)]
        return choose(view, options), options

    def _take_all(self, chosen: Sequence[Option], options: Sequence[Option]) -> None:
        for option in chosen:
            self._take(option, [] if option.stays else rivals(option, chosen, options))

    def _take(self, option: Option, others: Sequence[tuple[float, Miniature]]) -> None:
        miniature, old = option.miniature, option.miniature.stand
        fit = option.fit if option.stays else self._scene.refine(option.fit)
        if old and _is_unmoved(old.place, fit.place):
            old.seen = True
            if fit.figure.round or _is_unturned(old.place, fit.place):
                return
        stand = self.stand_at(miniature, fit, min(option.worth, CERTAIN))
        stand.lead = max(others[0][0], 0.0) if others else CERTAIN
        if close := [rival.entry.id for lead, rival in others if lead < _ASK_BELOW]:
            names = (miniature.entry.id, *close)[:_MOST_CANDIDATES]
            stand.doubt = self._ask(miniature, fit.place, names)
        self._move(miniature, stand)

    def _move(self, miniature: Miniature, stand: Stand) -> None:
        miniature.arrive(stand)
        self._arrivals.append(stand.under.box)

    def _is_explained(self, blob: Box) -> bool:
        area = np.prod(blob.shape)
        return bool(sum(np.prod(blob.meet(box).shape) for box in self._arrivals) > 0.7 * area)

    def _lose(self, miniature: Miniature, unexplained: Sequence[Box]) -> None:
        """It is not where it was, and nowhere else: is it in hiding, or off the board?"""
        miniature.leave()
        miniature.searches = SEARCHES
        miniature.hidden = any(self._could_hide_by(miniature, box) for box in unexplained)

    def _could_hide_by(self, miniature: Miniature, box: Box) -> bool:
        scene, figure = self._scene, miniature.figure
        if scene.changed_area(box) < _PEEPING * figure.area:
            return False
        (left, far), (right, near) = scene.view.points(box.corners)
        reach = _BLIND_REACH + figure.radius
        grid = np.mgrid[left - reach : right + reach : 5, near - reach : far + reach : 5]
        points = grid.reshape(2, -1).T
        blind = points[scene.hides(figure, points)]
        return bool(len(blind) and scene.relief.can_stand(blind, 0, figure.radius).any())

    def _assume_hidden(self) -> None:
        """Once the armies are deployed, one that is due where terrain hides it is there too."""
        for miniature in self._all if self._deploying else ():
            if miniature.due and miniature.stand is None:
                place = Place(miniature.due)
                box = Box.around(self._scene.view.pixels(place.at))
                if self._scene.relief.hiding(box, 0).any():
                    miniature.last, miniature.hidden = place, True


def _is_unmoved(old: Place, new: Place) -> bool:
    return old.z == new.z and bool(np.hypot(*np.subtract(old.at, new.at)) < UNMOVED)


def _is_unturned(old: Place, new: Place) -> bool:
    return abs((old.angle - new.angle + 90) % 180 - 90) < 5
