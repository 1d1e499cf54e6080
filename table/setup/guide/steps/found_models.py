"""The miniatures that the camera has found, and the edits that make models of them."""

import math
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage

from table.board.errors import BadInput
from table.board.fields import Frozen, Json, Name, Point
from table.board.fields import Place as TappedPoint
from table.board.naming import tidy
from table.board.pieces import USUAL_BASE, ModelEntry
from table.board.shapes import Base, base_radius
from table.rules.open.keys import OpenTable
from table.rules.terrain.bases import PlacedBase
from table.setup.finding.miniatures import FoundMiniature, FoundUnit, find_units
from table.setup.guide.add_models import (
    cover_cells,
    give_profiles,
    in_order_of_play,
    sides,
    unplaced,
    usual_profile,
)
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps import standing
from table.setup.guide.steps.units import (
    ListedUnit,
    names_for,
    new_ids,
    next_name,
    spare_name,
    unit_with,
    write_unit,
    writes_units,
)
from table.vision.geometry.figure import Place

_TAP_REACH = 4.0
"""Millimetres by which a tap may miss a base."""
_OTHER_FLOOR = 20.0
_CORE = 0.3
"""A miniature is a model's if that one's base covers any of this much of its own."""
_PLAIN_KEYS = {"id", "name", "side", "unit", "base", "height", "at", "z", "angle", "portrait"}


class ProposedMiniature(Frozen):
    """Something that looks like a miniature, and that no model stands on."""

    at: Point
    z: float
    angle: float
    base: Base
    sure: bool


class AddFound(Edit):
    """Make a unit of the miniature that was tapped and its fellows; or of all that are sure."""

    at: TappedPoint | None = None

    def apply(self, session: GuideSession) -> None:
        unit, one = (tapped(session, self.at) if self.at else None) or (None, None)
        chosen = [unit] if unit else [] if self.at else unclaimed(session)
        units = [sure for each in chosen if (sure := _sure_of(each, one))]
        if not units:
            raise BadInput("The camera sees no new miniature there. Use Add models for it.")
        for each in units:
            _enlist(session, each)


class ToggleMiniature(Edit):
    """Put the miniature that was tapped in the unit of the model `id`, or take it out."""

    id: Name
    at: TappedPoint

    def apply(self, session: GuideSession) -> None:
        unit, there = unit_with(session.draft.table, self.id), _model_at(session, self.at)
        if there and there[0] in unit.models:
            _release(session, there[0])
            return
        waiting = [one for one in unit.models if not session.draft.table.deployed_at(one)]
        model = waiting[0] if waiting else _one_more(session, unit)
        if there:
            _release(session, there[0])
            stand(session, [(model, there[1])])
        else:
            place(session, [model], self.at)


class SplitUnit(Edit):
    """Make two units of one, by where its models stand."""

    id: Name

    def apply(self, session: GuideSession) -> None:
        table = session.draft.table
        unit = unit_with(table, self.id)
        members = {one.id for one in unit.models}
        placed = {one.id: at for one, at in standing.placed_models(session) if one.id in members}
        if len(placed) < 2:
            raise BadInput("A unit is split by where its models stand, so place them first.")
        halves = cut_tree(linkage(list(placed.values()), "ward"), [2]).ravel()
        leaving = [key for key, half in zip(placed, halves, strict=True) if half != halves[0]]
        name = spare_name(table, len(leaving))
        if unit.stem:
            names = zip(leaving, names_for(name, len(leaving), ()), strict=True)
            change(session, {key: {"name": own} for key, own in names})
        if unit.written:
            with session.draft.editing() as data:
                write_unit(data["model"], leaving, name)


EDITS: dict[str, type[Edit]] = {
    "add-found": AddFound,
    "toggle-miniature": ToggleMiniature,
    "split-unit": SplitUnit,
}


def look(session: GuideSession) -> bool:
    """Search the picture if it has changed. Says whether a search is under way."""
    guide_camera, camera = session.guide_camera, session.camera
    if not (guide_camera and camera):
        return False
    image, board = session.picture(), session.draft.table.board.size
    search = partial(find_units, image, camera, board, session.solids().values())
    within = guide_camera.board_outline(board)
    guide_camera.units.keep_up(image, guide_camera.source.live, _given(session), search, within)
    return guide_camera.units.looking


