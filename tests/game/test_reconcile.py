import pytest

from table.board.sightings import Doubt, Look, ModelSighting
from tests.game.as_json import log_json
from tests.game.harness import IN_TURNS, OPEN, SKIRMISH, cell


@pytest.fixture
def table(sit):
    return sit(SKIRMISH)


@pytest.fixture
def reds_turn(sit):
    table = sit(IN_TURNS)
    table.do("begin")
    table.do("die", value=6)
    table.do("die", value=1)
    while table.view.asked:
        table.do("die", value=1)
    assert table.view.turn.side == "red"
    return table


def test_a_settled_move_becomes_a_ruling(table):
    [ruling] = table.put(mage=cell(4, 3))
    assert (ruling["do"], ruling["steps"]) == ("move", 2)
    assert table.chores == {}


def test_a_hand_over_the_board_moves_nothing(table):
    before = table.view.number
    table.live.receive_look(Look(steady=False))
    assert table.view.number == before


def test_a_bump_is_no_move_but_bumps_add_up(sit):
    table = sit(OPEN)
    assert table.put(scout=(103, 100)) == []
    [ruling] = table.put(scout=(106, 100))
    assert ruling["distance"] == pytest.approx(6)


def test_a_dead_model_that_is_nudged_before_it_is_taken_off_has_not_come_back(sit):
    table = sit(OPEN)
    table.do("wound", model="scout")
    assert table.put(scout=(120, 100)) == []
    assert table.chores["scout"].text == "Take Scout off the board."


def test_camera_error_never_makes_a_legal_move_illegal(sit):
    table = sit(OPEN)
    assert table.put(scout=(251.8, 100))[0]["ok"]
    assert table.chores == {}


def test_a_move_in_several_touches_is_measured_from_where_it_began(reds_turn):
    reds_turn.put(mage=cell(5, 2))
    reds_turn.put(guard=cell(7, 5))
    [ruling] = reds_turn.put(mage=cell(2, 6))
    assert (ruling["ok"], ruling["steps"]) == (True, 4)
    assert reds_turn.model("guard").cell == [7, 5]


def test_a_move_that_is_taken_back_costs_nothing(reds_turn):
    before = reds_turn.model("mage")
    reds_turn.put(mage=cell(6, 2))
    [ruling] = reds_turn.put(mage=cell(2, 2))
    assert ruling["do"] == "take-back"
    assert reds_turn.model("mage") == before


def test_a_move_is_over_once_something_else_is_played(reds_turn):
    reds_turn.put(mage=cell(6, 2))
    reds_turn.do("cast", model="mage", spell="blast", cell=[2, 8])
    assert reds_turn.put(mage=cell(2, 2))[0]["refused"] == "too-far"


def test_a_model_may_be_held_off_the_board_in_mid_move(table):
    assert table.put(mage=None) == []
    assert table.chores["mage"].belongs == cell(2, 2)
    assert table.put(mage=cell(3, 3))[0]["steps"] == 1
    assert table.chores == {}


def test_one_model_may_take_the_place_that_another_left_in_the_same_reach(table):
    table.put(mage=cell(6, 3))
    table.do("next-turn", side="red")
    rulings = table.put(mage=cell(8, 3), guard=cell(7, 6))
    assert [(r["step"]["model"], r["ok"]) for r in rulings] == [("guard", True), ("mage", True)]


def test_an_illegal_move_says_why_and_where_to_put_the_model_back(table):
    [ruling] = table.put(mage=cell(2, 12))
    assert ruling["refused"] == "too-far"
    chore = table.chores["mage"]
    assert chore.text == f"{ruling['text']} Put Mage back in column 2, row 2."
    assert (chore.stands, chore.belongs) == (cell(2, 12), cell(2, 2))
    assert "chore" in [glow.meaning for glow in table.view.glows]
    assert table.put(mage=cell(2, 2)) == []
    assert table.chores == {}


def test_a_move_out_of_turn_is_refused_and_can_be_overruled(reds_turn):
    assert reds_turn.put(archer=cell(11, 5))[0]["refused"] == "not-your-turn"
    assert reds_turn.do("overrule")["waived"] == ["not-your-turn"]
    assert (reds_turn.model("archer").cell, reds_turn.chores) == ([11, 5], {})


def test_in_advisory_mode_the_table_follows_any_move(table):
    table.do("advisory", on=True)
    assert table.put(mage=cell(2, 12))[0]["waived"] == ["too-far"]
    assert table.chores == {}


