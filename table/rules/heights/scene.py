"""A moment of a game with true heights: which floor each model is on, and who is engaged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypeAlias, cast

import shapely

from table.board.fields import Json, Point
from table.board.surfaces import GROUND, Surface
from table.rules.engine.context import RuleContext
from table.rules.heights.ground import TrueGround, TrueStance
from table.rules.heights.keys import TrueTable
from table.rules.open.scene import OpenScene
from table.rules.outcomes import Facts
from table.rules.state import Model
from table.rules.terrain.bases import HAIR
from table.rules.terrain.features import Feature, Floor


@dataclass(frozen=True)
class TrueScene(OpenScene):
    """A state of an open table with true heights, for the rules to ask questions of."""

    table: TrueTable

    level_changes: ClassVar[str] = "changing floor, which is a move of its own"

    @cached_property
    def ground(self) -> TrueGround:
        return cast(TrueGround, self.ground_cache.ground(self.state.terrain))

    def z(self, model: Model) -> float:
        """The height of the surface that it stands on, or flies over."""
        return self.ground.footing(model).surface

    def floor(self, model: Model) -> Floor:
        return self.ground.footing(model).vantage_point

    def stance(self, model: Model) -> TrueStance:
        return self.ground.stance(model, self.floor(model))

    def perch(self, model: Model) -> Feature | None:
        """Its own top, or a zone that lies on that."""
        ground, floor = self.ground, self.floor(model)
        if model.altitude or floor is None:
            return None
        near = ground.near(shapely.Point(model.at))
        tops = (*ground.footing(model).stands_on, *near)
        return next((one for one in tops if ground.is_piece_of(one, floor)), None)

    def are_level(self, model: Model, other: Model) -> bool:
        return self.stance(model).shares_room(self.stance(other))

    def on_floor(self, model: Model, floor: Floor) -> Model:
        """Standing on that floor, or where it does not reach, on the surface nearest to it."""
        surfaces, height = self.ground.surfaces.at(model.at), floor.surface if floor else 0.0
        own = [one for one in surfaces if self.ground.floor_of(one) is floor]
        return standing(model, min(own or surfaces, key=lambda one: abs(one.z - height)))

    def slid(self, model: Model, spot: Model) -> Model:
        """A flyer keeps its altitude, over the surface that is nearest to its old one."""
        return self.at_height(spot, self.z(model)) if model.altitude else super().slid(model, spot)

    def at_height(self, model: Model, z: float) -> Model:
        return standing(model, self.ground.surface_at(model.at, z), model.altitude)

    def level_keys(self, model: Model) -> Json:
        return {"z": self.z(model)}

    def touching(self, model: Model) -> list[Feature]:
        """But for the walls and barricades that are above or below it."""
        stance = self.stance(model)
        return [
            one
            for one in super().touching(model)
            if one.kind not in ("wall", "barricade") or stance.meets(one)
        ]

    def describe_level(self, model: Model) -> str:
        if self.is_on_open_ground(model):
            return ""
        return f"{'flies' if model.altitude else 'stands'} {self.where(model)}"

    def where(self, model: Model) -> str:
        """As "on the first floor of the ruin", or "2 in above the ground"."""
        name = self.ground.surface_of(model).name
        return f"{self.length(model.altitude)} above {name}" if model.altitude else f"on {name}"

    def describe_point(self, at: Point) -> str:
        """Without "up", which here means height."""
        return f"{self.length(at[0])} from the left and {self.length(at[1])} from the near edge"

    def is_on_open_ground(self, model: Model) -> bool:
        return not model.altitude and self.ground.surface_of(model) == GROUND

    def look(self, model: Model) -> Facts:
        z, altitude = (self.z(model), model.altitude) if model.on_table else (0.0, 0.0)
        moved = round(self.sheet(model).moved, 2)
        return {
            **super().look(model),
            "z": round(z, 2),
            "altitude": round(altitude, 2),
            "moved": moved,
        }

    def _can_reach(self, model: Model, enemy: Model) -> bool:
        return self.are_level(model, enemy)

    def _parts_them(self, walls: Sequence[Feature], model: Model, enemy: Model) -> bool:
        """Only if there is wall at every height that they share."""
        ours, theirs = self.stance(model), self.stance(enemy)
        shut = max(ours.feet, theirs.feet)
        for wall in sorted(walls, key=lambda one: one.bottom):
            if wall.bottom < shut + self.table.house.joint + HAIR:
                shut = max(shut, wall.surface)
        return bool(walls) and shut >= min(ours.head, theirs.head) - HAIR


def standing(model: Model, surface: Surface, altitude: float = 0.0) -> Model:
    """The model on that surface, or so far above it."""
    return model.updated(z=surface.z, under=False, altitude=altitude)


TrueContext: TypeAlias = RuleContext[TrueScene]
