"""`play` with no file: the set-up guide, and then the game that the players chose in it."""

from dataclasses import replace
from pathlib import Path

from table.cli.club import Club
from table.cli.console import say
from table.cli.games_room import GamesRoom
from table.cli.hosting import serve
from table.cli.sitting_down import Senses
from table.setup.guide.evenings import Evening
from table.setup.guide.guide import Guide
from web_ui.guide.routes import guide_router


def serve_guide(
    senses: Senses,
    club: Club,
    port: int | None,
    lan: bool,
    browser: bool,
    page: str = "",
    campaign: Path | None = None,
) -> None:
    """Until Ctrl-C. The browser opens on `page`."""

    def sit_down(evening: Evening) -> None:
        tonight = replace(senses, camera=evening.camera, no_camera=evening.no_camera)
        room.sit_down(evening.table, evening.saved, tonight, evening.rematch)

    def put_away() -> None:
        if kept := guide.close():
            say(f"The table that you were setting up is saved in {kept}")

    guide = Guide(sit_down, senses.camera, senses.no_camera)
    with GamesRoom(senses, club, port, lan, [guide_router(guide)], campaign) as room:
        room.make_room = put_away
        try:
            serve(room.server, browser, page)
        finally:
            put_away()
