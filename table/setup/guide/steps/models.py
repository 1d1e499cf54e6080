"""Step 5, second half: each model, and where its miniature stands."""

from typing import Annotated

import numpy as np
from pydantic import Field

from table.board.errors import BadInput
from table.board.fields import Json, Name, Place, Point, Size
from table.board.naming import fresh_id, tidy
from table.board.pieces import BaseSize, ModelEntry
from table.board.shapes import base_radius
from table.rules.engine.keys import GameModel, Stats
from table.rules.engine.words import capital, spoken
from table.setup.guide import views
from table.setup.guide.add_models import PLACE_KEYS, in_order_of_play, require_side
from table.setup.guide.arrival import ArrivalDetector
from table.setup.guide.library import FORCES
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps.forces import available_forces
from table.setup.guide.steps.markers import free_markers

_TAB_SIZE, _TAB_REACH = 18, 14


class KeepModel(Edit):
    """Change a model, or with no `id` add `count` alike. Only the keys that are sent change."""

    id: Name | None = None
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
        keys = self.model_dump(include={"name", "profile"}, exclude_none=True)
        keys |= {key: tidy(size) for key in ("base", "height") if (size := getattr(self, key))}
        stats = {name: tidy(value) for name, value in (self.stats or {}).items()}
        markers = free_markers(session)
        with session.draft.editing() as data:
            models = data.get("model", [])
            changed = [models[_index(session, self.id)]] if self.id else self._recruits(session)
            for number, entry in enumerate(changed, 1):
                entry |= keys | {"stats": entry.get("stats", {}) | stats or None}
                if self.name and len(changed) > 1:
                    entry["name"] = f"{self.name} {number}"
                if self.tab is not None and self.tab != ("marker" in entry):
                    entry["marker"] = self._tab(session, next(markers, None)) if self.tab else None
            data["model"] = models if self.id else in_order_of_play(session, models + changed)

    def _recruits(self, session: GuideSession) -> list[Json]:
        ids = [model.id for model in session.draft.table.model]
        name = self.name or self.profile or "model"
        for number in range(1, self.count + 1):
            numbered = self.name and self.count > 1
            ids.append(fresh_id(f"{name} {number}" if numbered else name, ids))
        return [{"id": one, "side": self.side} for one in ids[-self.count :]]

    def _tab(self, session: GuideSession, marker: int | None) -> Json:
        if marker is None:
            raise BadInput("Every marker is in use. Take the tab off another model.")
        table = session.draft.table
        bases = [one.base for one in table.profile if one.id == self.profile]
        bases += [one.base for one in table.model if one.id == self.id]
        base = self.base or next(iter(bases), ModelEntry.model_fields["base"].default)
        behind = base_radius(base) + _TAB_REACH
        return {"id": marker, "size": _TAB_SIZE, "at": tidy((0, -behind))}


class RemoveModel(Edit):
    """Remove a model from the draft."""

    id: Name

    def apply(self, session: GuideSession) -> None:
        with session.draft.editing() as data:
            del data["model"][_index(session, self.id)]


class PlaceModel(Edit):
    """Say where a model starts."""

    id: Name
    at: Place | None
    """Where its base shows in the board's picture. None lets it be put down in the game."""

    def apply(self, session: GuideSession) -> None:
        if self.at is not None:
            place_model(session, self.id, *_footing(session, self.at))
            return
        with session.draft.editing() as data:
            data["model"][_index(session, self.id)] |= dict.fromkeys(PLACE_KEYS)


class AwaitModel(Edit):
    """Take the next miniature that is put down for this model; with no `id`, stop."""

    id: Name | None = None

    def apply(self, session: GuideSession) -> None:
        draft, session.arrival = session.draft, None
        if self.id and session.camera:
            model = draft.table.model[_index(session, self.id)]
            session.arrival = ArrivalDetector(draft.table, draft.folder, model, session.picture())


EDITS: dict[str, type[Edit]] = {
    "keep-model": KeepModel,
    "remove-model": RemoveModel,
    "place-model": PlaceModel,
    "await-model": AwaitModel,
}


def place_model(session: GuideSession, model_id: str, at: Point, z: float) -> None:
    """Put a model in its place, and take its photograph there."""
    draft, index = session.draft, _index(session, model_id)
    model, board = draft.table.model[index], draft.table.board
    if not all(0 <= along <= side for along, side in zip(at, board.size, strict=True)):
        raise BadInput("That is off the board. Tap the middle of the miniature's base.")
    keys: Json = {"at": tidy(at), "cell": None, "under": None}
    if session.camera and (model.portrait is None or model.portrait in draft.pictures):
        keys["portrait"] = draft.pictures.photograph(
            session.picture(), session.camera, model, at, z
        )
    elif board.grid and session.guide_camera is None:
        keys |= {"at": None, "cell": board.grid.cell_at(at, model.cells)}
    with draft.editing() as data:
        data["model"][index] |= keys


def notice_arrival(session: GuideSession) -> None:
    """If the awaited model has been put down, wait for the next that has no place."""
    arrival, guide_camera, table = session.arrival, session.guide_camera, session.draft.table
    if (
        arrival
        and guide_camera
        and (seen := arrival.look(session.picture(), guide_camera.source.live))
    ):
        session.arrival = None
        place_model(session, seen.id, seen.at, seen.z)
        index = _index(session, seen.id)
        others = table.model[index + 1 :] + table.model[:index]
        AwaitModel(id=next((m.id for m in others if not table.deployed_at(m)), None)).apply(session)


def view(session: GuideSession) -> views.ModelsStepView:
    profiles = [
        views.ProfileChoice(
            id=one.id, name=one.name or capital(spoken(one.id)), base=one.base, height=one.height
        )
        for one in session.draft.table.profile
    ]
    return views.ModelsStepView(
        forces=available_forces(session),
        library_trouble=FORCES.trouble(),
        profiles=profiles,
        awaited=session.arrival.model if session.arrival else None,
    )


def model_views(session: GuideSession) -> list[views.DraftModel]:
    solids = [solid for solid in session.solids().values() if solid.bears]

    def shown(model: GameModel) -> views.DraftModel:
        at = session.draft.table.deployed_at(model)
        under = [s.top for s in solids if at and not model.under and s.holds(np.array(at))]
        keys = {"id", "name", "side", "base", "height", "angle", "cells", "profile", "stats"}
        return views.DraftModel(
            **model.model_dump(include=keys),
            at=at,
            z=max(under, default=0),
            tab=bool(model.marker),
            portrait=model.portrait if model.portrait in session.draft.pictures else None,
        )

    return [shown(model) for model in session.draft.table.model]


def _footing(session: GuideSession, seen: Point) -> tuple[Point, float]:
    """The first surface that the camera's ray meets, on its way to a point of the table."""
    if camera := session.camera:
        pixel = camera.project([(*seen, 0)])
        for solid in sorted(session.solids().values(), key=lambda solid: -solid.top):
            at = camera.cut(pixel, solid.top)[0]
            if solid.bears and solid.holds(at):
                return (float(at[0]), float(at[1])), solid.top
    return seen, 0.0


def _index(session: GuideSession, model_id: str | None) -> int:
    for index, model in enumerate(session.draft.table.model):
        if model.id == model_id:
            return index
    raise BadInput("That model is no longer in this table.")
