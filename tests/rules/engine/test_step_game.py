import pytest

from table.board.errors import BadInput
from table.rules.odds import odds
from table.rules.outcomes import RollRequest
from tests.rules.tables import block, blue, cells, free, gridded, mage, red, skirmish


def duel():
    return skirmish(mage("m", 0, 0), blue("e", 1, 0, resistance=4), blue("f", 2, 0, resistance=4))


@pytest.mark.parametrize(
    ("step", "mend"),
    [
        ({}, "says what it does"),
        ([], "says what it does"),
        ({"do": "mvoe"}, 'did you mean "move"'),
        ({"do": "look"}, "model: this is missing"),
        ({"do": "look", "model": "nobody"}, 'no model "nobody"'),
        ({"do": "look", "model": "m", "modle": 1}, 'did you mean "model"'),
        ({"do": "move", "model": "m"}, "cell: this is missing"),
        ({"do": "move", "model": "m", "cell": [1.5, 2]}, "whole number"),
        ({"do": "move", "model": "m", "path": [[0.5, 1]]}, "lists cells"),
        ({"do": "move", "model": "m", "cell": [1, 1], "to": [5, 5]}, "not both"),
        ({"do": "push", "model": "m", "by": "e", "distance": "1in"}, "number of steps"),
        ({"do": "push", "model": "m", "by": "m", "distance": 1}, "itself"),
        ({"do": "template", "shape": "circle", "at": [1, 1]}, "needs `radius`"),
        ({"do": "climb", "model": "m", "terrain": "hut", "cell": [1, 1]}, "no terrain piece"),
        ({"do": "set", "model": "m"}, "what to correct"),
        ({"do": "set", "model": "m", "stats": {"defense": 1}}, 'did you mean "defence"'),
        ({"do": "set", "model": "m", "stat": "mana", "value": -1}, "0 or more"),
        ({"do": "roll", "count": 1000}, "100"),
    ],
)
def test_a_malformed_step_is_bad_input(step, mend):
    table = duel()
    with pytest.raises(BadInput, match=mend):
        table.game.rule(table.state, step)


def test_words_and_ids_are_read_whatever_their_letter_case():
    assert duel().ok("Cast", "M", spell="Stone skin", target="E")["struck"] == ["e"]


def test_dice_are_asked_for_together_and_the_request_shows_the_area():
    table = duel()
    step = {"do": "cast", "model": "m", "spell": "mire", "cell": [1, 0]}
    asked = table.game.rule(table.state, step)
    assert [(die.side, die.why) for die in asked.dice] == [
        ("blue", "for E's resistance"),
        ("blue", "for F's resistance"),
    ]
    assert asked.drawing.struck == ("e", "f")
    assert isinstance(table.game.rule(table.state, step, [1]), RollRequest)
    assert [roll.face for roll in table.game.rule(table.state, step, [1, 6]).rolls] == [1, 6]
    for faces, mend in (([0], "no face 0"), ([1, 7], "no face 7"), ([1, 1, 1], "1 left over")):
        with pytest.raises(BadInput, match=mend):
            table.game.rule(table.state, step, faces)


def test_dead_comes_before_every_other_refusal_and_cannot_be_waived():
    table = duel()
    table.ok("remove", "f")
    assert table.refusal("cast", "e", spell="haste", target="f", lenient=True) == "dead"
    assert table.refusal("push", "e", by="f", distance=1) == "dead"
    assert table.refusal("place", "f", cell=[3, 3]) == "dead"
    assert table.look("f")["engaged"] == []


def test_a_question_gives_back_the_very_same_state():
    table = duel()
    before = table.state
    for do in ("sight", "distance"):
        assert table.do(do, "m", target="f").state is before
    assert table.do("roll", None, 2, 5, count=2).text == "The table rolls 2d6: 2 + 5 = 7."
    assert table.state is before


def test_a_lenient_ruling_does_what_it_can_and_warns():
    table = gridded(cells("tower", "building", 5, 5, height=150), red("a", 0, 0, move=2))
    ruling = table.do("move", "a", cell=[3, 0], lenient=True)
    assert ruling.waived == ("too-far",)
    assert ruling.text == "A moves 3 steps. Against the rules: That is 3 steps; A has 2 steps."
    assert table.do("move", "a", cell=[5, 5], lenient=True).waived == ("no-path", "too-far")
    assert table.look("a")["elevation"] == 5


def test_a_refused_move_draws_its_route():
    table = free(block("wall", "wall", 300, 200, 10, 200), red("a", 260, 200, move=150))
    ruling = table.do("move", "a", to=[340, 200])
    assert ruling.refused == "too-far"
    assert len(ruling.drawing.route) > 2


def test_anything_can_be_corrected_even_the_dead():
    table = duel()
    assert table.do("set", "m", stat="mana", value=3).text == "M now has mana 3."
    table.ok("set", "m", stats={"mana": 99})
    assert table.stat("m", "mana") == 20
    table.ok("set", "e", stats={"health": 0})
    assert table.look("e")["alive"] is False
    table.ok("set", "e", stats={"health": 2, "attack": 5})
    assert (table.look("e")["alive"], table.stat("e", "attack")) == (True, 5)


def test_terrain_with_no_place_is_off_the_board_until_it_is_placed():
    hut = block("hut", "building", 0, 0, 100, 100, marker={"id": 10, "size": 30})
    del hut["at"]
    table = free(hut, red("a", 300, 300))
    assert table.look("a")["elevation"] == 0
    table.ok("place-terrain", terrain="hut", to=[300, 300], angle=45)
    assert table.look("a")["elevation"] == 2


def test_odds_give_up_on_a_handful_of_plain_dice():
    table = duel()
    assert odds(table.game, table.state, {"do": "roll", "count": 50}).text == "The dice decide."
