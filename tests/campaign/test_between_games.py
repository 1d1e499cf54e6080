"""Recruiting, levels, the vault and the trade for Transcendence."""

import pytest

from table.campaign.state import Possession
from tests.campaign.club import BLUE, RED, Club, grimoire

BLADE, BOOTS = (Possession(kind="item", id=name) for name in ("keen-blade", "striding-boots"))


@pytest.fixture
def club():
    return Club()


def test_a_warband_hires_within_its_gold_and_its_numbers(club):
    club.hire(RED, "apprentice", "knight", "knight", "archer", "thug", "thug")
    assert club.band().gold == 10
    assert [one.name for one in club.band().members][-2:] == ["Thug", "Thug 2"]
    club.refuses("takes 10 more gold", "hire", band=RED, profile="thief")
    club.refuses("at most 1 apprentice", "hire", band=RED, profile="apprentice")
    club.refuses("at most 1 wizard", "hire", band=RED, profile="wizard")
    club.refuses("not for hire", "hire", band=RED, profile="wolf")
    club.hire(BLUE, *["hound"] * 8)
    club.refuses("at most 8 soldiers", "hire", band=BLUE, profile="hound")


def test_only_one_that_has_never_played_gives_its_price_back(club):
    club.hire(RED, "knight", "archer")
    club.do("dismiss", band=RED, member=club.member("Knight").id)
    veteran = club.member("Archer").updated(games=1, carries=(BLADE,))
    club.grant(members=(club.member("Pyra"), veteran))
    club.do("dismiss", band=RED, member=veteran.id)
    assert (club.band().gold, club.band().vault) == (450, (BLADE,))


def test_a_new_wizard_picks_five_spells_of_its_own_school(club):
    keys = {"name": "Gale", "wizard": "Gust", "school": "Storm"}
    storm = club.saved.book.schools["storm"]
    club.refuses("Pick 5 spells", "found", **keys, spells=storm[:6])
    club.refuses("Pick 5 spells", "found", **keys, spells=[*storm[:4], "wither"])
    club.refuses("is taken", "found", **keys | {"name": " cinders"}, spells=storm[:5])


def test_each_hundred_points_buys_one_level_and_nothing_is_improved_twice(club):
    club.grant(experience=399)
    club.do("train", band=RED, stat="fight")
    club.refuses("Improved already", "train", band=RED, stat="fight")
    club.do("improve", band=RED, spell="cinder-dart")
    club.refuses("Improved already", "improve", band=RED, spell="cinder-dart")
    club.refuses("does not know", "improve", band=RED, spell="firestorm")
    club.refuses("is not known", "train", band=RED, stat="armour")
    club.do("improve", band=RED, spell="ember-burst")
    club.refuses("next level comes at 400", "train", band=RED, stat="will")
    assert (club.band().level, club.band().experience) == (3, 399)


@pytest.mark.parametrize(("stat", "room"), [("fight", 3), ("shoot", 5), ("will", 4), ("health", 6)])
def test_a_stat_stops_at_its_limit(club, stat, room):
    wizard = club.member("Pyra").updated(gains={stat: room - 1}, carries=(BLADE,))
    club.grant(experience=900, members=(wizard,))
    club.do("train", band=RED, stat=stat)
    club.grant(improved=())
    club.refuses("no higher than", "train", band=RED, stat=stat)


def test_a_casting_number_stops_at_five(club):
    club.grant(experience=900, spells={"cinder-dart": 2})
    club.do("improve", band=RED, spell="cinder-dart")
    club.grant(improved=())
    club.refuses("no lower than 5", "improve", band=RED, spell="cinder-dart")


def test_a_new_spell_takes_a_level_and_its_grimoire(club):
    club.grant(vault=(grimoire("wither"), grimoire("cinder-dart")))
    club.refuses("next level", "learn", band=RED, spell="wither")
    club.grant(experience=200)
    club.refuses("no such grimoire", "learn", band=RED, spell="spark")
    club.refuses("already", "learn", band=RED, spell="cinder-dart")
    club.do("learn", band=RED, spell="wither")
    assert ("wither" in club.band().spells, len(club.band().vault)) == (True, 1)


def test_things_are_handed_out_put_away_and_sold(club):
    scroll = {"kind": "scroll", "id": "spark"}
    club.hire(RED, "thug")
    club.grant(vault=(BLADE, BOOTS, Possession(**scroll)))
    thug = {"band": RED, "member": club.member("Thug").id}
    club.refuses("reads a scroll", "give", **thug, thing=scroll)
    club.do("give", **thug, thing=dict(BLADE))
    club.refuses("at most 1 thing", "give", **thug, thing=dict(BOOTS))
    assert club.view["bands"][0]["members"][1]["stats"]["fight"] == "+3"
    club.do("put-away", **thug, thing=dict(BLADE))
    club.do("sell", band=RED, thing=dict(BLADE))
    club.refuses("no such item", "sell", band=RED, thing=dict(BLADE))
    assert club.band().gold == 580


def test_transcendence_needs_the_option_the_whole_school_and_one_of_its_grimoires(club):
    flame = dict.fromkeys(club.saved.book.schools["flame"], 0)
    vault = grimoire("cinder-dart"), grimoire("wither")
    club.grant(spells=flame, vault=vault)
    club.refuses("without transcendence", "trade", band=RED, spell="cinder-dart")
    club = Club(options={"transcendence": True})
    club.grant(vault=vault)
    club.refuses("all 8 spells", "trade", band=RED, spell="cinder-dart")
    club.grant(spells=flame | {"wither": 0})
    club.refuses("Only a grimoire of flame", "trade", band=RED, spell="wither")
    club.do("trade", band=RED, spell="cinder-dart")
    with club.game() as evening:
        evening.do("cast", "Pyra", spell="transcendence", empower=12, dice=[18])
    assert club.view["won_by"] == RED
    club.refuses("campaign is over", "field", bands=[RED, BLUE], battlefield="plaza")


def test_every_choice_on_the_page_can_be_made(club):
    club.hire(RED, "thug")
    club.grant(
        experience=100, vault=(BLADE, grimoire("wither"), Possession(kind="scroll", id="spark"))
    )
    band = club.view["bands"][0]
    nested = [one for holder in band["members"] + band["vault"] for one in holder["choices"]]
    for choice in band["recruits"] + band["levels"] + band["choices"] + nested:
        assert choice["refused"] is None
        club.do(choice["do"], **choice["keys"])
        club.do("undo")
    assert club.view["bands"][0] == band
