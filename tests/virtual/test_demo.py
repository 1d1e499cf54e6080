"""The demo says what it is doing, cannot be upset, and can be paused or taken over."""

from contextlib import contextmanager

import pytest

from table.cli.serving.hosting import open_journal
from table.rules.step_data import StepData
from table.virtual.demo import Demo, virtual_table
from table.virtual.hub import VirtualHub
from table.virtual.performance import Performance
from table.virtual.script import Script
from tests.game.as_json import act_json
from tests.serving import wait_for

GAMES = ("skirmish", "duel", "warband", "open")


@contextmanager
def performing(rules, path, **keys):
    with VirtualHub() as hub:
        demo = Demo(rules, hub)
        with open_journal(path, demo.game) as journal, demo.in_background(journal, **keys) as it:
            yield it


def tap(live, do):
    return live.act(StepData(do=do), seen=live.view(offers=False).number)


@pytest.mark.parametrize(
    ("rules", "rulebook"), [*((one, None) for one in GAMES), ("open", "squads")]
)
def test_a_script_has_captions_that_fit_a_phone_and_an_ending(rules, rulebook):
    script = Script(rules, rulebook)
    captions = [cue.caption for cue in script.cues if cue.caption]
    assert script.cues[0].caption
    assert len(captions) > len(script.cues) / 2
    assert max(map(len, [*captions, script.ending])) <= 100
    assert "end of the demo" in script.ending


@pytest.mark.gate
@pytest.mark.parametrize(
    ("rules", "winner"), list(zip(GAMES, (None, "red", "red", None), strict=True))
)
def test_no_tap_upsets_the_script(rules, winner, tmp_path, monkeypatch):
    script = Script(rules)
    with (
        VirtualHub() as hub,
        open_journal(tmp_path / "demo.game", script.game) as journal,
        virtual_table(journal, script.game.table, hub, real_time=False) as players,
    ):
        live, roll = players.live, hub.roll

        def meddle():
            for do in ("next-turn", "undo", "cancel", "die"):
                assert tap(live, do).refused == "demo"
            first, second, *_ = (one.id for one in live.view(offers=False).models if one.on_table)
            assert act_json(live, {"do": "distance", "model": first, "target": second})["ok"]

        monkeypatch.setattr(hub, "roll", lambda *die: (meddle(), roll(*die)))
        throw = players.tabletop.throw
        monkeypatch.setattr(players.tabletop, "throw", lambda faces: (meddle(), throw(faces)))
        steps = Performance(script, players).steps()
        next(steps)
        for _ in steps:
            meddle()
        view, rulings = live.view(), [one for one in live.log() if one.do != "distance"]
    assert (view.turn.winner, view.asked, view.questions, view.chores) == (winner, None, (), ())
    assert winner or rulings[-1].do == "next-turn"
    assert [one.name for one in view.devices if one.kind != "die"] == ["Virtual hub"]
    assert not any("decides nothing" in ruling.text for ruling in rulings)


@pytest.mark.gate
def test_after_its_ending_the_demo_is_played_on_and_virtual_hands_keep_up(tmp_path):
    with performing("open", tmp_path / "demo.game", real_time=False) as performance:
        live = performance.live
        wait_for(lambda: live.view().demo.state == "ended")
        assert live.view().demo.caption == Script("open").ending
        assert act_json(live, {"do": "move", "model": "sergeant", "to": [150, 200]})["ok"]
        assert live.view().demo.state == "taken-over"
        assert live.view().chores
        wait_for(lambda: not live.view().chores)


@pytest.mark.gate
def test_a_programs_step_takes_the_demo_over_for_good(tmp_path):
    with performing("open", tmp_path / "demo.game") as performance:
        performance.pause(True)
        assert tap(performance.live, "next-turn").refused == "demo"
        assert act_json(performance.live, {"do": "next-turn"})["ok"]
    with performing("open", tmp_path / "demo.game", real_time=False) as performance:
        wait_for(lambda: performance.live.view().demo.state == "taken-over")
        assert performance.live.view().demo.done == 0
        assert tap(performance.live, "next-turn").ok
