"""The state that the guide's steps share, and the base class of their edits."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from calibration.camera import Array, Camera
from table.board.errors import BadInput
from table.board.fields import Json, Section
from table.setup.guide.arrival import ArrivalDetector
from table.setup.guide.camera import GuideCamera
from table.setup.guide.device_trial import DeviceTrial
from table.setup.guide.draft import TableDraft
from table.vision.geometry.terrain import Terrain
from table.vision.geometry.terrain_solids import Solid


@dataclass
class GuideSession:
    """One table that is open in the guide: its draft, its camera, and what is under way."""

    draft: TableDraft
    guide_camera: GuideCamera | None = None
    trouble: str | None = None
    """Why the camera that the file names would not open."""
    cameras: list[tuple[str, str]] = field(default_factory=list)
    measured: bool = False
    """Whether the players have given the board's size. Until then it is the game's usual one."""
    scenario: str | None = None
    taps: Array | None = None
    """The board's corners, as they were last tapped."""
    tapped_with: Camera | None = None
    resumed: Path | None = None
    """The saved game that is about to be continued on this table."""
    again: bool = False
    """A new game is about to start on it."""
    known: list[Json] | None = None
    """Its models, if the camera knows them from an earlier game."""
    arrival: ArrivalDetector | None = None
    trial: DeviceTrial | None = None
    running: ExitStack = field(default_factory=ExitStack)
    """The devices that are being tried."""

    @property
    def camera(self) -> Camera | None:
        """Once it has found the board."""
        return self.guide_camera.camera if self.guide_camera else None

    @property
    def game_kind(self) -> Literal["continue", "rematch", "start"] | None:
        """None while it is being set up. Models that are placed anew start where they stand."""
        if not self.again:
            return "continue" if self.resumed else None
        return "rematch" if self.known == self.draft.entries("model") else "start"

    def picture(self) -> Array:
        if self.guide_camera is None or self.guide_camera.frame is None:
            raise BadInput("There is no picture yet. Pick a camera in the first step.")
        return self.guide_camera.frame.image

    def watch(self, name: str | None) -> None:
        # A webcam cannot be opened twice, so the old one goes first.
        if self.guide_camera:
            self.guide_camera.close()
        self.guide_camera = self.trouble = self.taps = self.arrival = None
        try:
            self.guide_camera = GuideCamera(name) if name else None
        except BadInput as error:
            self.trouble = str(error)

    def examine(self) -> None:
        if self.guide_camera:
            self.guide_camera.read_newest()
            self.guide_camera.examine(self.draft.table, self.draft.folder)

    def solids(self) -> dict[str, Solid]:
        """The terrain that is on the board: where its tag is seen, or else where the file says."""
        terrain = Terrain([piece for piece in self.draft.table.terrain if not piece.drawn])
        if self.guide_camera and self.camera:
            terrain.reread(self.camera, self.guide_camera.found)
        return terrain.solids

    def markers_in_use(self) -> Iterator[int]:
        table = self.draft.table
        yield from (anchor.marker for anchor in table.anchor)
        yield from (piece.marker.id for piece in table.terrain if piece.marker)
        yield from (model.marker.id for model in table.model if model.marker)

    def stop_trial(self) -> None:
        self.running.close()
        self.trial = None

    def close(self) -> None:
        self.watch(None)
        self.stop_trial()


class Edit(Section):
    """One thing that a player does in the guide, as the page sends it."""

    @abstractmethod
    def apply(self, session: GuideSession) -> None:
        """Raises `BadInput`, with the draft left as it was."""
