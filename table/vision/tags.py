"""From a tag's corners to the place of the piece that carries it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import Array, Camera
from calibration.markers import Found, marker_corners
from table.board.pieces import Tag, TerrainEntry
from table.vision.figure import Place
from table.vision.relief import STEP, Solid

_UNMOVED_MM, _UNMOVED_DEGREES = 1.0, 0.8


def tag_place(
    camera: Camera, tag: Tag, corners: Array, rise: float, supports: Sequence[Solid]
) -> Place:
    """The place of a piece whose tag lies `rise` above its foot, on a support or on the table.

    Only x, y and the angle are solved, since a small square says little of its height or tilt.
    """
    own = marker_corners(tag.size, tag.at, tag.angle) @ [1, 1j]
    ground, under, lens = camera.cut(corners), camera.position[:2], camera.position[2]

    def place_on(z: float) -> Place:
        seen = (under + (ground - under) * (1 - (z + rise) / lens)) @ [1, 1j]
        turn = np.angle(np.vdot(own - own.mean(), seen - seen.mean()))
        at = seen.mean() - own.mean() * np.exp(1j * turn)
        return Place((float(at.real), float(at.imag)), z, math.degrees(turn))

    for support in sorted(supports, key=lambda solid: -solid.top):
        place = place_on(support.top)
        if support.holds(np.array(place.at)):
            return place
    return place_on(0.0)


def place_terrain(
    camera: Camera, entries: Sequence[TerrainEntry], found: Found, old: Mapping[str, Solid]
) -> dict[str, Solid]:
    """Every piece that is on the board. One that has not moved is the very same Solid."""
    solids: dict[str, Solid] = {}
    hills: list[Solid] = []
    # A piece can stand on a hill that is larger than itself.
    for entry in sorted(entries, key=lambda entry: -cv2.contourArea(np.array(entry.outline, "f4"))):
        solid, tag = old.get(entry.id), entry.marker
        if tag and tag.id in found:
            rise = entry.height if tag.z is None else tag.z
            place = tag_place(camera, tag, found[tag.id], rise, hills)
            if solid is None or _has_moved(solid.place, place):
                solid = Solid(entry, place)
        elif solid and not tag:
            z = max((hill.top for hill in hills if hill.holds(np.array(entry.at))), default=0.0)
            solid = solid if z == solid.place.z else Solid(entry, replace(solid.place, z=z))
        if solid:
            solids[entry.id] = solid
            if entry.kind == "hill" and entry.height > STEP:
                hills.append(solid)
    return {entry.id: solids[entry.id] for entry in entries if entry.id in solids}


def _has_moved(old: Place, new: Place) -> bool:
    turned = abs((new.angle - old.angle + 180) % 360 - 180)
    return math.dist(old.at, new.at) > _UNMOVED_MM or turned > _UNMOVED_DEGREES or old.z != new.z
