"""The ranges, sight and templates that a rulebook goes by. True heights have their own."""

import cmath
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import shapely

from table.board.fields import Point
from table.rules.open.keys import WeaponTemplate
from table.rules.outcomes import Drawing
from table.rules.state import Model
from table.rules.terrain import templates
from table.rules.terrain.bases import PlacedBase
from table.rules.terrain.cell_index import cells_apart
from table.rules.terrain.scene import AnyScene
from table.rules.terrain.sight import Verdict, is_seen, verdict

Judge: TypeAlias = Callable[[Model, Model], Verdict]
"""How well a viewer sees a target."""


@dataclass(frozen=True)
class Aim:
    """Where a template is aimed. With true heights, `z` picks a floor to be on or over."""

    at: Point
    z: float | None = None
    altitude: float = 0.0


@dataclass(frozen=True)
class Geometry:
    """Its lengths are cells on a grid, and otherwise millimetres."""

    scene: AnyScene

    @property
    def millimetres(self) -> float:
        """In one of its lengths."""
        return self.scene.table.board.cell or 1.0

    def gap(self, model: Model, other: Model) -> float:
        if model.cell:
            return cells_apart(model, other)
        return PlacedBase.of(model).gap(PlacedBase.of(other))

    def gap_from_above(self, model: Model, at: Point) -> float:
        if grid := self.scene.grid:
            return cells_apart(model, model.updated(cell=grid.cell_at(at), cells=(1, 1)))
        return PlacedBase.of(model).gap(shapely.Point(at))

    def gap_to_aim(self, model: Model, aim: Aim) -> float:
        return self.gap_from_above(model, aim.at)

    def sees(self, viewer: Model, target: Model) -> bool:
        """Whether sight is not blocked."""
        return is_seen(self.scene.ground, viewer, target)

    def judge_among(self, models: tuple[Model, ...]) -> Judge:
        """As if only those were there to get in the way."""
        return partial(verdict, self.scene.ground, models)

    def lay(self, template: WeaponTemplate, model: Model, aim: Aim) -> Drawing:
        """Its `struck` are those whom it covers. A cone or a line spares the model that aims it."""
        if template.shape == "circle":
            laid, spared = templates.circle(aim.at, template.radius * self.millimetres), None
        else:
            way = cmath.phase(complex(*aim.at) - complex(*model.at))
            far = complex(*model.at) + cmath.rect(template.length * self.millimetres, way)
            ends, spared = (model.at, (far.real, far.imag)), model.id
            if template.shape == "cone":
                laid = templates.cone(*ends, template.spread)
            else:
                laid = templates.line(*ends, template.width * self.millimetres)
        covered = (one.id for one in self.scene.on_table if one.id != spared and laid.covers(one))
        return Drawing(area=(laid.outline,), struck=tuple(covered))
