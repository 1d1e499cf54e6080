"""Views and previews are worked out off the table's lock, reused, and dropped when out of date."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from table.devices.hardware import Throw
from table.game import live_table
from table.game.views.preview import Preview
from table.rules.skirmish.game import Skirmish
from table.rules.step_data import StepData
from tests.game.as_json import log_json
from tests.game.harness import SKIRMISH

PATIENCE = 60
"""Seconds. Only a test that has failed ever waits this long."""
BLAST = {"do": "cast", "model": "mage", "spell": "blast", "cell": [9, 3]}


class Gate:
    """Counts the calls to one of the game's methods, and holds them up while it is shut."""

    def __init__(self, monkeypatch, method):
        self.games, self.reached, self.opened = [], threading.Event(), threading.Event()
        self.opened.set()
        real = getattr(Skirmish, method)

        def gated(game, *given):
            self.games.append(game)
            self.reached.set()
            assert self.opened.wait(PATIENCE)
            return real(game, *given)

        monkeypatch.setattr(Skirmish, method, gated)


@pytest.fixture
def table(sit):
    return sit(SKIRMISH, camera=False)


@pytest.fixture
def held_up(table, monkeypatch):
    """Start a call in another thread, and stop it inside `method`. Gives the gate and the call."""
    gates = []
    with ThreadPoolExecutor() as threads:

        def start(method, call):
            gates.append(gate := Gate(monkeypatch, method))
            gate.opened.clear()
            future = threads.submit(call)
            assert gate.reached.wait(PATIENCE)
            return gate, future

        yield start
        for gate in gates:
            gate.opened.set()


def finish(gate, future):
    assert not future.done()
    gate.opened.set()
    return future.result(PATIENCE)


def reach_is_lit(table):
    return any(glow.meaning == "reach" for glow in table.view.glows)


def cell_in(view, name):
    return next(model.cell for model in view.models if model.id == name)


@pytest.mark.parametrize(
    ("method", "call"),
    [
        ("in_sight", lambda live: live.preview(None, "mage")),
        ("chances", lambda live: live.preview(StepData(BLAST))),
        ("card", lambda live: live.view()),
        ("offers", lambda live: live.view("red")),
    ],
)
def test_a_die_is_counted_while_a_preview_or_a_view_is_held_up(table, held_up, method, call):
    table.do("roll", sides=6)
    gate, future = held_up(method, lambda: call(table.live))
    table.live.receive_throw(Throw(die="white", sides=6, value=4))
    assert [roll["face"] for roll in log_json(table.live)[-1]["rolls"]] == [4]
    finish(gate, future)


def test_a_die_is_counted_while_the_zones_after_a_move_are_held_up(table, held_up):
    zones = table.view.glows
    gate, future = held_up("zones", lambda: table.do("move", model="mage", cell=[3, 3]))
    table.do("roll", sides=6)
    assert table.do("die", value=4)["rolls"][0]["face"] == 4
    assert finish(gate, future)["ok"]
    assert table.view.glows != zones


def test_screens_follow_the_game_while_a_preview_is_held_up(table, held_up):
    gate, future = held_up("in_sight", lambda: table.live.preview(None, "mage"))
    table.do("move", model="mage", cell=[3, 3])
    assert cell_in(table.view, "mage") == [3, 3]
    finish(gate, future)


def test_a_spectator_sees_a_roll_while_a_players_offers_are_held_up(table, held_up):
    gate, future = held_up("offers", lambda: table.live.view("red"))
    number = table.do("roll", sides=6, dice=[4])["number"]
    assert table.live.view(offers=False).number == number
    assert finish(gate, future).number == number


def test_a_preview_is_dropped_if_the_game_moves_on(table, held_up):
    assert table.live.preview(None, "mage").reach and reach_is_lit(table)
    gate, future = held_up("in_sight", lambda: table.live.preview(None, "mage"))
    table.do("move", model="mage", cell=[3, 3])
    assert finish(gate, future) == Preview()
    assert not reach_is_lit(table)


def test_a_slow_preview_does_not_come_back_after_it_was_cleared(table, held_up):
    gate, future = held_up("in_sight", lambda: table.live.preview(None, "mage"))
    table.live.preview(None)
    assert finish(gate, future).reach
    assert not reach_is_lit(table)


def test_a_view_that_a_move_overtakes_is_made_again(table, held_up):
    gate, future = held_up("offers", table.live.view)
    number = table.do("move", model="mage", cell=[3, 3])["number"]
    view = finish(gate, future)
    assert (view.number, cell_in(view, "mage")) == (number, [3, 3])


def test_a_table_that_never_rests_still_gives_a_view_and_does_not_keep_it(table, monkeypatch):
    real, placed = Skirmish.offers, {}

    def overtaken(game, *given):
        cell = [len(placed), 10]
        placed[table.do("place", model="mage", cell=cell)["number"]] = cell
        return real(game, *given)

    with monkeypatch.context() as patch:
        patch.setattr(Skirmish, "offers", overtaken)
        view = table.view
    assert view.number < max(placed)
    assert cell_in(view, "mage") == placed[view.number]
    assert table.view.number == max(placed)


def test_a_plain_roll_works_nothing_out_again(table, monkeypatch):
    before = table.view
    gates = [Gate(monkeypatch, method) for method in ("offers", "card", "zones")]
    table.do("roll", sides=6)
    assert table.view.asked
    table.do("die", value=4)
    assert table.view.number == before.number + 2 and table.view.offers == before.offers
    assert not any(gate.games for gate in gates)


def test_each_sides_screen_reuses_the_offers_of_a_game_with_no_secrets(table, monkeypatch):
    gate = Gate(monkeypatch, "play_offers")
    assert table.live.view("red").offers == table.live.view("blue").offers == table.view.offers
    assert len(gate.games) == 1


def test_a_view_with_no_offers_asks_for_none(table, monkeypatch):
    gate = Gate(monkeypatch, "offers")
    assert table.live.view(offers=False).offers == ()
    assert not gate.games


def test_terrain_is_shown_anew_only_when_it_moves(table):
    before = table.view.terrain
    table.do("move", model="mage", cell=[3, 3])
    assert table.view.terrain[1] is before[1]
    table.do("place-terrain", terrain="fence", to=[300, 700])
    assert table.view.terrain[1].at == (300, 700)


def test_the_referee_views_previews_and_glows_share_no_game_and_so_no_shapes(table, monkeypatch):
    gates = [Gate(monkeypatch, method) for method in ("due", "offers", "in_sight", "zones")]
    table.do("move", model="mage", cell=[3, 3])
    table.live.view()
    table.live.preview(None, "mage")
    assert len({id(gate.games[0]) for gate in gates}) == 4


def test_a_long_log_is_read_whole_in_pages(table, monkeypatch):
    numbers = [table.do("roll", sides=6, dice=[1])["number"] for _ in range(7)]
    monkeypatch.setattr(live_table, "_RULINGS_A_READ", 3)
    for limit in (-1, 0, 2, 3, 6, 100):
        read = [ruling["number"] for ruling in log_json(table.live, limit=limit)]
        assert read == (numbers if limit < 0 else numbers[:limit])
