"""What is believed of each miniature."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.camera import Array
from table.board.fields import Point
from table.board.pieces import ModelEntry
from table.board.shapes import placed
from table.board.sightings import Doubt, ModelSighting
from table.vision.figure import Figure, Place
from table.vision.view import Box, Picture

SURE = 2.0
"""The log odds from which a reading is believed, and learnt from."""
CERTAIN = 10.0
SEARCHES = 3
"""For how many views a miniature that has vanished is sought."""

_MOST_PAINTS = 5
_ALIKE, _SAME = 0.9, 0.97


@dataclass(frozen=True, eq=False)
class Patch:
    """The bare table under and around a miniature, as it was before the miniature came."""

    box: Box
    pixels: Array
    covered: Array
    """255 where the miniature may hide it."""
    unknown: Array
    """255 where it had never been seen bare."""
    tint: Array

    def paste(self, box: Box, now: Array, bare: Array, unknown: Array) -> None:
        """Take the miniature out of `bare` and `unknown`, which are pictures of `box`."""
        shared = self.box.meet(box)
        if shared.empty:
            return
        around = (self.covered | self.unknown)[::2, ::2] == 0
        shift = self.box.of(now)[::2, ::2][around].astype(int) - self.pixels[::2, ::2][around]
        light = np.median(shift, axis=0) if len(shift) else np.zeros(3)
        relit = cv2.add(shared.of(self.pixels, self.box), np.append(light, 0))
        covered = shared.of(self.covered, self.box) > 0
        np.copyto(shared.of(bare, box), relit, where=covered[..., None])
        shared.of(unknown, box)[covered] |= shared.of(self.unknown, self.box)[covered]


@dataclass(eq=False)
class Stand:
    """Something that stands on the board, and that one miniature is taken to be."""

    place: Place
    paint: Array
    under: Patch
    odds: float
    """Log odds that this is a miniature at all."""
    lead: float = CERTAIN
    """Log odds that it is this miniature and not the next likeliest."""
    doubt: Doubt | None = None
    seen: bool = True
    lately: Array | None = None
    """Its paint just before it was last disturbed, when the light may have been another."""
    portrait: Picture | None = None
    """Its box of the last view that plainly showed it, if later ones have not."""
    checks: int = 0
    """With how many more views the portrait is to be compared."""

    @property
    def paints(self) -> list[Array]:
        return [self.paint] if self.lately is None else [self.paint, self.lately]


@dataclass(eq=False)
class Miniature:
    entry: ModelEntry
    due: Point | None = None
    """Where it is about to be put down."""
    stand: Stand | None = None
    last: Place | None = None
    """Where it last stood, once it no longer does."""
    hidden: bool = False
    """With no stand, yet thought to be on the board, behind or under terrain."""
    searches: int = 0
    """How many more times to look for it among the things that nothing has explained."""
    paints: list[Array] = field(default_factory=list)

    @property
    def figure(self) -> Figure:
        return Figure(self.entry.base, self.entry.height)

    @property
    def spots(self) -> list[tuple[Figure, Place]]:
        """Where no other base can be: on its own, or on the tab that carries its tag."""
        if self.stand is None:
            return []
        place, tag = self.stand.place, self.entry.marker
        spots = [(self.figure, place)]
        if tag:
            (at,) = placed([tag.at], place.at, place.angle)
            spots.append((Figure(tag.size, self.entry.height), Place(at, place.z)))
        return spots

    @property
    def known_paints(self) -> list[Array]:
        stand = self.stand
        trusted = stand and (stand.odds >= SURE or not self.paints)
        return [*self.paints, *stand.paints] if stand and trusted else self.paints

    @property
    def is_learnt(self) -> bool:
        """Whether its paint is known well enough to rule a fit out."""
        return bool(self.paints or (self.stand and self.stand.odds >= SURE))

    @property
    def sighting(self) -> ModelSighting | None:
        stand = self.stand
        place = stand.place if stand else self.last if self.hidden else None
        if place is None:
            return None
        odds = min(stand.odds, stand.lead) if stand else 0.0
        turned = self.entry.marker or not self.figure.round
        return ModelSighting(
            self.entry.id,
            place.rounded.at,
            place.rounded.z,
            seen=bool(stand and stand.seen),
            confidence=round(1 / (1 + math.exp(-odds)), 2),
            angle=place.rounded.angle if turned else None,
        )

    def arrive(self, stand: Stand) -> None:
        self._leave()
        self.stand, self.hidden, self.searches = stand, False, 0
        if stand.odds >= SURE:
            self.due = None

    def stay(self, odds: float, seen: bool) -> None:
        """Its place has changed, but it is thought to be there still."""
        stand = self.stand
        assert stand is not None
        stand.seen = seen
        if seen:
            if odds < SURE:
                self._learn()
            elif stand.odds < SURE:
                self.due = None
            stand.odds = min(odds, CERTAIN)

    def vanish(self, hidden: bool) -> None:
        """It is not where it was, and nowhere else to be seen."""
        self._leave()
        self.hidden, self.searches = hidden, SEARCHES

    def take_off(self) -> None:
        """It is known to be off the board."""
        self._leave()
        self.hidden, self.due, self.searches = False, None, 0

    def confirm(self, stand: Stand) -> None:
        """This stand is known to be its own. Unlearn whatever came from a wrong one."""
        wrong = self.stand
        if wrong and float(stand.paint @ wrong.paint) < _ALIKE:
            self.paints = [p for p in self.paints if p @ stand.paint >= p @ wrong.paint]
        self.stand, self.hidden, self.due, self.searches = stand, False, None, 0
        stand.odds, stand.lead, stand.doubt, stand.seen = CERTAIN, CERTAIN, None, True
        stand.portrait = None

    def _leave(self) -> None:
        if self.stand:
            self._learn()
            self.last, self.stand = self.stand.place, None

    def _learn(self) -> None:
        """Only a sure reading teaches how it is painted."""
        stand = self.stand
        if stand and stand.odds >= SURE and (stand.lead >= SURE or not self.paints):
            self.paints += [p for p in stand.paints if all(p @ q < _SAME for q in self.paints)]
            # The first was taken where the players said that it stood, so it is kept for good.
            del self.paints[1 : 1 + max(len(self.paints) - _MOST_PAINTS, 0)]
