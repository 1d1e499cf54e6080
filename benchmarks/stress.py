"""The four rendered games under every variation, and shrunk until tracking fails.

uv run python benchmarks/stress.py [variation ...]
uv run python benchmarks/stress.py shrink

Each row sums the moves missed, and gives the worst game's other figures.
"""

import sys
from collections.abc import Sequence

import numpy as np
from games import RENDERED, Game, Row, print_row
from variations import VARIATIONS, scaled

from table.vision.sources import Frame
from table.vision.tracker import Tracker

WORST = {"right": min, "ghosts": max, "error_p95": max, "terrain_found": min, "steady": min}
PIXELS_A_BASE = (20, 16, 14, 12, 10)


def print_scores(name: str, scores: Sequence[Row]) -> None:
    missed = f"{sum(s['missed'] for s in scores)} of {sum(s['moves'] for s in scores)}"
    worst = [pick(score[key] or 0.0 for score in scores) for key, pick in WORST.items()]
    print_row(name, [missed, *worst])


def pixels_a_base(game: Game) -> float:
    """Across the smallest base, in the middle of the board."""
    tracker = Tracker(game.table, game.folder)
    tracker.look(Frame(game.picture(game.truth[0])))
    assert tracker.camera
    smallest = min(float(np.min(model.base)) for model in game.table.model)
    return smallest * tracker.camera.scale_at(np.divide(game.table.board.size, 2))


if __name__ == "__main__":
    names = sys.argv[1:] or list(VARIATIONS)
    if unknown := set(names) - {*VARIATIONS, "shrink"}:
        sys.exit(f"There is no {unknown.pop()!r}. Choose from: shrink, {', '.join(VARIATIONS)}")
    games = [Game.named(name) for name in RENDERED]
    print_row("", ["missed", *(key[:12] for key in WORST)])
    for name in names:
        if name == "shrink":
            for pixels in PIXELS_A_BASE:
                shrunk = [scaled(pixels / pixels_a_base(game))(game) for game in games]
                print_scores(f"{pixels} pixels a base", [game.score() for game in shrunk])
        else:
            print_scores(name, [VARIATIONS[name](game).score() for game in games])
