"""Where a model may stand: on the board, on no other model, and with a way down."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from table.board.errors import BadInput
from table.board.fields import Json, Point
from table.board.lengths import INCH
from table.board.naming import tidy
from table.board.pieces import ModelEntry
from table.board.surfaces import Surfaces
from table.rules.terrain.bases import PlacedBase
from table.rules.terrain.keys import TerrainModel, TerrainTable
from table.rules.terrain.new_models import miniature
from table.rules.terrain.steps.climbing import ON_FOOT
from table.setup.guide.session import GuideSession
from table.setup.guide.steps.units import name_of
from table.vision.geometry.figure import Place
from table.vision.geometry.terrain_solids import Solid, floors_of

_TAP_SLACK, _CAMERA_SLACK = 0.1, 0.35
"""How far two bases may overlap, as a share of the narrower. A camera's may be given too large."""
_MOST_TROUBLES = 3
_JOINT = 3.0
_RANK_GAP = 6.0

_Placed = tuple[ModelEntry, Point]


def footing(session: GuideSession, seen: Point, storey: int | None = None) -> Place:
    """The first surface that the camera's ray meets, on its way to a point of the table.

    It passes through the floors above `storey`.
    """
    camera, solids = session.camera, session.solids().values()
    surfaces = surfaces_of(solids)
    for z in sorted({floor.top for floor in floors_of(solids)}, reverse=True):
        x, y = camera.cut(camera.project([(*seen, 0)]), z)[0].tolist() if camera else seen
        there = surfaces.at((x, y))[: None if storey is None else storey + 1]
        if any(is_level(one.z, z) for one in there):
            return Place((x, y), z)
    return Place(seen)


def surfaces_of(solids: Iterable[Solid]) -> Surfaces:
    return Surfaces([part for solid in solids for part in solid.parts], _JOINT)


def height_of(surfaces: Surfaces, model: ModelEntry, at: Point) -> float:
    """Of the surface that it stands on."""
    return surfaces.nearest(at, model.z, under=model.under).z


def is_level(one: float, other: float) -> bool:
    return abs(one - other) < 0.01


def keep_levels(session: GuideSession, before: Surfaces) -> None:
    """A model that a new floor covers stays beneath it."""
    now, keys = surfaces_of(session.solids().values()), dict[str, Json]()
    for model, at in placed_models(session):
        if model.z is None and not model.under:
            z = now.nearest(at, height_of(before, model, at)).z
            keys |= {model.id: {"z": tidy(z)}} if z != height_of(now, model, at) else {}
    if keys:
        with session.draft.editing() as data:
            for entry in data["model"]:
                entry |= keys.get(str(entry["id"]), {})


def stand_keys(session: GuideSession, surfaces: Surfaces, model: ModelEntry, place: Place) -> Json:
    """The keys that put a model in its place, with its photograph taken there."""
    draft, board = session.draft, session.draft.table.board
    keys: Json = {"at": tidy(place.at), "cell": None, "under": None}
    if session.camera and (model.portrait is None or model.portrait in draft.pictures):
        keys["portrait"] = draft.pictures.photograph(
            session.picture(), session.camera, model, place.at, place.z
        )
    elif board.grid and session.guide_camera is None:
        keys |= {"at": None, "cell": board.grid.cell_at(place.at, model.cells)}
    at = board.grid.centre(keys["cell"], model.cells) if board.grid and keys["cell"] else place.at
    stacked = draft.table.true_heights and len(surfaces.at(at)) > 1
    return keys | {"z": tidy(place.z) if stacked else None}


def require_room(session: GuideSession, model: ModelEntry, place: Place) -> None:
    """For a place that a player has tapped."""
    table, at, model = session.draft.table, place.at, model.updated(under=False, z=place.z)
    if not all(0 <= along <= side for along, side in zip(at, table.board.size, strict=True)):
        raise BadInput("That is off the board. Tap the middle of the miniature's base.")
    surfaces = surfaces_of(session.solids().values())
    for other, there in placed_models(session):
        if other.id != model.id and _collide(session, surfaces, (model, at), (other, there)):
            raise BadInput(f"{name_of(other)} is standing there. Tap a free spot.")
    if stranded := _stranded(session, surfaces, model, at):
        session.ask(f"{stranded} Put it there all the same?")


