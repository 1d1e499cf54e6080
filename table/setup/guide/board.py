"""Step 1: the board and the camera."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from table.board.errors import BadInput
from table.board.fields import Json, Name, PathName, Size
from table.board.naming import tidy
from table.board.pieces import USUAL_BASE
from table.board.reading import Document
from table.board.table_file import BoardEntry
from table.setup.guide import anchors, scenarios
from table.setup.guide.bench import Bench, Edit
from table.setup.guide.mustering import refit
from table.vision.advice import FEWEST_PIXELS_A_BASE
from table.vision.sources import list_cameras

_FRAMING = 1.05
"""Nobody can fill a picture with the board exactly."""


class SetBoard(Edit):
    """Only the keys that are sent change. A `cell` of null takes the grid away."""

    name: Name | None = None
    size: tuple[Size, Size] | None = None
    width: Size | None = None
    depth: Size | None = None
    cell: Size | None = None
    unit: Literal["in", "mm"] | None = None

    def apply(self, bench: Bench) -> None:
        corners, before = anchors.corners(bench), bench.draft.table
        keys = self.model_dump(exclude_unset=True, exclude={"width", "depth"})
        if self.width or self.depth:
            keys["size"] = self.width or before.board.size[0], self.depth or before.board.size[1]
        with bench.draft.editing() as data:
            for key, value in keys.items():
                section = data if key == "name" else data["board"]
                section[key] = tidy(value) if value and key in ("size", "cell") else value
            if keys.keys() & {"size", "cell"}:
                after = Document("The board", data["board"]).check(BoardEntry)
                scenarios.recentre(data, before.board.size, after.size)
                for model, entry in zip(before.model, data.get("model", []), strict=True):
                    refit(entry, before.deployed_at(model), before.board, after)
        bench.measured |= "size" in keys
        if "size" in keys and corners and before.camera.height:
            survey = {"corners": corners, "height": before.camera.height}
            anchors.Survey.model_validate(survey).apply(bench)


class PickCamera(Edit):
    source: PathName | None

    def apply(self, bench: Bench) -> None:
        before = bench.lookout.name if bench.lookout else None
        bench.watch(self.source)
        if trouble := bench.trouble:
            bench.watch(before)
            raise BadInput(trouble)
        with bench.draft.editing() as data:
            if self.source:
                data.setdefault("camera", {})["source"] = _lasting(bench, self.source)
            else:
                data.get("camera", {}).pop("source", None)


class FindCameras(Edit):
    def apply(self, bench: Bench) -> None:
        bench.cameras = list_cameras()


class Turn(Edit):
    """To another picture of a recording."""

    to: Annotated[int, Field(ge=0, le=100_000)]

    def apply(self, bench: Bench) -> None:
        if bench.lookout:
            bench.lookout.turn_to(self.to)


EDITS: dict[str, type[Edit]] = {
    "board": SetBoard,
    "camera": PickCamera,
    "find-cameras": FindCameras,
    "turn": Turn,
}


def view(bench: Bench) -> Json:
    return scenarios.view(bench) | {"sharpness": _sharpness(bench)}


def _lasting(bench: Bench, source: str) -> str:
    """A recording by its full path, so that the file works from any folder."""
    recording = bench.lookout and not bench.lookout.source.live
    return str(Path(source).expanduser().resolve()) if recording else source


def _sharpness(bench: Bench) -> Json | None:
    """The most pixels that a base can have, with the board filling the picture."""
    if not (bench.lookout and bench.lookout.frame):
        return None
    picture, board = sorted(bench.picture().shape[:2]), sorted(bench.draft.table.board.size)
    scale = min(picture[0] / board[0], picture[1] / board[1]) / _FRAMING
    return {"base": USUAL_BASE, "pixels": int(scale * USUAL_BASE), "needed": FEWEST_PIXELS_A_BASE}
