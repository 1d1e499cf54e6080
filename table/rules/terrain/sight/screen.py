"""What blocks and what obscures between one viewer and one target, and the verdict it gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self, TypeAlias

import shapely

from table.rules.terrain.bases import HAIR
from table.rules.terrain.ground import Feature, Footing
from table.rules.terrain.sight import lines
from table.rules.terrain.sight.field import Obstacle, Stance
from table.rules.terrain.sight.plane import NUDGE, Rim, room_between
from table.rules.terrain.sight.solids import Clutter, Corridor, Solid

Verdict: TypeAlias = Literal["clear", "obscured", "blocked"]

_PARTED = 1 - 1e-4
"""Bases that overlap are shrunk about their centres to this much of the size at which they meet."""
_SMALLEST_SCALE = 1e-3


@dataclass
class Screen:
    """What lies between one viewer and one target, sorted by what it does."""

    corridor: Corridor
    blockers: list[Solid]
    obscurers: list[Solid]
    floor: Feature | None = None
    """One that has one of the two on top and the other beneath."""
    window: Feature | None = None
    """A wall at whose opening the target stands."""

    @classmethod
    def between(
        cls, viewer: Stance, target: Stance, corridor: Corridor, obstacles: Iterable[Obstacle]
    ) -> Self:
        window, seen_through = _through_openings(viewer, target)
        blockers, obscurers = sort_out(obstacles, viewer, target, seen_through)
        floor = floor_between(viewer.footing, target.footing)
        return cls(corridor, blockers, obscurers, floor, window)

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

    def untangled(self, viewer: Rim, target: Rim) -> tuple["Screen", Rim, Rim]:
        """The same, with the bases parted and what pokes through a wall cut off them."""
        if (room := room_between(viewer, target) * _PARTED) < 1:
            room = max(room, _SMALLEST_SCALE)
            viewer, target = viewer.scaled(room), target.scaled(room)
            if room_between(viewer, target) <= 1:
                target = target.shifted(viewer.extent + target.extent + NUDGE)
        blocking = self.blocking
        strays = lines.strays(viewer, blocking.by_viewer, blocking)
        strays += lines.strays(target, blocking.by_target, blocking)
        if strays:
            return replace(self, blockers=self.blockers + strays), viewer, target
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
        if lines.may_be_cut(big_viewer, self.blocking.by_viewer):
            return False
        if lines.may_be_cut(big_target, self.blocking.by_target):
            return False
        small_viewer, small_target = viewer.grown(-play[0]), target.grown(-play[1])
        if found == "clear":
            return self.shows_all(small_viewer, big_target)
        seen = self.shows_some(small_viewer, small_target)
        return seen and not self.shows_all(big_viewer, small_target)


def sort_out(
    obstacles: Iterable[Obstacle],
    viewer: Stance,
    target: Stance,
    seen_through: tuple[Feature, ...] = (),
) -> tuple[list[Solid], list[Solid]]:
    """What blocks, with the joints in it, and what obscures. The rest is ignored."""
    near, far = viewer.footing, target.footing
    lowest, highest = min(near.elevation, far.elevation), max(viewer.reach, target.reach)
    ignored = seen_through + near.stands_on + far.stands_on
    blockers, obscurers = [], []
    for obstacle in obstacles:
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
    joints = viewer.field.scenery.joints_among(blockers)
    return blockers + [seal for joint in joints for seal in joint.seals], obscurers


def _leans_on(viewer: Stance, target: Stance, obstacle: Obstacle) -> bool:
    return obstacle in viewer.touched and obstacle not in target.touched


def floor_between(one: Footing, other: Footing) -> Feature | None:
    for low, high in ((one, other), (other, one)):
        for floor in low.beneath:
            if floor in high.stands_on:
                return floor
    return None


def _through_openings(viewer: Stance, target: Stance) -> tuple[Feature | None, tuple[Feature, ...]]:
    """The wall that obscures a target at its opening, and all that the pair sees through."""
    if not viewer.openings and not target.openings:
        return None, ()
    lowest = min(viewer.footing.elevation, target.footing.elevation)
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
