"""`play` with no file: the set-up guide, and then the game that the players chose in it."""

from dataclasses import replace
from pathlib import Path

from table.cli.console import say
from table.cli.serving.club import ClubOptions
from table.cli.serving.game_server import GameServer
from table.cli.serving.hosting import serve
from table.cli.serving.open_table import InputOptions
from table.setup.guide.guide import Guide
from table.setup.guide.home import GameChoice
from web_ui.routes.guide import guide_router


def serve_guide(
    inputs: InputOptions,
    club: ClubOptions,
    port: int | None,
    lan: bool,
    browser: bool,
    page: str = "",
    campaign: Path | None = None,
) -> None:
    """Until Ctrl-C. The browser opens on `page`."""

    def start_game(choice: GameChoice) -> None:
        chosen = replace(inputs, camera=choice.camera, no_camera=choice.no_camera)
        games.start_game(choice.table, choice.saved, chosen, choice.rematch)

    def put_away() -> None:
        if kept := guide.close():
            say(f"The table that you were setting up is saved in {kept}")

    guide = Guide(start_game, inputs.camera, inputs.no_camera)
    with GameServer(inputs, club, port, lan, [guide_router(guide)], campaign) as games:
        games.release_camera = put_away
        try:
            serve(games.server, browser, page)
        finally:
            put_away()
