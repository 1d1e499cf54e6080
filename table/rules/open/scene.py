"""What the open table keeps track of."""

from collections.abc import Mapping

from pydantic import Field

from table.rules.state import Model
from table.rules.terrain.keys import TerrainTable
from table.rules.terrain.scene import TerrainScene, TerrainSheet, TerrainState
from table.rules.terrain.steps.moving import Allowance


class OpenTable(TerrainTable):
    """The open table's table file, which has no turns unless it asks for them."""

    turns: bool = False


class OpenSheet(TerrainSheet):
    """A model's counters, and how far it has `moved` this turn: steps, or else millimetres."""

    moved: float = 0.0
    counters: dict[str, int] = Field(default_factory=dict)


class OpenState(TerrainState):
    """Everything that the open table saves."""

    sheets: Mapping[str, OpenSheet]


class OpenScene(TerrainScene[OpenSheet]):
    """The open table's state on its table, for the rules to ask questions of."""

    state: OpenState

    def allowance(self, model: Model) -> Allowance:
        """Each move is judged by itself, and a model with no `move` has no limit."""
        return Allowance(self.sheet(model).stats.get("move"))
