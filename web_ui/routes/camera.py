"""The routes of a browser that is a camera. They use no WebSocket, which iOS refuses to a host
with a self-signed certificate even after its warning."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

from table.board.errors import BadInput
from table.board.fields import Frozen
from table.vision.sources.browser.framing import Framing
from table.vision.sources.browser.pool import BrowserPool, Claim
from table.vision.sources.headers import picture_size
from web_ui import limits
from web_ui.access import is_loopback, token_matches
from web_ui.dependencies import Host, read_body
from web_ui.guard import client_of
from web_ui.routes.pages import STATIC

Page = Annotated[str, Query(min_length=1, max_length=64)]
"""A name that a page makes up for itself, and keeps through a reload."""


class CameraStatus(Frozen):
    """The answer to a camera's page."""

    number: int | None = None
    """Which of the browsers it is. It sends this back as `last`."""
    place: int | None = None
    """Which of the board's cameras it is, from 1. Null if it is none."""
    watches_tray: bool = False
    framing: Framing
    wants_picture: bool = False
    may_be_first: bool = False
    """Whether to offer to take the place of the first browser."""
    may_watch_tray: bool = False


class CameraCode(Frozen):
    """The camera's link at one of this computer's addresses."""

    address: str
    link: str
    picture: str
    """Its QR code, as a `data:` address."""


class CameraInvitation(Frozen):
    """What the table's own screen shows to a phone that is to be a camera."""

    codes: list[CameraCode]
    awaited: bool
    """Whether a camera has had no page yet."""
    for_tray: bool
    """Whether that is the dice tray's."""
    sending: int


def camera_router(pool: BrowserPool, token: str) -> APIRouter:
    async def invited(request: Request) -> None:
        given = request.query_params.get("token")
        local = is_loopback(client_of(request))
        if not (token_matches(token, given) if given else local):
            advice = (
                "This link is not this table's camera's. Scan the code that its computer shows."
            )
            raise HTTPException(401, advice)

    router = APIRouter(include_in_schema=False)
    api = APIRouter(prefix="/api/camera", dependencies=[Depends(invited)])
    rate = limits.RateLimit()

    @router.api_route("/camera", methods=["GET", "HEAD"])
    async def camera_page() -> Response:
        return FileResponse(STATIC / "camera" / "camera.html")

    @api.post("/picture")
    async def picture(
        request: Request,
        page: Page,
        last: int | None = None,
        claim: Claim = "unused",
        still: bool = False,
    ) -> CameraStatus:
        """The body is a JPEG. An empty one says that nothing has changed since the last."""
        if not rate.admits(page, limits.PICTURE_RATE):
            raise HTTPException(429, f"That is over {limits.PICTURE_RATE} pictures a second.")
        jpeg = await read_body(request, limits.LARGEST_PICTURE)
        size = _checked_size(jpeg) if jpeg else None
        camera = pool.join(page, last, claim)
        may_be_first, may_watch_tray = (
            one not in (None, camera) for one in (pool.first, pool.tray)
        )
        if camera is None:
            return CameraStatus(
                framing=Framing(text=pool.refusal),
                may_be_first=may_be_first,
                may_watch_tray=may_watch_tray,
            )
        if size:
            camera.receive(jpeg, size, still)
        else:
            camera.unchanged()
        return CameraStatus(
            number=camera.number,
            place=None if camera.watches_tray else camera.place + 1,
            watches_tray=camera.watches_tray,
            framing=camera.framing,
            wants_picture=camera.wants_picture,
            may_be_first=may_be_first,
            may_watch_tray=may_watch_tray,
        )

    @api.post("/leave", status_code=204)
    async def leave(page: Page) -> None:
        pool.leave(page)

    router.include_router(api)
    return router


def invitation_router(pool: BrowserPool, codes: Callable[[], list[CameraCode]]) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/api/camera/invitation")
    def invitation(_: Host) -> CameraInvitation | None:
        """Null while the table uses no browser as a camera."""
        if not (cameras := pool.cameras):
            return None
        awaited = pool.awaited
        return CameraInvitation(
            codes=codes(),
            awaited=awaited is not None,
            for_tray=bool(awaited and awaited.watches_tray),
            sending=sum(camera.sending for camera in cameras),
        )

    return router


def _checked_size(jpeg: bytes) -> tuple[int, int]:
    size = picture_size(jpeg) if jpeg.startswith(b"\xff\xd8") else None
    if size is None:
        raise BadInput("the picture is not a whole JPEG; reload the camera's page")
    if size[0] * size[1] > limits.MOST_PICTURE_PIXELS:
        millions = limits.MOST_PICTURE_PIXELS // 10**6
        raise HTTPException(413, f"A camera's picture is at most {millions} million pixels.")
    if min(size) < limits.SHORTEST_PICTURE_SIDE:
        raise BadInput(f"a picture of {size[0]} x {size[1]} is too small; pick another camera")
    return size
