"""A server on which one game may follow another, as a campaign's do."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from fastapi import APIRouter

from table.cli.club import Club
from table.cli.sitting_down import Senses, running_table
from table.setup.guide import evenings
from web_ui.campaign import Venue, campaign_router
from web_ui.server import Server


class GamesRoom:
    def __init__(
        self,
        senses: Senses,
        club: Club,
        port: int | None,
        lan: bool,
        routers: Sequence[APIRouter] = (),
        campaign: Path | None = None,
    ) -> None:
        self.make_room: Callable[[], object] = lambda: None
        """Called before a campaign's game, for whatever else may have the camera."""
        self._senses, self._club = senses, club
        self._lock = threading.Lock()
        self._playing = ExitStack()
        venue = Venue(self._play_for_campaign, lambda: evenings.view()["home"]["tables"], campaign)
        self.server = Server(port, lan, [*routers, campaign_router(venue)])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock, self.server:
            self._playing.close()

    def sit_down(
        self, table: Path | None, saved: Path | None, senses: Senses, rematch: bool = False
    ) -> None:
        """The game before is put away first, since it has the camera and the ports."""
        with self._lock:
            self.server.stage.clear()
            self._playing.close()
            live = self._playing.enter_context(running_table(table, saved, senses, rematch))
            self._playing.enter_context(self._club.told_of(live, self.server.port))
            self.server.show(live)

    def _play_for_campaign(self, table: Path, saved: Path | None, no_camera: bool) -> None:
        self.make_room()
        senses = replace(self._senses, no_camera=True) if no_camera else self._senses
        self.sit_down(table, saved, senses)
