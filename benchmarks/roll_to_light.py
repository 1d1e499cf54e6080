"""From a die's last byte to the ruling's LED frame, with the camera running and 500 LEDs.

    uv run python benchmarks/roll_to_light.py

Exits 1 if p95 is two frame periods or more. The clock stops at the arrival of the hit's colour, not
at its frame's first byte, and the far ends share this process, so the figures err on the slow side.
"""

import itertools
import random
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from firmware_bridge.frames import FRAME_PERIOD
from table.board.reading import Document
from table.board.table_file import TableFile
from table.devices.hardware import Hardware
from table.game.camera.worker import CameraWorker
from table.game.live_table import LiveTable
from table.game.referee.referee import start_journal
from table.game.storage.journal import Journal
from table.rules.games import game_from
from table.rules.step_data import StepData
from table.virtual.hub import VirtualHub
from table.virtual.tabletop import Tabletop
from table.vision.sources import Frame

ROLLS = 100

COLUMNS, ROWS, CELL = 25, 20, 30
TARGETS = ((8, 4), (8, 12))
CORNERS = itertools.product((-45, COLUMNS * CELL + 45), (40, ROWS * CELL - 40))
TROLL = {"health": 5, "resistance": 3}
TABLE = {
    "turns": False,
    "board": {"size": [COLUMNS * CELL, ROWS * CELL], "cell": CELL},
    "camera": {"height": 1000},
    "anchor": [{"marker": n, "size": 50, "at": list(at)} for n, at in enumerate(CORNERS)],
    "spell": [
        {"id": "blast", "level": 1, "cost": 1, "range": 20, "area": [3, 3], "power": 7, "damage": 1}
    ],
    "model": [
        {"id": "mage", "side": "red", "cell": [2, 8], "stats": {"mana": 9, "mana_max": 9}},
        *(
            {"id": f"troll-{n}", "side": "blue", "cell": list(cell), "stats": TROLL}
            for n, cell in enumerate(TARGETS)
        ),
    ],
}
LEDS = {"columns": COLUMNS, "rows": ROWS, "zigzag": False, "count": 1, "diameter": 1}


class Camera:
    """Thirty frames a second, drawn beforehand. An arm comes and goes every two seconds."""

    live, description, trouble = True, "a loop of frames", None

    def __init__(self, table: TableFile) -> None:
        top = Tabletop(table)
        bare = [top.draw()] * 20
        for model in table.model:
            top.put(model, table.deployed_at(model))
        still = [top.draw() for _ in range(5)] * 8
        reaching = []
        for step in range(20):
            top.reach((500, 15 * step))
            reaching.append(top.draw())
        self._frames = itertools.chain(bare, itertools.cycle(still + reaching))

    def read(self) -> Frame:
        time.sleep(-time.monotonic() % FRAME_PERIOD)
        return Frame(next(self._frames), time.monotonic())

    def close(self) -> None:
        pass


class Leds(VirtualHub):
    """Notes when one LED turns a hit's orange, whether the hub or DDP brings it."""

    def __init__(self) -> None:
        super().__init__()
        self.hit = threading.Event()
        self.watched, self.hit_at = 0, 0.0

    def take(self, rgb: bytes) -> None:
        red, green, blue = rgb[3 * self.watched :][:3]
        if red > 200 and green < 150 and blue < 100 and not self.hit.is_set():
            self.hit_at = time.perf_counter()
            self.hit.set()

    def _light(self, pin: int, data: bytearray) -> None:
        self.take(bytes(data))


@contextmanager
def wled(leds: Leds) -> Iterator[str]:
    def listen() -> None:
        with suppress(OSError):
            while True:
                if (packet := udp.recv(2000))[4:8] == bytes(4):
                    leds.take(packet[10:])

    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        threading.Thread(target=listen, daemon=True).start()
        yield f"127.0.0.1:{udp.getsockname()[1]}"


def measure(driver: str, folder: Path) -> list[float]:
    with Leds() as leds, wled(leds) as address, Journal(folder / f"{driver}.game") as journal:
        way = {"port": leds.url} if driver == "hub" else {"address": address}
        light = {"driver": driver, "order": "rgb", "milliamps": 30_000, "grid": LEDS, **way}
        game = game_from(Document("the benchmark", {**TABLE, "light": [light]}), folder)
        start_journal(journal, game)
        camera = CameraWorker(game.table, folder, Camera(game.table))
        hardware = Hardware(game.table, dice_ports=[leds.url])
        with LiveTable(journal, folder, hardware, camera) as live:
            time.sleep(8)
            assert leds.wait_until_connected(30)
            assert live.view().camera.state in ("watching", "hand"), live.view().camera
            return [blast(live, leds, TARGETS[number % 2]) for number in range(ROLLS)]


def blast(live: LiveTable, leds: Leds, cell: tuple[int, int]) -> float:
    """The last hit is still fading, so frames are flowing and this one has to wait its turn."""
    live.act(StepData(do="cast", model="mage", spell="blast", cell=list(cell)))
    assert live.view().asked, live.log()[-1]
    leds.watched = cell[1] * COLUMNS + cell[0]
    time.sleep(random.uniform(0.55, 0.7))
    leds.hit.clear()
    rolled_at = time.perf_counter()
    leds.roll(6, 1, "die")
    assert leds.hit.wait(10), live.log()[-1]
    live.act(StepData(do="undo"))
    return leds.hit_at - rolled_at


def main() -> int:
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for driver in ("hub", "ddp"):
            middle, p95 = np.percentile(measure(driver, Path(folder)), [50, 95]) / FRAME_PERIOD
            print(f"{driver}: median {middle:.2f}, p95 {p95:.2f} frame periods", flush=True)
            worst = max(worst, p95)
    return int(worst >= 2)


if __name__ == "__main__":
    sys.exit(main())
