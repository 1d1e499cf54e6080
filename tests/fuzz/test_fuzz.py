"""Nothing that a player can save or send gets anything worse than a message.

`FUZZ=50 uv run pytest tests/fuzz` tries fifty times as much.
"""

import json
from pathlib import Path

import pytest

from table.board.reading import Document, decode_text, parse_toml, read_toml
from table.devices.hardware import Hardware
from table.game.live_table import LiveTable
from table.game.storage.history import History
from table.game.storage.journal import Journal
from table.game.storage.recovery import recover
from table.game.views.replay import Replay
from table.rules.games import GAMES, game_from, load_game
from table.rules.scenario import judge
from table.rules.starter import starter_file
from table.rules.step_data import StepData
from tests.fuzz.mutating import TIMEOUT, at_worst_a_message, damaged, mutated, seeds
from tests.game.as_json import act_json
from tests.game.harness import SKIRMISH, GameHarness
from tests.rules.test_cases import CASES

pytestmark = TIMEOUT

TABLE_STEPS = [
    *({"do": do} for do in ("undo", "redo", "cancel", "die", "overrule")),
    {"do": "die", "value": 3, "slot": 0},
    {"do": "answer", "question": "choice", "option": 0},
    {"do": "correct", "ruling": 5, "dice": [1]},
    {"do": "overrule", "ruling": 4},
    {"do": "advisory", "on": True},
    {"do": "advisory", "on": False},
    {"do": "chore-done", "chore": "x"},
]


def test_table_files_with_damaged_text():
    files = [starter_file(name).encode() for name in GAMES]
    refused = 0
    for chance in seeds(100):
        data = damaged(chance.choice(files), chance)
        refused += 1
        with at_worst_a_message(data):
            game_from(parse_toml(decode_text(data, "table"), "table"), Path()).start()
            refused -= 1
    assert refused


def test_scenarios_with_wrong_values():
    cases = [read_toml(path).data for path in CASES]
    rulings = 0
    for chance in seeds(150):
        case = chance.choice(cases)
        data = mutated(case | {"step": case["step"][:12]}, chance, chance.sample(cases, 2))
        with at_worst_a_message(data):
            for step in judge(Document("scenario", data), Path()):
                rulings += bool(json.dumps(step.ruling.as_json(), allow_nan=False))
    assert rulings


@pytest.mark.parametrize("name", GAMES)
def test_a_game_sent_wrong_actions_still_opens_as_it_was_left(name, tmp_path):
    for number, chance in enumerate(seeds(1)):
        folder = tmp_path / str(number)
        folder.mkdir()
        with GameHarness(folder, starter_file(name), camera=False) as table:
            for _ in range(60):
                action = _some_action(table, chance)
                side = chance.choice([None, "red", "blue"])
                with at_worst_a_message(action):
                    table.live.preview(StepData(action), side=side)
                with at_worst_a_message(action):
                    json.dumps(act_json(table.live, action, side), allow_nan=False)
                left = table.view.models
            table.reopen()
            assert table.view.models == left


def _some_action(table, chance):
    if table.view.asked and chance.random() < 0.7:
        return {"do": "die", "value": 1 + chance.randrange(6)}
    position = History(table.journal).position(table.journal.last().cursor.head)
    offers = position.game.offers(position.state, None)
    if not offers or chance.random() < 0.2:
        action = chance.choice(TABLE_STEPS)
    else:
        offer = chance.choice(offers)
        action = dict(offer.step) | {
            blank.key: _any_answer(blank, table, chance) for blank in offer.blanks
        }
    others = [dict(offer.step) for offer in offers]
    return mutated(action, chance, others) if chance.random() < 0.4 else action


def _any_answer(blank, table, chance):
    values = [option.value for option in blank.options] or [1]
    model = chance.choice(table.view.models)
    near = model.cell if blank.kind == "cell" else model.at
    match blank.kind:
        case "cell" | "point":
            return [part + chance.randint(-3, 3) for part in near or (5, 5)]
        case "models":
            return chance.choices(values, k=2)
        case _:
            return chance.choice(values)


def test_saved_games_with_damaged_bytes(tmp_path):
    with GameHarness(tmp_path, SKIRMISH, camera=False) as table:
        table.do("move", model="mage", cell=[3, 3])
        table.do("cast", model="mage", spell="blast", cell=[9, 3])
        layout = load_game(table.table).table
    whole = table.path.read_bytes()
    used = [index for index, byte in enumerate(whole) if byte]
    for number, chance in enumerate(seeds(40)):
        data, path = bytearray(whole), tmp_path / f"{number}.game"
        for index in chance.sample(used, 2):
            data[index] = chance.randrange(256)
        path.write_bytes(data)
        with at_worst_a_message(number), Journal(path, write=False) as journal:
            Replay(journal).rulings()
            Replay(journal).view()
        with at_worst_a_message(number):
            recover(path, tmp_path / f"{number}-recovered.game")
        assert path.read_bytes() == data
        with at_worst_a_message(number), Journal(path) as journal:
            journal.verify()
            with LiveTable(journal, tmp_path, Hardware(layout)) as live:
                act_json(live, {"do": "die", "value": 3})
