from table.rules.outcomes import RollRequest
from tests.rules.tables import blue, mage, red, skirmish


def begun(*models):
    table = skirmish(*models, turns=True)
    table.ok("begin")
    return table


def turn(table):
    return table.game.turn(table.state)


def due(table):
    return table.game.due(table.state)


def test_deployment_refuses_play_with_the_way_forward():
    table = skirmish(red("a", move=4), blue("e", 9, 9), turns=True)
    assert turn(table).deploying
    assert due(table) is None
    assert table.refusal("move", "a", cell=[1, 1]) == "away"
    assert table.refusal("begin") == "not-deployed"
    table.ok("place", "a", cell=[0, 0])
    refusal = table.do("move", "a", cell=[1, 1])
    assert refusal.refused == "deploying"
    assert "begin" in refusal.text
    assert table.game.offers(table.state, None)[0].step == {"do": "begin"}
    table.ok("begin")
    assert due(table) == {"do": "initiative"}
    assert table.refusal("move", "a", cell=[1, 1]) == "not-your-turn"


def test_the_higher_roll_goes_first_and_ties_roll_again():
    table = begun(red("a", 0, 0), blue("e", 9, 9))
    asked = table.game.rule(table.state, due(table), [3, 3])
    assert isinstance(asked, RollRequest)
    assert [die.side for die in asked.dice] == ["red", "blue"]
    assert table.ok("initiative", None, 3, 3, 2, 5) == {"order": ["blue", "red"]}
    assert turn(table).text == "Round 1: blue's turn"
    assert table.refusal("initiative") == "already-rolled"


def test_of_three_sides_only_those_that_tie_roll_again():
    table = begun(red("a", 0, 0), blue("e", 9, 9), red("g", 5, 5, side="green"))
    assert table.ok("initiative", None, 2, 6, 2, 1, 4)["order"] == ["blue", "green", "red"]


def test_each_mage_gathers_once_a_round_and_a_full_one_not_at_all():
    table = begun(mage("full", 0, 0), mage("m", 2, 0, mana=0), mage("w", 9, 9, mana=0, side="blue"))
    table.ok("initiative", None, 6, 1)
    for name in ("m", "w"):
        assert due(table) == {"do": "mana", "model": name}
        table.ok("mana", name, 4)
    table.ok("cast", "full", spell="haste", target="m")
    assert due(table) is None
    assert table.refusal("mana", "full") == "not-your-turn"
    table.ok("next-turn")
    assert table.refusal("mana", "w") == "already-rolled"
    table.ok("next-turn")
    assert (due(table), turn(table).round) == ({"do": "initiative"}, 2)
    table.ok("initiative", None, 6, 1)
    assert due(table) == {"do": "mana", "model": "full"}


def test_only_the_side_whose_turn_it_is_acts():
    table = begun(red("a", 0, 0, move=4), blue("e", 9, 9, move=4))
    table.ok("initiative", None, 6, 1)
    assert table.refusal("move", "e", cell=[8, 8]) == "not-your-turn"
    assert (table.may("a"), table.may("e")) == ({"move"}, set())
    table.ok("sight", "e", target="a")
    table.ok("next-turn")
    table.ok("move", "e", cell=[8, 8])


def test_an_effect_lasts_until_its_casters_side_plays_again_whoever_wins_initiative():
    table = begun(mage("m", 0, 0), red("a", 1, 0, move=4), blue("e", 9, 9))
    table.ok("initiative", None, 6, 1)
    table.ok("cast", "m", spell="haste", target="a")
    table.ok("next-turn")
    table.ok("next-turn")
    table.ok("initiative", None, 1, 6)
    assert table.stat("a", "move") == 6
    assert table.do("next-turn").text == "Round 2: red's turn. Haste wears off."
    assert table.stat("a", "move") == 4


def test_naming_a_side_starts_its_turn():
    table = begun(red("a", 0, 0), blue("e", 9, 9))
    for side, text in [("blue", "Round 1: blue"), ("red", "Round 1: red"), ("red", "Round 2: red")]:
        table.ok("next-turn", side=side)
        assert turn(table).text.startswith(text)


def test_the_last_side_with_a_living_model_wins_and_a_reserve_saves_nobody():
    table = begun(red("a", 0, 0), blue("e", 1, 0), blue("boxed"), red("g", 9, 9, side="green"))
    table.ok("initiative", None, 6, 5, 4)
    table.ok("attack", "a", 1, target="e")
    assert not turn(table).over
    table.ok("next-turn")
    assert turn(table).side == "green"
    assert table.do("remove", "g").text == "G is a casualty. Red wins."
    assert (turn(table).over, turn(table).winner, due(table)) == (True, "red", None)
    table.ok("set", "g", alive=True)
    assert not turn(table).over


def test_a_blast_that_kills_everyone_is_a_draw():
    table = skirmish(mage("m", 0, 0), blue("e", 2, 2))
    table.ok("cast", "m", spell="fire-blast", cell=[0, 0])
    assert (turn(table).over, turn(table).winner) == (True, None)
