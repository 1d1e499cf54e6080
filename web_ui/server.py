"""The web server, from binding its port to Ctrl-C."""

import os
import socket
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Thread
from types import FrameType
from typing import Self

import uvicorn
from fastapi import APIRouter

from table.board.errors import BadInput
from table.game.live_table import LiveTable
from web_ui.app import build_app
from web_ui.current import CurrentGame
from web_ui.invitations import invitations
from web_ui.limits import LARGEST_MESSAGE

DEFAULT_PORT = 8420

_BACKLOG = 1024
_SECONDS_TO_FINISH = 2


class Server:
    """The web server. It holds its port from the start, and can be given its table later."""

    def __init__(self, port: int | None, lan: bool, routers: Sequence[APIRouter] = ()) -> None:
        """With no `port` it tries the default, then any free one; 0 is any free one."""
        self.current = CurrentGame()
        self._lan = lan
        self._say: Callable[[str], None] | None = None
        self._socket = _listen(port, lan)
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._uvicorn = _Uvicorn(
            uvicorn.Config(
                build_app(self.current, lan, routers),
                ws="websockets-sansio",
                ws_max_size=LARGEST_MESSAGE,
                # Compression is done anew for each viewer.
                ws_per_message_deflate=False,
                # A forwarded address would let a visitor choose who they seem to be.
                proxy_headers=False,
                # Requests are not logged, since their addresses hold the tokens.
                access_log=False,
                log_level="warning",
                log_config=None,
                backlog=_BACKLOG,
                timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            )
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.current.close()
        self._socket.close()

    def show(self, live: LiveTable) -> None:
        """Safe to call from any thread, before `run` or during it."""
        self.current.show(live)
        self._invite()

    def show_saved(self, game: Path) -> None:
        """Open on the replay of a game that nobody is playing here."""
        self.current.saved = game

    def announce(self, say: Callable[[str], None]) -> None:
        """Say where the pages are, and the players' links for this table and any shown later."""
        say(f"Smart Table is at {self.url} (Ctrl-C stops it).")
        self._say = say
        self._invite()

    def run(self, on_ready: Callable[[], None] = lambda: None) -> None:
        """Serve until Ctrl-C, SIGTERM or `stop`. `on_ready` is called on a thread of its own."""
        self._uvicorn.on_ready = on_ready
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    def _invite(self) -> None:
        if self._say and self.current.playing:
            for line in invitations(self.current, self.port, self._lan):
                self._say(line)


class _Uvicorn(uvicorn.Server):
    """Uvicorn, changed to say when it is ready and to stop at once."""

    on_ready: Callable[[], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # Opening a browser can block until that browser is closed.
        Thread(target=self.on_ready, name="ready", daemon=True).start()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn's own raises the signal again, which would leave the lights on."""
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """A sleeping phone never answers a polite goodbye."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def _listen(port: int | None, lan: bool) -> socket.socket:
    address = "0.0.0.0" if lan else "127.0.0.1"
    try:
        listener = socket.create_server(
            (address, DEFAULT_PORT if port is None else port), backlog=_BACKLOG
        )
    except OverflowError:
        raise BadInput(f"there is no port {port}; give --http-port 1 to 65535") from None
    except OSError as error:
        if port is None:
            return _listen(0, lan)
        reason = os.strerror(error.errno or 0).lower()
        raise BadInput(
            f"cannot serve on port {port} ({reason}); "
            "stop the program that has it, or give another --http-port"
        ) from None
    # Connections inherit this. Without it an answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
