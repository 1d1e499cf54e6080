"""What the guide's steps work on, and the form of the edits that they make."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from calibration.camera import Array, Camera
from table.board.errors import BadInput
from table.board.fields import Json, Section
from table.setup.guide.draft import Draft
from table.setup.guide.lookout import Lookout
from table.setup.guide.spotting import Spotting
from table.setup.guide.trying import Trying
from table.vision.relief import Solid
from table.vision.terrain import Terrain


@dataclass
class Bench:
    draft: Draft
    lookout: Lookout | None = None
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
    spotting: Spotting | None = None
    trying: Trying | None = None
    running: ExitStack = field(default_factory=ExitStack)
    """The devices that are being tried."""

    @property
    def camera(self) -> Camera | None:
        """Once it has found the board."""
        return self.lookout.camera if self.lookout else None

    @property
    def evening(self) -> Literal["continue", "rematch", "start"] | None:
        """None while it is being set up. Models that are placed anew start where they stand."""
        if not self.again:
            return "continue" if self.resumed else None
        return "rematch" if self.known == self.draft.entries("model") else "start"

    def picture(self) -> Array:
        if self.lookout is None or self.lookout.frame is None:
            raise BadInput("There is no picture yet. Pick a camera in the first step.")
        return self.lookout.frame.image

    def watch(self, name: str | None) -> None:
        # A webcam cannot be opened twice, so the old one goes first.
        if self.lookout:
            self.lookout.close()
        self.lookout = self.trouble = self.taps = self.spotting = None
        try:
            self.lookout = Lookout(name) if name else None
        except BadInput as error:
            self.trouble = str(error)

    def examine(self) -> None:
        if self.lookout:
            self.lookout.glance()
            self.lookout.examine(self.draft.table, self.draft.folder)

    def solids(self) -> dict[str, Solid]:
        """The terrain that is on the board: where its tag is seen, or else where the file says."""
        terrain = Terrain([piece for piece in self.draft.table.terrain if not piece.drawn])
        if self.lookout and self.camera:
            terrain.reread(self.camera, self.lookout.found)
        return terrain.solids

    def markers_in_use(self) -> Iterator[int]:
        table = self.draft.table
        yield from (anchor.marker for anchor in table.anchor)
        yield from (piece.marker.id for piece in table.terrain if piece.marker)
        yield from (model.marker.id for model in table.model if model.marker)

    def stop_trying(self) -> None:
        self.running.close()
        self.trying = None

    def close(self) -> None:
        self.watch(None)
        self.stop_trying()


class Edit(Section):
    """One thing that a player does in the guide, as the page sends it."""

    @abstractmethod
    def apply(self, bench: Bench) -> None:
        """Raises `BadInput`, with the draft left as it was."""