def places_round(
    session: GuideSession, first: ModelEntry, place: Place, others: Sequence[ModelEntry]
) -> list[tuple[ModelEntry, Place]]:
    """Close ranks round the first, on its floor. Those for whom there is no room are left out."""
    board, surfaces = session.draft.table.board, surfaces_of(session.solids().values())
    size = np.max([np.broadcast_to(one.base, 2) for one in (first, *others)], axis=0)
    cells = np.max([one.cells for one in (first, *others)], axis=0)
    step = cells * board.cell if board.cell else size + _RANK_GAP
    placed, reach = list(placed_models(session)), len(others)
    start = next(at for model, at in placed if model.id == first.id)
    edge, ranks, found = size / 2, {(0, 0)}, list[tuple[ModelEntry, Place]]()
    nearest = sorted(product(range(-reach, reach + 1), repeat=2), key=lambda it: math.hypot(*it))
    for across, along in nearest[1:]:
        if len(found) == len(others):
            break
        x, y = (start + step * (across, along)).tolist()
        beside = (
            (across + 1, along),
            (across - 1, along),
            (across, along + 1),
            (across, along - 1),
        )
        on_board = (edge - 0.01 <= (x, y)).all() and ((x, y) <= board.size - edge + 0.01).all()
        if not on_board or ranks.isdisjoint(beside):
            continue
        model = others[len(found)]
        rim = [(x + size[0] * a / 2, y + size[1] * b / 2) for a, b in product((-1, 0, 1), repeat=2)]
        here = model.updated(under=False, z=place.z), (x, y)
        if all(is_level(surfaces.at(at)[-1].z, place.z) for at in rim) and not any(
            _collide(session, surfaces, here, other) for other in placed
        ):
            ranks.add((across, along))
            found.append((model, Place((x, y), place.z, model.angle)))
    return found


def troubles(session: GuideSession) -> list[str]:
    """What is wrong with where models stand, however that came about."""
    placed, surfaces = list(placed_models(session)), surfaces_of(session.solids().values())
    crowded = [
        f"{name_of(one[0])} and {name_of(other[0])} stand on one spot. Move one, or check its base."
        for one, other in _neighbours(session, placed)
        if _collide(session, surfaces, one, other)
    ]
    roofs = (_stranded(session, surfaces, model, at) for model, at in placed)
    stranded = [f"{words} Give the piece a ladder in step 4." for words in roofs if words]
    return crowded[:_MOST_TROUBLES] + stranded[:_MOST_TROUBLES]


def placed_models(session: GuideSession) -> Iterator[_Placed]:
    table = session.draft.table
    return ((model, at) for model in table.model if (at := table.deployed_at(model)))


def _neighbours(session: GuideSession, placed: Sequence[_Placed]) -> list[tuple[_Placed, _Placed]]:
    """The pairs that are near enough to touch."""
    cell = session.draft.table.board.cell or 0
    widest = max((max(np.max(m.base), cell * max(m.cells)) for m, _ in placed), default=0)
    pairs = KDTree([at for _, at in placed]).query_pairs(1.5 * widest) if placed else ()
    return [(placed[one], placed[other]) for one, other in sorted(pairs)]


def _collide(session: GuideSession, surfaces: Surfaces, *pair: _Placed) -> bool:
    (one, _), (other, _) = pair
    if not session.draft.table.true_heights:
        return one.under == other.under and _overlap(session, *pair)
    if not _overlap(session, *pair):
        return False
    feet = [height_of(surfaces, model, at) + (model.altitude or 0) for model, at in pair]
    return -other.height < feet[1] - feet[0] < one.height


def _overlap(session: GuideSession, *pair: _Placed) -> bool:
    """Seen from above."""
    (one, _), (other, _) = pair
    if grid := session.draft.table.board.grid:
        first, second = (np.array(grid.cell_at(at, model.cells)) for model, at in pair)
        return bool(((first < second + other.cells) & (second < first + one.cells)).all())
    first_base, second_base = (PlacedBase.at_point(m.base, at, m.angle) for m, at in pair)
    narrower = min(float(np.min(model.base)) for model in (one, other))
    share = _CAMERA_SLACK if session.camera else _TAP_SLACK
    return first_base.overlaps(second_base, share * narrower)


def _stranded(
    session: GuideSession, surfaces: Surfaces, model: ModelEntry, at: Point
) -> str | None:
    """Says so, if it is on a roof that has no ladder and is too high for it to climb."""
    table, roof = session.draft.table, surfaces.nearest(at, model.z, under=model.under).part
    if not (isinstance(table, TerrainTable) and isinstance(model, TerrainModel)):
        return None
    if roof is None or roof.index is not None:
        return None
    piece = next(one for one in table.terrain if one.id == roof.piece)
    size = max(int((piece.height + table.house.size_slack) / INCH), 1)
    climbs = model.type in ON_FOOT and size <= miniature(table, model).size
    if piece.kind not in ("building", "overhang") or piece.pathways or climbs:
        return None
    return f"On top of {name_of(piece)}, {name_of(model)} has no way down but to fall."
