"""One viewer looking at one target: the verdict, the share that shows, and what is in the way."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from table.board.parts import Part
from table.rules.game import CAMERA_ERROR
from table.rules.heights.scene import TrueScene
from table.rules.heights.sight.blocks import NOBODY, Blocks
from table.rules.heights.sight.bodies import Body, point3
from table.rules.heights.sight.corridor import TrueCorridor
from table.rules.heights.sight.eyes import Shadows, in_the_way
from table.rules.heights.sight.index import SolidIndex
from table.rules.heights.sight.lines import Line
from table.rules.heights.sight.shifts import crosses_the_limit
from table.rules.outcomes import Point3
from table.rules.state import Model
from table.rules.terrain.sight import Verdict


class Viewer:
    """A model that looks, among the terrain and the other models."""

    def __init__(
        self, scene: TrueScene, model: Model, among: Sequence[Model] | None = None
    ) -> None:
        """`among` are the models that may be in the way, if not all are."""
        self.model, self.index = model, SolidIndex.of(scene.ground)
        self.body = self.index.body(model)
        self.crowd = self.index.crowd(scene.state.models if among is None else among)
        self.enough = scene.table.house.clear_share - 1e-9
        """The least share that is clear."""
        self._others = self.crowd.hiding(model, scene.table.house.models_obscure)

    def at(self, target: Model) -> "TrueSightCheck":
        return TrueSightCheck(self, self.index.body(target), target.id)

    def pieces(self, target: Body) -> list[int]:
        """Those that may be in the way, even after a shift."""
        reach = max(self.body.extent, target.extent) + 2 * CAMERA_ERROR
        return self.index.along(self.body.at, target.at, reach)

    def blocks(self, pieces: Iterable[int], target: Body, target_id: str = "") -> Blocks:
        """Of those pieces and of the models that hide, what may be in the way after a shift."""
        blocks = Blocks.joined([*map(self.index.blocks, pieces), self._others])
        blocks = blocks.between(self.body, target, CAMERA_ERROR)
        own, other = (self.crowd.owners.get(name, np.inf) for name in (self.model.id, target_id))
        return blocks.only((blocks.owner != own) & (blocks.owner != other))


class TrueSightCheck:
    """One viewer and one target. Each answer is worked out when it is first asked for."""

    def __init__(self, viewer: Viewer, target: Body, target_id: str = "") -> None:
        self.index, self.enough, self._crowd = viewer.index, viewer.enough, viewer.crowd
        self.viewer, self.target = viewer.body, target
        if target_id == viewer.model.id:
            self.pieces, self._blocks = [], Blocks.joined(())
        else:
            self.pieces = viewer.pieces(target)
            self._blocks = viewer.blocks(self.pieces, target, target_id)
        faces = self.index.faces(self.pieces)
        self._corridor = TrueCorridor(self._blocks, faces, self.viewer, target)

    @property
    def open_line(self) -> Line | None:
        """Any line that passes all solids."""
        return self._corridor.open_line

    @cached_property
    def verdict(self) -> Verdict:
        if self.open_line is None:
            return "blocked"
        is_clear = self._seen is None or self._seen.shares[1].max() >= self.enough
        return "clear" if is_clear else "obscured"

    @cached_property
    def share(self) -> float:
        """Of the target's volume, what the best eye sees past solids and models."""
        if self.open_line is None:
            return 0.0
        return float(self._seen.shares[0].max()) if self._seen else 1.0

    @cached_property
    def eye(self) -> Point3:
        """The best eye. If none sees anything, the top centre one."""
        if self._seen:
            return self._seen.eye(self._seen.best_eye)
        return point3(self.viewer.at, self.viewer.top)

    @cached_property
    def line(self) -> Line:
        """From the best eye to what it sees, or else any open line, or else to the middle."""
        if self._seen and self.open_line and not self.share:
            return self.open_line
        if self._seen and self.share < 1:
            return self.eye, self._seen.shown_point()
        return self.eye, self.target.middle

    @cached_property
    def stop(self) -> tuple[Point3, Part | None] | None:
        """Where a blocked line first meets a solid, and whose that is."""
        if self.open_line:
            return None
        start, end, solids = self.viewer.at, self.target.at, self._corridor.solids
        eye, middle = self.viewer.top, self.target.middle[2]
        met = solids.met(start, eye, np.array([end]), np.array([middle]))
        if not len(met.enter):
            return None
        part, owner = met.enter.min(), int(solids.owner[met.block[met.enter.argmin()]])
        point = point3(start + (end - start) * part, eye + (middle - eye) * part)
        return point, None if owner == NOBODY else self.index.parts[owner]

    @cached_property
    def hiders(self) -> list[Part | Model]:
        """What hides or screens any of the target from the best eye, the worst first."""
        if self.open_line is None:
            return self._in_the_way
        return self._owners(self._seen.hiders) if self._seen else []

    @cached_property
    def culprits(self) -> tuple[str, ...]:
        """The pieces and models that hide any of it from the top centre eye, unless it is clear."""
        things = () if self.verdict == "clear" else self._in_the_way
        return tuple(sorted(set(map(_id_of, things))))

    @property
    def worst_culprits(self) -> tuple[str, ...]:
        """The same, with those that hide most first, for a label that has room for only a few."""
        first = [self.stop[1]] if self.stop and self.stop[1] else []
        ranked = dict.fromkeys((*map(_id_of, (*first, *self.hiders)), *self.culprits))
        return tuple(one for one in ranked if one in self.culprits)

    def is_close(self) -> bool:
        """Whether the camera's error in either model's place could change the verdict."""
        if self._corridor.is_close():
            return True
        if self.open_line is None or not len(self._blocks):
            return False
        seen = self._seen or Shadows.of(self._hiding, self.viewer, self.target)
        return crosses_the_limit(self.index, self._blocks, self.viewer, seen, self.enough)

    @cached_property
    def _hiding(self) -> Blocks:
        return self._blocks.without_screens(self.index.screens_round(self.viewer))

    @cached_property
    def _seen(self) -> Shadows | None:
        """None if sight is blocked, or if nothing is anywhere near the way."""
        if self.open_line is None or not len(self._hiding):
            return None
        return Shadows.of(self._hiding, self.viewer, self.target)

    @cached_property
    def _in_the_way(self) -> list[Part | Model]:
        return self._owners(sorted(in_the_way(self._hiding, self.viewer, self.target)))

    def _owners(self, numbers: Iterable[int]) -> list[Part | Model]:
        parts, models = self.index.parts, self._crowd.models
        return [
            parts[n] if n < len(parts) else models[n - len(parts)] for n in numbers if n != NOBODY
        ]


def _id_of(thing: Part | Model) -> str:
    return thing.piece if isinstance(thing, Part) else thing.id
