"""What tracking costs: CPU time beside finding markers, delay, memory, and growth with the armies.

uv run python benchmarks/speed.py [cost] [4k] [cameras] [memory] [crowd]

Times are CPU times, and are compared only within one run. Exits 1 if a limit is passed.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import cv2
from games import RENDERED, Game, Row, print_row, scorer, shared

from table.board.table_file import TableFile
from table.virtual.tabletop import Tabletop
from table.vision.sources import Frame
from table.vision.tracker import Tracker

MOST_COST = 0.3
MOST_FRAMES_LATE = 12
MOST_MEGABYTES = 400
MOST_MEMORY_GROWTH = 1.1
MOST_CROWD_GROWTH = 2.0
LARGEST_GAME = "meadow-hard"

# Each runs in a process of its own, which then reports its CPU seconds and peak megabytes.
REPORT = """
import resource, sys, time
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(time.process_time(), peak / 1e6, file=sys.stderr)
"""
TRACK = """
import contextlib, table.cli
with contextlib.suppress(SystemExit):
    table.cli.main()
"""
MARKERS = """
import cv2, sys
cv2.setNumThreads(1)
detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
video = cv2.VideoCapture(sys.argv[1])
while (frame := video.read())[0]:
    detector.detectMarkers(frame[1])
"""
DECODE = """
import cv2, sys
cv2.setNumThreads(1)
video = cv2.VideoCapture(sys.argv[1])
while video.read()[0]:
    pass
"""


def run(program: str, *arguments: object) -> tuple[list[Row], float, float]:
    """Its lines of output, CPU seconds and peak megabytes."""
    command = [sys.executable, "-c", program + REPORT, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds, megabytes = map(float, done.stderr.split()[-2:])
    return list(map(json.loads, done.stdout.splitlines())), seconds, megabytes


def track(game: Game, video: Path) -> tuple[list[Row], float, float]:
    return run(TRACK, "track", game.folder / "table.toml", video, "--json")


def film(game_folder: Path, video: Path, hold: float = 1.0) -> Path:
    maker = shared() / "bench" / "make_video.py"
    command = [sys.executable, maker, game_folder, video, "--hold", str(hold)]
    subprocess.run(command, check=True, capture_output=True)
    return video


def restaged(game: Game, rows: list[Row], folder: Path, zoom: int = 1) -> Path:
    """A folder of these pictures of a game, to be filmed."""
    (folder / "frames").mkdir(parents=True)
    for number, row in enumerate(rows):
        picture = cv2.resize(game.picture(row), None, None, zoom, zoom, cv2.INTER_CUBIC)
        cv2.imwrite(str(folder / "frames" / f"{number:04}.jpg"), picture)
    return folder


def frames_late(rows: list[Row], starts: list[int]) -> int:
    """The longest wait, from a new picture's first frame until the report that it ends with."""
    ends = [*starts[1:], len(rows)]
    said = [(row["steady"], [(m["id"], m["at"]) for m in row["models"]]) for row in rows]
    return max(
        said[start:end].index(said[end - 1]) for start, end in zip(starts, ends, strict=True)
    )


def cost(scratch: Path) -> Iterator[str]:
    print_row(
        "1080p video", ["track, s", "markers, s", "ratio", "frames late", "MB", "moved right"]
    )
    for name in RENDERED:
        game = Game.named(name)
        video = film(game.folder, scratch / "game.avi")
        index = json.loads(video.with_suffix(".json").read_text())
        (rows, ours, megabytes), (_, theirs, _) = track(game, video), run(MARKERS, video)
        late = frames_late(rows, index["starts"])
        score = scorer("bench").score(game.folder, scorer("bench").stills(rows, index))
        print_row(name, [ours, theirs, ours / theirs, late, megabytes, score["moved_right"]])
        if ours / theirs > MOST_COST or late > MOST_FRAMES_LATE or megabytes > MOST_MEGABYTES:
            yield f"{name} is too costly, too late or too large"


def four_k(scratch: Path) -> Iterator[str]:
    game = Game.named(LARGEST_GAME)
    video = film(restaged(game, list(game.truth[:12]), scratch / "4k", 2), scratch / "game.avi")
    rows, seconds, megabytes = track(game, video)
    cores = seconds / (len(rows) / 30)
    print_row("4K video", ["ms a frame", "cores", "MB"])
    print_row(LARGEST_GAME, [1000 * seconds / len(rows), cores, megabytes])
    if cores > 2:
        yield "4K at 30 frames a second needs more than two cores"


