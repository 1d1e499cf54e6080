"""Checking sight between two models: the verdict, whether it is a close call, and the line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from table.board.fields import Point
from table.board.table_file import MOST_MODELS
from table.rules.game import CAMERA_ERROR
from table.rules.state import Model
from table.rules.terrain.ground import Ground
from table.rules.terrain.sight import lines
from table.rules.terrain.sight.index import SightFigure, SightIndex
from table.rules.terrain.sight.occlusion import Occlusion, Verdict
from table.rules.terrain.sight.plane import GRAZE, as_point
from table.rules.terrain.sight.solids import Corridor

_PAIRS_KEPT = 2**17


@dataclass(frozen=True, slots=True)
class Sight:
    """How well one model sees another, and what is in the way."""

    verdict: Verdict
    close: bool
    """Whether the camera's error in either model's place could change the verdict."""
    line: tuple[Point, Point]
    """An open line if there is one, and otherwise from centre to centre."""
    culprits: tuple[str, ...]
    """The ids of the terrain and models that block or obscure, sorted."""


def sight(ground: Ground, models: tuple[Model, ...], viewer: Model, target: Model) -> Sight:
    """The whole ruling. Of `models`, the two themselves and any off the table are left out."""
    sight_index = SightIndex.of(ground, models)
    check = SightCheck(sight_index.figure(viewer), sight_index.figure(target), CAMERA_ERROR)
    found = check.verdict()
    return Sight(found, check.is_close(found), check.line(found), check.culprits(found))


def verdict(ground: Ground, models: tuple[Model, ...], viewer: Model, target: Model) -> Verdict:
    """The verdict alone, which is cheaper."""
    sight_index = SightIndex.of(ground, models)
    return SightCheck(sight_index.figure(viewer), sight_index.figure(target)).verdict()


def is_seen(ground: Ground, viewer: Model, target: Model) -> bool:
    """Whether sight is not blocked. Only terrain blocks, so an answer outlasts others' moves."""
    return _sight_cache(ground)(viewer, target)


@lru_cache(maxsize=4)
def _sight_cache(ground: Ground) -> Callable[[Model, Model], bool]:
    figure = lru_cache(2 * MOST_MODELS)(SightIndex.of(ground, ()).figure)
    return lru_cache(_PAIRS_KEPT)(
        lambda one, other: SightCheck(figure(one), figure(other)).is_open()
    )


class SightCheck:
    """One viewer looking at one target. `margin` is how far either may yet be shifted."""

    def __init__(self, viewer: SightFigure, target: SightFigure, margin: float = 0.0) -> None:
        self.viewer, self.target = viewer, target
        self._corridor = Corridor(viewer.rim, target.rim, margin + GRAZE)
        own = (viewer.model.id,), (target.model.id,)
        self._obstacles = [
            obstacle
            for obstacle in viewer.sight_index.along(self._corridor)
            if obstacle.feature or obstacle.solid.ids not in own
        ]
        self._occlusion = Occlusion.between(viewer, target, self._corridor, self._obstacles)

    def verdict(self) -> Verdict:
        if self.viewer.model.id == self.target.model.id:
            return "clear"
        return self._occlusion.verdict(self.viewer.rim, self.target.rim)

    def is_open(self) -> bool:
        occlusion, viewer, target = self._occlusion.separated(self.viewer.rim, self.target.rim)
        return self.viewer.model.id == self.target.model.id or occlusion.shows_some(viewer, target)

    def is_close(self, found: Verdict) -> bool:
        if self.viewer.model.id == self.target.model.id:
            return False
        return any(
            occlusion.verdict(viewer.rim, target.rim) != found
            for occlusion, viewer, target in self._doubtful_shifts(found)
        )

    def line(self, found: Verdict) -> tuple[Point, Point]:
        start, end = self.viewer.rim.centre, self.target.rim.centre
        if found != "blocked" and start != end:
            occlusion, viewer, target = self._occlusion.separated(self.viewer.rim, self.target.rim)
            clipped = occlusion.everything if found == "clear" else occlusion.blocking
            start, end = lines.open_line(viewer, target, clipped) or (start, end)
        return as_point(start), as_point(end)

    def culprits(self, found: Verdict) -> tuple[str, ...]:
        """What cuts into the view from the viewer's centre."""
        if found == "clear":
            return ()
        if self._occlusion.floor:
            return (self._occlusion.floor.id,)
        occlusion, viewer, target = self._occlusion.separated(self.viewer.rim, self.target.rim)
        solids = (
            occlusion.blockers if found == "blocked" else occlusion.blockers + occlusion.obscurers
        )
        names = {occlusion.window.id} if occlusion.window and found == "obscured" else set()
        for solid in solids:
            clipped = self._corridor.clipped(solid)
            if clipped and lines.intrudes(viewer.centre, target, clipped):
                names.update(solid.ids)
        return tuple(sorted(names))

    def _doubtful_shifts(
        self, found: Verdict
    ) -> Iterator[tuple[Occlusion, SightFigure, SightFigure]]:
        """Of the sixteen shifts, those that a margin does not settle."""
        viewer, target, occlusion = self.viewer, self.target, self._occlusion
        sure = occlusion.is_sure(found, viewer.rim, target.rim, (CAMERA_ERROR, CAMERA_ERROR))
        at_opening = viewer.openings or target.openings
        for moved, play in ((viewer, (CAMERA_ERROR, 0.0)), (target, (0.0, CAMERA_ERROR))):
            holds = sure or occlusion.is_sure(found, viewer.rim, target.rim, play)
            steady = moved.steady and not at_opening
            for shifted in () if holds and steady else moved.shifts:
                pair = (shifted, target) if moved is viewer else (viewer, shifted)
                anew = (
                    occlusion
                    if steady
                    else Occlusion.between(*pair, self._corridor, self._obstacles)
                )
                if anew != occlusion:
                    yield anew, *pair
                elif not holds:
                    yield occlusion, *pair
