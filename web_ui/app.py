"""The web application: its routes, and how a fault becomes an answer."""

from collections.abc import Sequence
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from table.board.errors import BadInput
from table.board.fields import Frozen
from table.game.storage.journal import SaveFailed
from table.setup.guide.confirming import NeedsConfirming
from web_ui.broadcast import Broadcaster
from web_ui.current import CurrentGame, NoTable
from web_ui.guard import Guard
from web_ui.routes import game, known_dice, pages, pictures, projector, replay

_STATUSES = {SaveFailed: 507, NeedsConfirming: 409, BadInput: 400, NoTable: 409}


class Problem(Frozen):
    """The body of every error response."""

    detail: str
    """What is wrong, and how to fix it."""


def build_app(current: CurrentGame, lan: bool, routers: Sequence[APIRouter] = ()) -> FastAPI:
    """`routers` come before the application's own."""
    broadcaster = Broadcaster(current)
    app = FastAPI(
        title="Smart Table",
        version=version("smart-table"),
        openapi_url="/openapi.json",
        # FastAPI's own documentation pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        lifespan=lambda _: broadcaster.open(),
        responses={"4XX": {"model": Problem}, 507: {"model": Problem}},
    )
    app.state.current, app.state.broadcaster = current, broadcaster
    for router in routers:
        app.include_router(router)
    for routes in (game, known_dice, pictures, replay, projector, pages):
        app.include_router(routes.router)
    return _finished(app, lan)


def build_camera_app(router: APIRouter) -> FastAPI:
    """What a phone reaches over HTTPS: the camera's routes, and nothing of the game."""
    app = FastAPI(openapi_url=None)
    app.include_router(router)
    return _finished(app, lan=True)


def _finished(app: FastAPI, lan: bool) -> FastAPI:
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    for fault in (*_STATUSES, RequestValidationError, Exception):
        app.add_exception_handler(fault, _explain)
    app.add_middleware(Guard, lan=lan)
    return app


async def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"detail": f"{first['loc'][-1]}: {first['msg']}"}, 400)
    for fault, status in _STATUSES.items():
        if isinstance(error, fault):
            return JSONResponse({"detail": str(error)}, status)
    detail = "Something went wrong, and the log says what. The game is safe; try another way."
    return JSONResponse({"detail": detail}, 500)