def unclaimed(session: GuideSession) -> list[FoundUnit]:
    """What was found, less the miniatures on which models stand."""
    units = session.guide_camera.units.found(_given(session)) if session.guide_camera else None
    taken = [PlacedBase.at_point(m.base, at, m.angle) for m, at in standing.placed_models(session)]

    def is_free(one: FoundMiniature, base: Base) -> bool:
        core = PlacedBase.at_point(_CORE * float(np.min(base)), one.place.at)
        near = (own for own in taken if math.dist(own.at, core.at) < own.extent + core.extent)
        return not any(core.overlaps(own) for own in near)

    left = [
        replace(unit, miniatures=tuple(m for m in unit.miniatures if is_free(m, unit.base.size)))
        for unit in units or ()
    ]
    return [unit for unit in left if unit.miniatures]


def proposed(session: GuideSession) -> list[ProposedMiniature]:
    return [
        ProposedMiniature(**vars(one.place.rounded), base=unit.base.size, sure=one.sure)
        for unit in unclaimed(session)
        for one in unit.miniatures
    ]


def tapped(session: GuideSession, seen: Point) -> tuple[FoundUnit, FoundMiniature] | None:
    """The unclaimed miniature whose base shows at this point of the board's picture."""
    gaps = [
        (_gap(session, seen, one.place, unit.base.size), unit, one)
        for unit in unclaimed(session)
        for one in unit.miniatures
    ]
    gap, unit, one = min(gaps, key=lambda each: each[0], default=(math.inf, None, None))
    return (unit, one) if unit and one and gap < _TAP_REACH else None


def place(
    session: GuideSession, models: Sequence[ModelEntry], seen: Point, storey: int | None = None
) -> None:
    """Stand the first model where a tap was, and the rest on the found miniatures most like it."""
    found, spot = tapped(session, seen), standing.footing(session, seen, storey)
    if not found or (storey is not None and abs(found[1].place.z - spot.z) > _OTHER_FLOOR):
        standing.require_room(session, models[0], spot)
        stand(session, [(models[0], replace(spot, angle=models[0].angle))])
        return
    unit, first = found

    def unlike(one: FoundMiniature) -> tuple[bool, bool, float]:
        apart = math.dist(one.place.at, first.place.at)
        return one is not first, not one.sure, apart / 1000 - float(one.look @ first.look)

    places = [one.place for one in sorted(unit.miniatures, key=unlike) if one.sure or one is first]
    pairs = list(zip(models, places, strict=False))
    # The usual base is what a list or a force gets when nobody has said.
    if unit.base.sure:
        _measured(session, [model.id for model, _ in pairs if model.base == USUAL_BASE], unit)
    now = {model.id: model for model in session.draft.table.model}
    stand(session, [(now[model.id], spot) for model, spot in pairs])


def stand(session: GuideSession, pairs: Sequence[tuple[ModelEntry, Place]]) -> None:
    surfaces = standing.surfaces_of(session.solids().values())
    keys = {model.id: standing.stand_keys(session, surfaces, model, spot) for model, spot in pairs}
    for model, spot in pairs:
        if isinstance(model.base, tuple):
            keys[model.id]["angle"] = tidy(spot.angle) or None
    change(session, keys)


def change(session: GuideSession, keys: dict[str, Json]) -> None:
    """Give some models, by their ids, some keys."""
    with session.draft.editing() as data:
        for model, entry in zip(session.draft.table.model, data["model"], strict=True):
            entry |= keys.get(model.id, {})


def _given(session: GuideSession) -> object:
    return session.camera, session.draft.table.terrain


def _gap(session: GuideSession, seen: Point, spot: Place, base: Base) -> float:
    """From a point of the board's picture to the edge of a base."""
    camera = session.camera
    at = camera.cut(camera.project([(*seen, 0)]), spot.z)[0].tolist() if camera else seen
    return math.dist(at, spot.at) - min(base_radius(base), float(np.max(base)) / 2)


def _model_at(session: GuideSession, seen: Point) -> tuple[ModelEntry, Place] | None:
    surfaces, nearest, least = standing.surfaces_of(session.solids().values()), None, 0.0
    for model, at in standing.placed_models(session):
        spot = Place(at, standing.height_of(surfaces, model, at), model.angle)
        if (gap := _gap(session, seen, spot, model.base) / base_radius(model.base)) < least:
            nearest, least = (model, spot), gap
    return nearest


