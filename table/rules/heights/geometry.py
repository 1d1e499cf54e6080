"""A rulebook's ranges, sight and templates, in three dimensions."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from table.rules.heights.ground import TrueGround
from table.rules.heights.scene import TrueScene
from table.rules.heights.sight.check import Viewer
from table.rules.heights.templates.cover import cover
from table.rules.heights.templates.steps import USUAL_ALTITUDE
from table.rules.heights.templates.volumes import Beam, Cone, Sphere, Volume
from table.rules.open.geometry import Aim, Geometry, Judge
from table.rules.open.keys import WeaponTemplate
from table.rules.outcomes import Drawing
from table.rules.state import Model

_PAIRS_KEPT = 2**16


@dataclass(frozen=True)
class TrueGeometry(Geometry):
    """A gap counts the height between the feet, and a circle is a sphere."""

    scene: TrueScene

    def gap(self, model: Model, other: Model) -> float:
        ground = self.scene.ground
        return self._slanted(super().gap(model, other), ground.feet(other) - ground.feet(model))

    def gap_to_aim(self, model: Model, aim: Aim) -> float:
        ground = self.scene.ground
        rise = ground.surface_at(aim.at, aim.z).z + aim.altitude - ground.feet(model)
        return self._slanted(self.gap_from_above(model, aim.at), rise)

    def _slanted(self, across: float, rise: float) -> float:
        if self.scene.grid:
            return max(across, self.scene.ground.counted(abs(rise)))
        return math.hypot(across, rise)

    def sees(self, viewer: Model, target: Model) -> bool:
        # Only terrain blocks, so an answer outlasts the others' moves.
        known = _open_lines(self.scene.ground)(viewer, target)
        if not known:
            known.append(Viewer(self.scene, viewer, ()).at(target).open_line is not None)
        return known[0]

    def judge_among(self, models: tuple[Model, ...]) -> Judge:
        viewers = cache(lambda viewer: Viewer(self.scene, viewer, models))
        return lambda viewer, target: viewers(viewer).at(target).verdict

    def lay(self, template: WeaponTemplate, model: Model, aim: Aim) -> Drawing:
        volume = self._volume(template, model, aim)
        found = cover(self.scene, volume, spared=None if template.shape == "circle" else model.id)
        return Drawing(
            area=(volume.outline(),),
            struck=tuple(one.id for one in found.covered),
            sheltered=tuple(one.id for one, _ in found.sheltered),
            template=volume.drawing(),
        )

    def _volume(self, template: WeaponTemplate, model: Model, aim: Aim) -> Volume:
        ground = self.scene.ground
        mark = (*aim.at, ground.surface_at(aim.at, aim.z).z + aim.altitude + USUAL_ALTITUDE)
        if template.shape == "circle":
            return Sphere(mark, template.radius * self.millimetres)
        origin = (*model.at, ground.feet(model) + USUAL_ALTITUDE)
        if aim.z is None and not aim.altitude:
            mark = (*aim.at, origin[2])
        stretch = template.length * self.millimetres / math.dist(origin, mark)
        x, y, z = (start + (end - start) * stretch for start, end in zip(origin, mark, strict=True))
        if template.shape == "cone":
            return Cone(origin, (x, y, z), template.spread)
        return Beam(origin, (x, y, z), template.width * self.millimetres)


@lru_cache(maxsize=4)
def _open_lines(ground: TrueGround) -> Callable[[Model, Model], list[bool]]:
    """For each pair on that ground, a place to keep the answer."""
    return lru_cache(_PAIRS_KEPT)(lambda viewer, target: [])
