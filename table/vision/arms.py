"""Telling an arm over the board from shadows, lamps and things left lying there.

An arm hides the table's pattern, is thicker and smoother than a miniature, and comes from outside.
"""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.camera import Array, Camera
from table.board.fields import Point
from table.board.table_file import TableFile
from table.vision.change import tone_curve
from table.vision.relief import Solid
from table.vision.view import LEVELS_A_NAT, Sheet, View

_MM = 4.0
_MARGIN = 130.0
_WRIST, _TAPE = 36.0, 20.0
_SMOOTH = 0.25
_LEAST_SMOOTH = 0.15
_LEAST_OVER_THE_BOARD = 1000.0
"""Square millimetres: a few fingers."""
_HAND, _FOREARM = 11000.0, 22000.0
"""Square millimetres: twice a playing card, and more than the largest monster covers."""
_BESIDE, _BARE_WRIST = 24.0, 48.0
_LONGEST_STILL = 10.0
"""Seconds. What reaches over the board and lies dead still for longer is a book or a box."""
_STILL_LEVELS = 0.05 * LEVELS_A_NAT
_WINDOW = (7, 7)
_SQUARE = np.ones((3, 3), np.uint8)
_AXES = np.array([[1, 1, 1], [0, -2, 2], [2, -1, -1]], np.float32) / 3 / LEVELS_A_NAT


def arm_sheet(board: Point) -> Sheet:
    return Sheet(board, _MARGIN, _MM)


class ArmWatch:
    """Compares thumbnails with the last two that were taken to be free of arms.

    With only one, an arm that once slipped through would seem to be there ever after.
    """

    def __init__(
        self, camera: Camera, table: TableFile, thumbnail: tuple[int, int], reference: Array | None
    ) -> None:
        self._free: deque[Array] = deque([] if reference is None else [reference], maxlen=2)
        self._lying: tuple[float, Array] | None = None
        self._sheet, self._thumbnail = arm_sheet(table.board.size), thumbnail
        widths = ((float(np.max(model.base)), model.height) for model in table.model)
        largest = max((width * (width + height) for width, height in widths), default=0.0)
        self._monster = min(2 * largest, _FOREARM)
        """What the largest model could cover, with its wings and the place that it has left."""
        self.aim(camera)

    def aim(self, camera: Camera) -> None:
        self._view = view = View(camera, self._sheet, self._thumbnail)
        board: Array = view.box.mask(view.pixels(view.sheet.outline)) & view.in_frame
        self._board = board
        inner: Array = cv2.erode(view.in_frame, _SQUARE, iterations=2, borderValue=(0,))
        self._outside = (view.in_frame & ~inner) > 0
        self._beside = cv2.dilate(board, _SQUARE, iterations=round(_BESIDE / _MM)) == 0

    def sees_arm(self, thumbnail: Array, time: float, moved: Sequence[Solid] = ()) -> bool:
        """`moved` is terrain that has come or gone, which is large but is no arm."""
        now = self._view.take(thumbnail)
        ignored = self._view.box.mask(*(face for s in moved for face in s.faces(self._view)))
        arm = None
        for before in self._free:
            if (arm := self._find(now, before, ignored)) is None:
                break
        if arm is None:
            return False
        lying = self._lying
        if lying is None or max(cv2.mean(cv2.absdiff(now, lying[1]), arm)) > _STILL_LEVELS:
            self._lying = lying = time, now
        return abs(time - lying[0]) <= _LONGEST_STILL

    def accept(self, thumbnail: Array) -> Array:
        """This is the table with no arm over it. Returns the picture that is kept of it."""
        self._free.appendleft(self._view.take(thumbnail))
        self._lying = None
        return self._free[0]

    def _find(self, now: Array, before: Array, ignored: Array) -> Array | None:
        before = cv2.LUT(before, tone_curve(now, before, self._view.in_frame))
        new, old = (cv2.transform(picture.astype(np.float32), _AXES) for picture in (now, before))
        # A view repeats the picture's edge outwards, so a hand that the edge cuts is still thick.
        hidden: Array = _hidden(new, old) & ~ignored
        hidden = cv2.morphologyEx(hidden, cv2.MORPH_CLOSE, _SQUARE, iterations=2)
        # A crowd of miniatures can be as thick as a hand, but is never as smooth.
        rough = cv2.morphologyEx(new[..., 0], cv2.MORPH_GRADIENT, _SQUARE) > _SMOOTH
        smooth = _thicker_than(hidden * ~rough, _TAPE)
        thick = _thicker_than(hidden, _WRIST) & cv2.dilate(smooth, _SQUARE, iterations=3)
        # Skin on bare wood can leave a gap between hand and sleeve.
        limbs = cv2.dilate(_thicker_than(hidden, _TAPE), _SQUARE, iterations=3)
        count, labels = cv2.connectedComponents(limbs)
        palms, fingers = (
            np.bincount(labels[part > 0], minlength=count) * _MM**2
            for part in (thick & self._view.in_frame, hidden & self._board)
        )
        fingers[0] = 0
        sleeves = np.isin(labels, labels[self._outside & (thick > 0)]).astype(np.uint8)
        cuffs = cv2.dilate(sleeves, _SQUARE, iterations=round(_BARE_WRIST / _MM)) > 0
        for label in np.flatnonzero(np.minimum(palms, fingers) > _LEAST_OVER_THE_BOARD):
            reach = labels == label
            limb: Array = reach * (hidden & self._view.in_frame)
            sleek = cv2.mean(smooth, limb)[0] > _LEAST_SMOOTH * 255
            if sleek and self._reaches_in(reach, limb, cuffs) and _has_come(limb, new, old):
                return limb
        return None

    def _reaches_in(self, reach: Array, limb: Array, cuffs: Array) -> bool:
        """From the picture's edge, or from beside the board if the rest matches the table."""
        area, beside = (cv2.countNonZero(part) * _MM**2 for part in (limb, limb * self._beside))
        more_than_a_model = area > self._monster or beside > _LEAST_OVER_THE_BOARD
        return bool(
            (more_than_a_model and reach[self._outside].any())
            or (more_than_a_model and area > _HAND / 2 and reach[cuffs].any())
            or (area > _HAND and beside > _LEAST_OVER_THE_BOARD)
            or (area > _FOREARM and reach[self._beside].any())
        )


