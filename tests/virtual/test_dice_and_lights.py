"""Pip dice and LEDs in a played game, in the same pictures as the miniatures."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from table.board.reading import Document
from table.game.referee.referee import start_journal
from table.game.storage.journal import Journal
from table.rules.games import game_from
from table.rules.step_data import StepData
from table.virtual.demo import virtual_table
from table.virtual.hub import VirtualHub
from table.vision.dice import read_dice
from tests.game.as_json import act_json, log_json

CORNERS = [[-40, 30], [560, -30], [560, 350], [-40, 290]]
STATS = {"move": 4, "mana": 9, "mana_max": 99, "health": 9, "resistance": 3}
TABLE = {
    "rules": "skirmish",
    "turns": False,
    "board": {"size": [400, 320], "cell": 40},
    "camera": {"height": 900},
    "anchor": [{"marker": n, "size": 40, "at": at} for n, at in enumerate(CORNERS)],
    "tray": {"at": [480, 160], "size": [160, 200]},
    "light": [
        {
            "driver": "hub",
            "port": "the virtual hub",
            "milliamps": 60_000,
            "grid": {"columns": 10, "rows": 8, "count": 8, "diameter": 34},
        }
    ],
    "spell": [
        {"id": "blast", "level": 1, "cost": 1, "range": 9, "area": [3, 3], "power": 7, "damage": 1}
    ],
    "model": [
        {"id": "mage", "side": "red", "cell": [1, 1], "stats": STATS},
        {"id": "guard", "side": "blue", "cell": [7, 3], "stats": STATS},
        {"id": "knight", "side": "blue", "cell": [9, 4], "stats": STATS},
    ],
}
BLAST = {"do": "cast", "model": "mage", "spell": "blast", "cell": [7, 2]}
MANA = {"do": "mana", "model": "mage"}


@pytest.fixture
def players(tmp_path):
    game = game_from(Document("a table", TABLE), Path())
    with Journal(tmp_path / "evening.game") as journal, VirtualHub() as hub:
        start_journal(journal, game)
        with virtual_table(journal, game.table, hub, real_time=False) as players:
            players.set_up()
            yield players
            assert players.live.view().troubles == ()


def faces_counted(players, action, *arguments):
    """Those that decided something, and those that were only shown."""
    number = players.live.view().number
    action(*arguments)
    players.wait(0.9)
    log = log_json(players.live, after=number)
    rolled = [roll["face"] for ruling in log for roll in ruling.get("rolls", ())]
    return sorted(rolled), [ruling["value"] for ruling in log if ruling["do"] == "die"]


def test_throws_in_the_tray_count_once_and_nudges_never(players):
    assert players.live.view().camera.advice == players.live.view().tray.advice == ()
    assert faces_counted(players, players.throw_in_tray, [2]) == ([], [2])
    for _ in range(2):
        players.tap(BLAST | {"cell": [5, 1]})
        assert faces_counted(players, players.tabletop.tray.slide, 0, (0, 6)) == ([], [])
        assert faces_counted(players, players.throw_in_tray, [6]) == ([6], [])
    players.tap(BLAST)
    rolled, spare = faces_counted(players, players.throw_in_tray, [1, 4, 5])
    assert (len(rolled), sorted(rolled + spare)) == (2, [1, 4, 5])


def test_dice_that_may_have_been_pushed_are_asked_about_and_those_behind_them_wait(players):
    live, top = players.live, players.tabletop
    players.throw_in_tray([3, 3])
    players.tap(BLAST)
    # The same faces in other places, and the tray was never seen empty.
    assert faces_counted(players, top.throw, [3, 3]) == ([], [])
    [question] = live.view().questions
    picture = cv2.imdecode(np.frombuffer(live.close_up(question.key), np.uint8), cv2.IMREAD_COLOR)
    assert 3 in [die.value for die in read_dice(picture)]
    assert faces_counted(players, players.throw_in_tray, [5], ()) == ([], [])
    assert act_json(live, {"do": "answer", "question": question.key, "option": 0})["refused"]
    [question] = live.view().questions
    answer = {"do": "answer", "question": question.key, "option": 1}
    assert faces_counted(players, players.tap, answer) == ([3, 5], [])
    assert act_json(live, answer)["refused"]

    players.tap(MANA)
    assert faces_counted(players, top.throw, [5]) == ([], [])
    assert live.view().questions
    assert faces_counted(players, players.tap, {"do": "die", "value": 5}) == ([5], [])
    assert live.view().questions == ()


def test_dice_at_the_boards_edge_are_never_the_model_that_is_missing(players):
    players.carry({"knight": None})
    before = players.live.view()
    for _ in range(3):
        players.throw_in_tray([1, 2, 3, 4, 5, 6])
    after = players.live.view()
    assert {ruling["do"] for ruling in log_json(players.live, after=before.number)} == {"die"}
    assert (after.models, after.chores, after.questions) == (before.models, before.chores, ())


def test_the_tables_own_lights_move_no_piece(players):
    live = players.live

    def shine(colour=None):
        leds = [(x, y, colour or bytes.fromhex(own[1:])) for x, y, own in live.view().leds]
        assert any(any(rgb) for _, _, rgb in leds)
        players.tabletop.shine([(x, y, tuple(rgb)) for x, y, rgb in leds])
        players.wait(0.9)

    def flash():
        before = live.view()
        for colour in (None, (255, 255, 255), (255, 0, 40), None):
            shine(colour)
        after = live.view()
        assert (after.number, after.chores, after.questions) == (before.number, before.chores, ())
        assert after.camera.state == "watching"

    flash()
    live.preview(StepData(BLAST))
    shine()
    players.carry({"mage": (180, 140)})
    assert next(model.cell for model in live.view().models if model.id == "mage") == [4, 3]
    players.carry({"knight": None})
    flash()