def cameras(scratch: Path) -> Iterator[str]:
    """The game with hands in it, enlarged, at 30 frames a second, and seen from both sides."""
    game, size = Game.named("hands"), (1920, 1080)
    videos = [scratch / "near.avi", scratch / "far.avi"]
    writers = [cv2.VideoWriter(str(v), cv2.VideoWriter.fourcc(*"MJPG"), 30, size) for v in videos]
    for (frame,) in game.frames():
        near = cv2.resize(frame.image, size, interpolation=cv2.INTER_CUBIC)
        for writer, picture in zip(writers, (near, cv2.rotate(near, cv2.ROTATE_180)), strict=True):
            for _ in range(3):
                writer.write(picture)
    for writer in writers:
        writer.release()
    rows, seconds, megabytes = run(TRACK, "track", game.folder / "table.toml", *videos, "--json")
    # A live feed decodes every frame, in a thread of its own; a file only those looked at.
    decoding = 2 * run(DECODE, videos[0])[1]
    lasts = len(rows) / 30
    thirds = [{**row, "frame": number} for number, row in enumerate(rows[2::3])]
    followed = scorer("bench").score(game.folder, thirds)["moved_right"]
    print_row("two 1080p cameras", ["tracker", "decoding", "MB", "moved right"])
    print_row("cores needed", [seconds / lasts, decoding / lasts, megabytes, followed])
    if seconds > lasts or seconds + decoding > 2 * lasts or megabytes > MOST_MEGABYTES:
        yield "two cameras with hands at work do not keep up on two cores"


def memory(scratch: Path) -> Iterator[str]:
    """The long video plays the game forwards and backwards, so it has ten times the moves too."""
    game = Game.named(LARGEST_GAME)
    there_and_back = [*game.truth[2:], *game.truth[-2:2:-1]]
    print_row("memory", ["frames", "MB"])
    peaks = []
    for times in (1, 10):
        rows = [*game.truth[:2], *there_and_back * times][: times * len(game.truth)]
        video = film(restaged(game, rows, scratch / f"{times}"), scratch / "game.avi", hold=0.25)
        lines, _, megabytes = track(game, video)
        print_row(f"{times} x {LARGEST_GAME}", [len(lines), megabytes])
        peaks.append(megabytes)
    if peaks[1] > min(MOST_MEMORY_GROWTH * peaks[0], MOST_MEGABYTES):
        yield "memory grows with the length of the game"


def crowd(_: Path) -> Iterator[str]:
    """On the virtual table, since no recorded game has 200 models."""
    tables = [_moves(20), _moves(200)]
    few, many = map(median, zip(*zip(*tables, strict=True), strict=True))
    print_row("one move among", ["20, ms", "200, ms", "ratio"])
    print_row("virtual table", [1000 * few, 1000 * many, many / few])
    if many / few > MOST_CROWD_GROWTH:
        yield "a move costs too much more in a crowd"


def _moves(count: int) -> Iterator[float]:
    """The CPU seconds in which each of twenty moves is followed."""
    places = [(40 + 55 * (n % 20), 40 + 75 * (n // 20)) for n in range(count)]
    corners = [(-45, 40), (1185, 40), (1185, 740), (-45, 740)]
    table = TableFile.model_validate(
        {
            "board": {"size": [1140, 780]},
            "camera": {"height": 1200},
            "anchor": [{"marker": n, "size": 50, "at": at} for n, at in enumerate(corners)],
            "model": [
                {"id": f"{'abcde'[n % 5]}-{n}", "side": ("red", "blue")[n % 2], "at": at}
                for n, at in enumerate(places)
            ],
        }
    )
    top, tracker = Tabletop(table, (1920, 1080)), Tracker(table, Path())
    tracker.look(Frame(top.draw()))
    for model, at in zip(table.model, places, strict=True):
        top.put(model, at)
    tracker.look(Frame(top.draw()))
    for model, (x, y) in zip(table.model[:20], places, strict=False):
        top.put(model, to := (x + 20, y + 38))
        frame, started = Frame(top.draw()), time.process_time()
        look = tracker.look(frame)
        yield time.process_time() - started
        assert len(look.models) == count
        assert any(seen.id == model.id and math.dist(seen.at, to) < 3 for seen in look.models)


PARTS: dict[str, Callable[[Path], Iterator[str]]] = {
    "cost": cost,
    "4k": four_k,
    "cameras": cameras,
    "memory": memory,
    "crowd": crowd,
}

if __name__ == "__main__":
    cv2.setNumThreads(1)
    if not set(sys.argv[1:]) <= PARTS.keys():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        # The crowd comes last, since a child process's peak memory starts at its parent's.
        parts = [part for name, part in PARTS.items() if name in (sys.argv[1:] or PARTS)]
        faults = [fault for part in parts for fault in part(Path(folder))]
    sys.exit("\n".join(faults) or 0)
