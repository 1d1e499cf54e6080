"""What the open table keeps track of."""

from collections.abc import Mapping
from typing import TypeAlias

from pydantic import Field

from table.rules.engine.scene import PlayState
from table.rules.terrain.keys import TerrainTable
from table.rules.terrain.scene import TerrainScene, TerrainSheet


class OpenTable(TerrainTable):
    """The open table's table file, which has no turns unless it asks for them."""

    turns: bool = False


class OpenSheet(TerrainSheet):
    """A model's counters, and how far it has `moved` this turn: steps, or else millimetres."""

    moved: float = 0.0
    counters: dict[str, int] = Field(default_factory=dict)


class OpenState(PlayState):
    """Everything that the open table saves."""

    sheets: Mapping[str, OpenSheet]


OpenScene: TypeAlias = TerrainScene[OpenSheet]
