"""A ruling on sight: the verdict, how near a thing it was, and what to point at."""

from collections.abc import Iterator
from dataclasses import dataclass

from table.board.fields import Point
from table.rules.game import CAMERA_ERROR
from table.rules.state import Model
from table.rules.terrain.ground import Ground
from table.rules.terrain.sight import lines
from table.rules.terrain.sight.field import Field, Stance
from table.rules.terrain.sight.plane import GRAZE, as_point
from table.rules.terrain.sight.screen import Screen, Verdict
from table.rules.terrain.sight.solids import Corridor


@dataclass(frozen=True, slots=True)
class Sight:
    verdict: Verdict
    close: bool
    """Whether the camera's error in either model's place could change the verdict."""
    line: tuple[Point, Point]
    """An open line if there is one, and otherwise from centre to centre."""
    culprits: tuple[str, ...]
    """The ids of the terrain and models that block or obscure, sorted."""


def sight(ground: Ground, models: tuple[Model, ...], viewer: Model, target: Model) -> Sight:
    """The whole ruling. Of `models`, the two themselves and any off the table are left out."""
    field = Field.of(ground, models)
    look = Look(field.stance(viewer), field.stance(target), CAMERA_ERROR)
    found = look.verdict()
    return Sight(found, look.is_close(found), look.line(found), look.culprits(found))


def verdict(ground: Ground, models: tuple[Model, ...], viewer: Model, target: Model) -> Verdict:
    """The verdict alone, which is cheaper."""
    field = Field.of(ground, models)
    return Look(field.stance(viewer), field.stance(target)).verdict()


class Look:
    """One viewer looking at one target. `margin` is how far either may yet be shifted."""

    def __init__(self, viewer: Stance, target: Stance, margin: float = 0.0) -> None:
        self.viewer, self.target = viewer, target
        self._corridor = Corridor(viewer.rim, target.rim, margin + GRAZE)
        own = (viewer.model.id,), (target.model.id,)
        self._obstacles = [
            obstacle
            for obstacle in viewer.field.along(self._corridor)
            if obstacle.feature or obstacle.solid.ids not in own
        ]
        self._screen = Screen.between(viewer, target, self._corridor, self._obstacles)

    def verdict(self) -> Verdict:
        if self.viewer.model.id == self.target.model.id:
            return "clear"
        return self._screen.verdict(self.viewer.rim, self.target.rim)

    def is_close(self, found: Verdict) -> bool:
        if self.viewer.model.id == self.target.model.id:
            return False
        return any(
            screen.verdict(viewer.rim, target.rim) != found
            for screen, viewer, target in self._doubtful_shifts(found)
        )

    def line(self, found: Verdict) -> tuple[Point, Point]:
        start, end = self.viewer.rim.centre, self.target.rim.centre
        if found != "blocked" and start != end:
            screen, viewer, target = self._screen.untangled(self.viewer.rim, self.target.rim)
            clutter = screen.everything if found == "clear" else screen.blocking
            start, end = lines.open_line(viewer, target, clutter) or (start, end)
        return as_point(start), as_point(end)

    def culprits(self, found: Verdict) -> tuple[str, ...]:
        """What cuts into the view from the viewer's centre."""
        if found == "clear":
            return ()
        if self._screen.floor:
            return (self._screen.floor.id,)
        screen, viewer, target = self._screen.untangled(self.viewer.rim, self.target.rim)
        solids = screen.blockers if found == "blocked" else screen.blockers + screen.obscurers
        names = {screen.window.id} if screen.window and found == "obscured" else set()
        for solid in solids:
            clutter = self._corridor.clutter(solid)
            if clutter and lines.intrudes(viewer.centre, target, clutter):
                names.update(solid.ids)
        return tuple(sorted(names))

    def _doubtful_shifts(self, found: Verdict) -> Iterator[tuple[Screen, Stance, Stance]]:
        """Of the sixteen shifts, those that a margin does not settle."""
        viewer, target, screen = self.viewer, self.target, self._screen
        sure = screen.is_sure(found, viewer.rim, target.rim, (CAMERA_ERROR, CAMERA_ERROR))
        at_opening = viewer.openings or target.openings
        for moved, play in ((viewer, (CAMERA_ERROR, 0.0)), (target, (0.0, CAMERA_ERROR))):
            holds = sure or screen.is_sure(found, viewer.rim, target.rim, play)
            steady = moved.steady and not at_opening
            for shifted in () if holds and steady else moved.shifts:
                pair = (shifted, target) if moved is viewer else (viewer, shifted)
                anew = screen if steady else Screen.between(*pair, self._corridor, self._obstacles)
                if anew != screen:
                    yield anew, *pair
                elif not holds:
                    yield screen, *pair
