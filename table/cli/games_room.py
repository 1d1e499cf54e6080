"""A server on which one game may follow another, as a campaign's do."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from fastapi import APIRouter

from table.cli.sitting_down import Senses, running_table
from table.setup.guide import evenings
from web_ui.campaign import Venue, campaign_router
from web_ui.server import Server


class GamesRoom:
    def __init__(
        self,
        senses: Senses,
        port: int | None,
        lan: bool,
        routers: Sequence[APIRouter] = (),
        campaign: Path | None = None,
    ) -> None:
        self._senses = senses
        self._lock = threading.Lock()
        self._playing = ExitStack()
        venue = Venue(self._play_for_campaign, lambda: evenings.view()["home"]["tables"], campaign)
        self.server = Server(port, lan, [*routers, campaign_router(venue)])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock, self.server:
            self._playing.close()

    def sit_down(self, table: Path | None, saved: Path | None, senses: Senses) -> None:
        """The game before is put away first, since it has the camera and the ports."""
        with self._lock:
            self.server.stage.clear()
            self._playing.close()
            self.server.show(self._playing.enter_context(running_table(table, saved, senses)))

    def _play_for_campaign(self, table: Path, saved: Path | None, no_camera: bool) -> None:
        self.sit_down(table, saved, replace(self._senses, no_camera=no_camera))
