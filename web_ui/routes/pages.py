"""The routes that serve the pages. A page holds nothing of the game, so it needs no token."""

import mimetypes
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from table.devices.led_colours import CONTESTED, MEANING_COLOURS
from web_ui.dependencies import Current

STATIC = Path(__file__).parents[1] / "static"
PAGES = {"/player": "play"} | {
    f"/{name}": name for name in ("spectator", "overlay", "projector", "replay")
}
LIGHT_COLOURS = ":root{{{}}}".format(
    "".join(f"--{name}:{c};" for name, c in [*MEANING_COLOURS.items(), ("contested", CONTESTED)])
)
"""So that a colour means on a screen what it means on the LEDs."""

# Windows takes these from its registry, where other programs often get them wrong.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")
mimetypes.add_type("image/svg+xml", ".svg")

router = APIRouter(include_in_schema=False)


@router.get("/light.css")
async def light_colours() -> Response:
    return Response(LIGHT_COLOURS, media_type="text/css")


@router.api_route("/", methods=["GET", "HEAD"])
async def front_page(current: Current) -> Response:
    return _page("replay" if current.saved and not current.playing else "play")()


def _page(name: str) -> Callable[[], Response]:
    return lambda: FileResponse(STATIC / "pages" / f"{name}.html")


for _path, _name in PAGES.items():
    router.add_api_route(_path, _page(_name), methods=["GET", "HEAD"])
