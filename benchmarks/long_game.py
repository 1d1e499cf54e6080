"""Does a long game slow the table down, or fill its memory?

    uv run python benchmarks/long_game.py

Exits 1 if an action or a resume costs over twice as much at 20,000 entries as at 2,000, or if
memory grows over three simulated hours.
"""

import gc
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil

from table.devices.hardware import Hardware
from table.game.live_table import LiveTable
from table.game.referee.referee import Referee, start_journal
from table.game.storage.entries import Play
from table.game.storage.journal import Journal
from table.rules.games import load_game
from table.rules.starter import starter_file
from table.rules.step_data import StepData
from table.virtual.demo import Demo, virtual_table
from table.virtual.hub import VirtualHub

SHORT, LONG = 2_000, 20_000
MOST_RATIO = 2.0
MOST_GROWTH = 1.1
HOURS = 3


def any_step(models, chance):
    cell = [chance.randrange(20), chance.randrange(20)]
    return StepData(do="place", model=chance.choice(models).id, cell=cell)


def play_to(table, path, entries):
    """In one transaction, since waiting for the disk at each entry would take many minutes."""
    game, chance = load_game(table), random.Random(entries)
    with Journal(path) as journal:
        if journal.empty:
            start_journal(journal, game)
        referee = Referee(journal)
        with referee.transaction():
            while referee.last.number < entries:
                referee.play(Play(step=any_step(game.table.model, chance)))


def action_seconds(table, path):
    """One action, and the view that the screens then ask for."""
    chance = random.Random(0)
    hardware = Hardware(load_game(table).table)
    with Journal(path) as journal, LiveTable(journal, table.parent, hardware) as live:
        start = time.perf_counter()
        for _ in range(20):
            live.act(any_step(live.view().models, chance))
        return (time.perf_counter() - start) / 20


def resume_seconds(table, path):
    """From starting `play` to the first state that it serves."""
    options = ["--game", path, "--no-camera", "--no-browser", "--http-port", "0"]
    command = [sys.executable, "-m", "table.cli", "play", table, *options]
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        line = next(line for line in server.stderr if "http://" in line)
        url = next(word for word in line.split() if word.startswith("http://"))
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/api/state").read()
        seconds = time.perf_counter() - start
        server.terminate()
    return seconds


def costs_stay_flat(folder):
    table, short, long = folder / "table.toml", folder / "short.game", folder / "long.game"
    table.write_text(starter_file("skirmish"), encoding="utf-8")
    play_to(table, short, SHORT)
    shutil.copy(short, long)
    play_to(table, long, LONG)
    ratios = []
    for name, measure in (("action", action_seconds), ("resume", resume_seconds)):
        rounds = [(measure(table, short), measure(table, long)) for _ in range(7)]
        at_short, at_long = (statistics.median(column) for column in zip(*rounds, strict=True))
        ratios.append(at_long / at_short)
        print(f"{name}: {at_short * 1e3:.0f} ms at {SHORT} entries, x{ratios[-1]:.2f} at {LONG}")
    print(f"the long game's file: {long.stat().st_size / 1e6:.0f} MB")
    return max(ratios) <= MOST_RATIO


def memory_stays_flat(folder):
    """A move by hand under the camera every 30 s, filmed from the reach until it has settled."""
    chance, sizes = random.Random(0), []
    with VirtualHub() as hub, Journal(folder / "evening.game") as journal:
        game = Demo("skirmish", hub).game
        start_journal(journal, game)
        with virtual_table(journal, game.table, hub, real_time=False) as players:
            players.set_up()
            players.tap({"do": "advisory", "on": True})
            players.tap({"do": "begin"}, [5, 2, 1, 1])
            for _ in range(HOURS * 2):
                for _ in range(30 * 2):
                    models = players.live.view().models
                    free = {(x, y) for x in range(1, 7) for y in range(1, 9)}
                    cell = chance.choice(sorted(free - {tuple(model.cell) for model in models}))
                    players.carry({chance.choice(models).id: game.table.board.grid.centre(cell)})
                    players.tap({"do": "set", "model": "necromancer", "stats": {"mana": 1}})
                gc.collect()
                sizes.append(psutil.Process().memory_info().rss / 1e6)
    print("memory at each half hour, MB:", *(f"{size:.0f}" for size in sizes))
    return sizes[-1] <= sizes[0] * MOST_GROWTH


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        passed = [costs_stay_flat(Path(scratch)), memory_stays_flat(Path(scratch))]
    sys.exit(not all(passed))
