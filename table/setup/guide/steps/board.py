"""Step 1: the board and the camera."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from table.board.errors import BadInput
from table.board.fields import Name, PathName, Size
from table.board.naming import tidy
from table.board.pieces import USUAL_BASE
from table.board.reading import Document
from table.board.table_file import BoardEntry
from table.setup.guide import views
from table.setup.guide.add_models import refit
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps import anchors, scenarios
from table.vision.advice import FEWEST_PIXELS_A_BASE
from table.vision.sources import list_cameras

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
        corners, before = anchors.corners(session), session.draft.table
        keys = self.model_dump(exclude_unset=True, exclude={"width", "depth"})
        if self.width or self.depth:
            keys["size"] = self.width or before.board.size[0], self.depth or before.board.size[1]
        with session.draft.editing() as data:
            for key, value in keys.items():
                section = data if key == "name" else data["board"]
                section[key] = tidy(value) if value and key in ("size", "cell") else value
            if keys.keys() & {"size", "cell"}:
                after = Document("The board", data["board"]).check(BoardEntry)
                scenarios.recentre(data, before.board.size, after.size)
                for model, entry in zip(before.model, data.get("model", []), strict=True):
                    refit(entry, before.deployed_at(model), before.board, after)
        session.measured |= "size" in keys
        if "size" in keys and corners and before.camera.height:
            survey = {"corners": corners, "height": before.camera.height}
            anchors.SurveyAnchors.model_validate(survey).apply(session)


class PickCamera(Edit):
    """Use this camera or recording; with null, use none."""

    source: PathName | None

    def apply(self, session: GuideSession) -> None:
        before = session.guide_camera.name if session.guide_camera else None
        session.watch(self.source)
        if trouble := session.trouble:
            session.watch(before)
            raise BadInput(trouble)
        with session.draft.editing() as data:
            if self.source:
                data.setdefault("camera", {})["source"] = _lasting(session, self.source)
            else:
                data.get("camera", {}).pop("source", None)


class FindCameras(Edit):
    """Look again for the webcams that are plugged in."""

    def apply(self, session: GuideSession) -> None:
        session.cameras = list_cameras()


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


def _lasting(session: GuideSession, source: str) -> str:
    """A recording by its full path, so that the file works from any folder."""
    recording = session.guide_camera and not session.guide_camera.source.live
    return str(Path(source).expanduser().resolve()) if recording else source


def _sharpness(session: GuideSession) -> views.BasePixels | None:
    """The most pixels that a base can have, with the board filling the picture."""
    if not (session.guide_camera and session.guide_camera.frame):
        return None
    picture, board = sorted(session.picture().shape[:2]), sorted(session.draft.table.board.size)
    scale = min(picture[0] / board[0], picture[1] / board[1]) / _FRAMING
    return views.BasePixels(
        base=USUAL_BASE, pixels=int(scale * USUAL_BASE), needed=FEWEST_PIXELS_A_BASE
    )
