"""Step 5, second half: each model, and where its miniature stands."""

from typing import Annotated

from pydantic import Field

from table.board.errors import BadInput
from table.board.fields import Count, Json, Name, Place, Size, fold
from table.board.naming import tidy
from table.board.pieces import BaseSize, ModelEntry
from table.board.shapes import Base, base_radius
from table.rules.engine.keys import GameModel, Stats
from table.rules.engine.words import capital, spoken
from table.rules.open.keys import OpenTable
from table.setup.guide import views
from table.setup.guide.add_models import (
    PLACE_KEYS,
    give_profiles,
    in_order_of_play,
    profiles_for,
    require_side,
    usual_profile,
)
from table.setup.guide.arrival import ArrivalDetector
from table.setup.guide.library import FORCES
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps import found_models, standing
from table.setup.guide.steps.forces import available_forces
from table.setup.guide.steps.markers import free_markers
from table.setup.guide.steps.scenarios import spot_views
from table.setup.guide.steps.units import (
    ListedUnit,
    names_for,
    new_ids,
    unit_called,
    unit_with,
    units_of,
    write_unit,
    writes_units,
)
from table.vision.geometry.figure import Place as Pose

_TAB_SIZE, _TAB_REACH = 18, 14


class ProfileChoice(views.Shown):
    """A kind of model that can be added."""

    id: str
    name: str
    base: Base
    height: float


class DraftUnit(views.Shown):
    """A unit, with its models by their ids."""

    name: str
    side: str
    models: list[str]
    written: bool
    """Whether the table file has it, and so it acts as one."""
    base_doubted: bool


class ModelsStepView(views.Shown):
    """Step 5: forces, profiles and units, and the miniatures that the camera sees or waits for."""

    forces: list[views.ForceChoice]
    library_trouble: str | None
    profiles: list[ProfileChoice]
    usual_profile: str | None
    """What a new model starts with."""
    units: list[DraftUnit]
    proposed_miniatures: list[found_models.ProposedMiniature]
    spots: list[views.ScenarioSpot]
    looking: bool
    standing_troubles: list[str]
    awaited: str | None


class KeepModel(Edit):
    """Change a model, or with no `id` add `count` alike. Only the keys that are sent change."""

    id: Name | None = None
    unit: bool = False
    """Change all of its unit."""
    side: Name
    count: Annotated[int, Field(ge=1, le=100)] = 1
    name: Name | None = None
    profile: Name | None = None
    base: BaseSize | None = None
    height: Size | None = None
    stats: Stats | None = None
    tab: bool | None = None

    def apply(self, session: GuideSession) -> None:
        require_side(session, self.side)
        keys = self.model_dump(include={"side", "profile"}, exclude_none=True)
        keys |= {key: tidy(size) for key in ("base", "height") if (size := getattr(self, key))}
        stats = {name: tidy(value) for name, value in (self.stats or {}).items()}
        markers, table = free_markers(session), session.draft.table
        own = _indexes(session, self.id, self.unit) if self.id else []
        others = [m for n, m in enumerate(table.model) if m.side == self.side and n not in own]
        was = unit_with(table, self.id) if self.id else None
        whole = was is None or len(own) == len(was.models)
        # A leader and its troopers keep their own names in a unit that is given another.
        renames = self.name and not (was and own[1:] and was.stem is None)
        names = names_for(str(self.name), len(own) or self.count, others) if renames else []
        with session.draft.editing() as data:
            models = data.get("model", [])
            changed = [models[index] for index in own] or self._recruits(models, names)
            for number, entry in enumerate(changed):
                self._leave_profile(session, entry)
                entry |= {"name": names[number]} if names else {}
                entry |= keys | {"stats": entry.get("stats", {}) | stats or None}
                if self.tab is not None and self.tab != ("marker" in entry):
                    entry["marker"] = self._tab(session, next(markers, None)) if self.tab else None
            if not own or table.model[own[0]].side != self.side:
                data["model"] = in_order_of_play(session, models if own else models + changed)
            if isinstance(table, OpenTable):
                self._regroup(table, data["model"], [str(one["id"]) for one in changed], was, whole)
                give_profiles(session.draft, data, changed if self.profile else [])
        # Its card said that the base was in doubt, so the player has now vouched for it.
        doubted = session.guide_camera.doubted_bases if session.guide_camera else {}
        for index in own:
            doubted.pop(table.model[index].id, None)

    def _recruits(self, models: list[Json], names: list[str]) -> list[Json]:
        ids = new_ids(models, names or [self.profile or "model"] * self.count)
        return [{"id": one} for one in ids]

    def _leave_profile(self, session: GuideSession, entry: Json) -> None:
        """A model's own weapons and stats would hide those of its new profile."""
        if (
            self.profile
            and entry.get("weapons")
            and fold(entry.get("profile")) != fold(self.profile)
        ):
            session.ask("The profile takes the place of its own stats and weapons.")
            del entry["weapons"]
            entry.pop("stats", None)

    def _regroup(
        self,
        table: OpenTable,
        models: list[Json],
        ids: list[str],
        was: ListedUnit | None,
        whole: bool,
    ) -> None:
        """Models that are given a unit's name join it. One that changes sides alone leaves."""
        if was and not whole and was.side != self.side:
            write_unit(models, ids, was.name)
        joined = unit_called(table, self.side, self.name, ids) if self.name else None
        if joined and (joined.written or writes_units(table)):
            name = joined.name if joined.models[1:] else str(self.name)
            write_unit(models, [*(model.id for model in joined.models), *ids], name)
        elif whole and (self.name or not was) and (writes_units(table) or (was and was.written)):
            write_unit(models, ids, self.name or capital(spoken(self.profile or "model")))

    def _tab(self, session: GuideSession, marker: int | None) -> Json:
        if marker is None:
            raise BadInput("Every marker is in use. Take the tab off another model.")
        table = session.draft.table
        bases = [one.base for one in profiles_for(table) if one.id == self.profile]
        bases += [one.base for one in table.model if one.id == self.id]
        base = self.base or next(iter(bases), ModelEntry.model_fields["base"].default)
        behind = base_radius(base) + _TAB_REACH
        return {"id": marker, "size": _TAB_SIZE, "at": tidy((0, -behind))}


