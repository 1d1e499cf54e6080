"""Dice and LEDs with no hardware, at the far end of a pyserial URL."""

import contextlib
import socket
import threading
from typing import Self

from table.devices.light_field import to_hex

_POLL = 0.05


class VirtualHub:
    driver = "adalight"

    def __init__(self) -> None:
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(_POLL)
        self.url = f"socket://127.0.0.1:{self._server.getsockname()[1]}"
        self._frame = b""
        self._wire: socket.socket | None = None
        self._connected = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="virtual hub", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        self._server.close()

    def wait_until_connected(self, timeout: float) -> bool:
        return self._connected.wait(timeout)

    def roll(self, sides: int, value: int, name: str) -> None:
        if self._wire:
            self._wire.sendall(f"d{sides} {value} {'-'.join(name.split())}\n".encode())

    def colours(self) -> list[str]:
        """The last frame, as "#rrggbb" for each LED."""
        frame = self._frame
        return [to_hex(frame[at : at + 3]) for at in range(0, len(frame), 3)]

    def _serve(self) -> None:
        while not self._stopping.is_set():
            with contextlib.suppress(OSError), self._server.accept()[0] as self._wire:
                self._wire.settimeout(_POLL)
                self._listen(self._wire)
            self._connected.clear()

    def _listen(self, wire: socket.socket) -> None:
        heard = b""
        while not self._stopping.is_set():
            with contextlib.suppress(TimeoutError):
                if not (data := wire.recv(65536)):
                    return
                heard = (heard + data).lstrip(b"\0")
            while len(heard) >= (end := 9 + 3 * int.from_bytes(heard[3:5])):
                self._frame, heard = heard[6:end], heard[end:].lstrip(b"\0")
                self._connected.set()
