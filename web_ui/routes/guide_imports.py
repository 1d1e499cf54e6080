"""The guide's import routes: a roster becomes a side's force, and a map becomes the board."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from table.board.errors import BadInput
from table.board.lengths import LONGEST
from table.exchange import importing
from table.exchange.importing import ImportTarget, MapOptions, RosterOptions
from table.exchange.maps.reading import Map
from table.exchange.rosters.model_entries import read_base
from table.exchange.rosters.reading import Roster
from table.exchange.unpacking import LARGEST_MAP
from table.setup.guide.add_models import in_order_of_play, require_side
from table.setup.guide.guide import Guide
from table.setup.guide.session import GuideSession
from table.setup.guide.steps.scenarios import recentre
from web_ui.dependencies import read_body
from web_ui.routes.pictures import as_picture, picture_file

Typed = Annotated[str, Query(max_length=255)]


async def _upload(request: Request) -> bytes:
    return await read_body(request, LARGEST_MAP)


Upload = Annotated[bytes, Depends(_upload)]


def import_router(guide: Guide) -> APIRouter:
    """Each import answers with its remarks."""
    router = APIRouter(prefix="/import")

    @router.post("/roster")
    def roster(
        data: Upload, name: Typed, side: Typed, base: Typed, split: bool = False
    ) -> list[str]:
        export = importing.read_export(data, name, split)
        if not isinstance(export, Roster):
            raise BadInput(f"{name} is a map; drop it on the Board step")
        how = RosterOptions(side, read_base(base), replace=True)
        return guide.change(lambda session: _import_roster(session, export, side, how))

    @router.post("/map")
    def plan(
        data: Upload, name: Typed, cell: Annotated[float, Query(gt=0, le=LONGEST)]
    ) -> list[str]:
        export = importing.read_export(data, name)
        if not isinstance(export, Map):
            raise BadInput(f"{name} is a roster; drop it on the Models step")
        return guide.change(lambda session: _import_map(session, export, cell))

    @router.get("/background")
    def background() -> Response:
        return guide.change(_background)

    return router


def _import_roster(
    session: GuideSession, roster: Roster, side: str, how: RosterOptions
) -> list[str]:
    require_side(session, side)
    made = importing.import_roster(
        roster, how, ImportTarget(session.draft.data, session.draft.table)
    )
    with session.draft.editing() as data:
        data["model"] = in_order_of_play(session, made.data["model"])
    return made.remarks


def _import_map(session: GuideSession, plan: Map, cell: float) -> list[str]:
    draft, picture = session.draft, plan.picture
    name = draft.pictures.keep_map(picture.data, picture.suffix) if picture else None
    made = importing.import_map(
        plan, MapOptions(cell, picture=name), ImportTarget(draft.data, draft.table)
    )
    with draft.editing() as data:
        data.update(made.data)
        recentre(data, draft.table.board.size, made.added["board"]["size"])
    return made.remarks


def _background(session: GuideSession) -> Response:
    draft, name = session.draft, session.draft.table.board.picture
    if name and name in draft.pictures:
        return as_picture(draft.pictures[name])
    return picture_file(draft.folder / name if name else None)
