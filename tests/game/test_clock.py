"""The chess clock, on a time that the tests move on."""

import time
from types import SimpleNamespace

import pytest

from table.board.errors import BadInput
from table.game.referee import referee
from tests.game.squads import RIFLES_AND_MOB


@pytest.fixture
def now(monkeypatch):
    it = SimpleNamespace(seconds=0, time=time.time, monotonic=lambda: it.seconds)
    monkeypatch.setattr(referee, "time", it)
    return it


@pytest.fixture
def table(now, sit):
    it = sit(RIFLES_AND_MOB, camera=False)
    it.do("clock", minutes=10)
    return it


def spent(table):
    clock = table.live.view(offers=False).clock
    return tuple(clock.seconds - left for left in clock.left.values())


def test_it_runs_for_whoever_has_the_turn_or_has_to_roll(table, now):
    now.seconds += 100
    table.do("begin")
    assert spent(table) == (0, 0)
    now.seconds += 30
    assert spent(table) == (30, 0)
    table.do("next-phase")
    volley = {"unit": "rifles", "action": "shoot", "weapon": "rifle", "target": "mob"}
    table.do("act", **volley, successes={"hit": 9, "wound": 4})
    now.seconds += 7
    table.do("tally", successes=2)
    now.seconds += 1
    table.do("next-turn")
    now.seconds += 600
    assert spent(table) == (31, 607)
    assert table.do("next-phase")["ok"]


def test_undo_hands_the_clock_back_but_no_time(table, now):
    table.do("begin")
    now.seconds += 30
    table.do("next-turn")
    now.seconds += 5
    table.do("undo")
    now.seconds += 2
    assert (spent(table), table.view.clock.side) == ((32, 5), "red")


def test_time_while_paused_or_switched_off_does_not_count(table, now):
    table.do("begin")
    now.seconds += 30
    rulings = table.view.rulings
    table.close()
    now.seconds += 5000
    table.open()
    assert table.view.rulings == rulings
    now.seconds += 4
    table.do("clock", on=False)
    now.seconds += 100
    table.reopen()
    assert (spent(table), table.view.clock.paused) == ((34, 0), True)
    table.do("clock", on=True, minutes=20)
    now.seconds += 1
    assert table.view.clock.left == {"red": 1165, "blue": 1200}


def test_redo_survives_the_entry_that_closing_writes(table):
    table.do("begin")
    table.do("next-turn")
    table.do("undo")
    table.reopen()
    table.do("redo")
    assert table.view.clock.side == "blue"


def test_a_clock_that_is_put_away_cannot_be_started(table):
    table.do("clock", minutes=0)
    assert table.view.clock is None
    assert table.do("clock", on=True)["refused"] == "no-clock"
    with pytest.raises(BadInput, match="needs `minutes`"):
        table.do("clock")
