"""The guide's import routes: a roster becomes a side's force, and a map becomes the board."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from table.board.errors import BadInput
from table.board.fields import Frozen
from table.board.lengths import LONGEST
from table.board.shapes import Base
from table.board.stock_terrain import map_wall_height
from table.exchange import importing
from table.exchange.importing import MapOptions
from table.exchange.maps.reading import Map
from table.exchange.rosters.characteristics import read_base
from table.exchange.rosters.model_entries import ModelDefaults, model_entries
from table.exchange.rosters.roster import Roster, RosterUnit, read_counts
from table.exchange.rosters.stat_sources import read_sources
from table.exchange.unpacking import LARGEST_MAP
from table.game.pictures.sharing import TablePictures
from table.rules.starter import games_with_starters
from table.setup.guide.add_models import require_side, set_listed_force
from table.setup.guide.guide import Guide
from table.setup.guide.session import GuideSession
from table.setup.guide.steps.forces import ask_to_replace
from table.setup.guide.steps.maps import lay_map
from web_ui.dependencies import read_body
from web_ui.routes.pictures import as_picture

Typed = Annotated[str, Query(max_length=255)]


async def _upload(request: Request) -> bytes:
    return await read_body(request, LARGEST_MAP)


Upload = Annotated[bytes, Depends(_upload)]


class RosterCount(Frozen):
    """What the player checks before a roster is imported."""

    units: list[RosterUnit]
    gives_bases: bool


def import_router(guide: Guide) -> APIRouter:
    """Each import answers with its remarks."""
    router = APIRouter(prefix="/import")

    @router.post("/units")
    def units(data: Upload, name: Typed) -> RosterCount:
        export = _read_roster(data, name)
        return RosterCount(units=export.units, gives_bases=export.gives_bases)

    @router.post("/roster")
    def roster(
        data: Upload, name: Typed, side: Typed, base: Typed, counts: str = "", sure: bool = False
    ) -> list[str]:
        export = _read_roster(data, name, counts)
        size = read_base(base)
        return guide.change(lambda session: import_roster(session, export, side, size), sure)

    @router.post("/map")
    def plan(
        data: Upload,
        name: Typed,
        cell: Annotated[float, Query(gt=0, le=LONGEST)],
        sure: bool = False,
    ) -> list[str]:
        export = importing.read_export(data, name)
        if not isinstance(export, Map):
            raise BadInput(f"{name} is a roster; drop it on the Models step")
        return guide.change(lambda session: import_map(session, export, cell), sure)

    @router.get("/background")
    def background() -> Response:
        return guide.change(_background)

    return router


def _read_roster(data: bytes, name: str, counts: str = "") -> Roster:
    export = importing.read_export(data, name, counts=read_counts(counts.split()))
    if not isinstance(export, Roster):
        raise BadInput(f"{name} is a map; drop it on the Board step")
    return export


def import_roster(session: GuideSession, roster: Roster, side: str, base: Base) -> list[str]:
    """It is read for every game, so that the game may be picked before or after."""
    require_side(session, side)
    ask_to_replace(session, side)
    table, sources = session.draft.table, read_sources(session.draft.folder)
    suited = importing.suited_to(table, ModelDefaults(side, base, sources=sources))
    lists = {
        rules: model_entries(roster, replace(suited, rules=rules, cell=None))
        for rules in {*games_with_starters(), table.rules}
    }
    set_listed_force(session, side, {rules: made.models for rules, made in lists.items()})
    return list(importing.roster_remarks(roster, side, lists[table.rules].remarks))


def import_map(session: GuideSession, plan: Map, cell: float) -> list[str]:
    picture = plan.picture
    name = session.draft.pictures.keep_map(picture.data, picture.suffix) if picture else None
    height = map_wall_height(session.draft.table.true_heights)
    made = importing.import_map(plan, MapOptions(cell, height, picture=name))
    return made.remarks + lay_map(session, made.added["board"], made.added["terrain"])


def _background(session: GuideSession) -> Response:
    draft, name = session.draft, session.draft.table.board.picture
    if name and name in draft.pictures:
        return as_picture(draft.pictures[name])
    return as_picture(TablePictures(draft.folder).picture(name, host=True))
