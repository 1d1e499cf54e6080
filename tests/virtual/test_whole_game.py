"""A skirmish to its winner, played only through the camera, the serial port and the screen."""

from pathlib import Path

import pytest

from table.game.referee.referee import start_journal
from table.game.storage.journal import Journal
from table.rules.games import load_game
from table.virtual.demo import virtual_table
from table.virtual.hub import VirtualHub
from tests.game.as_json import act_json, log_json
from tests.serving import wait_for


def cell(column, row):
    return column * 40 + 20, row * 40 + 20


class Evening:
    def __init__(self, players, hub):
        self.players, self.hub, self.live = players, hub, players.live

    def rulings_from(self, action, *arguments):
        number = self.view.number
        action(*arguments)
        assert self.view.troubles == ()
        return log_json(self.live, after=number)

    def carry(self, **places):
        return self.rulings_from(self.players.carry, places)

    def tap(self, do, dice=(), **keys):
        return self.rulings_from(self.players.tap, {"do": do, **keys}, dice)

    def do_chores(self, *expected):
        assert sorted(chore.key.split(":")[1] for chore in self.view.chores) == sorted(expected)
        assert self.rulings_from(self.players.do_chores) == []
        assert self.view.chores == ()

    def answer(self, word):
        [question] = self.view.questions
        [option] = [n for n, text in enumerate(question.options) if word in text.lower()]
        return self.tap("answer", question=question.key, option=option)

    @property
    def view(self):
        return self.live.view()

    def model(self, name):
        return next(model for model in self.view.models if model.id == name)


@pytest.fixture
def evening(tmp_path):
    game = load_game(Path(__file__).with_name("whole_game.toml"))
    with Journal(tmp_path / "whole.game") as journal, VirtualHub() as hub:
        start_journal(journal, game)
        with virtual_table(journal, game.table, hub, real_time=False) as players:
            players.set_up()
            yield Evening(players, hub)


@pytest.mark.gate
def test_a_whole_skirmish(evening):
    assert evening.view.chores == ()
    evening.tap("begin", dice=[5, 2, 3])
    assert (evening.view.turn.side, evening.model("necromancer").stats["mana"]) == ("red", 9)
    fidget(evening)
    break_the_rules(evening)
    fight_on_the_tower(evening)
    evening.tap("next-turn")
    tidy_up_and_take_liberties(evening)
    evening.tap("next-turn", dice=[6, 1, 2])
    finish_the_knight(evening)
    assert (evening.view.turn.over, evening.view.turn.winner) == (True, "red")


def fidget(evening):
    """Touches, second thoughts, a pause, a bump, and a base on the line."""
    assert evening.carry(necromancer=cell(6, 6))[0]["steps"] == 4
    assert evening.carry(necromancer=cell(2, 6))[0]["do"] == "take-back"
    assert evening.carry(necromancer=None) == []
    assert evening.carry(necromancer=cell(5, 9))[0]["steps"] == 3
    assert evening.carry(necromancer=(223, 378)) == []
    assert evening.carry(necromancer=(320, 260)) == []
    assert len(evening.view.questions[0].options) == 2
    [ruling] = evening.answer("column 8")
    assert (ruling["steps"], evening.view.chores) == (6, ())
    # Its last step is spent, and the camera sees it 2 mm over the line.
    assert evening.carry(necromancer=cell(7, 6))[0]["steps"] == 5
    assert evening.carry(necromancer=(361, 260))[0]["steps"] == 6
    assert evening.carry(necromancer=cell(8, 6)) == []


def break_the_rules(evening):
    assert evening.carry(knight=cell(15, 3))[0]["refused"] == "not-your-turn"
    assert "put knight back" in evening.view.chores[0].text.lower()
    evening.do_chores("knight")
    assert evening.carry(giant=cell(11, 1))[0]["refused"] == "too-far"
    evening.do_chores("giant")


def fight_on_the_tower(evening):
    """Two models move at once; then every kind of chore."""
    rulings = evening.carry(giant=cell(8, 1), wight=cell(12, 8))
    assert [ruling["destroyed"] for ruling in rulings] == [["fence"], []]
    evening.do_chores("fence")
    [cast] = evening.tap("cast", model="necromancer", spell="raise-dead", cell=[6, 5])
    evening.do_chores(cast["summoned"])
    [miss] = evening.tap("attack", model="wight", target="archer", dice=[6])
    act_json(evening.live, {"do": "correct", "ruling": miss["number"], "dice": [1]})
    assert not evening.model("archer").alive
    evening.tap("undo")
    assert (evening.model("archer").z, evening.view.chores) == (51, ())
    evening.tap("redo")
    evening.tap("set", model="archer", alive=True, stats={"health": 1})
    evening.do_chores("archer")
    assert evening.model("archer").z == 0


def tidy_up_and_take_liberties(evening):
    evening.tap("tracking", on=False)
    assert evening.carry(giant=cell(1, 1)) == []
    evening.tap("tracking", on=True)
    evening.answer("put things back")
    evening.do_chores("giant")
    assert evening.carry(archer=cell(8, 7))[0]["refused"] == "too-far"
    assert evening.tap("overrule")[0]["waived"] == ["too-far"]
    evening.tap("advisory", on=True)
    assert evening.carry(giant=cell(9, 2))[0]["waived"] == ["not-your-turn"]
    evening.tap("advisory", on=False)
    assert evening.carry(knight=cell(10, 2))[0]["charging"]


def finish_the_knight(evening):
    assert evening.carry(wight=cell(12, 7)) == []
    assert evening.answer("climb")[-1]["elevation"] == 0
    assert evening.tap("attack", model="necromancer", target="archer", dice=[1])[0]["killed"]
    evening.do_chores("archer")
    assert evening.tap("attack", model="giant", target="knight", dice=[1])[0]["hit"]
    evening.do_chores("knight")
    assert evening.model("knight").cell == [11, 2]
    evening.tap("next-turn")
    evening.tap("next-turn", dice=[6, 1, 2])
    evening.carry(giant=cell(10, 2))
    # Frames are paced, so the light comes a moment after the ruling.
    assert wait_for(lambda: set(evening.hub.colours()) - {"#000000"})
    assert evening.tap("attack", model="giant", target="knight", dice=[1])[0]["killed"]


def test_a_fallen_skeleton_can_be_used_for_the_next_one(evening):
    evening.tap("begin", dice=[5, 2, 3])
    evening.tap("cast", model="necromancer", spell="raise-dead", cell=[4, 6])
    evening.do_chores("skeleton-1")
    evening.tap("remove", model="skeleton-1")
    evening.tap("cast", model="necromancer", spell="raise-dead", cell=[3, 8])
    assert evening.carry(**{"skeleton-1": cell(3, 8)}) == []
    assert evening.view.chores == ()