def test_a_push_a_casualty_and_a_summoning_are_chores_until_seen_done(table):
    table.do("attack", model="guard", target="knight", dice=[1])
    table.do("cast", model="mage", spell="blast", cell=[10, 4], dice=[1])
    table.do("cast", model="mage", spell="raise", cell=[3, 2])
    belongs = {name: chore.belongs for name, chore in table.chores.items()}
    assert belongs == {"knight": cell(10, 3), "archer": None, "skeleton-1": cell(3, 2)}
    table.reopen()
    assert table.chores.keys() == belongs.keys()
    assert table.put(**belongs) == []
    assert table.chores == {}


def test_a_destroyed_barricade_is_a_chore(table):
    table.do("place", model="mage", cell=[9, 17])
    table.put(mage=cell(9, 17))
    table.do("dismantle", model="mage", terrain="fence")
    assert "take it off" in table.chores["terrain:fence"].text
    table.terrain["fence"] = None
    assert table.put() == []
    assert table.chores == {}


def test_moved_terrain_is_followed(table):
    table.terrain["fence"] = ((200, 600), 30)
    assert table.put()[0]["do"] == "place-terrain"
    assert (table.view.terrain[1].at, table.view.terrain[1].angle) == ((200, 600), 30)


def test_undoing_a_move_asks_for_the_model_back(table):
    table.put(mage=cell(4, 3))
    table.do("undo")
    assert table.put() == []
    assert table.chores["mage"].belongs == cell(2, 2)
    table.do("chore-done", chore="model:mage")
    assert table.chores == {}


def test_a_near_tie_between_cells_asks(table):
    assert table.put(mage=(199.5, 100)) == []
    [question] = table.view.questions
    assert len(question.options) == 2
    table.do("answer", question=question.key, option=1)
    assert table.model("mage").cell in ([4, 2], [5, 2])
    assert (table.view.questions, table.chores) == ((), {})


def test_a_way_up_that_the_rules_allow_only_one_of_is_inferred(table):
    table.do("place", model="mage", cell=[13, 15])
    table.put(mage=cell(13, 15))
    assert [ruling["do"] for ruling in table.put(mage=(*cell(14, 15), 51))] == ["climb"]


def test_a_move_made_while_dice_are_wanted_is_ruled_on_after_them(table):
    table.do("mana", model="mage")
    assert table.put(mage=cell(3, 2)) == []
    table.do("die", value=1)
    assert [ruling["do"] for ruling in log_json(table.live)[-2:]] == ["mana", "move"]


@pytest.mark.parametrize(
    ("answer", "ends", "chores"),
    [("as play", [2, 2], ["mage"]), ("put things back", [2, 2], ["mage"]), ("leave", [2, 12], [])],
)
@pytest.mark.parametrize("away", ["paused", "closed"])
def test_what_moved_while_the_table_was_not_watching_is_asked_about(
    table, away, answer, ends, chores
):
    if away == "paused":
        table.do("tracking", on=False)
        assert table.put(mage=cell(2, 12)) == []
        table.do("tracking", on=True)
    else:
        table.reopen()
        assert table.put(mage=cell(2, 12)) == []
    table.answer(answer)
    assert (table.model("mage").cell, list(table.chores)) == (ends, chores)
    assert table.put(archer=cell(11, 5))[0]["ok"]


def test_while_deploying_models_go_anywhere(sit):
    table = sit(IN_TURNS)
    assert table.put(mage=cell(2, 17))[0]["do"] == "place"
    assert table.model("mage").cell == [2, 17]


def test_in_an_open_game_taking_a_model_off_is_a_casualty_and_it_may_return(sit):
    table = sit(OPEN)
    assert table.put(troll=None)[0]["do"] == "remove"
    table.put(scout=(150, 100))
    table.put(troll=(300, 300))
    assert (table.model("troll").alive, table.model("troll").at) == (True, (300, 300))
    assert table.chores == {}


def test_the_cameras_doubt_is_a_question_with_a_close_up(table):
    doubt = Doubt("1", cell(9, 3), ("knight", "archer"), b"jpeg")
    table.live.receive_look(Look(steady=False, doubts=(doubt,)))
    [question] = table.view.questions
    assert table.live.close_up(question.key) == b"jpeg"
    assert table.answer("archer")["ok"]
    assert table.view.questions == ()


def test_a_model_taken_off_while_the_table_was_down_is_asked_about(sit):
    table = sit(OPEN)
    table.reopen()
    assert table.put(troll=None) == []
    table.answer("leave")
    assert (table.model("troll").alive, table.chores, table.view.questions) == (False, {}, ())


def test_a_finished_move_counts_while_a_hand_is_at_work_but_nothing_leaves(sit):
    table = sit(OPEN)
    table.live.receive_look(Look(steady=False, models=(ModelSighting("scout", (150, 100)),)))
    assert table.model("scout").at == (150, 100)
    assert table.model("troll").alive
