"""What the game remembers of the camera's reports."""

from collections.abc import Mapping
from dataclasses import replace

from pydantic import BaseModel

from table.board.fields import Point
from table.board.sightings import Look
from table.game.camera.tolerances import TerrainPose


class SeenPieces(BaseModel):
    """Where each piece was last seen and ruled on. It is saved, so chores survive a restart."""

    models: dict[str, Point | None] = {}
    """None: off the board. A piece that the camera has never seen is left out."""
    heights: dict[str, float] = {}
    """With true heights, of the floor that each of those models was seen on."""
    terrain: dict[str, TerrainPose | None] = {}
    misplaced: dict[str, str] = {}
    """The models that have a chore, each with the refusal that caused it, if one did."""
    miniatures: dict[str, str] = {}
    """The tracker's id for each model that has changed miniatures with an identical one."""

    def miniature_of(self, model: str) -> str:
        return self.miniatures.get(model, model)

    def named(self, look: Look) -> Look:
        """The tracker's look, with each miniature named for the model that it now stands for."""
        if not self.miniatures:
            return look
        names = {miniature: model for model, miniature in self.miniatures.items()}
        return replace(
            look,
            models=tuple(replace(one, id=names.get(one.id, one.id)) for one in look.models),
            vanished=tuple(replace(one, id=names.get(one.id, one.id)) for one in look.vanished),
            unfound=tuple(names.get(one, one) for one in look.unfound),
        )

    def model_of(self, miniature: str) -> str:
        return next((m for m, its in self.miniatures.items() if its == miniature), miniature)

    def exchange(self, givers: Mapping[str, str]) -> None:
        """Each model takes over the miniature of its giver, wherever that was last seen."""
        taken = {model: self.miniature_of(giver) for model, giver in givers.items()}
        self.miniatures = {m: its for m, its in (self.miniatures | taken).items() if m != its}
        takers = {giver: model for model, giver in givers.items()}
        self.models = {takers.get(model, model): at for model, at in self.models.items()}
        self.heights = {takers.get(model, model): z for model, z in self.heights.items()}
