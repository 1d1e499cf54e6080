import pytest

from tests.rules.tables import blue, red, skirmish
from tests.rules.warband.tables import warband

GAMES = {
    "skirmish": lambda: (skirmish(red("a", 0, 0), blue("b", 5, 5, health=9)), [6]),
    "warband": lambda: (warband(red("a", 50, 50, health=9), blue("b", 300, 50, health=9)), [2, 1]),
}


@pytest.mark.parametrize("game", GAMES)
def test_the_players_may_overrule_a_storm_with_no_breach_but_not_one_on_the_attacker(game):
    table, dice = GAMES[game]()
    assert table.refusal("storm", "a", target="b") == "not-breached"
    assert table.refusal("storm", "a", target="a", lenient=True) == "not-breached"
    assert table.do("storm", "a", *dice, target="b", lenient=True).waived == ("not-breached",)
