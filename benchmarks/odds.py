"""What an attack's preview with its odds costs, against the baseline of sight.py in the same run.

    uv run python benchmarks/odds.py

120 models stand in units among twelve ruins, under `squads`. Each preview starts with no answer
kept from another. The exit status is 1 if a limit is passed.
"""

import random
import statistics
import sys
import time
from itertools import product
from pathlib import Path

from sight import ROUNDS, baselines, mean_cost
from true_sight import BOARD, armies, ruins

from table.board.fields import Json
from table.board.reading import Document
from table.game.views.preview import preview
from table.rules.games import game_from
from table.rules.step_data import StepData

MODELS, LIMIT = 120, 15
RIFLE = {"id": "rifle", "range": "96in", "skill": "3+", "strength": 4, "damage": "D3", "twin": True}
ROWS = {
    "ten against ten, 60 dice": (10, 6, True),
    "the same, with no true heights": (10, 6, False),
    "twenty against twenty, 60 dice": (20, 3, True),
}


def battle(seed: int, size: int, attacks: int, true_heights: bool) -> Document:
    rng = random.Random(seed)
    data: Json = {"rules": "open", "heights": "true", "board": {"size": [BOARD.real, BOARD.imag]}}
    data["terrain"] = ruins(rng, BOARD, 3, 4, 1)
    bare = game_from(Document("ruins", data), Path())
    spots = [
        complex(rng.uniform(0.15, 0.85) * BOARD.real, rng.uniform(0.15, 0.85) * BOARD.imag)
        for _ in range(MODELS // size)
    ]
    models = armies(rng, bare.scene(bare.start()).ground, [s for s in spots for _ in range(size)])
    for number, model in enumerate(models):
        model["unit"], model["side"] = f"unit {number // size}", ("red", "blue")[number // size % 2]
        model["stats"] = {"health": 2, "toughness": 4, "save": "4+"}
        model["weapons"] = [RIFLE | {"attacks": attacks}]
    if not true_heights:
        data = {key: value for key, value in data.items() if key != "heights"}
        data["terrain"] = [
            {key: piece[key] for key in ("id", "at", "angle", "outline")} | {"kind": "ruins"}
            for piece in data["terrain"]
        ]
        models = [{key: one[key] for key in one if key != "z"} for one in models]
    pairs = [rng.sample(models, 2) for _ in range(100)]
    steps = [{"do": "sight", "model": one["id"], "target": other["id"]} for one, other in pairs]
    keys = {"rulebook": "squads", "turns": False}
    return Document("battle", data | keys | {"model": models, "step": steps})


def preview_costs(document: Document) -> list[float]:
    """Of each attack that is allowed, from each red unit at each blue one."""
    game = game_from(document, Path())
    units = game.units(game.start())
    costs = []
    for red, blue in product(units[::2], units[1::2]):
        state = game.start()
        step = StepData(do="act", unit=red.id, action="shoot", weapon="rifle", target=blue.id)
        start = time.process_time()
        _, shown = preview(game, state, step, None, sight=False)
        cost = time.process_time() - start
        if shown.odds and not shown.odds.refused:
            assert "will fall" in shown.odds.text, shown.odds.text
            costs.append(cost)
    # The first also lays out the terrain and loads the dice library, once for the whole game.
    return costs[1:]


def main() -> int:
    print(f"{'':34}{'attacks':>8}{'ms':>8}{'baselines':>11}{'slowest':>9}{'limit':>7}")
    within = True
    for name, shape in ROWS.items():
        costs, ratios = [], []
        for seed in range(ROUNDS):
            document = battle(seed, *shape)
            found = preview_costs(document)
            baseline = mean_cost(baselines(document, with_models=True))
            costs += found
            ratios += [cost / baseline for cost in found]
        mean = statistics.mean(ratios)
        milliseconds = 1000 * statistics.mean(costs)
        print(f"{name:34}{len(costs):8}{milliseconds:8.1f}{mean:11.1f}{max(ratios):9.1f}{LIMIT:7}")
        within &= mean <= LIMIT
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
