"""The terrain on the board, followed by its tags."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.markers import Found, marker_corners
from table.board.pieces import TerrainEntry
from table.board.shapes import placed
from table.board.sightings import TerrainSighting
from table.vision.figure import Place
from table.vision.relief import STEP, Solid
from table.vision.scene import Scene
from table.vision.tags import tag_place

_UNMOVED = 1.0, 0.8
_UNSHIFTED = 2.5, 2.0
"""Millimetres and degrees. A piece that moves no further uncovers nothing."""
_GONE = 0.2
"""The sameness of a piece's top, below which it has been taken away."""
_PAPER = 1.6
"""A tag with its white margin, over its black square."""


class Terrain:
    def __init__(self, entries: Sequence[TerrainEntry]) -> None:
        self._entries = entries
        # A piece can stand on a hill that is larger than itself, so those are placed first.
        self._largest_first = sorted(
            entries, key=lambda entry: -cv2.contourArea(np.array(entry.outline, np.float32))
        )
        self._in_sight: set[int] = set()
        self.read: dict[str, Place | None] = {}
        """Where each tag was last read, or None if its piece has since been taken away."""
        self.solids = self._stack(self.read)

    def restore(self, read: Mapping[str, Place | None]) -> None:
        self.read = {e.id: read[e.id] for e in self._entries if e.marker and e.id in read}
        self.solids = self._stack(self.read)

    def reread(self, camera: Camera, found: Found) -> None:
        """Take the tags as they are read now, however little that differs."""
        for entry in self._entries:
            if entry.marker and entry.marker.id in found:
                self.read.pop(entry.id, None)
        self.restore(self._read_tags(camera, found))

    def shifted(self, camera: Camera, found: Found) -> list[Solid]:
        """The old and new places of the pieces whose tags say that they have come or moved."""
        return self._shifted(self._read_tags(camera, found))

    def follow(self, scene: Scene, found: Found) -> list[Solid]:
        """Take in a scene. Returns the old and new places of what has come, moved or gone."""
        read = self._read_tags(scene.view.camera, found)
        for name, solid in self.solids.items():
            tag = solid.entry.marker
            if tag and tag.id not in found and read.get(name) and _is_gone(scene, solid):
                read[name] = None
        shifted = self._shifted(read)
        self.read, self.solids, self._in_sight = read, self._stack(read), set(found)
        return shifted

    def sightings(self) -> tuple[TerrainSighting, ...]:
        solids = (self.solids[entry.id] for entry in self._entries if entry.id in self.solids)
        return tuple(
            TerrainSighting(
                solid.entry.id,
                solid.place.rounded.at,
                solid.place.rounded.angle,
                seen=solid.entry.marker is None or solid.entry.marker.id in self._in_sight,
            )
            for solid in solids
        )

    def _read_tags(self, camera: Camera, found: Found) -> dict[str, Place | None]:
        read = dict(self.read)
        hills: list[Solid] = []
        for entry in self._largest_first:
            if (tag := entry.marker) and tag.id in found:
                rise = entry.height if tag.z is None else tag.z
                old, new = read.get(entry.id), tag_place(camera, tag, found[tag.id], rise, hills)
                read[entry.id] = old if old and old.is_near(new, *_UNMOVED) else new
            if _is_hill(entry) and (place := _place(entry, read, hills)):
                hills.append(Solid(entry, place))
        return read

    def _stack(self, read: Mapping[str, Place | None]) -> dict[str, Solid]:
        solids: dict[str, Solid] = {}
        hills: list[Solid] = []
        for entry in self._largest_first:
            if place := _place(entry, read, hills):
                solids[entry.id] = solid = Solid(entry, place)
                hills += [solid] if _is_hill(entry) else []
        return solids

    def _shifted(self, read: Mapping[str, Place | None]) -> list[Solid]:
        shifted = []
        for entry in self._entries:
            old, new = self.read.get(entry.id), read.get(entry.id)
            if old is not new and not (old and new and old.is_near(new, *_UNSHIFTED)):
                shifted += [Solid(entry, place) for place in (old, new) if place]
        return shifted


def _is_hill(entry: TerrainEntry) -> bool:
    return entry.kind == "hill" and entry.height > STEP


def _place(
    entry: TerrainEntry, read: Mapping[str, Place | None], hills: Sequence[Solid]
) -> Place | None:
    """Until a tag says otherwise, a piece stands where the file says."""
    if entry.id in read or entry.at is None:
        return read.get(entry.id)
    z = max((hill.top for hill in hills if hill.holds(np.array(entry.at))), default=0.0)
    return Place(entry.at, z, entry.angle)


def _is_gone(scene: Scene, solid: Solid) -> bool:
    """With its tag unread, a piece is still there if the rest of its top looks as it did."""
    tag, place = solid.entry.marker, solid.place
    if tag is None or scene.before is None:
        return False
    paper = marker_corners(_PAPER * tag.size, tag.at, tag.angle).tolist()
    shapes = solid.outline, placed(paper, place.at, place.angle)
    top, hole = (scene.view.pixels(points, solid.top) for points in shapes)
    return scene.sameness(top, hole) < _GONE
