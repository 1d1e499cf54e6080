"""Terms, army building, the order of play and the formats' endings."""

import pytest

from table.board.errors import BadInput
from table.rules.duel.stats import money
from table.rules.starter import starters
from tests.rules.duel.duels import begun, duel, foe, squad, stock_duel


@pytest.mark.parametrize(
    ("gold", "told"),
    [(1.25, "1 gold 1 silver"), (0.75, "3 silver"), (12, "12 gold"), (0, "0 gold")],
)
def test_a_gold_is_four_silver(gold, told):
    assert money(gold) == told


def test_the_stock_is_two_races_of_seven_and_sixteen_spells():
    table = duel().game.table
    assert ([len(race) for race in table.races.values()], len(table.spell)) == ([7, 7], 16)


@pytest.mark.parametrize("scenario", [one.id for one in starters("duel").scenario])
def test_every_starter_can_begin_with_its_armies_on_the_end_columns(scenario):
    game = stock_duel(scenario)
    state = game.start()
    assert game.rule(state, {"do": "begin"}).ok
    columns = {(model.side, model.cell[0]) for model in state.models}
    assert columns == {("red", 0), ("red", 1), ("blue", 10), ("blue", 11)}


def test_an_army_is_built_within_its_budget_on_an_empty_table():
    table = duel(turns=True)
    table.ok("agree", term="format", value="By cost")
    ruling = table.do("recruit", side="red", profile="Ram knight", count=3)
    assert ruling.text.endswith("for 5 gold 1 silver. Its army costs 5 gold 1 silver of 12 gold.")
    assert table.ok("recruit", side="red", profile="ram-knight", count=3) == {
        "recruited": "red-ram-knight-2",
        "cost": 10.5,
    }
    assert table.refusal("resize", "red-ram-knight", count=4) == "over-budget"
    assert table.refusal("recruit", side="red", profile="cairn-giant", count=1) == "over-budget"
    for _ in range(5):
        table.ok("recruit", side="red", profile="goatherd", count=1)
    assert table.refusal("recruit", side="red", profile="goatherd", count=1) == "too-many"
    assert table.refusal("begin") == "not-deployed"
    table.ok("recruit", side="blue", profile="mudling")
    assert table.look("blue-mudling")["cell"][0] == 11
    table.ok("agree", term="budget", value=10)
    assert table.refusal("begin") == "over-budget"
    table.ok("resize", "red-ram-knight", count=2)
    table.ok("dismiss", "red-goatherd")
    table.ok("begin")
    assert table.refusal("recruit", side="blue", profile="mudling") == "begun"
    assert table.refusal("agree", term="die", value="d10") == "begun"


def test_a_simple_army_is_a_whole_race_with_one_of_its_top_level():
    table = duel(turns=True, options={"format": "simple"})
    table.ok("muster", side="red", champion="cairn-giant")
    table.ok("muster", side="blue", champion="peat-troll")
    assert [table.look(model.id)["count"] for model in table.state.models] == [4] * 12
    table.ok("recruit", side="red", profile="ram-knight")
    assert table.refusal("begin") == "not-a-race"
    table.ok("dismiss", "red-cairn-giant")
    table.ok("resize", "red-slinger", count=3)
    assert table.refusal("begin") == "not-full"
    table.ok("resize", "red-slinger", count=4)
    table.ok("begin")
    with pytest.raises(BadInput, match="top level"):
        table.do("muster", side="red", champion="slinger")


def test_every_offer_before_the_game_is_a_step_that_the_rules_can_read():
    table = duel(squad("a", 0, 0), foe("e", 11, 0), turns=True, options={"ai_side": "blue"})
    start = table.state
    for offer in (one for one in table.game.offers(start, "red") if one.kind == "play"):
        for pick in range(max((len(blank.options) for blank in offer.blanks), default=0) or 1):
            answers = {
                blank.key: blank.options[pick % len(blank.options)].value
                if blank.options
                else {"cell": [3, 3], "number": 5}[blank.kind]
                for blank in offer.blanks
            }
            table.state = start
            assert table.roll_for(**offer.step | answers).ok
            assert table.game.offers(table.state, "red")
            assert (
                table.game.state_type.model_validate_json(table.state.model_dump_json())
                == table.state
            )


def test_giving_the_table_a_side_turns_it_toward_the_player():
    table = duel(squad("a", 0, 0), foe("e", 11, 0), turns=True)
    table.ok("agree", term="ai_side", value="Red")
    assert (table.state.terms.ai_side, table.state.terms.player_edge) == (("red",), "high")


def order(table):
    return [model.id for model in table.game.scene(table.state).order]


def test_numbers_left_out_go_to_the_sides_by_turns_and_can_be_changed_or_dealt():
    squads = squad("a", 0, 0), squad("b", 0, 1), squad("c", 0, 2, initiative=2)
    table = duel(*squads, foe("e", 5, 0), foe("f", 5, 1), turns=True)
    assert order(table) == list("acebf")
    table.ok("initiative", "f", initiative=1)
    assert order(table) == list("fceba")
    table.roll_for("deal", seed=1)
    assert order(table) != list("fceba")
    assert sorted(sheet.initiative for sheet in table.state.sheets.values()) == [1, 2, 3, 4, 5]


def test_squads_act_from_the_lowest_number_up_and_an_intercept_hands_the_turn_on():
    table = begun(squad("a", 0, 0, move=2), squad("b", 0, 2), foe("e", 2, 0), foe("f", 9, 2))
    assert table.refusal("end-turn", "b") == "not-your-turn"
    assert table.refusal("next-round") == "not-your-turn"
    table.ok("move", "a", cell=[1, 0])
    assert table.may("a") == {"attack", "boost", "end-turn"}
    table.ok("end-turn", "a")
    table.ok("boost", "e", boost="intercept", target="b")
    for name in "bf":
        assert table.turn.models == (name,)
        table.ok("boost", name, boost="defend")
    table.play_due()
    assert (table.turn.round, order(table)) == (2, list("abef"))
    table.ok("move", "a", cell=[0, 0])
    assert table.turn.models == ("b",)


def test_a_format_of_your_own_can_end_in_a_draw_that_stands():
    squads = squad("a", 0, 0, count=2, cost=0.5), foe("e", 1, 0, count=2, cost=0.5)
    table = duel(*squads, format=[{"id": "sudden", "rounds": 1}], options={"format": "sudden"})
    table.ok("attack", "a", 1, target="e")
    table.ok("attack", "e", 1, target="a")
    assert table.ok("next-round") == {"winner": None}
    assert (table.turn.over, table.turn.text) == (True, "It is a draw")
    table.ok("attack", "a", 1, target="e")
    assert table.ok("next-round") == {"winner": None}


def test_a_side_that_is_wiped_out_loses_whatever_it_destroyed():
    squads = squad("a", 0, 0, count=2, cost=9), foe("e", 1, 0, cost=1)
    table = duel(*squads, options={"format": "three-rounds"})
    table.ok("attack", "e", 1, target="a")
    assert table.do("attack", "a", 1, target="e").text.endswith("Red wins.")
    assert [table.ok("next-round")["winner"] for _ in range(4)] == ["red"] * 4
