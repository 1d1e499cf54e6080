import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.game.as_json import act_json
from tests.game.harness import IN_TURNS, SKIRMISH, GameHarness


@pytest.fixture
def table(sit):
    return sit(SKIRMISH, camera=False)


def test_undo_restores_height_as_well_as_place(table):
    table.do("place", model="archer", cell=[14, 15])
    table.do("place", model="knight", cell=[15, 15])
    on_the_roof = table.model("archer")
    assert table.do("push", model="archer", by="knight", distance=1)["fell"]
    assert not table.model("archer").alive
    table.do("undo")
    assert table.model("archer") == on_the_roof
    assert (on_the_roof.elevation, on_the_roof.z) == (2, 51)


def test_redo_lasts_until_something_new_is_played(table):
    assert table.do("undo")["refused"] == "nothing-to-undo"
    table.do("move", model="mage", cell=[3, 2])
    table.do("undo")
    table.do("look", model="mage")
    table.reopen()
    assert table.view.can_redo
    table.do("move", model="mage", cell=[2, 3])
    assert table.do("redo")["refused"] == "nothing-to-redo"


def test_undo_passes_back_through_the_roll_for_initiative(sit):
    table = sit(IN_TURNS, camera=False)
    table.do("begin")
    table.do("die", value=6)
    table.do("die", value=1)
    table.do("undo")
    assert [die.face for die in table.view.asked.dice] == [None, None]
    table.do("undo")
    assert table.view.turn.deploying
    assert table.view.asked is None
    table.do("redo")
    table.do("redo")
    assert table.view.turn.side == "red"
    assert "mana" in table.view.asked.text


def test_a_refusal_can_be_overruled_and_that_is_logged(table):
    assert table.do("move", model="mage", cell=[2, 12])["refused"] == "too-far"
    assert table.do("overrule")["waived"] == ["too-far"]
    assert table.model("mage").cell == [2, 12]


def test_an_old_ruling_can_be_struck_out_and_later_ones_stand(table):
    mana = table.do("mana", model="mage", dice=[4])
    table.do("move", model="mage", cell=[3, 2])
    table.do("overrule", ruling=mana["number"])
    assert (table.model("mage").stats["mana"], table.model("mage").cell) == (10, [3, 2])
    assert table.do("overrule", ruling=mana["number"])["refused"] == "not-in-play"
    table.do("undo")
    assert table.model("mage").stats["mana"] == 14


def test_a_roll_can_be_corrected_twice(table):
    attack = table.do("attack", model="guard", target="knight", dice=[6])
    table.do("move", model="mage", cell=[3, 2])
    assert table.do("correct", ruling=attack["number"], dice=[])["refused"] == "wrong-dice"
    table.do("correct", ruling=attack["number"], dice=[1])
    assert (table.model("knight").stats["health"], table.model("mage").cell) == (1, [3, 2])
    table.do("correct", ruling=attack["number"], dice=[5])
    assert table.model("knight").stats["health"] == 2


def test_a_correction_says_what_it_drops(table):
    blast = table.do("cast", model="mage", spell="blast", cell=[10, 4], dice=[6])
    table.do("move", model="archer", cell=[11, 5])
    ruling = table.do("correct", ruling=blast["number"], dice=[1])
    assert "later move can no longer be played" in ruling["text"]
    assert not table.model("archer").alive


def test_advisory_mode_warns_and_never_refuses(table):
    table.do("advisory", on=True)
    ruling = table.do("move", model="mage", cell=[2, 12])
    assert (ruling["ok"], ruling["waived"]) == (True, ["too-far"])
    table.do("advisory", on=False)
    assert not table.do("move", model="mage", cell=[2, 2])["ok"]


models = st.sampled_from(["mage", "guard", "knight", "archer"])
cells = st.lists(st.integers(5, 11), min_size=2, max_size=2)
steps = st.one_of(
    st.fixed_dictionaries(
        {"do": st.sampled_from(["move", "place"]), "model": models, "cell": cells}
    ),
    st.fixed_dictionaries({"do": st.just("attack"), "model": models, "target": models}),
    st.fixed_dictionaries(
        {"do": st.just("cast"), "model": st.just("mage"), "spell": st.just("blast"), "cell": cells}
    ),
)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(steps, st.integers(1, 6)), min_size=3, max_size=10))
def test_undo_and_redo_restore_every_state(tmp_path_factory, played):
    with GameHarness(tmp_path_factory.mktemp("game"), SKIRMISH, camera=False) as table:
        states = [table.view.models]
        for step, face in played:
            head = table.journal.last().cursor.head
            ruling = act_json(table.live, step)
            while ruling.get("waiting"):
                ruling = table.do("die", value=face)
            if table.journal.last().cursor.head != head:
                states.append(table.view.models)
            assert ruling["ok"] or table.view.models == states[-1]
        for state in reversed(states[:-1]):
            table.do("undo")
            assert table.view.models == state
        assert not table.view.can_undo
        for state in states[1:]:
            table.do("redo")
            assert table.view.models == state
