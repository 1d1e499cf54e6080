"""Whether anybody waits on a table of 200 models and 300 pieces of terrain.

    uv run python -m benchmarks.big_table

It runs `smart-table play` and times its routes, so the web server is part of each figure. The cases
are taken by turns, so that all meet the same load on the machine. Exits 1 if a ratio of medians is
past its limit.
"""

import argparse
import http.client
import json
import os
import select
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import tomlkit

from tests.serving import Serving

TABLE = Path(__file__).with_name("big-warband.toml")
ROLL_LIMIT = 3
SHOW_LIMIT = 12

STATE = "/api/state"
STATE_WITH_OFFERS = "/api/state?offers=true"
_HEAD_START = 0.003
"""Seconds from the slow request to the roll, so that the table is already at work on it."""


class Client(http.client.HTTPConnection):
    """One kept-open connection to the table."""

    def begin(self, route: str, body: object = None) -> None:
        self.request("POST" if body else "GET", route, json.dumps(body).encode() if body else None)

    def finish(self) -> bytes:
        response = self.getresponse()
        answer = response.read()
        assert response.status == 200, answer
        return answer

    def act(self, **step: object) -> None:
        self.begin("/api/actions", step)
        assert json.loads(answer := self.finish())["ok"], answer

    def seconds_for(self, route: str, body: object = None) -> float:
        start = time.perf_counter()
        self.begin(route, body)
        self.finish()
        return time.perf_counter() - start

    @property
    def answered(self) -> bool:
        return bool(select.select([self.sock], [], [], 0)[0])


class Table:
    """A running table with the first `1 / part` of the big table's pieces, on the same board."""

    def __init__(self, folder: Path, part: int) -> None:
        data = tomllib.loads(TABLE.read_text("utf-8"))
        data |= {key: data[key][: len(data[key]) // part] for key in ("model", "terrain")}
        self.models: list[dict[str, Any]] = data["model"]
        self._path = folder / f"part-{part}.toml"
        self._path.write_text(tomlkit.dumps(data), "utf-8")
        self._moves = 0

    @contextmanager
    def running(self) -> Iterator[None]:
        with Serving("play", self._path, "--no-camera") as server:
            self._port = server.http.base_url.port
            yield

    def client(self) -> closing[Client]:
        return closing(Client("127.0.0.1", self._port))

    def move_a_model(self) -> None:
        """To a new place each time, so that nothing that was worked out before can be sent."""
        self._moves += 1
        x, y = self.models[0]["at"]
        with self.client() as player:
            player.act(do="place", model=self.models[0]["id"], to=[x + self._moves / 100, y])

    def roll_behind(self, route: str | None, body: object = None) -> float | None:
        """Seconds for a die to be answered. None if the other request was over before it."""
        self.move_a_model()
        with self.client() as player, self.client() as other:
            player.act(do="roll", sides=6)
            if route:
                other.begin(route, body)
            time.sleep(_HEAD_START)
            too_late = route and other.answered
            seconds = player.seconds_for("/api/actions", {"do": "die", "value": 4})
            if route:
                other.finish()
        return None if too_late else seconds

    def show(self, route: str, *, after_a_roll: bool = False) -> float:
        """Seconds to fetch the state after a change, less those of a request that does nothing."""
        self.move_a_model()
        with self.client() as player:
            if after_a_roll:
                player.seconds_for(route)
                player.act(do="roll", sides=6, dice=[4])
            idle = min(player.seconds_for("/api/log?limit=0") for _ in range(3))
            return player.seconds_for(route) - idle


def rolls_keep_up(big: Table, rounds: int) -> bool:
    times: dict[str, list[float | None]] = {}
    for model in big.models[1 : rounds + 1]:
        cases = {
            "alone": (None, None),
            "behind a preview": ("/api/aim", {"model": model["id"]}),
            "behind a state request": (STATE_WITH_OFFERS, None),
        }
        for name, request in cases.items():
            times.setdefault(name, []).append(big.roll_behind(*request))
    timed = {name: [one for one in found if one] for name, found in times.items()}
    ratios = {name: median(found) / median(timed["alone"]) for name, found in timed.items()}
    for name, found in timed.items():
        print(
            f"A roll {name}: {1000 * median(found):.1f} ms, slowest of {len(found)} "
            f"{1000 * max(found):.1f} ms; ratio {ratios[name]:.1f} (at most {ROLL_LIMIT})"
        )
    return max(ratios.values()) <= ROLL_LIMIT


def showing_scales(small: Table, big: Table, rounds: int) -> bool:
    ratios = []
    for name, route in {"The state": STATE, "The state with offers": STATE_WITH_OFFERS}.items():
        times = [(small.show(route), big.show(route)) for _ in range(rounds)]
        few, many = (1000 * median(column) for column in zip(*times, strict=True))
        ratios.append(many / few)
        print(
            f"{name}: {few:.1f} ms for a tenth of the pieces, {many:.1f} ms for all; "
            f"ratio {many / few:.1f} (at most {SHOW_LIMIT})"
        )
    again = median(big.show(STATE_WITH_OFFERS, after_a_roll=True) for _ in range(rounds))
    print(f"The state with offers, after a roll that changes nothing: {1000 * again:.1f} ms")
    return max(ratios) <= SHOW_LIMIT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SMART_TABLE_HOME"] = folder
        small, big = Table(Path(folder), 10), Table(Path(folder), 1)
        with small.running(), big.running():
            return int(not all([rolls_keep_up(big, rounds), showing_scales(small, big, rounds)]))


if __name__ == "__main__":
    sys.exit(main())
