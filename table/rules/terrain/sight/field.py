"""Everything on the board that bears on sight, made ready once for each position."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely

from table.board.lengths import INCH
from table.board.pieces import Opening
from table.rules.game import CAMERA_ERROR
from table.rules.state import Model
from table.rules.terrain.bases import HAIR, PlacedBase
from table.rules.terrain.ground import Feature, Footing, Ground
from table.rules.terrain.sight.joints import Joinery, Joint
from table.rules.terrain.sight.plane import Rim
from table.rules.terrain.sight.solids import Corridor, Solid

OPENING_RANGE = INCH
SHIFTS = tuple(CAMERA_ERROR * 1j ** (eighth / 2) for eighth in (0, 2, 4, 6, 1, 3, 5, 7))


@dataclass(frozen=True, slots=True, eq=False)
class Obstacle:
    solid: Solid
    top: int
    feature: Feature | None
    """None for a model."""
    obscuring: bool = False


class Scenery:
    """The terrain's share, which outlasts the models' moves."""

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        joinery: Joinery = ground.kept.setdefault(Joinery, Joinery())
        standing = [
            one
            for one in ground.features
            if one.kind != "overhang" and (one.size or "obscuring" in one.traits)
        ]
        self.obstacles = [
            Obstacle(solid, one.top, one, "obscuring" in one.traits)
            for one, solid in zip(standing, joinery.solids(standing), strict=True)
        ]
        self.openings = [
            (one, opening)
            for one in ground.features
            if one.kind == "wall"
            for opening in one.openings
        ]
        pieces = [(one.solid, one.feature) for one in self.obstacles if one.feature and one.top]
        self.joints = joinery.joints(pieces, ground.rules.joint)
        self._field: Field | None = None

    def joints_among(self, blockers: Sequence[Solid]) -> list[Joint]:
        among = set(blockers)
        return [joint for joint in self.joints if joint.between <= among]

    def field(self, models: tuple[Model, ...]) -> "Field":
        field = self._field
        if field is None or field.models is not models:
            field = self._field = Field(self, models)
        return field


class Field:
    """The terrain and the models together."""

    def __init__(self, scenery: Scenery, models: tuple[Model, ...]) -> None:
        self.scenery, self.ground, self.models = scenery, scenery.ground, models
        self.stances = {model.id: Stance.of(self, model) for model in models if model.on_table}
        self.obstacles = scenery.obstacles + [
            Obstacle(Solid.of_base(name, stance.rim), stance.reach, None)
            for name, stance in self.stances.items()
        ]
        self.centres = np.array([one.solid.centre for one in self.obstacles], dtype=complex)
        self.radii = np.array([one.solid.radius for one in self.obstacles], dtype=float)

    @staticmethod
    def of(ground: Ground, models: tuple[Model, ...]) -> "Field":
        return _scenery(ground).field(models)

    def stance(self, model: Model) -> "Stance":
        known = self.stances.get(model.id)
        return known if known and known.model is model else Stance.of(self, model)

    def along(self, corridor: Corridor) -> list[Obstacle]:
        """The obstacles whose bounding circles reach into a corridor."""
        middle = corridor.origin + corridor.direction * (corridor.start + corridor.end) / 2
        seen = (self.centres - middle) * corridor.direction.conjugate()
        aside = np.abs(seen.imag) - corridor.half_width
        beyond = np.abs(seen.real) - (corridor.end - corridor.start) / 2
        found = (np.maximum(aside, beyond) <= self.radii).nonzero()[0]
        return [self.obstacles[index] for index in found.tolist()]

    def gaps(self, model: Model, most: float) -> Iterator[tuple[Obstacle, float]]:
        """Each other obstacle within `most` of touching the model, and how far off it is."""
        room = self.ground.room(model)
        # On a grid another model fills its cells, which reach beyond its base.
        reach = room.extent + most + self.widest_room
        near = np.abs(self.centres - complex(*room.at)) - self.radii <= reach
        for index in near.nonzero()[0].tolist():
            obstacle = self.obstacles[index]
            if obstacle.feature:
                gap = room.gap(obstacle.feature.shape)
            elif obstacle.solid.ids != (model.id,):
                gap = room.gap(self.ground.room(self.stances[obstacle.solid.ids[0]].model))
            else:
                continue
            if gap <= most + HAIR:
                yield obstacle, gap

    @cached_property
    def widest_room(self) -> float:
        grid = self.ground.grid
        cells = max((max(model.cells) for model in self.models), default=0)
        return grid.cell * cells if grid else 0.0


@dataclass(eq=False)
class Stance:
    """A model as a viewer or a target."""

    field: Field
    model: Model
    rim: Rim
    footing: Footing

    @staticmethod
    def of(field: Field, model: Model) -> "Stance":
        ground = field.ground
        return Stance(field, model, Rim.of(ground.seeing_base(model)), ground.footing(model))

    @property
    def reach(self) -> int:
        return self.model.size + self.footing.elevation

    @cached_property
    def touched(self) -> frozenset[Obstacle]:
        gaps = self.field.gaps(self.model, self.field.ground.rules.touch)
        return frozenset(obstacle for obstacle, _ in gaps)

    @cached_property
    def openings(self) -> list[tuple[Feature, Opening]]:
        """Those that it is near enough to see through."""
        return self._openings_within(OPENING_RANGE)

    @cached_property
    def steady(self) -> bool:
        """Whether the camera's error surely changes nothing that it stands on, in or against."""
        if self._openings_within(OPENING_RANGE + CAMERA_ERROR):
            return False
        ground = self.field.ground
        if ground.grid and self.model.cell:
            return True
        gaps = self.field.gaps(self.model, ground.rules.touch + CAMERA_ERROR)
        if any(gap >= ground.rules.touch - CAMERA_ERROR for _, gap in gaps):
            return False
        base = PlacedBase.of(self.model)
        near = ground.near(base.core, base.radius + CAMERA_ERROR)
        return not any(_on_the_brink(base, feature) for feature in near)

    @cached_property
    def shifts(self) -> list["Stance"]:
        """The same model, wrong by the camera's error in each of eight directions."""
        return [self._shifted(shift) for shift in SHIFTS]

    def _shifted(self, shift: complex) -> "Stance":
        rim = self.rim.shifted(shift)
        model = self.model.model_copy(update={"at": (rim.centre.real, rim.centre.imag)})
        footing = self.footing if self.steady else self.field.ground.footing(model)
        return Stance(self.field, model, rim, footing)

    def _openings_within(self, distance: float) -> list[tuple[Feature, Opening]]:
        return [
            (wall, opening)
            for wall, opening in self.field.scenery.openings
            if self.rim.distance(complex(*opening.at)) <= distance + HAIR
        ]


@lru_cache(maxsize=8)
def _scenery(ground: Ground) -> Scenery:
    return Scenery(ground)


def _on_the_brink(base: PlacedBase, feature: Feature) -> bool:
    """Whether a small shift might take a base onto or off a piece."""
    if feature.is_vantage_point:
        edge = feature.shape.boundary.distance(shapely.Point(base.at))
        return bool(edge <= CAMERA_ERROR + HAIR)
    return feature.is_zone and not base.overlaps(feature.shape, CAMERA_ERROR)
