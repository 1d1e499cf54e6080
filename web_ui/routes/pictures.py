"""The routes for what the camera sees, the models' portraits and the board's map."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

from table.board.fields import Section
from table.board.reading import Document, read_bytes
from web_ui.dependencies import Body, Current, Host, Player, Visitor, body_schema
from web_ui.routes.replay import open_replay

router = APIRouter(prefix="/api", default_response_class=Response)

_LARGEST_PICTURE = 50 * 1024 * 1024
_SIGNATURES = {b"\xff\xd8\xff": "jpeg", b"\x89PNG": "png", b"RIFF": "webp", b"GIF8": "gif"}


class Sharing(Section):
    """A request to let watchers see the camera's picture of the board, or to stop them."""

    picture: bool


@router.get("/camera.jpg")
def camera(current: Current, _: Player) -> Response:
    """The camera's newest picture. It can show the room, so no watcher gets it."""
    camera_worker = current.live.camera_worker
    return as_picture(camera_worker.jpeg() if camera_worker else None)


@router.get("/board.jpg")
def board(current: Current, seat: Visitor) -> Response:
    """The board alone, as if seen from straight above."""
    if not (seat.may_act or current.picture_shared):
        raise HTTPException(403, "The host has not shared the camera's picture.")
    camera_worker = current.live.camera_worker
    return as_picture(camera_worker.board_jpeg() if camera_worker else None)


@router.put("/sharing", status_code=204, openapi_extra=body_schema(Sharing.model_json_schema()))
def sharing(current: Current, _: Host, body: Body) -> None:
    """Let watchers see the picture of the board, or stop them."""
    current.share_picture(Document("the request", body).check(Sharing).picture)


@router.get("/close-up")
def close_up(current: Current, _: Player, question: str) -> Response:
    """What the camera is unsure about."""
    return as_picture(current.live.close_up(question))


@router.get("/portrait")
def portrait(current: Current, _: Visitor, model: str) -> Response:
    """The picture that the table file gives a model."""
    return picture_file(current.live.portrait(model))


@router.get("/background")
def background(current: Current, _: Visitor) -> Response:
    """The picture that the table file gives the board."""
    if current.playing:
        return picture_file(current.live.background())
    with open_replay(current.saved) as replay:
        return picture_file(replay.background())


def picture_file(path: Path | None) -> Response:
    return as_picture(read_bytes(path, _LARGEST_PICTURE) if path and path.is_file() else None)


def as_picture(data: bytes | None) -> Response:
    """204 if there is none. A table file may name any file, so only a picture is ever sent."""
    kinds = (kind for start, kind in _SIGNATURES.items() if data and data.startswith(start))
    if kind := next(kinds, None):
        return Response(data, media_type=f"image/{kind}", headers={"cache-control": "no-store"})
    return Response(status_code=204)


def as_pdf(data: bytes, name: str) -> Response:
    headers = {"content-disposition": f'inline; filename="{name}.pdf"'}
    return Response(data, media_type="application/pdf", headers=headers)
