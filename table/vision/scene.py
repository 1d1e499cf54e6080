"""One settled view of the table, set against the one before, and the questions put to it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

import cv2
import numpy as np

from calibration.camera import Array
from table.board.fields import Point
from table.board.shapes import base_radius
from table.vision.change import Change, recoloured, sameness, strongest
from table.vision.evidence import Evidence
from table.vision.figure import Figure, Place
from table.vision.fitting import Fit, Fitter
from table.vision.miniature import Patch, Stand
from table.vision.relief import Relief
from table.vision.view import LEVELS_A_NAT, Box, Picture, View

_TILE = 200
_LEAST_SHOWING = 0.2
"""A change smaller than this share of a base is not that miniature."""
_MOST_FITS, _MOST_FITS_NEAR = 24, 3
_SURROUND = 10
"""Pixels kept around a miniature, by which to tell how the light has changed."""
_COVERING = 0.3 * LEVELS_A_NAT


@dataclass(eq=False)
class Scene:
    view: View
    relief: Relief
    now: Picture
    clear: Array
    """255 where the camera sees the table, and no LED dazzles it."""
    before: Picture | None = None
    """Without it, nothing is known of the bare table."""
    change: Change | None = None
    uncharted: Array | None = None
    """255 where terrain has come or gone, so that `before` says nothing of the bare table."""
    lifted: list[Patch] = field(default_factory=list)
    """What lay under the miniatures that may have moved."""

    def blobs(self) -> list[Box]:
        return self.change.blobs() if self.change else []

    def changed_area(self, box: Box) -> float:
        """In square millimetres."""
        return float(np.mean(self._changed(box)) / 255 * box.area * self.view.mm**2)

    def changed_sameness(self, box: Box) -> float:
        """The sameness of what has changed in a box."""
        assert self.before
        return sameness(box.of(self.now.pixels), box.of(self.before.pixels), self._changed(box))

    def sameness(self, polygon: Array, *holes: Array) -> float:
        box = Box.around(polygon, 4).meet(self.view.box)
        if self.before is None or box.empty:
            return 0.0
        mask = box.mask(polygon) & ~box.mask(*holes) & box.of(self.clear)
        return sameness(box.of(self.now.pixels), box.of(self.before.pixels), mask)

    def recoloured(self, box: Box, polygon: Array) -> float:
        if self.before is None:
            return 0.0
        mask = box.mask(polygon) & box.of(self.clear)
        return recoloured(box.of(self.now.pixels), box.of(self.before.pixels), mask)

    def relighting(self, patch: Patch) -> float:
        """By how many nats the light around a miniature has changed, beyond the whole table's."""
        if self.before is None or self.change is None:
            return 0.0
        now, before = (patch.box.of(picture.pixels) for picture in (self.now, self.before))
        return self.change.relighting(now, before, ~patch.covered)

    def portrait(self, box: Box) -> Picture | None:
        """A box of the view before."""
        return self.before and Picture(box.of(self.before.pixels).copy(), self.before.tint)

    def resemblance(self, portrait: Picture, patch: Patch, core: Array) -> tuple[float, float]:
        """The sameness of a miniature to its portrait, and by how many nats the light is new."""
        now, box = patch.box.of(self.now.pixels), patch.box
        amount = self._difference(now, portrait.pixels, portrait.tint)[patch.covered == 0]
        relit = float(np.median(amount)) / LEVELS_A_NAT if amount.size else 0.0
        return sameness(now, portrait.pixels, box.mask(core) & box.of(self.clear)), relit

    def stray(self, blob: Box) -> Patch:
        """What lay under a change that no miniature explains."""
        box = Box.around(blob.corners, _SURROUND).meet(self.view.box)
        covered = box.mask()
        blob.of(covered, box)[:] = 255
        bare, unknown = self._bare(box, self.lifted)
        return Patch(box, bare, covered, unknown & covered, self.now.tint)

    def revive(self, strays: Sequence[Patch]) -> None:
        """Treat earlier changes, oldest first, as if they had only just happened."""
        assert self.change
        self.lifted[:0] = reversed(strays)
        for stray in strays:
            self.change.include(Box.around(stray.box.corners, -_SURROUND))

    def paint_before(self, figure: Figure, stand: Stand) -> Array:
        """How a miniature looked in the view before, whose light is nearly today's."""
        before, box = self.before, stand.under.box
        if before is None:
            return stand.paint
        bare, unknown = box.of(before.pixels).copy(), box.mask()
        stand.under.paste(box, before.pixels, bare, unknown)
        evidence = Evidence(box, before, bare, unknown, box.of(self.clear))
        return Fitter(self.view, self.relief, evidence, figure, stand.place).paint_at(stand.place)

    def search(
        self, figures: Iterable[Figure], blob: Box, taken: Sequence[Array] = ()
    ) -> list[Fit]:
        """Wherever a figure could stand so as to fill part of a blob, outside some polygons."""
        figures = list(figures)
        fits: list[Fit] = []
        for tile in _tiles(blob):
            wanted: Array = self._changed(tile) & ~tile.mask(*taken)
            area = cv2.countNonZero(wanted) * self.view.mm**2
            if fitting := [figure for figure in figures if area > _LEAST_SHOWING * figure.area]:
                fits += self._search_tile(fitting, tile, wanted > 0)
        return fits

    def _search_tile(self, figures: Sequence[Figure], tile: Box, wanted: Array) -> Iterator[Fit]:
        view, middle = self.view, tile.corners.mean(axis=0)
        reach = max(self._reach(figure, view.points(middle)) for figure in figures)
        evidence = self._evidence(Box.around(tile.corners, reach))
        interest = np.zeros_like(evidence.stuff)
        tile.of(interest, evidence.box)[:] = tile.of(evidence.stuff, evidence.box) * wanted
        area = float(interest.sum()) * view.mm**2
        for z, figure in product(self.relief.levels(tile), figures):
            if area < _LEAST_SHOWING * figure.area:
                continue
            x, y = view.points(middle, z)
            # The base may be hidden, with only the body showing in the blob.
            lean = view.lean((x, y), z, figure.height)
            bases = Box.around(np.vstack([tile.corners, tile.corners - 0.7 * lean]), 2)
            fitter = Fitter(view, self.relief, evidence, figure, Place((x, y), z))
            yield from fitter.search(bases, interest, min(2 + int(area / figure.area), _MOST_FITS))

    def search_near(self, figure: Figure, at: Point, reach: float) -> list[Fit]:
        fits: list[Fit] = []
        for z in self.relief.heights_at(np.array(at)):
            bases = Box.around(self.view.pixels(at, z), reach * self.view.scale(z))
            bases = bases.meet(self.view.box)
            if not bases.empty and self._changed(bases).any():
                evidence = self._evidence_at(figure, Place(at, z), reach)
                interest = evidence.stuff * (self._changed(evidence.box) > 0)
                fitter = Fitter(self.view, self.relief, evidence, figure, Place(at, z))
                fits += fitter.search(bases, interest, _MOST_FITS_NEAR)
        return fits

    def fit_at(self, figure: Figure, place: Place) -> Fit:
        return self._fitter_at(figure, place).at(place)

    def refine(self, fit: Fit) -> Fit:
        return self._fitter_at(fit.figure, fit.place).refine(fit.place)

    def patch(self, figure: Figure, place: Place, others: Iterable[Patch]) -> Patch:
        """What a miniature that has just come to this place hides."""
        halo = figure.halo(self.view, place)
        box = self._box_of(figure, place)
        covered = box.mask(halo)
        bare, unknown = self._bare(box, [*self.lifted, *others])
        return Patch(box, bare, covered, unknown & covered, self.now.tint)

    def is_covered(self, patch: Patch, already: bool) -> bool:
        """Whether something wider than a miniature has come over its place, or is still there."""
        if already or self.before is None:
            old, tint = patch.pixels, patch.tint
        else:
            old, tint = patch.box.of(self.before.pixels), self.before.tint
        now, around = patch.box.of(self.now.pixels), ~patch.covered
        amount = self._difference(now, old, tint)
        differs = cv2.mean((amount > _COVERING).astype(np.uint8), around)[0]
        return differs > 0.6 and sameness(now, old, around) < 0.4

    def hides(self, figure: Figure, points: Array, z: float = 0.0, share: float = 0.8) -> Array:
        """At which points (N x 2) terrain would hide this share of a figure's height."""
        top = z + share * figure.height
        pixels = self.view.pixels(points, top).round().astype(int)
        box = Box.around(pixels)
        x, y = (pixels - box.origin).T
        return np.asarray(self.relief.hiding(box, top)[y, x] > 0)

    def _difference(self, now: Array, old: Array, tint: Array) -> Array:
        return strongest(cv2.absdiff(now, cv2.add(old, _levels(self.now.tint - tint))))

    def _fitter_at(self, figure: Figure, place: Place) -> Fitter:
        return Fitter(self.view, self.relief, self._evidence_at(figure, place, 0), figure, place)

    def _evidence_at(self, figure: Figure, place: Place, reach: float) -> Evidence:
        return self._evidence(self._box_of(figure, place, reach * self.view.scale(place.z)))

    def _box_of(self, figure: Figure, place: Place, pad: float = 0.0) -> Box:
        """A box that holds the figure turned any way. It is never wholly outside the view."""
        foot = self.view.pixels(place.at, place.z)
        ends = np.clip(
            [foot, foot + self.view.lean(place.at, place.z, figure.height)], 0, self.view.box[2:]
        )
        radius = 1.35 * base_radius(figure.base) * self.view.scale(place.z)
        return Box.around(ends, radius + _SURROUND + pad).meet(self.view.box)

    def _reach(self, figure: Figure, point: Array) -> float:
        """How many pixels around a base's centre bear on its fit."""
        lean = float(np.abs(self.view.lean(point, 0, figure.height)).max())
        return 1.6 * max(figure.half_sides) / self.view.mm + 0.8 * lean + _SURROUND

    def _evidence(self, box: Box) -> Evidence:
        box = box.meet(self.view.box)
        bare, unknown = self._bare(box, self.lifted)
        return Evidence(box, self.now, bare, unknown, box.of(self.clear))

    def _changed(self, box: Box) -> Array:
        return self.change.within(box) if self.change else np.full(box.shape, 255, np.uint8)

    def _bare(self, box: Box, patches: Iterable[Patch]) -> tuple[Array, Array]:
        """The table in a box without these miniatures, and where that is unknown."""
        if self.before is None or self.change is None:
            return box.of(self.now.pixels).copy(), np.full(box.shape, 255, np.uint8)
        bare = self.change.relit(box, self.before.pixels)
        unknown = box.mask() if self.uncharted is None else box.of(self.uncharted).copy()
        for patch in patches:
            patch.paste(box, self.now.pixels, bare, unknown)
        return bare, unknown


def _levels(nats: Array) -> Array:
    """As a scalar for OpenCV."""
    return np.append(nats * LEVELS_A_NAT, 0.0)


def _tiles(box: Box) -> Iterator[Box]:
    height, width = box.shape
    xs = np.linspace(box.left, box.right, -(-width // _TILE) + 1).astype(int).tolist()
    ys = np.linspace(box.top, box.bottom, -(-height // _TILE) + 1).astype(int).tolist()
    for left, right in pairwise(xs):
        for top, bottom in pairwise(ys):
            yield Box(left, top, right, bottom)
