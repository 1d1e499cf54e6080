from collections import Counter

import pytest

from table.rules.duel.hands import back
from table.rules.odds import odds
from tests.rules.duel.duels import begun, duel, foe, mages, squad


def holding(*spells, squads=(), **keys):
    return duel(mages("m", 0, 0, sorcery=9), *squads, hands={"red": spells}, **keys)


def counts(table, *names):
    return [table.look(name)["count"] for name in names]


@pytest.mark.parametrize(
    ("spell", "left"),
    [
        ("cinder-dart", [3, 4, 4, 4, 4]),
        ("ember-ring", [3, 3, 4, 4, 4]),
        ("long-thunder", [3, 3, 3, 4, 4]),
        ("rockfall", [3, 4, 4, 3, 4]),
    ],
)
def test_a_strike_kills_one_in_each_squad_that_it_hits_and_beats(spell, left):
    squads = [
        foe("aim", 5, 5, count=4, defence=[1, 20]),
        squad("friend", 6, 5, count=4),
        foe("along", 9, 5, count=4),
        foe("below", 5, 1, count=4),
        foe("tough", 5, 6, count=4, defence=12),
    ]
    table = holding(spell, squads=squads)
    assert table.ok("cast", "m", 3, spell=spell, target="aim")["killed"] == left.count(3)
    assert counts(table, "aim", "friend", "along", "below", "tough") == left


def test_boosts_and_spells_modify_the_defence_of_one_creature():
    table = holding(
        "cinder-dart", "creeping-rust", squads=[foe("e", 5, 5, count=2, defence=[12, 30])]
    )
    table.ok("cast", "m", 1, spell="creeping-rust", target="e")
    table.ok("next-round")
    table.ok("boost", "e", boost="march")
    assert table.ok("cast", "m", 1, spell="cinder-dart", target="e")["killed"] == 1


def test_a_laid_strike_keeps_its_area_is_no_blessing_and_can_be_dispelled():
    table = holding(
        "ember-ring",
        "hot-blood",
        "clear-spring",
        squads=[foe("e", 5, 5), foe("f", 5, 6), foe("g", 9, 0)],
    )
    for do, keys in (
        ("cast", {"spell": "ember-ring", "target": "m", "imbue": True}),
        ("cast", {"spell": "hot-blood", "target": "m"}),
        ("shoot", {"target": "e"}),
    ):
        facts = table.ok(do, "m", 1, **keys)
        table.ok("next-round")
    assert (facts["killed"], table.look("m")["effects"]) == (2, ["ember-ring", "hot-blood"])
    table.ok("cast", "m", 1, spell="clear-spring", target="m")
    table.ok("next-round")
    assert table.refusal("shoot", "m", target="g") == "not-a-shooter"


def test_two_tokens_of_one_curse_both_count_and_no_move_is_below_0():
    table = holding("clinging-clay", "clinging-clay", squads=[foe("e", 5, 5, move=1)])
    for _ in range(2):
        table.ok("cast", "m", 1, spell="clinging-clay", target="e")
        table.ok("next-round")
    assert (table.look("e")["effects"], table.stat("e", "move")) == (["clinging-clay"] * 2, 0)
    assert table.refusal("cast", "m", spell="clinging-clay", target="e") == "not-in-hand"


def test_a_summoned_squad_appears_beside_its_reader_and_acts_last_from_next_round():
    table = begun(mages("m", 0, 0, sorcery=9), foe("e", 5, 5), hands={"red": ["whirling-dust"]})
    assert table.refusal("cast", "m", spell="whirling-dust", cell=[3, 3]) == "no-room"
    table.ok("cast", "m", 1, spell="whirling-dust", cell=[0, 1])
    summoned = table.look("red-dust-devil")
    assert (summoned["cell"], summoned["count"], summoned["initiative"]) == ([0, 1], 2, 3)
    table.ok("end-turn", "e")
    assert [ruling.do for ruling in table.play_due()] == ["next-round"]
    table.ok("end-turn", "m")
    table.ok("end-turn", "e")
    assert table.turn.models == ("red-dust-devil",)


def two_players(**options):
    return begun(mages("m", 0, 0), foe("e", 5, 5), options=options)


def test_each_player_draws_four_blind_under_the_agreed_level():
    hands = set()
    for seed in range(10):
        table = two_players(highest_level=1)
        assert table.refusal("move", "m", cell=[1, 0]) == "not-your-turn"
        table.play_due(seed)
        hands.add(table.hand("red"))
        assert len(table.hand("red")) == len(table.hand("blue")) == 4
        bag = Counter(table.hand("red") + table.hand("blue"))
        assert bag == {one.id: 2 for one in table.game.table.spell if one.level == 1}
    assert len(hands) > 5


def test_the_solo_opponent_draws_nothing_and_a_short_bag_is_shared_out():
    table = two_players(ai_side="blue")
    table.play_due()
    assert (len(table.hand("red")), table.hand("blue")) == (4, ())
    table = begun(
        mages("m", 0, 0), foe("e", 5, 5), options={"highest_level": 1}, house={"tokens": 1}
    )
    table.play_due()
    assert (len(table.hand("red")), len(table.hand("blue")), table.turn.models) == (2, 2, ("m",))


def test_a_draft_goes_by_turns_and_shows_only_level_and_school():
    table = two_players(spells="draft", highest_level=3)
    spells = table.game.table.spells
    assert table.game.due(table.state) is None
    assert table.roll_for("draft", side="blue", token="fire-1").refused == "not-your-turn"
    assert table.roll_for("draft", side="red", token="earth-5").refused == "not-in-bag"
    for side in ("red", "blue") * 4:
        assert table.turn.side == side
        [offer] = [one for one in table.game.offers(table.state, side) if one.step["do"] == "draft"]
        assert not any(one.title in offer.model_dump_json() for one in spells.values())
        step = offer.step | {"token": offer.blanks[0].options[0].value}
        assert odds(table.game, table.state, step).text == "The dice decide."
        ruling = table.roll_for(**step)
        assert (ruling.secret, back(spells[table.hand(side)[-1]])) == (side, step["token"])
    assert table.turn.models == ("m",)
    assert table.roll_for("draft", side="red", token="earth-2").refused == "hands-full"


def test_no_stock_tokens_back_gives_it_away():
    assert set(Counter(map(back, duel().game.table.spell)).values()) == {2}


def test_only_its_own_side_is_offered_a_spell_or_told_why_it_is_refused():
    table = holding("ember-ring", squads=[foe("e", 5, 5)])
    game, state = table.game, table.state
    for viewer in ("red", "blue", None):
        assert ("ember-ring" in repr(game.offers(state, viewer))) == (viewer == "red")
    step = {"do": "Cast", "model": "M", "spell": "ember-ring", "target": "e"}
    assert game.keeper(state, step) == "red"
    assert game.rule(state, step | {"spell": "rockfall"}).secret == "red"
    other = holding("creeping-rust", squads=[foe("e", 5, 5)])
    assert game.rule(state, step) == other.game.rule(other.state, step | {"spell": "creeping-rust"})
