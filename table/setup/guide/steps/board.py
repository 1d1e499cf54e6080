"""Step 1: the board and the camera."""

import contextlib
import math
from typing import Annotated, Literal

from pydantic import Field

from table.board.errors import BadInput
from table.board.fields import Json, Name, PathName, Point, Size
from table.board.naming import tidy
from table.board.pieces import USUAL_BASE
from table.board.reading import typed_path, unquoted
from table.game.pictures.agreed import set_agreed
from table.rules.engine.words import counted
from table.setup.guide import views
from table.setup.guide.changes import Layout, clear_for, put_back
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps import anchors, maps, scenarios
from table.vision.advice import FEWEST_PIXELS_A_BASE
from table.vision.sources.webcams import list_cameras, no_webcam_advice

_FRAMING = 1.05
"""Nobody can fill a picture with the board exactly."""


class SetBoard(Edit):
    """Change the table's name or its board. Only the keys that are sent change.

    A `cell` of null takes the grid away.
    """

    name: Name | None = None
    size: tuple[Size, Size] | None = None
    width: Size | None = None
    depth: Size | None = None
    cell: Size | None = None
    unit: Literal["in", "mm"] | None = None

    def apply(self, session: GuideSession) -> None:
        draft, old = session.draft, session.draft.table.board
        keys = self.model_dump(exclude_unset=True, exclude={"width", "depth"})
        with draft.editing() as data:
            data |= {"name": keys["name"]} if "name" in keys else {}
            data["board"] |= {"unit": self.unit} if self.unit else {}
        size = self.size
        if self.width or self.depth:
            size = self.width or old.size[0], self.depth or old.size[1]
        board = {"size": tidy(size)} if size else {}
        if "cell" in keys:
            if not self.cell and scenarios.needs_grid(draft.table):
                raise BadInput("These rules need a grid. Pick others first.")
            board["cell"] = self.cell and tidy(self.cell, 2)
        if board and maps.has_map(draft.table):
            board = maps.in_proportion(session, board, self.width, self.depth)
        if "cell" in board:
            draft.note(cell=board["cell"])
        if board:
            draft.note(measured=draft.notes.measured or "size" in board)
            _change_board(session, board)


class PickCamera(Edit):
    """Use this camera or recording; with null, use none."""

    source: PathName | None

    def apply(self, session: GuideSession) -> None:
        before, source = session.source, unquoted(self.source or "")
        session.watch(source or None)
        if trouble := session.trouble:
            session.watch(before)
            raise BadInput(trouble)
        name_camera(session)


class FindCameras(Edit):
    """Look again for the webcams that are plugged in."""

    def apply(self, session: GuideSession) -> None:
        session.cameras = list_cameras()
        if not session.cameras:
            raise BadInput(no_webcam_advice())
        session.remark = f"Found {counted(len(session.cameras), 'webcam')}."


class SeekPicture(Edit):
    """Show another picture of a recording."""

    to: Annotated[int, Field(ge=0, le=100_000)]

    def apply(self, session: GuideSession) -> None:
        if session.guide_camera:
            session.guide_camera.seek(self.to)


EDITS: dict[str, type[Edit]] = {
    "board": SetBoard,
    "camera": PickCamera,
    "find-cameras": FindCameras,
    "turn": SeekPicture,
}


def view(session: GuideSession) -> views.BoardStepView:
    return views.BoardStepView(**dict(scenarios.view(session)), sharpness=_sharpness(session))


def name_camera(session: GuideSession) -> None:
    """Put the session's camera in the draft. A recording has its full path, for any folder."""
    source = session.source
    if source and session.guide_camera and not session.guide_camera.source.live:
        source = str(typed_path(source).resolve())
        # The players picked it themselves, so they need not be asked before phones see it.
        with contextlib.suppress(BadInput):
            set_agreed([source], True)
    with session.draft.editing() as data:
        if source or "camera" in data:
            data.setdefault("camera", {})["source"] = source


def _change_board(session: GuideSession, keys: Json) -> None:
    """The mat is the same, so a new size is laid between the same corners."""
    draft, before, corners = session.draft, Layout.of(session), anchors.corners(session)
    clear_for(session, keys)
    if corners and draft.table.board.size != before.table.board.size:
        # A board is turned to suit its size. A width alone must not leave it turned for good.
        turned_to = draft.notes.turned_to
        if turned_to and _nearest(corners, turned_to) == 0:
            corners = corners[-1:] + corners[:-1]
        survey = {"corners": corners, "height": before.table.camera.height}
        anchors.SurveyAnchors.model_validate(survey).apply(session)
        first = (anchors.corners(session) or corners)[0]
        draft.note(turned_to=first if _nearest(corners, first) else None)
    put_back(session, before)


def _nearest(corners: list[Point], pixel: Point) -> int:
    return min(range(len(corners)), key=lambda index: math.dist(corners[index], pixel))


def _sharpness(session: GuideSession) -> views.BasePixels | None:
    """The most pixels that a base can have, with the board filling the picture."""
    if not (session.guide_camera and session.guide_camera.frame):
        return None
    picture, board = sorted(session.picture().shape[:2]), sorted(session.draft.table.board.size)
    scale = min(picture[0] / board[0], picture[1] / board[1]) / _FRAMING
    return views.BasePixels(
        base=USUAL_BASE, pixels=int(scale * USUAL_BASE), needed=FEWEST_PIXELS_A_BASE
    )
