from table.rules.outcomes import RollRequest
from tests.rules.tables import blue, red
from tests.rules.warband.tables import begun, warband, wild

RIVAL = blue("rival", 800, 800, profile="wizard")


def thugs(*xs, y=100):
    return [red(f"t{x}", x, y, profile="thug") for x in xs]


def now(table):
    turn = table.game.turn(table.state)
    return turn.text, list(turn.models)


def step_up(table, model):
    x, y = table.look(model)["at"]
    return table.do("move", model, to=[x, y + 5])


def test_initiative_is_rolled_again_on_a_tie_and_creatures_roll_none():
    table = warband(red("w", 100, 100, profile="wizard"), RIVAL, wild("wolf", 400, 800), turns=True)
    table.ok("begin")
    assert table.refusal("move", "w", to=[100, 120]) == "not-your-turn"
    request = table.game.rule(table.state, table.game.due(table.state))
    assert isinstance(request, RollRequest)
    assert [(die.sides, die.side) for die in request.dice] == [(20, "red"), (20, "blue")]
    assert table.ok("initiative", None, 7, 7, 2, 19)["order"] == ["blue", "red"]
    assert table.refusal("initiative") == "already-rolled"


def test_the_four_phases_pass_over_a_side_with_nobody_to_act():
    table = begun(
        red("w", 100, 100, profile="wizard"),
        red("a", 300, 100, profile="apprentice"),
        *thugs(600),
        RIVAL,
        blue("b", 400, 800, profile="thug"),
        wild("wolf", 100, 600),
    )
    seen = []
    for _ in range(6):
        seen.append(now(table))
        table.ok("next-turn")
    assert seen == [
        ("Round 1: red's wizard phase", ["w"]),
        ("Round 1: blue's wizard phase", ["rival"]),
        ("Round 1: red's apprentice phase", ["a"]),
        ("Round 1: red's soldier phase", ["t600"]),
        ("Round 1: blue's soldier phase", ["b"]),
        ("Round 1: the creatures", ["wolf"]),
    ]
    assert now(table) == ("Round 2: initiative", [])


def test_a_wizard_takes_three_soldiers_that_began_within_three_inches():
    near = [*thugs(260, 300, 340), red("edge", 300, 301.2, profile="thug")]
    far = red("far", 402, 200, profile="thug")
    table = begun(red("w", 300, 200, profile="wizard"), *near[:3], near[3], far, RIVAL)
    assert now(table)[1] == ["w", "t300", "edge"]
    table = begun(red("w", 300, 150, profile="wizard"), *thugs(240, 280, 320, 360, 500), RIVAL)
    table.ok("move", "w", to=[430, 150])
    assert "began over 3 in from the wizard" in step_up(table, "t500").text
    assert all(step_up(table, name).ok for name in ("t240", "t280", "t320"))
    assert "3 soldiers have joined" in step_up(table, "t360").text
    table.ok("next-turn")
    table.ok("next-turn")
    assert now(table) == ("Round 1: red's soldier phase", ["t360", "t500"])
    assert "has acted this round" in step_up(table, "t240").text


def test_two_wizards_each_take_their_own_three():
    wizards = red("w", 240, 150, profile="wizard"), red("v", 380, 150, profile="wizard")
    table = begun(*wizards, *thugs(310, 180, 210, 240, 270), RIVAL)
    assert all(step_up(table, name).ok for name in ("t310", "t180", "t210", "t240"))
    assert step_up(table, "t270").refused == "not-your-turn"


def test_naming_a_side_skips_to_its_turn_and_a_new_round_renews_actions():
    table = begun(red("w", 100, 100, profile="wizard"), RIVAL)
    table.ok("cast", "w", 20, spell="bone-mail", target="w")
    table.ok("next-turn", side="red")
    assert now(table) == ("Round 2: red's wizard phase", ["w"])
    assert "cast" in table.may("w")
    assert table.may("rival") == set()
