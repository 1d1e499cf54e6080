"""What the open table keeps track of."""

from collections.abc import Mapping

from pydantic import Field

from table.rules.state import Model
from table.rules.terrain.keys import TerrainTable
from table.rules.terrain.scene import TerrainScene, TerrainSheet, TerrainState
from table.rules.terrain.steps.moving import Allowance


class OpenTable(TerrainTable):
    turns: bool = False


class OpenSheet(TerrainSheet):
    moved: float = 0.0
    """This turn: steps on a grid, millimetres elsewhere."""
    counters: dict[str, int] = Field(default_factory=dict)


class OpenState(TerrainState):
    sheets: Mapping[str, OpenSheet]


class OpenScene(TerrainScene[OpenSheet]):
    state: OpenState

    def allowance(self, model: Model) -> Allowance:
        """Each move is judged by itself, and a model with no `move` has no limit."""
        return Allowance(self.sheet(model).stats.get("move"))
