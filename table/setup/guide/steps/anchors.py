"""Step 3: from four tapped corners and a height, to the anchors' exact places."""

from collections.abc import Iterator
from statistics import median
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from calibration.camera import Array, CalibrationError, Camera
from calibration.flaws import edge_width, glare_share
from calibration.lens_file import read_lens
from calibration.markers import Found
from calibration.mat_edges import snapped
from calibration.pose import Rig
from calibration.surveying import Laid, board_corners, find_anchors, in_order, survey_anchors
from table.board.errors import BadInput
from table.board.fields import Json, Point, Size
from table.board.naming import tidy
from table.board.table_file import TableFile
from table.setup.guide import views
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps.markers import ANCHOR_IDS, ANCHOR_SIZE
from table.vision.advice import advise

FEWEST_ANCHORS = 3

_LOWEST_LENS = 150.0
_OUT_OF_VIEW = 0.25
"""How far outside the picture a corner may be guessed, as a share of its side."""
_SIZE_SLACK = 0.08
"""White bleeds into black, so a small marker can look this much smaller."""
_HEIGHT_SLACK = 0.08
_MOST_GLARE = 0.005
_WIDEST_EDGE = 4.5, 3.0
"""Pixels and millimetres. An edge that is wider than both is blurred."""
_GRID_MM = 152.4
_POINTS_A_LINE = 9

_Coordinate = Annotated[float, Field(ge=-20_000, le=20_000)]
Pixel = tuple[_Coordinate, _Coordinate]


class SurveyAnchors(Edit):
    """Work out where the anchors lie, from the board's tapped corners and the camera's height."""

    corners: Annotated[list[Pixel], Field(min_length=4, max_length=4)]
    height: Size
    snap: bool = False
    """Move each corner onto the mat's own, if that is close by."""

    def apply(self, session: GuideSession) -> None:
        if self.height < _LOWEST_LENS:
            raise BadInput("That is too low for a camera. Check the height and its unit.")
        table, seen = session.draft.table, _anchors_in_view(session)
        size = np.array(session.picture().shape[1::-1])
        if (np.abs(np.array(self.corners) / size - 0.5) > 0.5 + _OUT_OF_VIEW).any():
            raise BadInput("A corner is outside the picture. Raise the camera, and tap them again.")
        try:
            taps = in_order(np.array(self.corners), table.board.size, seen)
            taps = snapped(session.picture(), taps) if self.snap else taps
            anchors = self._anchors(session, taps, seen) if len(seen) >= FEWEST_ANCHORS else []
        except CalibrationError as error:
            raise BadInput(f"The corners: {error}.") from None
        except (ValueError, cv2.error):  # The solver can find no camera at all.
            raise BadInput(
                "No camera sees this board with those corners. Tap them again."
            ) from None
        with session.draft.editing() as data:
            data["anchor"] = anchors
            corners = None if anchors else tidy(taps.tolist())
            data.setdefault("camera", {}).update(height=tidy(self.height), corners=corners)
        session.examine()
        session.taps, session.tapped_with = taps, session.camera

    def _anchors(self, session: GuideSession, taps: Array, seen: Found) -> list[Json]:
        table, size = session.draft.table, session.picture().shape[1::-1]
        lens = read_lens(session.draft.folder / table.camera.lens) if table.camera.lens else None
        rig = Rig(size, self.height, lens and lens.resized(size))
        sizes = {key: _printed_size(session, key) for key in seen}
        laid = survey_anchors(rig, table.board.size, taps, seen, sizes)
        if _is_misprinted(median(one.size / sizes[key] for key, one in laid.items())):
            sizes = {key: one.size for key, one in laid.items()}
            laid = survey_anchors(rig, table.board.size, taps, seen, sizes)
        return [_entry(key, laid[key], sizes[key]) for key in sorted(laid)]


EDITS: dict[str, type[Edit]] = {"survey": SurveyAnchors}