def _thicker_than(mask: Array, millimetres: float) -> Array:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(millimetres / _MM),) * 2)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, disc)


def _has_come(blob: Array, new: Array, old: Array) -> bool:
    """A thing that has just gone leaves the same blob, but its outline is in the old picture."""
    outline = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, _SQUARE)
    now, before = (
        sum(cv2.mean(cv2.morphologyEx(cv2.blur(p, (5, 5)), cv2.MORPH_GRADIENT, _SQUARE), outline))
        for p in (new, old)
    )
    return now > 0.9 * before


def _hidden(new: Array, old: Array) -> Array:
    """255 where the table is covered, and not merely in another light."""
    brighter, red, blue = cv2.split(cv2.blur(new - old, (3, 3)))
    colour = cv2.magnitude(red, blue)
    first, second = (picture[..., 0] - cv2.blur(picture[..., 0], (5, 5)) for picture in (new, old))
    both, one, other = (
        cv2.blur(a * b, _WINDOW) for a, b in ((first, second), (first, first), (second, second))
    )
    noise = float(np.median((one + other - 2 * both)[::3, ::3])) + 1e-5
    kept = both / np.sqrt((one + noise / 2) * (other + noise / 2))
    unlike_shadow = (
        (colour > 0.07 + 0.12 * np.abs(brighter)) | (brighter > 0.25) | (brighter < -1.0)
    )
    wiped = (other > 3 * noise) & (both < 0.25 * other) & (np.abs(brighter) + colour > 0.06)
    return np.asarray(((unlike_shadow | wiped) & (kept < 0.55)).astype(np.uint8) * 255)
