"""Everything on the board, kept up to date from one settled view to the next."""

import math
import secrets
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import Array
from calibration.markers import Found, marker_corners
from table.board.fields import Point
from table.board.pieces import ModelEntry
from table.board.shapes import placed
from table.board.sightings import Doubt, Look, TerrainSighting
from table.board.table_file import TableFile
from table.vision.change import Change, halve, strongest
from table.vision.figure import Place
from table.vision.miniature import CERTAIN, Miniature, Stand
from table.vision.relief import Relief, Solid
from table.vision.scene import Scene
from table.vision.survey import SEARCHES, Survey
from table.vision.tags import place_terrain, tag_place
from table.vision.view import LEVELS_A_NAT, Box, Picture, View, close_up

_MOST_UNEXPLAINED = 16
_TERRAIN_GONE = 0.2
_TERRAIN_SHIFTED = 2.5
_LED_MM = 8.0
_DAZZLING = 0.3 * LEVELS_A_NAT
_TAP_MM = 10.0
_CLEAR_RIM = 0.45


class Pieces:
    def __init__(self, table: TableFile) -> None:
        self._table = table
        self._tags_seen: set[int] = set()
        self._tags_ever_seen: set[int] = set()
        self._unexplained: deque[Box] = deque(maxlen=_MOST_UNEXPLAINED)
        self.miniatures = {m.id: Miniature(m, table.deployed_at(m)) for m in table.model}
        self.solids = {
            entry.id: Solid(entry, Place(entry.at, 0.0, entry.angle))
            for entry in table.terrain
            if entry.at
        }
        self.lights: Sequence[Point] = ()
        self.view: View | None = None
        self.picture: Picture | None = None
        self.surroundings: Array | None = None
        """A coarse picture that reaches past the board, against which arms show."""
        self.first_tone: Array | None = None
        """The board's mean colour in the first view. Paint is remembered in that light."""

    def look(self) -> Look:
        stands = [m.stand for m in self.miniatures.values() if m.stand]
        return Look(
            steady=True,
            models=tuple(s for m in self.miniatures.values() if (s := m.sighting)),
            terrain=tuple(map(self._terrain_sighting, self.solids.values())),
            doubts=tuple(stand.doubt for stand in stands if stand.doubt),
        )

    def shifted_terrain(self, view: View, found: Found) -> list[Solid]:
        """The old and new places of terrain whose tags say that it has moved."""
        new = place_terrain(view.camera, self._table.terrain, found, self.solids)
        return self._shifted(new, found)

    def _shifted(self, new: dict[str, Solid], found: Found) -> list[Solid]:
        old, fresh = self.solids, found.keys() - self._tags_ever_seen
        return [
            solid
            for these, those in ((old, new), (new, old))
            for name, solid in these.items()
            if name not in those
            or (solid.entry.marker and solid.entry.marker.id in fresh)
            or np.abs(solid.outline - those[name].outline).max() > _TERRAIN_SHIFTED
        ]

    def update(self, view: View, pixels: Array, found: Found) -> None:
        """Take in a settled view, and the markers found in its frame."""
        before, self.view = self.picture, view
        self.picture = now = Picture(pixels, self._tint(view, pixels))
        clear = self._clear(view, [now, before] if before else [now])
        change = Change(pixels, before.pixels, self._watched(view, clear)) if before else None
        scene = Scene(view, Relief(view, ()), now, clear, before, change)
        scene.uncharted = self._follow_terrain(scene, found)
        scene.relief = Relief(view, self.solids.values())
        survey, tagged = self._survey(scene), self._tagged(view, found)
        if before is None:
            survey.begin(tagged)
            return
        unexplained = survey.follow(tagged)
        self._look_again()
        self._unexplained.extend(unexplained)

    def forget_the_view(self) -> None:
        """The next view will not line up with the last, so each miniature must be found again."""
        self.picture = self.surroundings = None
        self._unexplained.clear()
        for miniature in self.miniatures.values():
            if miniature.stand:
                miniature.due = miniature.stand.place.at
                miniature.leave()

    def expect(self, entry: ModelEntry) -> None:
        miniature = self.miniatures.setdefault(entry.id, Miniature(entry))
        miniature.entry, miniature.due = entry, self._table.deployed_at(entry)
        if miniature.stand is None:
            miniature.searches = 1  # it may have been put down already
            self._look_again()
        elif miniature.due and math.dist(miniature.due, miniature.stand.place.at) < _TAP_MM:
            miniature.due = None

    def correct(self, miniature: Miniature, at: Point | None) -> None:
        if at is None:
            miniature.leave()
            miniature.be_told(None)
        elif other := self._standing_at(at, miniature):
            self.swap(miniature, other)
        elif self.picture is None:
            miniature.due = at
        else:
            miniature.be_told(self._stand_by_hand(miniature, at))
        self._drop_doubts_of(miniature)

    def swap(self, miniature: Miniature, mistaken: Miniature) -> None:
        """The stand of `mistaken` is really that of `miniature`."""
        theirs, own = mistaken.stand, miniature.stand
        if mistaken is not miniature:
            doubt = own.doubt if own else None
            mistaken.be_told(own)
            mistaken.searches = 0 if own else SEARCHES
            if own and doubt:
                names = dict.fromkeys((mistaken.entry.id, *doubt.candidates))
                own.doubt, own.lead = replace(doubt, candidates=tuple(names)), 0.0
        miniature.be_told(theirs)
        self._drop_doubts_of(miniature)

    def _drop_doubts_of(self, settled: Miniature) -> None:
        for stand in (m.stand for m in self.miniatures.values() if m.stand):
            if stand.doubt:
                names = tuple(name for name in stand.doubt.candidates if name != settled.entry.id)
                if len(names) > 1:
                    stand.doubt = replace(stand.doubt, candidates=names)
                else:
                    stand.doubt, stand.lead = None, CERTAIN

    def _standing_at(self, at: Point, asked: Miniature) -> Miniature | None:
        """Another miniature whose base holds a point."""
        near = {
            other: distance
            for other in self.miniatures.values()
            if other.stand
            and (distance := math.dist(other.stand.place.at, at)) < other.figure.radius
        }
        nearest = min(near, key=near.__getitem__, default=None)
        return None if nearest is asked else nearest

    def _stand_by_hand(self, miniature: Miniature, at: Point) -> Stand:
        """A tap is rough, so a clear rim beside it is the better place, unless that was refused."""
        scene, figure = self._still_scene(), miniature.figure
        old = miniature.stand
        fits = (
            []
            if old and math.dist(old.place.at, at) < _TAP_MM
            else scene.search_near(figure, at, _TAP_MM)
        )
        fits = [
            fit
            for fit in fits
            if fit.rim > _CLEAR_RIM and not self._standing_at(fit.place.at, miniature)
        ]
        tapped = Place(at, scene.relief.heights_at(np.array(at))[0])
        best = max(fits, key=lambda fit: fit.shape, default=None)
        fit = scene.refine(best) if best else scene.fit_at(figure, tapped)
        return self._survey(scene).stand_at(miniature, fit)

    def _look_again(self) -> None:
        sought = [m for m in self.miniatures.values() if m.searches and m.stand is None]
        if not sought or self.picture is None:
            return
        lost_at = [self._box_of(m, m.last) for m in sought if m.last]
        self._survey(self._still_scene()).look_again(sought, [*self._unexplained, *lost_at])
        for miniature in sought:
            miniature.searches = max(miniature.searches - 1, 0)

    def _box_of(self, miniature: Miniature, place: Place) -> Box:
        assert self.view is not None
        return Box.around(miniature.figure.core(self.view, place)).meet(self.view.box)

    def _still_scene(self) -> Scene:
        """The last view by itself, as if nothing were known of the bare table."""
        view, picture = self.view, self.picture
        assert view is not None and picture is not None
        return Scene(
            view, Relief(view, self.solids.values()), picture, self._clear(view, [picture])
        )

    def _survey(self, scene: Scene) -> Survey:
        def ask(miniature: Miniature, place: Place, names: tuple[str, ...]) -> Doubt:
            picture = close_up(scene.now.pixels, miniature.figure.halo(scene.view, place))
            return Doubt(secrets.token_hex(6), place.at, names, picture)

        return Survey(scene, list(self.miniatures.values()), ask)

    def _follow_terrain(self, scene: Scene, found: Found) -> Array | None:
        """Returns a mask of where terrain has come or gone, if any has."""
        old = self.solids
        new = place_terrain(scene.view.camera, self._table.terrain, found, old)
        for name, solid in old.items():
            tag = solid.entry.marker
            if tag and tag.id not in found and scene.before and _is_gone(scene, solid):
                del new[name]
        shifted = self._shifted(new, found)
        self.solids, self._tags_seen = new, set(found)
        self._tags_ever_seen |= self._tags_seen
        faces = [face for solid in shifted for face in solid.faces(scene.view)]
        return scene.view.box.mask(*faces) if faces else None

    def _tagged(self, view: View, found: Found) -> dict[Miniature, Place]:
        supports = [solid for solid in self.solids.values() if solid.bears]
        places = {
            miniature: tag_place(view.camera, tag, found[tag.id], tag.z or 0.0, supports)
            for miniature in self.miniatures.values()
            if (tag := miniature.entry.marker) and tag.id in found
        }
        width, depth = view.sheet.board
        return {m: p for m, p in places.items() if 0 <= p.at[0] <= width and 0 <= p.at[1] <= depth}

    def _terrain_sighting(self, solid: Solid) -> TerrainSighting:
        (x, y), tag = solid.place.at, solid.entry.marker
        seen = tag is None or tag.id in self._tags_seen
        return TerrainSighting(
            solid.entry.id, (round(x, 1), round(y, 1)), round(solid.place.angle, 1), seen
        )

    def _tint(self, view: View, pixels: Array) -> Array:
        board = Box.around(view.pixels(view.sheet.outline)).meet(view.box)
        tone = np.array(cv2.mean(board.of(pixels)[::4], board.of(view.in_frame)[::4])[:3])
        if self.first_tone is None:
            self.first_tone = tone
        return np.asarray((tone - self.first_tone) / LEVELS_A_NAT, np.float32)

    def _clear(self, view: View, pictures: Sequence[Picture]) -> Array:
        if not self.lights:
            return view.in_frame
        near: Array = np.zeros(view.box.shape, np.uint8)
        for x, y in view.pixels(self.lights).round().astype(int).tolist():
            cv2.circle(near, (x, y), round(_LED_MM / view.mm), 255, -1)
        lit: Array = np.zeros_like(near)
        for picture in pictures:
            levels = strongest(picture.pixels)
            usual = cv2.mean(levels, view.in_frame)[0]
            lit |= cv2.threshold(levels, min(usual + _DAZZLING, 245), 255, cv2.THRESH_BINARY)[1]
        return np.asarray(view.in_frame & ~(near & cv2.dilate(lit, np.ones((5, 5), np.uint8))))

    def _watched(self, view: View, clear: Array) -> Array:
        """At half size: the board, and where a miniature at its edge leans over."""
        space = np.vstack([view.pixels(view.sheet.outline, z) for z in (0, 40)]) / 2
        small = cv2.threshold(halve(clear), 254, 255, cv2.THRESH_BINARY)[1]
        hull = cv2.convexHull(space.astype(np.float32)).reshape(-1, 2)
        return np.asarray(small & Box(0, 0, *small.shape[::-1]).mask(hull))


def _is_gone(scene: Scene, solid: Solid) -> bool:
    """With its tag unread, a piece is still there if the rest of its top looks as it did."""
    tag, place = solid.entry.marker, solid.place
    assert tag is not None
    paper = placed(
        marker_corners(1.6 * tag.size, tag.at, tag.angle).tolist(), place.at, place.angle
    )
    top, hole = (scene.view.pixels(points, solid.top) for points in (solid.outline, paper))
    return scene.sameness(top, hole) < _TERRAIN_GONE
