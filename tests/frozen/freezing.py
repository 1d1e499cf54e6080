"""Saves one game of each kind and rulebook in today's format.

Run `uv run python -m tests.frozen.freezing` when the format's version rises. It replaces no sample.
"""

import json
import lzma
import tempfile
from pathlib import Path

from table.game.storage.history import History
from table.game.storage.journal import VERSION
from table.rules.games import GAMES, load_game
from table.rules.open.rulebook.loading import stock_rulebooks
from table.rules.starter import starter_file
from tests.game.as_json import act_json, log_json
from tests.game.harness import GameHarness
from tests.rules.player import RandomPlayer
from tests.rules.rulebook.test_whole_games import UnitPlayer

HERE = Path(__file__).parent
STEPS = 40


def seen_in(live):
    view = live.view()
    models = {m.id: [m.side, m.at, m.alive, m.stats] for m in view.models}
    found = {
        "models": models,
        "terrain": {piece.id: piece.at for piece in view.terrain},
        "turn": [view.turn.side, view.turn.over],
        "faces": [die.face for die in view.asked.dice],
        "secrets": [len(live.view(side.id).secrets) for side in view.sides],
        "log": [ruling["text"] for ruling in log_json(live)],
    }
    return json.loads(json.dumps(found))


def play_on(table):
    """Some random play, an undo, and a roll left half made."""
    game = load_game(table.table)
    has_rulebook = getattr(game.table, "has_rulebook", False)
    player = (UnitPlayer if has_rulebook else RandomPlayer)(game, 1)
    if has_rulebook:
        table.do("clock", minutes=45)
    table.do("begin")
    for _ in range(STEPS):
        if table.view.asked:
            table.do("die")
        elif questions := table.view.questions:
            table.do("answer", question=questions[0].key, option=0)
        else:
            step = player.pick(state_of(table))
            act_json(table.live, step, game.keeper(state_of(table), step))
    table.do("cancel")
    table.do("undo")
    table.do("cancel")
    table.do("roll", count=2, sides=6)
    table.do("die", value=4)


def state_of(table):
    return History(table.journal).position(table.journal.last().cursor.head).state


def freeze(name, text, folder):
    with tempfile.TemporaryDirectory() as scratch:
        with GameHarness(Path(scratch), text, camera=False) as table:
            play_on(table)
            seen = seen_in(table.live)
        (folder / f"{name}.toml").write_bytes(table.table.read_bytes())
        (folder / f"{name}.game.xz").write_bytes(lzma.compress(table.path.read_bytes()))
        (folder / f"{name}.json").write_text(json.dumps(seen) + "\n", "utf-8")


if __name__ == "__main__":
    (samples := HERE / f"games-{VERSION}").mkdir()
    for name in GAMES:
        freeze(name, starter_file(name), samples)
    for name in stock_rulebooks():
        freeze(name, starter_file("open", rulebook=name), samples)
