"""The guide's drop zones: a roster becomes a side's force, and a map the board."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from table.board.errors import BadInput
from table.board.lengths import LONGEST
from table.exchange import importing
from table.exchange.importing import Enlisting, Laying, Target
from table.exchange.maps import Map
from table.exchange.recruiting import read_base
from table.exchange.rosters import Roster
from table.exchange.unpacking import LARGEST_MAP
from table.setup.guide.bench import Bench
from table.setup.guide.guide import Guide
from table.setup.guide.mustering import in_order_of_play, require_side
from table.setup.guide.scenarios import recentre
from web_ui.asking import read_body
from web_ui.pictures import as_picture, picture_file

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
        how = Enlisting(side, read_base(base), replace=True)
        return guide.change(lambda bench: _enlist(bench, export, side, how))

    @router.post("/map")
    def plan(
        data: Upload, name: Typed, cell: Annotated[float, Query(gt=0, le=LONGEST)]
    ) -> list[str]:
        export = importing.read_export(data, name)
        if not isinstance(export, Map):
            raise BadInput(f"{name} is a roster; drop it on the Models step")
        return guide.change(lambda bench: _lay_out(bench, export, cell))

    @router.get("/background")
    def background() -> Response:
        return guide.change(_background)

    return router


def _enlist(bench: Bench, roster: Roster, side: str, how: Enlisting) -> list[str]:
    require_side(bench, side)
    made = importing.enlist(roster, how, Target(bench.draft.data, bench.draft.table))
    with bench.draft.editing() as data:
        data["model"] = in_order_of_play(bench, made.data["model"])
    return made.remarks


def _lay_out(bench: Bench, plan: Map, cell: float) -> list[str]:
    draft, picture = bench.draft, plan.picture
    name = draft.album.keep_map(picture.data, picture.suffix) if picture else None
    made = importing.lay_out(plan, Laying(cell, picture=name), Target(draft.data, draft.table))
    with draft.editing() as data:
        data.update(made.data)
        recentre(data, draft.table.board.size, made.added["board"]["size"])
    return made.remarks


def _background(bench: Bench) -> Response:
    draft, name = bench.draft, bench.draft.table.board.picture
    if name and name in draft.album:
        return as_picture(draft.album[name])
    return picture_file(draft.folder / name if name else None)
