"""A rulebook that is edited in the middle of a game."""

import pytest

from table.rules.open.rulebook.loading import read_stock_rulebook
from tests.game.harness import GameHarness
from tests.rules.rulebook.test_files import TABLE

SQUADS = read_stock_rulebook("squads").text
SHOT = {"model": "a", "action": "shoot", "weapon": "gun", "target": "b"}


@pytest.fixture
def table(tmp_path):
    (tmp_path / "Mine.TOML").write_text(SQUADS, "utf-8")
    with GameHarness(tmp_path, TABLE, camera=False) as table:
        table.do("begin")
        table.do("declare", model="a", move="run", dice=[3])
        table.do("next-phase")
        yield table


def edit(table, *changes):
    text = SQUADS
    for old, new in changes:
        text = text.replace(old, new)
    table.table.with_name("Mine.TOML").write_text(text, "utf-8")
    table.reopen()


def test_the_game_keeps_its_own_copy_until_the_players_take_the_change(table):
    edit(table, (' or did.run or did.retreat)"\nrange', ')"\nrange'))
    assert table.do("odds", **SHOT)["refused"] == "not-allowed"
    table.answer("use them")
    assert table.do("odds", **SHOT)["ok"]
    assert (table.view.turn.round, table.view.turn.phase) == (1, "shoot")
    table.do("undo")
    assert table.do("odds", **SHOT)["refused"] == "not-allowed"


@pytest.mark.parametrize("order", ['"units"', '"rolled"\ninitiative = { roll = "d6" }'])
def test_play_goes_on_when_its_phase_its_move_and_its_order_are_gone(table, order):
    edit(table, ("shoot", "fire"), ("run", "jog"), ('"sides"', order))
    table.answer("use them")
    assert table.view.turn.phase == "move"
    assert table.do("move", model="a", to=[100, 200])["ok"]
    sides = [table.do("next-turn")["side"] for _ in range(3)]
    assert set(sides) == {"red", "blue"}
