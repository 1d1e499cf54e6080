"""The routes for what the camera sees, the models' portraits and the board's map."""

from fastapi import APIRouter, HTTPException, Response

from table.board.fields import Section
from table.board.reading import Document
from table.game.camera.worker import CameraWorker
from table.game.live_table import LiveTable
from web_ui.access import Seat
from web_ui.dependencies import Body, Current, Host, Player, Visitor, body_schema
from web_ui.routes.replay import open_replay

router = APIRouter(prefix="/api", default_response_class=Response)

_SIGNATURES = {b"\xff\xd8\xff": "jpeg", b"\x89PNG": "png", b"RIFF": "webp"}


class Sharing(Section):
    """A request to let watchers see the camera's picture of the board, or to stop them."""

    picture: bool


class OutsideSharing(Section):
    """A request to let others see pictures from other folders, or to stop them."""

    paths: tuple[str, ...]
    shared: bool


@router.get("/camera.jpg")
def camera(current: Current, seat: Player) -> Response:
    """The camera's newest picture. It can show the room, so no watcher gets it."""
    camera_worker = _camera_for(seat, current.live)
    return as_picture(camera_worker.jpeg() if camera_worker else None)


@router.get("/board.jpg")
def board(current: Current, seat: Visitor) -> Response:
    """The board alone, as if seen from straight above."""
    if not (seat.may_act or current.picture_shared):
        raise HTTPException(403, "The host has not shared the camera's picture.")
    camera_worker = _camera_for(seat, current.live)
    return as_picture(camera_worker.board_jpeg() if camera_worker else None)


@router.get("/tray.jpg", include_in_schema=False)
def tray(current: Current, seat: Player) -> Response:
    """The dice tray, with what was read in it."""
    live = current.live
    is_shown = live.tray and live.pictures.shows_camera(host=seat.host)
    return as_picture(live.tray.jpeg() if live.tray and is_shown else None)


@router.put("/sharing", status_code=204, openapi_extra=body_schema(Sharing.model_json_schema()))
def sharing(current: Current, _: Host, body: Body) -> None:
    """Let watchers see the picture of the board, or stop them."""
    current.share_picture(Document("the request", body).check(Sharing).picture)


@router.put(
    "/outside-pictures",
    status_code=204,
    openapi_extra=body_schema(OutsideSharing.model_json_schema()),
)
def outside_pictures(current: Current, _: Host, body: Body) -> None:
    """Let others see pictures from outside the table file's folder, or stop them."""
    live, wanted = current.live, Document("the request", body).check(OutsideSharing)
    live.pictures.share(live.table, wanted.paths, wanted.shared)
    live.refresh()


@router.get("/close-up")
def close_up(current: Current, seat: Player, question: str) -> Response:
    """What the camera is unsure about."""
    live = current.live
    return as_picture(
        live.close_up(question) if live.pictures.shows_camera(host=seat.host) else None
    )


@router.get("/portrait")
def portrait(current: Current, seat: Visitor, model: str) -> Response:
    """The picture that the table file gives a model."""
    live = current.live
    name = next((entry.portrait for entry in live.table.model if entry.id == model), None)
    return as_picture(live.pictures.picture(name, host=seat.host))


@router.get("/background")
def background(current: Current, seat: Visitor) -> Response:
    """The picture that the table file gives the board."""
    if current.playing:
        live = current.live
        return as_picture(live.pictures.picture(live.table.board.picture, host=seat.host))
    with open_replay(current.saved) as replay:
        return as_picture(replay.picture(host=seat.host))


def _camera_for(seat: Seat, live: LiveTable) -> CameraWorker | None:
    return live.camera_worker if live.pictures.shows_camera(host=seat.host) else None


def as_picture(data: bytes | None) -> Response:
    """204 if there is none."""
    kinds = (kind for start, kind in _SIGNATURES.items() if data and data.startswith(start))
    if kind := next(kinds, None):
        return Response(data, media_type=f"image/{kind}", headers={"cache-control": "no-store"})
    return Response(status_code=204)


def as_pdf(data: bytes, name: str) -> Response:
    headers = {"content-disposition": f'inline; filename="{name}.pdf"'}
    return Response(data, media_type="application/pdf", headers=headers)
