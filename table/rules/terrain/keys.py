"""The keys that the terrain rules add to the table file."""

from typing import Annotated, Literal

from pydantic import Field

from table.board.fields import Count, Folded, Height
from table.board.table_file import MOST_MODELS
from table.rules.engine.keys import Book, Character, Entries, GameModel, GameTable, Profile
from table.rules.terrain.ground import GroundRules

ModelType = Literal["infantry", "brute", "cavalry", "monster"]
ModelSize = Annotated[int, Field(ge=0, le=100)]


class TerrainHouse(GroundRules):
    broken_steps: Count
    across_barricade: Height
    sizes: dict[ModelType, ModelSize]


class Body(Character):
    type: Annotated[ModelType, Folded] = "infantry"
    size: ModelSize | None = None


class TerrainProfile(Profile, Body):
    pass


class TerrainModel(GameModel, Body):
    pass


class TerrainBook(Book):
    house: TerrainHouse
    profile: Entries[TerrainProfile] = ()


class TerrainTable(TerrainBook, GameTable):
    model: tuple[TerrainModel, ...] = Field((), max_length=MOST_MODELS)
