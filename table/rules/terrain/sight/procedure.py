"""The sight procedure: what blocks or obscures for one viewer and target, and the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import shapely

from table.board.fields import Point
from table.rules.game import CAMERA_ERROR
from table.rules.state import Model
from table.rules.terrain.bases import HAIR
from table.rules.terrain.ground import Feature, Ground
from table.rules.terrain.sight import lines
from table.rules.terrain.sight.field import Field, Obstacle, Stance
from table.rules.terrain.sight.plane import NUDGE, Rim, as_point, room_between
from table.rules.terrain.sight.solids import Clutter, Corridor, Solid

Verdict: TypeAlias = Literal["clear", "obscured", "blocked"]

_PARTED = 1 - 1e-4
"""Bases that overlap are shrunk about their centres to this much of the size at which they meet."""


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


@dataclass
class _Screen:
    """What lies between one viewer and one target, sorted by what it does."""

    corridor: Corridor
    blockers: list[Solid]
    obscurers: list[Solid]
    floor: Feature | None = None
    """One that has one of the two on top and the other beneath."""
    window: Feature | None = None
    """A wall at whose opening the target stands."""

    @cached_property
    def blocking(self) -> Clutter:
        return self.clutter(self.blockers)

    @cached_property
    def everything(self) -> Clutter:
        return self.clutter(self.blockers + self.obscurers)

    def clutter(self, solids: Sequence[Solid]) -> Clutter:
        return Clutter.of([part for solid in solids if (part := self.corridor.clutter(solid))])

    def verdict(self, viewer: Rim, target: Rim) -> Verdict:
        screen, viewer, target = self.untangled(viewer, target)
        if not screen.shows_some(viewer, target):
            return "blocked"
        return "clear" if screen.shows_all(viewer, target) else "obscured"

    def shows_some(self, viewer: Rim, target: Rim) -> bool:
        if self.floor:
            return False
        return not self.blocking.solids or bool(lines.open_line(viewer, target, self.blocking))

    def shows_all(self, viewer: Rim, target: Rim) -> bool:
        if self.floor or self.window:
            return False
        clutter = self.everything
        return not clutter.solids or lines.whole_view(viewer, target, clutter) is not None

    def untangled(self, viewer: Rim, target: Rim) -> tuple["_Screen", Rim, Rim]:
        """The same, with the bases parted and what pokes through a wall cut off them."""
        if (room := room_between(viewer, target) * _PARTED) < 1:
            room = max(room, _PARTED - 0.999)
            viewer, target = viewer.scaled(room), target.scaled(room)
            if room_between(viewer, target) <= 1:
                target = target.shifted(viewer.extent + target.extent + NUDGE)
        cut = self._cut(viewer, target)
        if strays := [stray for base in cut for stray in lines.strays(base, self.blocking)]:
            blockers = self.blockers + strays
            screen = _Screen(self.corridor, blockers, self.obscurers, self.floor, self.window)
            return screen, viewer, target
        return self, viewer, target

    def is_sure(self, found: Verdict, viewer: Rim, target: Rim, play: tuple[float, float]) -> bool:
        """True only if the verdict holds however the two are shifted, each within its `play`.

        Any shifted base holds the shrunk one and lies within the grown one.
        """
        big_viewer, big_target = viewer.grown(play[0]), target.grown(play[1])
        if room_between(big_viewer, big_target) * _PARTED < 1:
            return False
        if found == "blocked":
            return not self.shows_some(big_viewer, big_target)
        if self._cut(big_viewer, big_target):
            return False
        small_viewer, small_target = viewer.grown(-play[0]), target.grown(-play[1])
        if found == "clear":
            return self.shows_all(small_viewer, big_target)
        seen = self.shows_some(small_viewer, small_target)
        return seen and not self.shows_all(big_viewer, small_target)

    def _cut(self, viewer: Rim, target: Rim) -> list[Rim]:
        bases = (viewer, self.blocking.by_viewer), (target, self.blocking.by_target)
        return [base for base, edges in bases if lines.may_be_cut(base, edges)]


class Look:
    """One viewer looking at one target. `margin` is how far either may yet be shifted."""

    def __init__(self, viewer: Stance, target: Stance, margin: float = 0.0) -> None:
        self.viewer, self.target = viewer, target
        self._corridor = Corridor(viewer.rim, target.rim, margin + 100 * NUDGE)
        own = (viewer.model.id,), (target.model.id,)
        self._obstacles = [
            obstacle
            for obstacle in viewer.field.along(self._corridor)
            if obstacle.feature or obstacle.solid.ids not in own
        ]
        self._screen = self._sorted(viewer, target)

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

    def _doubtful_shifts(self, found: Verdict) -> Iterator[tuple[_Screen, Stance, Stance]]:
        viewer, target, screen = self.viewer, self.target, self._screen
        sure = screen.is_sure(found, viewer.rim, target.rim, (CAMERA_ERROR, CAMERA_ERROR))
        at_opening = viewer.openings or target.openings
        for moved, play in ((viewer, (CAMERA_ERROR, 0.0)), (target, (0.0, CAMERA_ERROR))):
            holds = sure or screen.is_sure(found, viewer.rim, target.rim, play)
            steady = moved.steady and not at_opening
            for shifted in () if holds and steady else moved.shifts:
                pair = (shifted, target) if moved is viewer else (viewer, shifted)
                sorted_again = screen if steady else self._sorted(*pair)
                if sorted_again != screen:
                    yield sorted_again, *pair
                elif not holds:
                    yield screen, *pair

    def _sorted(self, viewer: Stance, target: Stance) -> _Screen:
        near, far = viewer.footing, target.footing
        lowest, highest = min(near.elevation, far.elevation), max(viewer.reach, target.reach)
        window, ignored = _through_openings(viewer, target, lowest)
        ignored += near.stands_on + far.stands_on
        blockers, obscurers = [], []
        for obstacle in self._obstacles:
            feature = obstacle.feature
            stands = obstacle.top > lowest and (
                not feature or (feature.size > 0 and feature not in ignored)
            )
            if stands and feature and obstacle.top >= highest:
                blockers.append(obstacle.solid)
            elif (stands and not _leans_on(viewer, target, obstacle)) or (
                obstacle.obscuring and feature not in near.zones
            ):
                obscurers.append(obstacle.solid)
        if blockers:
            joints = viewer.field.scenery.joints
            blockers += [
                s for joint in joints if joint.between.issubset(blockers) for s in joint.seals
            ]
        return _Screen(self._corridor, blockers, obscurers, _floor_between(viewer, target), window)


def _leans_on(viewer: Stance, target: Stance, obstacle: Obstacle) -> bool:
    return obstacle in viewer.touched and obstacle not in target.touched


def _floor_between(viewer: Stance, target: Stance) -> Feature | None:
    for low, high in ((viewer.footing, target.footing), (target.footing, viewer.footing)):
        for floor in low.beneath:
            if floor in high.stands_on:
                return floor
    return None


def _through_openings(
    viewer: Stance, target: Stance, lowest: int
) -> tuple[Feature | None, tuple[Feature, ...]]:
    """The wall that obscures a target at its opening, and all that the pair sees through."""
    if not viewer.openings and not target.openings:
        return None, ()
    between = shapely.union(viewer.rim.shape, target.rim.shape).convex_hull
    at_viewer, at_target = (
        [
            wall
            for wall, opening in stance.openings
            if wall.top > lowest
            and between.distance(shapely.Point(opening.at)) <= opening.width / 2 + HAIR
        ]
        for stance in (viewer, target)
    )
    return next(iter(at_target), None), (*at_viewer, *at_target)
