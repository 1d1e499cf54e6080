"""Everything on the board, kept up to date from one settled view to the next."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import Array
from calibration.markers import Found
from table.board.fields import Point
from table.board.pieces import ModelEntry
from table.board.sightings import Look
from table.board.table_file import TableFile
from table.vision import corrections
from table.vision.change import Change
from table.vision.clarity import unglared, watched
from table.vision.miniature import SEARCHES, Miniature, Patch
from table.vision.relief import Relief
from table.vision.scene import Scene
from table.vision.survey import Survey, Tagged
from table.vision.tags import tag_place
from table.vision.terrain import Terrain
from table.vision.view import LEVELS_A_NAT, Box, Picture, View

_MOST_UNEXPLAINED = 12
_LARGEST_STRAY = 150.0**2


class Pieces:
    def __init__(self, table: TableFile) -> None:
        self._table = table
        self._unexplained: deque[Box] = deque(maxlen=_MOST_UNEXPLAINED)
        self._strays: deque[Patch] = deque(maxlen=_MOST_UNEXPLAINED)
        self.miniatures = {m.id: Miniature(m, table.deployed_at(m)) for m in table.model}
        self.terrain = Terrain(table.terrain)
        self.lights: tuple[Point, ...] = ()
        self.view: View | None = None
        self.picture: Picture | None = None
        self.surroundings: Array | None = None
        """A coarse picture that reaches past the board, against which arms show."""
        self.first_tone: Array | None = None
        """The board's mean colour in the first view. Paint is remembered in that light."""

    def look(self) -> Look:
        return Look(
            steady=True,
            models=tuple(sighting for m in self._all if (sighting := m.sighting)),
            terrain=self.terrain.sightings(),
            doubts=tuple(m.stand.doubt for m in self._all if m.stand and m.stand.doubt),
        )

    def update(self, view: View, pixels: Array, found: Found) -> None:
        """Take in a settled view, and the markers found in its frame."""
        before, self.view = self.picture, view
        self.picture = now = Picture(pixels, self._tint(view, pixels))
        clear = unglared(view, [now, before] if before else [now], self.lights)
        change = Change(pixels, before.pixels, watched(view, clear)) if before else None
        scene = Scene(view, Relief(view, ()), now, clear, before, change)
        if shifted := self.terrain.follow(scene, found):
            scene.uncharted = view.box.mask(*(f for solid in shifted for f in solid.faces(view)))
        scene.relief = Relief(view, self.terrain.solids.values())
        survey, tagged = Survey(scene, self._all), self._tagged(view, found)
        if before is None:
            survey.begin(tagged)
            # Those that were known before the view was lost may have been moved since.
            survey.look_again([m for m in self._all if m.searches and m.paints], [view.box])
            return
        if shifted:
            self._strays.clear()
        unexplained = sorted(survey.follow(tagged, self._strays), key=lambda box: box.area)
        self._look_again()
        if not shifted:
            self._unexplained.extend(unexplained)
            small = [box for box in unexplained if box.area * view.mm**2 < _LARGEST_STRAY]
            self._strays.extend(map(scene.stray, small[-_MOST_UNEXPLAINED:]))

    def realign(self, view: View, pixels: Array, found: Found) -> None:
        """Take the last frame again, through a better solution of the same camera."""
        old, picture = self.view, self.picture
        self.terrain.reread(view.camera, found)
        if old is None or picture is None:
            return
        self.view, self.picture = view, Picture(pixels, picture.tint)
        self._strays.clear()
        for stand in (miniature.stand for miniature in self._all if miniature.stand):
            at, z = stand.place.at, stand.place.z
            x, y = view.camera.cut(old.camera.project((*at, z)), z)[0].tolist()
            box = stand.under.box.shifted(view.pixels((x, y), z) - old.pixels(at, z), view.box)
            stand.place, stand.under = (
                replace(stand.place, at=(x, y)),
                replace(stand.under, box=box),
            )

    def forget_the_view(self) -> None:
        """The next view will not line up with the last, so each miniature must be found again."""
        self.picture = self.surroundings = None
        self._unexplained.clear()
        self._strays.clear()
        for miniature in self._all:
            if miniature.stand:
                miniature.due = miniature.stand.place.at
                miniature.vanish(hidden=True)

    def expect(self, entry: ModelEntry) -> None:
        miniature = self.miniatures.setdefault(entry.id, Miniature(entry))
        due, stand = self._table.deployed_at(entry), miniature.stand
        there = due and stand and math.dist(due, stand.place.at) < corrections.TAP
        miniature.entry, miniature.due = entry, None if there else due
        if stand is None:
            miniature.searches = 1  # It may have been put down already.
            self._look_again()

    def correct(self, miniature: Miniature, at: Point | None) -> None:
        if at is None:
            miniature.take_off()
            corrections.rule_out(self._all, miniature)
        elif scene := self._still_scene():
            corrections.put_at(scene, self._all, miniature, at)
        else:
            miniature.due = at

    def answer(self, doubt_key: str, miniature: Miniature) -> None:
        for mistaken in self._all:
            if mistaken.stand and mistaken.stand.doubt and mistaken.stand.doubt.key == doubt_key:
                corrections.exchange(self._all, miniature, mistaken)
                return

    @property
    def _all(self) -> Sequence[Miniature]:
        return list(self.miniatures.values())

    def _look_again(self) -> None:
        """One that has vanished may be a thing that was seen to come earlier, and passed over."""
        sought = [m for m in self._all if m.searches and m.stand is None]
        if not sought or not (scene := self._still_scene()):
            return
        view = scene.view
        last = [Box.around(m.figure.core(view, m.last)).meet(view.box) for m in sought if m.last]
        # The older changes stay as they are, so they need searching only once.
        older = self._unexplained if any(m.searches in (1, SEARCHES) for m in sought) else ()
        Survey(scene, self._all).look_again(sought, [*older, *last])
        for miniature in sought:
            miniature.searches = max(miniature.searches - 1, 0)

    def _still_scene(self) -> Scene | None:
        """The last view by itself, as if nothing were known of the bare table."""
        view, picture = self.view, self.picture
        if view is None or picture is None:
            return None
        relief = Relief(view, self.terrain.solids.values())
        return Scene(view, relief, picture, unglared(view, [picture], self.lights))

    def _tagged(self, view: View, found: Found) -> Tagged:
        supports = [solid for solid in self.terrain.solids.values() if solid.bears]
        places = {
            miniature: tag_place(view.camera, tag, found[tag.id], tag.z or 0.0, supports)
            for miniature in self._all
            if (tag := miniature.entry.marker) and tag.id in found
        }
        return {m: p if view.sheet.holds(np.array(p.at)) else None for m, p in places.items()}

    def _tint(self, view: View, pixels: Array) -> Array:
        board = Box.around(view.pixels(view.sheet.outline)).meet(view.box)
        tone = np.array(cv2.mean(board.of(pixels)[::4], board.of(view.in_frame)[::4])[:3])
        if self.first_tone is None:
            self.first_tone = tone
        return np.asarray((tone - self.first_tone) / LEVELS_A_NAT, np.float32)
