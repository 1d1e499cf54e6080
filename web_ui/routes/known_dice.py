"""The routes for looking through what the table has learnt of the players' dice."""

from fastapi import APIRouter

from table.board.errors import BadInput
from table.board.fields import Frozen, Section
from table.board.reading import Document
from web_ui.dependencies import Body, Current, Player

router = APIRouter(prefix="/api/known-dice", include_in_schema=False)


class ShownFace(Frozen):
    """A face that a player has named."""

    id: str
    sides: int
    value: int | None
    """Null for something that is no die."""
    picture: str
    """As a `data:` address."""


class Forgetting(Section):
    """A request to forget these faces."""

    ids: tuple[str, ...]


@router.get("")
def faces(current: Current, _: Player) -> list[ShownFace]:
    """Newest first."""
    tray = current.live.tray
    return [
        ShownFace(
            id=face.id,
            sides=face.sides,
            value=face.value,
            picture=f"data:image/jpeg;base64,{face.picture}",
        )
        for face in reversed(tray.known.faces if tray else ())
    ]


@router.post("/forget", status_code=204)
def forget(current: Current, _: Player, body: Body) -> None:
    live, ids = current.live, set(Document("the request", body).check(Forgetting).ids)
    if live.tray:
        live.tray.known.forget(lambda face: face.id in ids)
        live.refresh()
        if trouble := live.tray.known.trouble:
            raise BadInput(trouble)
