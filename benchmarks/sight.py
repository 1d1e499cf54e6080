"""What a sight ruling and a map cost, against sampling sight with Shapely in the same run.

    uv run python benchmarks/sight.py [SCENARIO]

SCENARIO is a free board with `sight` steps. The exit status is 1 if a limit is passed.
"""

import statistics
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import shapely

from table.board.lengths import INCH
from table.board.reading import Document, read_toml
from table.board.shapes import base_radius, base_shape, placed
from table.rules.games import game_from

CROWDED = Path(__file__).resolve().parent.parent.parent / "shared" / "rules" / "crowded.toml"
RIM = np.exp(2j * np.pi * np.arange(32) / 32)
SQUARES = 24
ROUNDS = 3
BASELINES_A_ROUND = 100


def sample_sight(tree: shapely.STRtree, viewer, target) -> None:
    """The baseline: 32 x 32 rim-to-rim lines, queried for what they cross. It gives no verdict."""
    starts, ends = (complex(*one.at) + base_radius(one.base) * RIM for one in (viewer, target))
    pairs = np.stack([np.repeat(starts, len(RIM)), np.tile(ends, len(RIM))], axis=1)
    tree.query(shapely.linestrings(pairs.view(float).reshape(-1, 2, 2)), predicate="intersects")


def baselines(document: Document, *, with_models: bool) -> list[Callable[[], object]]:
    game = game_from(document, Path())
    models = {model.id: model for model in game.start().models}
    shapes = [shapely.Polygon(placed(one.outline, one.at, one.angle)) for one in game.table.terrain]
    if with_models:
        shapes += [base_shape(one.base, one.at, one.angle) for one in models.values()]
    tree = shapely.STRtree(shapes)
    steps = game.table.step[:: max(1, len(game.table.step) // BASELINES_A_ROUND)]
    return [partial(sample_sight, tree, models[s["model"]], models[s["target"]]) for s in steps]


def rulings(document: Document) -> list[Callable[[], object]]:
    game = game_from(document, Path())
    state = game.start()
    return [partial(game.rule, state, step) for step in game.table.step]


def maps(document: Document, kind: str) -> list[Callable[[], object]]:
    game = game_from(document, Path())
    state = game.start()
    return [partial(getattr(game, kind), state, model.id) for model in state.models]


def with_move(document: Document, move: float) -> Document:
    models = [{**model, "stats": {"move": move}} for model in document.data["model"]]
    return replace(document, data={**document.data, "model": models})


def cut_to(document: Document, side: float) -> Document:
    """The square of the board at its origin."""
    kept = {
        key: [one for one in document.data[key] if max(one["at"]) < side - INCH]
        for key in ("terrain", "model")
    }
    board = {"size": [side, side]}
    return replace(document, data={**document.data, **kept, "board": board, "step": []})


def gridded(document: Document) -> Document:
    """The board's largest square as 24 x 24 cells, with each model in the nearest free one."""
    side = min(document.data["board"]["size"])
    data, cell = cut_to(document, side).data, side / SQUARES
    in_cells = {tuple(int(x // cell) for x in one["at"]): one for one in data["model"]}
    models = [
        {**{key: one[key] for key in one if key != "at"}, "cell": list(place)}
        for place, one in in_cells.items()
    ]
    board = {**data["board"], "cell": cell}
    return replace(document, data={**data, "board": board, "model": models})


def mean_cost(calls: Sequence[Callable[[], object]]) -> float:
    start = time.process_time()
    for call in calls:
        call()
    return (time.process_time() - start) / len(calls)


def main(path: Path) -> int:
    whole = read_toml(path)
    cells, inches = gridded(whole), cut_to(whole, SQUARES * INCH)
    # Each round starts a new game, so the work of laying out its terrain is counted too.
    rows = {
        "baseline, terrain and models": (partial(baselines, whole, with_models=True), None),
        "baseline, terrain alone": (partial(baselines, whole, with_models=False), None),
        "sight ruling, with close": (partial(rulings, whole), 0.1),
        "visibility map, 24 x 24 cells": (partial(maps, cells, "in_sight"), 3),
        "visibility map, 24 x 24 in, free": (partial(maps, inches, "in_sight"), 3),
        "visibility map, whole free board": (partial(maps, whole, "in_sight"), 3),
        "reach map, 24 x 24 cells, 6 steps": (partial(maps, with_move(cells, 6), "reach"), 3),
        "reach map, whole free board, 6 in": (
            partial(maps, with_move(whole, 6 * INCH), "reach"),
            3,
        ),
    }
    rounds = [[mean_cost(make()) for make, _ in rows.values()] for _ in range(ROUNDS)]
    costs = [statistics.median(row) for row in zip(*rounds, strict=True)]
    print(f"{'':36}{'ms':>8}{'baselines':>11}{'terrain alone':>15}{'limit':>7}")
    within = True
    for (name, (_, limit)), cost in zip(rows.items(), costs, strict=True):
        ratio, strict = cost / costs[0], cost / costs[1]
        print(f"{name:36}{cost * 1000:8.2f}{ratio:11.3f}{strict:15.3f}{limit or '':>7}")
        within &= limit is None or ratio <= limit
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else CROWDED))
