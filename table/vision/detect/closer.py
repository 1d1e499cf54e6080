"""A closer look at one miniature, through whichever camera sees it best."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from table.board.fields import Point
from table.vision.detect.detector import Shot, scale_for
from table.vision.detect.network import Network
from table.vision.detect.rim import fit_rims
from table.vision.detect.tiles import Tile
from table.vision.geometry.figure import FigureSize, Place

_CLOSE_UP = 240
_STEP = 5.0
_ROOM = 56.0


class CloserLook:
    """Answers the tracker's questions from the picture that each camera last examined."""

    def __init__(self, shots: Callable[[], Sequence[Shot]], network: Network) -> None:
        self._shots, self._network = shots, network

    def refine(self, figure: FigureSize, places: Sequence[Place]) -> tuple[list[Place], bool]:
        """Better places for a base or a block of them, and whether their rims could be seen."""
        shots = self._seeing(places[0])
        if fits := [fit for shot in shots if (fit := fit_rims(shot, figure, places))]:
            return max(fits, key=lambda fit: fit[0])[1], True
        if len(shots) == len(places) == 1:
            return [self._second_opinion(shots[0], figure, places[0])], False
        return list(places), False

    def close_up(self, figure: FigureSize, place: Place) -> bytes:
        """A JPEG, with a ring drawn round the miniature's base."""
        for shot in self._seeing(place):
            camera, size = shot.view.camera, max(*figure.sides, figure.height)
            ground = camera.cut(camera.project((*place.at, place.z)))
            tile = Tile(camera, ground, FigureSize(3 * size, size), _CLOSE_UP / 3.3 / size)
            if (picture := tile.cut_from(shot.image)) is not None:
                rim = figure.rim(place.angle)[0] * 1.35 + place.at
                ring = tile.pixels(np.column_stack([rim, np.full(len(rim), place.z)]))
                cv2.polylines(
                    picture, [ring.round().astype("i4")], True, (255,) * 3, 2, cv2.LINE_AA
                )
                return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
        return b""

    def could_hide(self, figure: FigureSize, near: Point, reach: float) -> bool:
        """Whether terrain within reach of a point could hide a miniature from every camera."""
        steps = np.arange(-reach, reach + 1, _STEP)
        points = np.stack(np.meshgrid(steps, steps), axis=2).reshape(-1, 2) + near
        for shot in self._shots():
            points = points[shot.landscape.hides(points, 0.9 * figure.height)]
            if len(points):
                points = points[shot.landscape.can_stand(points, 0, figure.radius)]
            if not len(points):
                return False
        return True

    def _second_opinion(self, shot: Shot, figure: FigureSize, place: Place) -> Place:
        """Halfway to where the network finds it in a mirrored tile of its own."""
        view, scale = shot.view, scale_for(figure)
        ground = view.points(view.pixels([place.at], place.z))
        room = FigureSize(max(_ROOM / scale, *figure.sides), max(_ROOM / scale, figure.height))
        tile = Tile(view.camera, ground, room, scale)
        if (picture := tile.cut_from(shot.image)) is None:
            return place
        peaks, _ = self._network.run(shot.exposed(cv2.flip(picture, 1)), tile.tilt)
        if not peaks:
            return place
        pixels = np.array([(picture.shape[1] - 1 - peak.pixel[0], peak.pixel[1]) for peak in peaks])
        steps = view.points(view.pixels(tile.ground(pixels)), place.z) - place.at
        step = min(steps, key=np.linalg.norm)
        x, y = (place.at + step / 2).tolist()
        return replace(place, at=(x, y)) if np.linalg.norm(step) < 0.7 * figure.radius else place

    def _seeing(self, place: Place) -> list[Shot]:
        """The cameras that can see a base, or else all of them; the nearest first."""
        shots = sorted(self._shots(), key=lambda shot: -shot.view.camera.scale_at(place.at))
        point = np.array([place.at])
        return [shot for shot in shots if not shot.landscape.hides(point, place.z)[0]] or shots
