"""Joints: gaps between blockers too narrow to let sight through."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import shapely
from shapely.ops import nearest_points

from table.rules.terrain.bases import HAIR
from table.rules.terrain.ground import Feature
from table.rules.terrain.sight.solids import Solid

_SEAL = 0.01
"""Half the thickness of what closes a joint."""


@dataclass(frozen=True)
class Joint:
    """What closes a narrow gap, so long as the pieces on both sides of it block."""

    between: frozenset[Solid]
    seals: Sequence[Solid]

    @cached_property
    def whole(self) -> list[Solid]:
        """The pieces and the seals, with one outline round them."""
        shapes = [solid.shape for solid in (*self.between, *self.seals)]
        return Solid.filling((), shapely.union_all(shapes))


def find_joints(pieces: Sequence[tuple[Solid, Feature]], joint: float) -> Iterator[Joint]:
    for solid, feature in pieces:
        if not solid.is_convex and (seals := _slots(feature, joint)):
            yield Joint(frozenset([solid]), seals)
    for (solid, feature), (other_solid, other) in combinations(pieces, 2):
        near = abs(solid.centre - other_solid.centre) < solid.radius + other_solid.radius + joint
        if near and (threads := _threads(feature, other, joint) + _threads(other, feature, joint)):
            seal = shapely.union_all(
                [thread.buffer(_SEAL, cap_style="square") for thread in threads]
            )
            seals = Solid.filling((feature.id, other.id), seal.simplify(HAIR))
            yield Joint(frozenset([solid, other_solid]), seals)


def _threads(one: Feature, other: Feature, joint: float) -> list[shapely.LineString]:
    """From each corner of one piece that is near the other, to the other's nearest edge."""
    rim, reach = other.shape.exterior, joint - HAIR
    corners = [corner for corner in map(shapely.Point, one.outline) if rim.dwithin(corner, reach)]
    return [shapely.LineString(nearest_points(corner, rim)) for corner in corners]


def _slots(feature: Feature, joint: float) -> list[Solid]:
    """What fills the narrow gaps in one piece, such as a courtyard wall drawn as a single C."""
    half = joint / 2 - HAIR
    closed = feature.shape.buffer(half, join_style="mitre").buffer(-half, join_style="mitre")
    gaps = closed.difference(feature.shape.buffer(_SEAL, join_style="mitre"))
    return Solid.filling((feature.id,), gaps.buffer(2 * _SEAL, join_style="mitre"))