def corners(session: GuideSession) -> list[Point] | None:
    """As they were tapped; or, once the camera has moved, where it now has them."""
    pixels = session.taps
    if session.camera and (pixels is None or session.camera is not session.tapped_with):
        pixels = pixels_of(session.camera, board_corners(session.draft.table.board.size))
    return None if pixels is None else [(x, y) for x, y in pixels.round(2).tolist()]


def view(session: GuideSession) -> views.AnchorsStepView:
    if not (session.guide_camera and session.guide_camera.frame):
        return views.AnchorsStepView(fit=None)
    table, camera, seen = session.draft.table, session.camera, _anchors_in_view(session)
    lines = [tidy(pixels_of(camera, line).tolist()) for line in _grid(table)] if camera else []
    fit = views.BoardFit(
        corners=corners(session),
        anchors=[
            views.SeenMarker(id=key, outline=tidy(seen[key].tolist())) for key in sorted(seen)
        ],
        missing=sorted(_usual_markers(session) - seen.keys()),
        anchored=bool(table.anchor),
        lines=lines,
        faults=dict(_faults(session, camera, seen)) if camera else {},
        advice=list(advise(table, camera)) if camera else [],
    )
    return views.AnchorsStepView(fit=fit)


def _anchors_in_view(session: GuideSession) -> Found:
    table = session.draft.table
    usual = _usual_markers(session)
    wanted = usual | {*ANCHOR_IDS} - {*session.markers_in_use()}
    grey = cv2.cvtColor(session.picture(), cv2.COLOR_BGR2GRAY)
    return find_anchors(grey, table.markers.dictionary, wanted, usual)


def _usual_markers(session: GuideSession) -> set[int]:
    """The anchors that the file came with, or else the four that are printed, and any found."""
    laid = {anchor.marker for anchor in session.draft.table.anchor}
    return laid | set(session.draft.anchor_sizes or ANCHOR_IDS[:4])


def _entry(marker: int, laid: Laid, size: float) -> Json:
    return {"marker": marker, "size": tidy(size), "at": tidy(laid.at), "angle": tidy(laid.angle)}


def _printed_size(session: GuideSession, marker: int) -> float:
    return session.draft.anchor_sizes.get(marker, ANCHOR_SIZE)


def _is_misprinted(scale: float) -> bool:
    return abs(scale - 1) > _SIZE_SLACK


def pixels_of(camera: Camera, points: Array) -> Array:
    return camera.project(np.column_stack([points, np.zeros(len(points))]))


def _grid(table: TableFile) -> Iterator[Array]:
    """The board's edges, and its cells or a line every six inches. A lens bends each."""
    size, pitch = np.array(table.board.size), table.board.cell or _GRID_MM
    for along, across in (np.eye(2), np.eye(2)[::-1]):
        side = size @ across
        for offset in [*np.arange(0, side - pitch / 10, pitch), side]:
            yield np.linspace(offset * across, offset * across + size * along, _POINTS_A_LINE)


def _faults(session: GuideSession, camera: Camera, seen: Found) -> Iterator[tuple[str, float]]:
    """What is amiss, each with its measure."""
    table, image = session.draft.table, session.picture()
    glare = glare_share(image, pixels_of(camera, board_corners(table.board.size)))
    if glare > _MOST_GLARE:
        yield "glare", glare
    if seen:
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        pixels = median(edge_width(grey, marker) for marker in seen.values())
        blur = pixels / camera.scale_at(np.divide(table.board.size, 2))
        if pixels > _WIDEST_EDGE[0] and blur > _WIDEST_EDGE[1]:
            yield "blur", blur
    scales = [anchor.size / _printed_size(session, anchor.marker) for anchor in table.anchor]
    if scales and _is_misprinted(median(scales)):
        yield "size", median(scales)
    height = float(camera.position[2])
    if table.camera.height and abs(height / table.camera.height - 1) > _HEIGHT_SLACK:
        yield "height", height
