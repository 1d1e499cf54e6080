"""Measures a lens from views of a board."""

from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from calibration.boards import Board, Sighting
from calibration.camera import Array, CalibrationError
from calibration.lens_file import LensFile

FEWEST_VIEWS = 3
MOST_VIEWS = 60

_ENOUGH_VIEWS, _ENOUGH_COVERAGE = 15, 0.8
_ROUGH_VIEWS, _ROUGH_COVERAGE = 8, 0.6
_SIZE_SLACK = 2
_COVERAGE_CELLS = (32, 18)
_SAME_VIEW = 0.02
"""Of the picture's width, as are the next two."""
_MOVING = 0.004
_WORST_RMS = 0.002
_WORST_DOUBT = 0.05
"""The focal length's standard deviation, as a share of it."""
_LEAST_TILT = 8.0
"""Degrees from facing the camera, in the view that leans most."""


class ViewVerdict(StrEnum):
    USED = "used"
    NO_BOARD = "too little of the board is in sight"
    OTHER_SIZE = "it is not the size of the first picture"
    MOVING = "the board is moving"
    SEEN_BEFORE = "it is too like an earlier view"


@dataclass(frozen=True)
class _Fit:
    lens: LensFile
    doubt: float
    tilt: float
    errors: Array


class LensSurvey:
    """Collects the usable views, one picture at a time."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._size = (0, 0)
        self._last: Sighting | None = None
        self._covered = np.zeros(_COVERAGE_CELLS[::-1], np.uint8)
        self.views: list[Sighting] = []

    @property
    def coverage(self) -> float:
        """The share of the picture that the board has been seen in."""
        return float(self._covered.mean())

    @property
    def enough(self) -> bool:
        covered = len(self.views) >= _ENOUGH_VIEWS and self.coverage >= _ENOUGH_COVERAGE
        return covered or len(self.views) >= MOST_VIEWS

    @property
    def rough(self) -> bool:
        """Distortion that is fitted to a part of the picture can run wild in the rest."""
        return self.coverage < _ROUGH_COVERAGE or len(self.views) < _ROUGH_VIEWS

    @property
    def barest(self) -> str:
        """The ninth of the picture where the board has been seen least."""
        ninths = cv2.resize(self._covered * 255, (3, 3), interpolation=cv2.INTER_AREA)
        row, column = divmod(int(ninths.argmin()), 3)
        words = ("top", "", "bottom")[row], ("left", "", "right")[column]
        return " ".join(words).strip() or "middle"

    def add(self, image: Array, filmed: bool = False) -> ViewVerdict:
        """A `filmed` board must have held still since the picture before, or it is blurred."""
        size = image.shape[1], image.shape[0]
        if not self.views:
            self._size = size
        elif np.abs(np.subtract(size, self._size)).max() > _SIZE_SLACK:
            return ViewVerdict.OTHER_SIZE
        seen = self._board.find(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
        before, self._last = self._last, seen
        if seen is None:
            return ViewVerdict.NO_BOARD
        if filmed and (before is None or _shift(before, seen) > _MOVING * size[0]):
            return ViewVerdict.MOVING
        if any(_shift(view, seen) < _SAME_VIEW * size[0] for view in self.views):
            return ViewVerdict.SEEN_BEFORE
        self.views.append(seen)
        cells = (seen.pixels * _COVERAGE_CELLS / size).astype(np.int32)
        cv2.fillConvexPoly(self._covered, cv2.convexHull(cells), 1)
        return ViewVerdict.USED

    def solve(self) -> LensFile:
        if len(self.views) < FEWEST_VIEWS:
            raise CalibrationError(
                f"a lens needs {FEWEST_VIEWS} different views of the board, and there were "
                f"{len(self.views)}; check the board's options, and show it in more places"
            )
        fit = self._fit(self.views)
        worst = max(3 * float(np.median(fit.errors)), 0.5)
        sharp = [view for view, error in zip(self.views, fit.errors, strict=True) if error <= worst]
        if FEWEST_VIEWS <= len(sharp) < len(self.views):
            fit = self._fit(sharp)
        if fault := _fault(fit):
            raise _implausible(fault)
        return fit.lens

    def _fit(self, views: list[Sighting]) -> _Fit:
        width, height = self._size
        guess = np.array([[width, 0, width / 2], [0, width, height / 2], [0, 0, 1]], float)
        flags = cv2.CALIB_USE_INTRINSIC_GUESS
        points, pixels = [view.points for view in views], [view.pixels for view in views]
        try:
            rms, matrix, terms, turns, _, doubts, _, errors = cv2.calibrateCameraExtended(
                points, pixels, self._size, guess, np.zeros(5), flags=flags
            )
            (fx, _, cx), (_, fy, cy), _ = np.round(matrix, 2).tolist()
            lens = LensFile(
                size=self._size,
                fx=fx,
                fy=fy,
                cx=cx,
                cy=cy,
                distortion=tuple(np.ravel(terms).round(6).tolist()),
                rms=round(rms, 3),
            )
        except (cv2.error, ValueError):
            raise _implausible("no lens fits these views") from None
        facing = min(abs(float(cv2.Rodrigues(turn)[0][2, 2])) for turn in turns)
        tilt = np.degrees(np.arccos(min(facing, 1)))
        return _Fit(lens, float(np.ravel(doubts)[0]) / fx, float(tilt), np.ravel(errors))


def _shift(first: Sighting, second: Sighting) -> float:
    """How far the corners that are in both have moved, in pixels."""
    same = (first.points[:, None] == second.points[None]).all(axis=2).nonzero()
    moves = np.linalg.norm(first.pixels[same[0]] - second.pixels[same[1]], axis=1)
    return float(moves.mean()) if len(moves) else np.inf


def _fault(fit: _Fit) -> str | None:
    lens, (width, height) = fit.lens, fit.lens.size
    if lens.rms > max(_WORST_RMS * width, 1.5):
        return f"the corners miss the best lens by {lens.rms:.1f} pixels"
    if fit.tilt < _LEAST_TILT or not fit.doubt < _WORST_DOUBT:
        return "the views are too alike to fix the focal length"
    if not 0.2 < lens.fx / max(lens.size) < 10 or not 0.7 < lens.fx / lens.fy < 1.4:
        return f"no webcam has focal lengths of {lens.fx:.0f} and {lens.fy:.0f} pixels"
    if abs(lens.cx / width - 0.5) > 0.2 or abs(lens.cy / height - 0.5) > 0.2:
        return "the lens's centre came out far from the picture's"
    return None


def _implausible(fault: str) -> CalibrationError:
    return CalibrationError(
        f"{fault}; keep the board flat and the focus fixed, and tilt the board about 30 degrees "
        "in different directions"
    )
