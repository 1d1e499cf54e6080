"""Bringing the miniatures up to date with one scene."""

import math
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from statistics import median

import numpy as np

from table.board.sightings import Doubt
from table.vision.assignment import choose, overlaps, rivals
from table.vision.disturbance import disturbed
from table.vision.figure import Figure, Place
from table.vision.fitting import Fit
from table.vision.hiding import could_be_hiding, is_base_hidden
from table.vision.identity import SETTLED, Option, contested, due_spread, weigh
from table.vision.miniature import CERTAIN, Miniature, Patch, Stand
from table.vision.scene import Scene
from table.vision.view import Box, close_up

_UNMOVED = 1.5, 5.0
"""Millimetres and degrees. A smaller step is taken for noise."""
_DEPLOYED_RIM, _DEPLOYED_FILL = 0.36, 0.4
_STRAGGLERS = 0.25
"""The share of the armies that may be taken on trust."""
_ASK_BELOW = 0.7
"""Log odds: two to one."""
_MOST_CANDIDATES = 6

Tagged = Mapping[Miniature, Place | None]
"""The miniatures whose tags were read, each with its place if that is on the board."""


class Survey:
    def __init__(self, scene: Scene, miniatures: Sequence[Miniature]) -> None:
        self._scene = scene
        self._all = miniatures
        self._accounted: list[Box] = []
        self._deploying = False

    def begin(self, tagged: Tagged) -> None:
        """With no earlier scene: are the miniatures already standing where they are due?"""
        self._follow_tags(tagged)
        self.look_again([miniature for miniature in self._all if miniature not in tagged], ())

    def follow(self, tagged: Tagged, strays: Sequence[Patch]) -> list[Box]:
        """Follow what has changed since the scene before. Returns the changes left unexplained.

        `strays` are earlier ones, which are searched again for a miniature that was in doubt.
        """
        scene = self._scene
        blobs = fresh = scene.blobs()
        doubted = {m for m in self._all if m.stand and m.stand.portrait}
        staying = disturbed(scene, self._all) if blobs else {}
        self._follow_tags(tagged)
        if not blobs:
            return []
        missed = [m for m in self._all if m.searches and m.stand is None and m.is_learnt]
        if strays and (missed or doubted & staying.keys()):
            scene.revive(strays)
            blobs = scene.blobs()
        stood = {m: m.stand for m in staying if m.stand}
        loose = [m for m in self._all if m not in tagged and (m in staying or m.stand is None)]
        chosen, options = self._search(loose, [staying[m] for m in loose if m in staying], blobs)
        self._take_all(chosen, options)
        placed = {option.miniature for option in chosen}
        gone = {m: stood[m] for m in loose if m in stood and m not in placed}
        self._accounted += [s.under.box for m, s in stood.items() if m.stand is not s or m in gone]
        unexplained = [blob for blob in fresh if not self._is_explained(blob)]
        for miniature, stand in gone.items():
            miniature.vanish(could_be_hiding(scene, miniature.figure, stand.place, unexplained))
        return unexplained

    def look_again(self, sought: Sequence[Miniature], boxes: Sequence[Box]) -> None:
        """Look for missing miniatures where they are due, or else in boxes that changed earlier."""
        figures = dict.fromkeys(m.figure for m in sought if m.is_learnt or not m.due)
        fits = [fit for box in boxes for fit in self._scene.search(figures, box)]
        self._take_all(*self._choose(sought, [], fits + self._near_due(sought)))

    def stand_at(self, miniature: Miniature, fit: Fit, odds: float = CERTAIN) -> Stand:
        others = [m.stand.under for m in self._all if m.stand and m is not miniature]
        return Stand(fit.place, fit.paint, self._scene.patch(fit.figure, fit.place, others), odds)

    def _follow_tags(self, tagged: Tagged) -> None:
        for miniature, place in tagged.items():
            stand = miniature.stand
            if place is None:
                miniature.take_off()
            elif stand and stand.place.is_near(place, *_UNMOVED):
                miniature.confirm(stand)
            else:
                fit = self._scene.fit_at(miniature.figure, place)
                self._move(miniature, self.stand_at(miniature, replace(fit, place=place)))

    def _search(
        self, loose: Sequence[Miniature], staying: Sequence[Option], blobs: Sequence[Box]
    ) -> tuple[list[Option], list[Option]]:
        """Search no more than is needed.

        First where each is due, then the blobs for those that have left their places, and last
        what remains of the blobs for those that were off the board.
        """
        scene = self._scene
        fits = self._near_due(loose)
        # While terrain is being laid out, those yet to be deployed can only be where they are due.
        roaming = [m for m in loose if scene.uncharted is None or m.is_learnt or not m.due]
        searched: set[Figure] = set()
        while True:
            chosen, options = self._choose(loose, staying, fits)
            content = {o.miniature: o.fit for o in chosen if o.worth > SETTLED and not o.stays}
            wanting = [m for m in roaming if m not in content and m.figure not in searched]
            if not wanting:
                return chosen, options
            figures = dict.fromkeys(m.figure for m in [m for m in wanting if m.stand] or wanting)
            searched.update(figures)
            taken = [fit.figure.halo(scene.view, fit.place) for fit in content.values()]
            fits += [fit for blob in blobs for fit in scene.search(figures, blob, taken)]

    def _near_due(self, miniatures: Sequence[Miniature]) -> list[Fit]:
        """The fits where these are due. Notes whether most of them seem to have come at once."""
        dues = [(m.figure, m.due, due_spread(m.figure)) for m in miniatures if m.due]
        found = [self._scene.search_near(figure, due, 2 * spread) for figure, due, spread in dues]
        # A faint rim could be the mat's own pattern, unless there is one at most of the places.
        rims = [
            max((f.rim for f in fits if math.dist(f.place.at, due) < 1.6 * spread), default=0.0)
            for fits, (_, due, spread) in zip(found, dues, strict=True)
        ]
        self._deploying = len(rims) > 2 and median(rims) > _DEPLOYED_RIM
        return [fit for fits in found for fit in fits]

    def _choose(
        self, loose: Sequence[Miniature], staying: Sequence[Option], fits: Sequence[Fit]
    ) -> tuple[list[Option], list[Option]]:
        """The best options for the loose miniatures, and all that they were chosen from."""
        view, free = self._scene.view, set(loose)
        options = list(staying)
        if fits:
            fixed = [spot for m in self._all if m not in free for spot in m.spots]
            taken = overlaps(view, [(fit.figure, fit.place) for fit in fits], fixed).any(axis=1)
            moves = weigh(loose, list(compress(fits, np.ravel(~taken))), self._deploying)
            options += contested(moves, staying)
        return choose(view, options), options

    def _take_all(self, chosen: Sequence[Option], options: Sequence[Option]) -> None:
        for option in chosen:
            if not option.stays:
                self._take(option, rivals(option, chosen, options))
            elif not option.untouched:
                option.miniature.stay(option.worth, seen=not option.covered)
        if self._deploying:
            self._place_stragglers()

    def _place_stragglers(self) -> None:
        """The armies are deployed, so one that shows no rim where it is due may be there too."""
        scene = self._scene
        missing = {m: m.due for m in self._all if m.due and m.stand is None}
        few = len(missing) <= _STRAGGLERS * sum(1 for m in self._all if m.stand)
        for miniature, due in missing.items():
            z = scene.relief.heights_at(np.array(due))[0]
            fit = scene.fit_at(miniature.figure, Place(due, z, miniature.entry.angle))
            standing = [spot for m in self._all for spot in m.spots]
            if z == 0 and is_base_hidden(scene, due):
                miniature.last, miniature.hidden = Place(due), True
            elif (
                few
                and fit.fill > _DEPLOYED_FILL
                and not overlaps(scene.view, [(fit.figure, fit.place)], standing).any()
            ):
                self._move(miniature, self.stand_at(miniature, fit, odds=0.0))

    def _take(self, option: Option, others: Sequence[tuple[float, Miniature]]) -> None:
        miniature, old = option.miniature, option.miniature.stand
        fit = self._scene.refine(option.fit)
        if old and fit.figure.stands_alike(old.place, fit.place, *_UNMOVED):
            miniature.stay(option.worth, seen=True)
            return
        stand = self.stand_at(miniature, fit, min(option.worth, CERTAIN))
        stand.lead = max(others[0][0], 0.0) if others else CERTAIN
        if close := [rival.entry.id for lead, rival in others if lead < _ASK_BELOW]:
            names = (miniature.entry.id, *close)[:_MOST_CANDIDATES]
            picture = close_up(self._scene.now.pixels, fit.figure.halo(self._scene.view, fit.place))
            stand.doubt = Doubt(secrets.token_hex(6), fit.place.rounded.at, names, picture)
        self._move(miniature, stand)

    def _move(self, miniature: Miniature, stand: Stand) -> None:
        miniature.arrive(stand)
        self._accounted.append(stand.under.box)

    def _is_explained(self, blob: Box) -> bool:
        return sum(blob.meet(box).area for box in self._accounted) > 0.7 * blob.area
