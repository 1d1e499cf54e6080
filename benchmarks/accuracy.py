"""The accuracy gate: track the recorded games, and exit 1 if any figure has regressed.

uv run python benchmarks/accuracy.py

Without the recorded games in ../shared it skips, except under CI=true, where it fails.
"""

import os
import sys
from collections.abc import Iterator

from games import RENDERED, SHARED, Game, cold, follow_real, print_row

# Each limit lies a little beyond what is measured today, to allow for other builds of OpenCV.
AT_LEAST = {
    "right": 0.99,
    "z_right": 0.99,
    "raised_z_right": 0.9,
    "terrain_found": 0.99,
    "steady": 0.96,
}
AT_MOST = {
    "missed": 1,
    "ghosts": 0.1,
    "error_p95": 1.5,
    "terrain_error_p95": 1.2,
    "terrain_angle_p95": 0.5,
}
MOST_MISSED_IN_ALL = 2
REAL = (
    ("chess-hands", "empty", 0),
    ("chess-tilted", "empty", 0),
    ("chess-hands", "cold", 0),
    ("chess-tilted", "cold", 0),
    ("chess-hands", "video", 1),
)
"""A real game, how it starts, and how many moves it may miss."""
REAL_PIECES_RIGHT = 0.97


def rendered_faults() -> Iterator[str]:
    keys = [*AT_MOST, *AT_LEAST]
    print_row("rendered", ["moves", *(key.replace("terrain", "t")[:12] for key in keys)])
    missed = 0
    for name in RENDERED:
        for label, game in ((name, Game.named(name)), (f"{name}, cold", cold(Game.named(name)))):
            score = game.score()
            print_row(label, [score[key] for key in ("moves", *keys)])
            missed += score["missed"]
            for key in keys:
                low, high = AT_LEAST.get(key, 0), AT_MOST.get(key, 1)
                if score[key] is None or not low <= score[key] <= high:
                    yield f"{label}: {key} is {score[key]}, outside {low} to {high}"
    if missed > MOST_MISSED_IN_ALL:
        yield f"{missed} moves were missed in all, over the limit of {MOST_MISSED_IN_ALL}"


def real_faults() -> Iterator[str]:
    print_row("real", ["moves", "followed", "right"])
    for name, start, may_miss in REAL:
        followed, made, right = follow_real(name, start)
        print_row(f"{name}, {start}", [made, followed, right])
        if made - followed > may_miss or right < REAL_PIECES_RIGHT:
            yield f"{name}, {start}: {followed} of {made} moves, and {right:.3f} of pieces right"


if __name__ == "__main__":
    if not SHARED.is_dir() and os.environ.get("CI", "").lower() != "true":
        print(f"Skipped: the accuracy gate needs the recorded games in {SHARED}.")
        sys.exit(0)
    faults = [*rendered_faults(), *real_faults()]
    sys.exit("\n".join(["Accuracy has regressed:", *faults]) if faults else 0)
