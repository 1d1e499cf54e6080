"""`play` with no file: the set-up guide, and then the game that the players chose in it."""

from contextlib import ExitStack
from dataclasses import replace

from table.cli.club import Club
from table.cli.console import say
from table.cli.hosting import serve
from table.cli.sitting_down import Senses, running_table
from table.setup.guide.evenings import Evening
from table.setup.guide.guide import Guide
from web_ui.guide.routes import guide_router
from web_ui.server import Server


def serve_guide(senses: Senses, club: Club, port: int | None, lan: bool, browser: bool) -> None:
    """Until Ctrl-C."""

    def sit_down(evening: Evening) -> None:
        tonight = replace(senses, camera=evening.camera, no_camera=evening.no_camera)
        table = running_table(evening.table, evening.saved, tonight, evening.rematch)
        live = playing.enter_context(table)
        playing.enter_context(club.told_of(live, server.port))
        server.show(live)

    guide = Guide(sit_down, senses.camera, senses.no_camera)
    with Server(port, lan, [guide_router(guide)]) as server, ExitStack() as playing:
        try:
            serve(server, browser)
        finally:
            if kept := guide.close():
                say(f"The table that you were setting up is saved in {kept}")
