"""How much a crowd of spectators slows a player: `python -m benchmarks.spectators`.

The table is `smart-table play`, with 30 models. One player moves a model to and fro, alone and
then before 200 spectators, one of whom never reads. The two are taken by turns, several times, so
that both meet the same load on the machine. The spectators live in a process of their own, at a low
priority, since real ones have their own processors.
"""

import argparse
import http.client
import json
import multiprocessing
import os
import selectors
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from multiprocessing.synchronize import Event
from pathlib import Path
from statistics import quantiles

from tests.serving import Serving
from tests.web_ui.crowd import crowded_table

SPECTATORS = 200
ROUNDS = 4

_HANDSHAKE = (
    b"GET /api/live HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: c21hcnQtdGFibGUtdGVzdA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@contextmanager
def playing() -> Iterator[int]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.toml")
        table.write_text(crowded_table(), "utf-8")
        os.environ["SMART_TABLE_HOME"] = folder
        with Serving("play", table, "--no-camera") as server:
            yield server.http.base_url.port


def spectate(port: int, seated: Event, over: Event) -> None:
    """Take whatever is sent, without the cost of decoding it."""
    if hasattr(os, "nice"):
        os.nice(10)
    sockets = [socket.create_connection(("127.0.0.1", port)) for _ in range(SPECTATORS)]
    selector, room = selectors.DefaultSelector(), bytearray(1 << 20)
    for each in sockets:
        each.sendall(_HANDSHAKE)
    for each in sockets[1:]:
        assert each.recv(12, socket.MSG_WAITALL).endswith(b"101")
        selector.register(each, selectors.EVENT_READ, each)
    seated.set()
    while not over.is_set():
        for key, _ in selector.select(0.1):
            assert key.data.recv_into(room), "a spectator was dropped"


@contextmanager
def crowd(port: int) -> Iterator[None]:
    seated, over = multiprocessing.Event(), multiprocessing.Event()
    process = multiprocessing.Process(target=spectate, args=(port, seated, over))
    process.start()
    try:
        assert seated.wait(60)
        time.sleep(0.5)
        yield
    finally:
        over.set()
        process.join()
    assert process.exitcode == 0


def play(port: int, actions: int, pause: float) -> list[float]:
    """The seconds that each answer took."""
    times = []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as player:
        for number in range(actions):
            step = {"do": "place", "model": "captain", "cell": [12 + number % 2, 1]}
            start = time.perf_counter()
            player.request("POST", "/api/actions", json.dumps(step).encode())
            assert json.load(player.getresponse())["ok"]
            times.append(time.perf_counter() - start)
            time.sleep(pause)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=100, help="in each round")
    actions = parser.parse_args().actions
    with playing() as port:
        for pause in (0, 0.02, 0.1):
            alone, watched = [], []
            for _ in range(ROUNDS):
                alone += play(port, actions, pause)
                with crowd(port):
                    watched += play(port, actions, pause)
            one, other = (1000 * quantiles(times, n=20)[-1] for times in (alone, watched))
            print(
                f"{pause * 1000:3.0f} ms between actions: p95 {one:.1f} ms alone, "
                f"{other:.1f} ms watched; ratio {other / one:.2f} (at most 3)"
            )


if __name__ == "__main__":
    main()
