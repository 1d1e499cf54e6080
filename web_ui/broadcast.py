"""Sending each change to every open WebSocket, so that no viewer holds up another."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Iterator

from starlette.websockets import WebSocket

from web_ui.access import Seat
from web_ui.current import CurrentGame

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_ROUNDS = 0.05
_LONGEST_GIVING_WAY = 0.1
_VIEWERS_AT_A_TIME = 16


class _Viewer:
    """One open WebSocket. It keeps only the newest view, so a slow reader skips some."""

    def __init__(self, socket: WebSocket, seat: Seat, offers: bool, game: object) -> None:
        self.seat, self.offers, self.game = seat, offers, game
        self._socket = socket
        self._screen: str | None = None
        self._news = asyncio.Event()

    def offer(self, screen: str) -> None:
        if screen is not self._screen:
            self._screen = screen
            self._news.set()

    def dismiss(self) -> None:
        self._screen = None
        self._news.set()

    async def send(self) -> None:
        while await self._news.wait() and self._screen:
            self._news.clear()
            await self._socket.send_text(self._screen)
        await self._socket.close()

    async def receive_pings(self) -> None:
        """A page cannot see the protocol's own pings, so it sends one as text."""
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if message.get("text") == "ping":
                await self._socket.send_text("pong")
            await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)


class Broadcaster:
    """Makes each kind of view once for every change, and hands it to all its viewers."""

    def __init__(self, current: CurrentGame) -> None:
        self._current = current
        self._viewers: set[_Viewer] = set()
        self._screens: dict[tuple[Seat, bool], str] = {}
        self._actions = 0
        self._answered = asyncio.Event()
        self._changed = asyncio.Event()

    def __len__(self) -> int:
        return len(self._viewers)

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()

        def on_change() -> None:
            # A change can race with the end of the loop.
            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(self._changed.set)

        self._current.on_change = on_change
        sender = asyncio.create_task(self._keep_sending())
        try:
            yield
        finally:
            sender.cancel()

    @contextlib.contextmanager
    def giving_way(self) -> Iterator[None]:
        """While a player waits for an answer, the viewers wait for the player."""
        self._actions += 1
        try:
            yield
        finally:
            self._actions -= 1
            self._answered.set()

    async def serve(self, socket: WebSocket, seat: Seat, offers: bool) -> None:
        """Until the viewer leaves, or fails."""
        viewer = _Viewer(socket, seat, offers, self._current.saved)
        self._viewers.add(viewer)
        self._changed.set()
        tasks = [asyncio.create_task(work) for work in (viewer.send(), viewer.receive_pings())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._viewers.remove(viewer)
            for task in tasks:
                if not task.cancel() and not task.cancelled() and (error := task.exception()):
                    log.info("A viewer was lost: %r", error)

    async def _keep_sending(self) -> None:
        while await self._changed.wait():
            self._changed.clear()
            try:
                if self._current.playing:
                    await self._send_to_all()
            except Exception:
                log.exception("The screens could not be brought up to date")
            await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)

    async def _send_to_all(self) -> None:
        await self._give_way()
        viewers = sorted(self._viewers, key=lambda viewer: not viewer.offers)
        for kind in dict.fromkeys((viewer.seat, viewer.offers) for viewer in viewers):
            screen = await asyncio.to_thread(self._current.screen, *kind)
            if screen != self._screens.get(kind):
                self._screens[kind] = screen
        for count, viewer in enumerate(viewers, 1):
            if viewer.seat.side and viewer.game != self._current.saved:
                viewer.dismiss()
            else:
                viewer.offer(self._screens[viewer.seat, viewer.offers])
            if count % _VIEWERS_AT_A_TIME == 0:
                await self._give_way()

    async def _give_way(self) -> None:
        await asyncio.sleep(0)
        if self._actions:
            self._answered.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._answered.wait(), _LONGEST_GIVING_WAY)
