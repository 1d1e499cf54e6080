"""The terrain on the board, followed by its tags."""

from collections.abc import Callable, Mapping, Sequence

import cv2
import numpy as np

from calibration.camera import Array, Camera
from calibration.markers import Found, marker_corners
from table.board.pieces import TerrainEntry
from table.board.shapes import placed
from table.board.sightings import TerrainSighting
from table.vision.geometry.figure import Place
from table.vision.geometry.rectified import Rectifier
from table.vision.geometry.tags import tag_place
from table.vision.geometry.terrain_solids import STEP, Solid

_UNMOVED = 1.0, 0.8
_UNSHIFTED = 2.5, 2.0
"""Millimetres and degrees. A piece that moves no further uncovers nothing."""
_AGREED = 6.0, 4.0
"""Two cameras can differ by this much about a piece that has not moved."""
_GONE = 0.2
"""The sameness of a piece's top, below which it has been taken away."""
_PAPER = 1.6
"""A tag with its white margin, over its black square."""


class Terrain:
    """Where each piece stands. All the cameras share one."""

    def __init__(self, entries: Sequence[TerrainEntry]) -> None:
        self._entries = entries
        # A piece can stand on a hill that is larger than itself, so those are placed first.
        self._largest_first = sorted(
            entries, key=lambda entry: -cv2.contourArea(np.array(entry.outline, np.float32))
        )
        self._in_sight: dict[int, set[int]] = {}
        """The tags that each camera last read."""
        self._read_by: dict[str, int] = {}
        self.read: dict[str, Place | None] = {}
        """Where each tag was last read, or None if its piece has since been taken away."""
        self.solids = self._stack(self.read)

    def restore(self, read: Mapping[str, Place | None]) -> None:
        self.read = {e.id: read[e.id] for e in self._entries if e.marker and e.id in read}
        self.solids = self._stack(self.read)

    def reread(self, camera: Camera, found: Found, number: int = 0) -> None:
        """Take the tags as camera `number` reads them now, however little that differs."""
        for entry in self._entries:
            if entry.marker and entry.marker.id in found:
                self.read.pop(entry.id, None)
        self.restore(self._read_tags(camera, found, number))

    def shifted(self, camera: Camera, found: Found, number: int) -> list[Solid]:
        """The old and new places of the pieces whose tags say that they have come or moved."""
        return self._shifted(self._read_tags(camera, found, number))

    def follow(
        self, view: Rectifier, found: Found, number: int, sameness: Callable[[Array, Array], float]
    ) -> None:
        """Take in one camera's tags. `sameness` says how a polygon, less a hole, has kept."""
        read = self._read_tags(view.camera, found, number)
        self._in_sight[number] = set(found)
        in_sight = set().union(*self._in_sight.values())
        for name, solid in self.solids.items():
            tag = solid.entry.marker
            unread = tag and tag.id not in in_sight and read.get(name)
            if unread and sameness(*_top_and_tag(view, solid)) < _GONE:
                read[name] = None
        self._read_by |= {name: number for name in read if read[name] is not self.read.get(name)}
        if read != self.read:
            self.read, self.solids = read, self._stack(read)

    def sightings(self) -> tuple[TerrainSighting, ...]:
        solids = (self.solids[entry.id] for entry in self._entries if entry.id in self.solids)
        in_sight = set().union(*self._in_sight.values())
        return tuple(
            TerrainSighting(
                solid.entry.id,
                solid.place.rounded.at,
                solid.place.rounded.angle,
                seen=solid.entry.marker is None or solid.entry.marker.id in in_sight,
            )
            for solid in solids
        )

    def _read_tags(self, camera: Camera, found: Found, number: int) -> dict[str, Place | None]:
        read = dict(self.read)
        hills: list[Solid] = []
        for entry in self._largest_first:
            if (tag := entry.marker) and tag.id in found:
                rise = entry.height if tag.z is None else tag.z
                old, new = read.get(entry.id), tag_place(camera, tag, found[tag.id], rise, hills)
                slack = _UNMOVED if self._read_by.get(entry.id, number) == number else _AGREED
                read[entry.id] = old if old and old.is_near(new, *slack) else new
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


def _top_and_tag(view: Rectifier, solid: Solid) -> list[Array]:
    """With its tag unread, a piece is still there if the rest of its top looks as it did."""
    tag, place = solid.entry.marker, solid.place
    assert tag is not None
    paper = marker_corners(_PAPER * tag.size, tag.at, tag.angle).tolist()
    shapes = solid.outline, placed(paper, place.at, place.angle)
    return [view.pixels(points, solid.top) for points in shapes]
