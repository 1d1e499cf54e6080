"""The hall's routes, which come before a table's own on a server that has no table."""

import asyncio
import contextlib
import json

from fastapi import APIRouter, Response, WebSocket
from fastapi.responses import FileResponse
from starlette.websockets import WebSocketDisconnect

from table.exchange.mqtt.hall import Hall
from web_ui.dependencies import Current, Visitor, find_seat
from web_ui.limits import MOST_VIEWERS
from web_ui.routes.game import NOT_INVITED, TRY_AGAIN_LATER
from web_ui.routes.pages import STATIC
from web_ui.routes.pictures import as_picture

_SECONDS_BETWEEN_ROUNDS = 0.25


def hall_router(hall: Hall) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    viewers: set[WebSocket] = set()

    @router.api_route("/", methods=["GET", "HEAD"])
    async def page() -> Response:
        return FileResponse(STATIC / "hall" / "hall.html")

    @router.get("/api/state")
    def state(_: Visitor) -> Response:
        tables = hall.tables()
        return Response(_news(hall.trouble, tables, {}), media_type="application/json")

    @router.get("/api/background")
    def background(_: Visitor, table: str) -> Response:
        return as_picture(hall.picture(table))

    @router.websocket("/api/live")
    async def live(socket: WebSocket, current: Current) -> None:
        await socket.accept()
        if find_seat(socket, current) is None:
            await socket.close(NOT_INVITED)
        elif len(viewers) >= MOST_VIEWERS:
            await socket.close(TRY_AGAIN_LATER)
        else:
            viewers.add(socket)
            try:
                with contextlib.suppress(WebSocketDisconnect):
                    await _keep_sending(socket, hall)
            finally:
                viewers.remove(socket)

    return router


async def _keep_sending(socket: WebSocket, hall: Hall) -> None:
    """Only the tables that have changed are sent, so a slow viewer just skips some states."""
    told: tuple[str | None, dict[str, str]] | None = None
    while True:
        now = hall.trouble, await asyncio.to_thread(hall.tables)
        if now != told:
            await socket.send_text(_news(*now, told[1] if told else {}))
            told = now
        await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)
        with contextlib.suppress(TimeoutError):
            message = await asyncio.wait_for(socket.receive(), 0.001)
            if message["type"] != "websocket.receive":
                return
            await socket.send_text("pong")


def _news(trouble: str | None, tables: dict[str, str], known: dict[str, str]) -> str:
    head = json.dumps({"trouble": trouble, "names": list(tables)})
    changed = (
        f"{json.dumps(name)}: {one}" for name, one in tables.items() if one != known.get(name)
    )
    return f'{head[:-1]}, "tables": {{{", ".join(changed)}}}}}'