class RemoveModel(Edit):
    """Remove a model from the draft, or all of its `unit`."""

    id: Name
    unit: bool = False

    def apply(self, session: GuideSession) -> None:
        gone = _indexes(session, self.id, self.unit)
        with session.draft.editing() as data:
            data["model"] = [one for index, one in enumerate(data["model"]) if index not in gone]


class PlaceModel(Edit):
    """Say where a model starts."""

    id: Name
    at: Place | None
    """Where its base shows in the board's picture. None lets it be put down in the game."""
    unit: bool = False
    """Those of its unit that have no place go on the miniatures found with it, or else round it."""
    storey: Count | None = None
    """Where floors are stacked; 0 is the ground. Left out, it is the one that the picture shows."""

    def apply(self, session: GuideSession) -> None:
        table = session.draft.table
        model = table.model[_index(session, self.id)]
        fellows = [table.model[index] for index in _indexes(session, self.id, self.unit)]
        if self.at is None:
            found_models.change(session, {one.id: dict.fromkeys(PLACE_KEYS) for one in fellows})
            return
        waiting = [one for one in fellows if one is not model and not table.deployed_at(one)]
        found_models.place(session, [model, *waiting], self.at, self.storey)
        if waiting and not session.camera:
            first = standing.footing(session, self.at, self.storey)
            found_models.stand(session, standing.places_round(session, model, first, waiting))


class AwaitModel(Edit):
    """Take the next miniature that is put down for this model; with no `id`, stop."""

    id: Name | None = None

    def apply(self, session: GuideSession) -> None:
        draft, session.arrival = session.draft, None
        if self.id and session.camera:
            model = draft.table.model[_index(session, self.id)]
            session.arrival = ArrivalDetector(draft.table, draft.folder, model, session.picture())


EDITS: dict[str, type[Edit]] = found_models.EDITS | {
    "keep-model": KeepModel,
    "remove-model": RemoveModel,
    "place-model": PlaceModel,
    "await-model": AwaitModel,
}


def notice_arrival(session: GuideSession) -> None:
    """If the awaited model has been put down, wait for the next that has no place."""
    arrival, guide_camera, table = session.arrival, session.guide_camera, session.draft.table
    if (
        arrival
        and guide_camera
        and (seen := arrival.look(session.picture(), guide_camera.source.live))
    ):
        session.arrival = None
        index = _index(session, seen.id)
        model = table.model[index]
        found_models.stand(session, [(model, Pose(seen.at, seen.z, model.angle))])
        others = table.model[index + 1 :] + table.model[:index]
        AwaitModel(id=next((m.id for m in others if not table.deployed_at(m)), None)).apply(session)


def view(session: GuideSession) -> ModelsStepView:
    profiles = [
        ProfileChoice(
            id=one.id, name=one.name or capital(spoken(one.id)), base=one.base, height=one.height
        )
        for one in profiles_for(session.draft.table)
    ]
    doubted = session.guide_camera.doubted_bases if session.guide_camera else {}
    units = [
        DraftUnit(
            name=unit.name,
            side=unit.side,
            models=[model.id for model in unit.models],
            written=unit.written,
            base_doubted=any(doubted.get(model.id) == model.base for model in unit.models),
        )
        for unit in units_of(session.draft.table)
    ]
    looking = session.arrival is None and found_models.look(session)
    return ModelsStepView(
        forces=available_forces(session),
        library_trouble=FORCES.trouble(),
        profiles=profiles,
        usual_profile=usual_profile(session.draft.table),
        units=units,
        proposed_miniatures=found_models.proposed(session),
        spots=spot_views(session),
        looking=looking,
        standing_troubles=standing.troubles(session),
        awaited=session.arrival.model if session.arrival else None,
    )


def model_views(session: GuideSession) -> list[views.DraftModel]:
    surfaces = standing.surfaces_of(session.solids().values())

    def shown(model: GameModel) -> views.DraftModel:
        at = session.draft.table.deployed_at(model)
        levels = [one.z for one in surfaces.at(at)] if at else [0.0]
        z = standing.height_of(surfaces, model, at) if at else 0.0
        keys = {"id", "name", "side", "base", "height", "angle", "cells", "profile", "stats"}
        return views.DraftModel(
            **model.model_dump(include=keys),
            at=at,
            z=z,
            storey=levels.index(z),
            levels=levels,
            tab=bool(model.marker),
            portrait=model.portrait if model.portrait in session.draft.pictures else None,
        )

    return [shown(model) for model in session.draft.table.model]


def _indexes(session: GuideSession, model_id: str, unit: bool) -> list[int]:
    models = unit_with(session.draft.table, model_id).models if unit else ()
    return [_index(session, key) for key in [model.id for model in models] or [model_id]]


def _index(session: GuideSession, model_id: str | None) -> int:
    for index, model in enumerate(session.draft.table.model):
        if model.id == model_id:
            return index
    raise BadInput("That model is no longer in this table.")
