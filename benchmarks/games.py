"""The recorded games in ../shared, played through the tracker and scored by their own scorers."""

import importlib.util
import json
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import cv2

from calibration.camera import Array
from table.board.table_file import TableFile
from table.cli.commands.track import as_json
from table.cli.loading import load_table
from table.vision.sources import Frame, open_source, read_picture
from table.vision.tracker import Tracker

SHARED = Path(__file__).resolve().parents[2] / "shared"
RENDERED = ("desert-easy", "snow-ruins", "town-grid-tags", "meadow-hard")
DEPLOYED = 2
"""The picture of a rendered game in which the armies first stand."""

Row = dict[str, Any]


@dataclass(frozen=True)
class Game:
    """A rendered game. A variation of it is another Game."""

    folder: Path
    table: TableFile
    truth: tuple[Row, ...]
    """A row for each picture, in the order shown. Its `frame` names the picture's file."""
    first: int = 0
    """The pictures before this one are not shown."""
    develop: Callable[[Array], Array] = lambda image: image
    resumed: bool = False
    """Each picture goes to a new tracker, which has only the memory of the one before."""

    @classmethod
    def named(cls, name: str) -> "Game":
        folder = shared() / "bench" / "games" / name
        truth = tuple(scorer("bench").read_rows(folder / "truth.jsonl"))
        return cls(folder, load_table(folder / "table.toml"), truth)

    def picture(self, row: Row) -> Array:
        return self.develop(read_picture(self.folder / "frames" / f"{row['frame']:03}.jpg"))

    def track(self) -> Iterator[Row]:
        tracker = Tracker(self.table, self.folder)
        for number, row in list(enumerate(self.truth))[self.first :]:
            look = tracker.look(Frame(self.picture(row)))
            yield {"frame": number, "doubts": len(look.doubts), **as_json(look)}
            if self.resumed:
                tracker = Tracker(self.table, self.folder, tracker.memory())

    def score(self) -> Row:
        """The scorer's figures, and the number of moves `missed`."""
        rows = [{"frame": number, "steady": True} for number in range(self.first)]
        rows += self.track()
        lines = [json.dumps({**row, "frame": number}) for number, row in enumerate(self.truth)]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "truth.jsonl").write_text("\n".join(lines))
            score: Row = scorer("bench").score(folder, rows)
        return {**score, "missed": round(score["moves"] * (1 - score["moved_right"]))}


def cold(game: Game) -> Game:
    """With the armies already standing in the first picture."""
    return replace(game, first=DEPLOYED)


def follow_real(name: str, start: str) -> tuple[int, int, float]:
    """Moves followed, moves made and the share of pieces right, from "empty", "cold" or "video"."""
    folder = shared() / "real" / name
    empty = [Frame(read_picture(folder / "empty.jpg"))] if start == "empty" else []
    source = open_source(str(folder / ("video.avi" if start == "video" else "frames")))
    tracker = Tracker(load_table(folder / "table.toml"), folder)
    looks = [tracker.look(frame) for part in (empty, iter(source.read, None)) for frame in part]
    rows = [{"frame": number, **as_json(look)} for number, look in enumerate(looks)]
    score: tuple[int, int, float] = scorer("real").score(folder, rows, len(empty), start == "video")
    return score


def shared() -> Path:
    if not SHARED.is_dir():
        sys.exit(f"This benchmark needs the recorded games in {SHARED}.")
    cv2.setNumThreads(1)
    return SHARED


@cache
def scorer(kind: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"{kind}_score", shared() / kind / "score.py")
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def print_row(name: str, cells: Iterable[object]) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"{name:26}" + "".join(f"{text:>13}" for text in texts), flush=True)
