from tests.rules.tables import blue, free, gridded, red


def meters(table, model):
    return {meter.name: meter.value for meter in table.game.card(table.state, model).meters}


def test_distance_adds_up_over_a_turn_but_each_move_is_judged_by_itself():
    table = free(red("a", 100, 100, move="6in"))
    table.ok("move", "a", to=[250, 100])
    ruling = table.do("move", "a", to=[250, 204])
    assert ruling.text == "A moves 4.1 in. That makes 10 in this turn."
    assert meters(table, "a")["moved"] == 254
    table.ok("next-turn")
    assert "moved" not in meters(table, "a")


def test_a_move_of_nought_is_a_limit():
    assert free(red("a", 100, 100, move=0)).refusal("move", "a", to=[110, 100]) == "too-far"


def test_a_move_a_hair_too_far_says_by_how_much():
    ruling = free(red("a", 100, 100, move="6in")).do("move", "a", to=[253, 100])
    assert ruling.text == "That is 0.6 mm too far; A has 6 in."


def test_turns_are_off_unless_asked_for():
    pieces = red("a", 1, 1), blue("e", 5, 5)
    gridded(*pieces).ok("move", "e", cell=[6, 6])
    table = gridded(*pieces, turns=True)
    assert table.refusal("move", "e", cell=[6, 6]) == "not-your-turn"
    assert "move" not in table.may("e")
    assert table.game.reach(table.state, "e") == ()
    assert table.do("next-turn").text == "Round 1: blue's turn."
    table.ok("move", "e", cell=[6, 6])
    assert table.do("next-turn").text == "Round 2: red's turn."
    assert table.refusal("begin") == "begun"


def test_wounds_heal_no_further_than_full_health_and_kill_at_nought():
    table = free(red("a", 100, 100, health=3))
    assert table.ok("wound", "a", amount=2)["health"] == 1
    assert table.ok("wound", "a", amount=-5)["health"] == 3
    assert table.do("wound", "a", amount=-1).text == "A still has 3 health."
    assert table.ok("wound", "a", amount=7) == {"health": 0, "killed": ["a"]}


def test_counters_come_and_go_whatever_their_letter_case():
    table = free(red("a", 100, 100))
    table.ok("counter", "a", name="Stunned")
    table.ok("counter", "a", name="stunned", amount=2)
    assert meters(table, "a")["Stunned"] == 3
    assert "One less Stunned" in [offer.label for offer in table.offered("a")]
    table.ok("counter", "a", name="stunned", amount=-9)
    assert "Stunned" not in meters(table, "a")


def test_any_stat_and_a_note_go_on_the_card():
    table = free(red("a", 100, 100, toughness=4, name="Sergeant Åsa", notes="Carries the flag"))
    assert table.stat("a", "toughness") == 4
    assert table.game.card(table.state, "a").notes == ("Carries the flag",)
    assert table.do("look", "a").text == "Sergeant Åsa has 1 health."
