"""From frames to looks at the table. This is what the rest of the program calls."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from calibration.camera import Array, Camera
from calibration.markers import Found
from table.board.fields import Point
from table.board.pieces import ModelEntry
from table.board.sightings import Look
from table.board.table_file import TableFile
from table.vision import memory as saving
from table.vision.advice import advise
from table.vision.arms import ArmWatch
from table.vision.clarity import Clarity, is_elsewhere
from table.vision.gate import Gate
from table.vision.mount import Mount
from table.vision.pace import Pace, Step
from table.vision.pieces import Pieces
from table.vision.sources import Frame
from table.vision.view import Sheet, View

_BETWEEN_STILLS = 12.0
"""Seconds: long enough that what lies unmoved in two pictures is no arm."""
_SEARCH_EVERY = 0.5
_LONGEST_BLUR = 3.0
_FAR_KNOCK_MM = 60.0
_PIXELS_A_BASE = 30
_MOST_VIEW_PIXELS = 4e6
_MARGIN_MM = 60.0


class Tracker:
    """Follows the pieces of one table. Use it from one thread at a time."""

    def __init__(self, table: TableFile, folder: Path, memory: bytes | None = None) -> None:
        self._table = table = table.as_seen()
        self._mount = Mount(table, folder)
        self._pieces = (memory and saving.recall(memory, table, self._mount)) or Pieces(table)
        self._pace = Pace()
        self._view: View | None = None
        self._gate: Gate | None = None
        self._arms: ArmWatch | None = None
        self._dark = False
        self._blurred_since: float | None = None
        self._time = self._searched_at = -_BETWEEN_STILLS
        self._look = Look(steady=True, located=False)

    @property
    def camera(self) -> Camera | None:
        return self._view.camera if self._view else None

    def look(self, frame: Frame) -> Look:
        """The table in this frame. While nothing changes, the very same Look is returned."""
        time = self._time + _BETWEEN_STILLS if frame.time is None else frame.time
        if time < self._time:  # another source, with a clock of its own
            self._pace, self._searched_at = Pace(), time - _SEARCH_EVERY
        self._time = time
        gate, arms, camera = self._gate, self._arms, self.camera
        if frame.time is None:
            self._examine(frame.image)
        elif self._pace.dozes(time):
            return self._look
        elif gate and arms and camera and frame.image.shape[1::-1] == camera.lens.size:
            self._watch(gate, arms, frame.image)
        elif time - self._searched_at >= _SEARCH_EVERY:
            self._searched_at = time
            self._examine(frame.image)
        return self._look

    def expect(self, model: ModelEntry) -> None:
        """A summoned model, or one that should now stand at its `at`."""
        if model.marker:
            self._mount.want(model.marker.id)
        self._pieces.expect(model)
        self._publish()

    def correct(self, model_id: str, at: Point | None) -> None:
        """A player says where a model really is, or that it is off the board."""
        if miniature := self._pieces.miniatures.get(model_id):
            self._pieces.correct(miniature, at)
            self._publish()

    def answer(self, doubt_key: str, model_id: str) -> None:
        """A player says who a doubtful miniature is. A doubt that has since lapsed is ignored."""
        if miniature := self._pieces.miniatures.get(model_id):
            self._pieces.answer(doubt_key, miniature)
            self._publish()

    def memory(self) -> bytes:
        """All that has been learnt, for a later Tracker to resume with."""
        return saving.remember(self._table, self._mount, self._pieces)

    def lights(self, points: Sequence[Point]) -> None:
        """Where the table's own LEDs are, so that their light is not taken for a piece."""
        if tuple(points) != self._pieces.lights:
            self._pieces.lights = tuple(points)
            if self._view:
                self._gate = Gate(self._view.camera, self._view.sheet, self._pieces.lights)

    def board_picture(self, image: Array, width_px: int) -> Array | None:
        """The board as if from straight above, its far edge on top. None until it is found."""
        camera = self.camera
        if camera is None or image.shape[1::-1] != camera.lens.size:
            return None
        width, depth = self._table.board.size
        mm = width / width_px
        to_board = np.array([[mm, 0, mm / 2], [0, -mm, depth - mm / 2], [0, 0, 1]])
        maps = camera.ground_maps(to_board, (width_px, max(round(depth / mm), 1)))
        return cv2.remap(image, *maps, cv2.INTER_LINEAR)

    def _watch(self, gate: Gate, arms: ArmWatch, image: Array) -> None:
        thumbnail = gate.thumbnail(image)
        wary = not self._look.steady or bool(self._pieces.lights)
        step = self._pace.step(gate, gate.glance(thumbnail), self._time, wary)
        if step is Step.EXAMINE:
            self._examine(image)
        elif step is Step.CHECK_FOR_ARMS:
            arm = arms.sees_arm(thumbnail, self._time)
            self._pace.checked(self._time, arm)
            if arm and self._look.steady:
                self._publish(steady=False)

    def _examine(self, image: Array) -> None:
        solutions = self._mount.solutions
        found = self._mount.read(image)
        self._aim(afresh=self._mount.solutions != solutions)
        view, gate, arms = self._view, self._gate, self._arms
        if view is None or gate is None or arms is None:
            self._publish(steady=True)
            return
        thumbnail = gate.thumbnail(image)
        self._pace.examined(gate.glance(thumbnail), self._time)
        pixels = view.take(image)
        terrain = self._pieces.terrain.shifted(view.camera, found)
        steady = self._is_clear(view, pixels) and not arms.sees_arm(thumbnail, self._time, terrain)
        if steady:
            self._pieces.surroundings = arms.accept(thumbnail)
            self._pieces.update(view, pixels, found)
            if self._mount.improve(found):
                self._realign(image, found)
        self._publish(steady)

    def _realign(self, image: Array, found: Found) -> None:
        """The camera has not moved but is better known, so the same frame is taken afresh."""
        self._arms = self._pieces.surroundings = None
        self._aim(afresh=False)
        view, gate, arms = self._view, self._gate, self._arms
        assert view and gate and arms
        self._pieces.surroundings = arms.accept(gate.thumbnail(image))
        self._pieces.realign(view, view.take(image), found)

    def _is_clear(self, view: View, pixels: Array) -> bool:
        """Wait out darkness or another scene for good, and a hunting focus for a while."""
        before = self._pieces.picture
        if before is None:
            return True
        now, then = Clarity(pixels), Clarity(before.pixels)
        self._dark = now.is_blank_beside(then) or (
            self._mount.blind and is_elsewhere(pixels, before.pixels, view.in_frame)
        )
        if self._dark or not now.is_blurred_beside(then):
            self._blurred_since = None
            return not self._dark
        if self._blurred_since is None:
            self._blurred_since = self._time
        return abs(self._time - self._blurred_since) > _LONGEST_BLUR

    def _aim(self, afresh: bool) -> None:
        """Make the views that go with the camera, if it has moved."""
        camera, last = self._mount.camera, self._pieces.view
        if camera is self.camera:
            return
        if camera is None:
            self._view = self._gate = self._arms = None
            return
        if last and (afresh or math.dist(camera.position, last.camera.position) > _FAR_KNOCK_MM):
            self._pieces.forget_the_view()
            self._arms = None
        sheet = last.sheet if last and self._pieces.picture else _sheet(self._table, camera)
        self._view = View(camera, sheet)
        self._gate = Gate(camera, sheet, self._pieces.lights)
        if self._arms:
            self._arms.aim(camera)
        else:
            self._arms = ArmWatch(camera, self._table, self._gate.size, self._pieces.surroundings)

    def _publish(self, steady: bool | None = None) -> None:
        view = self._view
        look = replace(
            self._pieces.look() if view else Look(steady=True),
            steady=self._look.steady if steady is None else steady,
            located=view is not None,
            advice=(*self._mount.advice, *(advise(self._table, view, self._dark) if view else ())),
        )
        if look != self._look:
            self._look = look


def _sheet(table: TableFile, camera: Camera) -> Sheet:
    """Fine enough to show the smallest base well, but not much finer than the camera sees."""
    width, depth = table.board.size
    bases = [float(np.min(model.base)) for model in table.model]
    mm = max(
        float(np.clip(min(bases, default=25), 15, 25)) / _PIXELS_A_BASE,
        0.7 / camera.scale_at((width / 2, depth / 2)),
        (width * depth / _MOST_VIEW_PIXELS) ** 0.5,
    )
    return Sheet((width, depth), _MARGIN_MM, mm)