def _sure_of(unit: FoundUnit, tapped_one: FoundMiniature | None = None) -> FoundUnit | None:
    kept = tuple(one for one in unit.miniatures if one.sure or one is tapped_one)
    return replace(unit, miniatures=kept) if kept else None


def _enlist(session: GuideSession, unit: FoundUnit) -> None:
    table, many = session.draft.table, len(unit.miniatures)
    keys = {"side": _side_of(session, unit), "height": tidy(unit.height)}
    name = spare_name(table, many)
    ids = _append(session, keys | {"profile": usual_profile(table)}, names_for(name, many, ()))
    if writes_units(table):
        with session.draft.editing() as data:
            write_unit(data["model"], ids, name)
    _measured(session, ids, unit)
    models = [model for model in session.draft.table.model if model.id in ids]
    stand(session, [(model, one.place) for model, one in zip(models, unit.miniatures, strict=True)])


def _one_more(session: GuideSession, unit: ListedUnit) -> ModelEntry:
    table = session.draft.table
    entry = session.draft.entries("model")[table.model.index(unit.models[-1])]
    keys = deepcopy(unplaced(entry)) | dict.fromkeys(("portrait", "marker"))
    [key] = _append(session, keys, [next_name(table, unit)])
    if writes_units(table) and not unit.written:
        with session.draft.editing() as data:
            write_unit(data["model"], [*(one.id for one in unit.models), key], unit.name)
    return next(model for model in session.draft.table.model if model.id == key)


def _append(session: GuideSession, keys: Json, names: Sequence[str]) -> list[str]:
    ids = new_ids(session.draft.entries("model"), names)
    own = [{"id": key, "name": name} for key, name in zip(ids, names, strict=True)]
    with session.draft.editing() as data:
        added = [each | keys | each for each in own]
        data["model"] = in_order_of_play(session, data.get("model", []) + added)
        if isinstance(session.draft.table, OpenTable) and keys.get("profile"):
            give_profiles(session.draft, data, added)
    return ids


def _measured(session: GuideSession, ids: Sequence[str], unit: FoundUnit) -> None:
    """Give these models the base that was found, and note that it was measured."""
    base, draft = unit.base, session.draft
    change(session, {key: {"base": tidy(base.size)} for key in ids})
    if draft.table.board.cell:
        with draft.editing() as data:
            cover_cells(data, draft.table, draft.notes)
    if not isinstance(base.size, tuple):
        noted = dict.fromkeys(ids, (base.size * base.scale, base.size))
        draft.note(bases=draft.notes.bases | noted)
    doubted = session.guide_camera.doubted_bases if session.guide_camera else {}
    doubted |= dict.fromkeys(() if base.sure else ids, base.size)


def _release(session: GuideSession, model: ModelEntry) -> None:
    """One with a card to lose waits for another place. A mere miniature is removed."""
    index = session.draft.table.model.index(model)
    with session.draft.editing() as data:
        if data["model"][index].keys() <= _PLAIN_KEYS:
            del data["model"][index]
        else:
            data["model"][index] = unplaced(data["model"][index])


def _side_of(session: GuideSession, unit: FoundUnit) -> str:
    """The first side has the near half of the board; or the left, if that parts the armies more."""
    board, placed = session.draft.table.board, list(standing.placed_models(session))
    everyone = [at for _, at in placed]
    everyone += [one.place.at for each in unclaimed(session) for one in each.miniatures if one.sure]
    middle, here = np.divide(board.size, 2), np.mean([m.place.at for m in unit.miniatures], axis=0)
    off = np.abs(np.array([*everyone, here]) - middle)
    across, along = np.percentile(off, 10, axis=0)
    axis = int(across < 1.5 * along)
    far = bool(here[axis] > middle[axis])
    # Once a player has given a side to one half of the board, the others there follow it.
    neighbours = [(model, at) for model, at in placed if (at[axis] > middle[axis]) == far]
    if neighbours:
        return min(neighbours, key=lambda each: math.dist(each[1], here))[0].side
    spare = [side for side in sides(session) if all(model.side != side for model, _ in placed)]
    return spare[0] if placed and spare else sides(session)[far]
