import json
import zipfile

import pytest

from table.board.errors import BadInput
from table.exchange.importing import read_export
from table.exchange.rosters.model_entries import ModelDefaults, model_entries
from table.exchange.unpacking import LARGEST_ROSTER
from tests.exchange.exports import WATCH, as_json, as_xml, pick, picture, profile, roster, zipped

XML = as_xml(WATCH)
ORCS = [{"id": "orc", "side": "blue"}, {"id": "orc-2", "side": "blue"}]


def models(tree, split=False, **muster):
    data = tree if isinstance(tree, bytes) else as_xml(tree)
    return model_entries(read_export(data, "list.ros", split), ModelDefaults(**muster)).models


def test_each_miniature_is_a_model_with_its_own_stats_cost_and_card():
    captain, sergeant, *watchmen = models(WATCH, rules="skirmish")
    assert captain == {
        "id": "åsa-the-bold",
        "name": "Åsa the Bold",
        "side": "red",
        "base": 25,
        "stats": {"move": "6in", "health": 5, "cost": 90},
        "notes": "Captain\nWS 2+\nSabre: Range Melee, D D3",
    }
    assert sergeant["stats"] == {"move": "5in", "health": 2, "cost": 11}
    assert [one["id"] for one in watchmen] == ["watchman-w-pike-1", "watchman-w-pike-2"]
    assert watchmen[0]["stats"] == {"move": "5in", "health": 1, "cost": 12}
    assert watchmen[0]["notes"] == "Unit: Watchmen\nWS 4+\nHas: Pike"


@pytest.mark.parametrize(
    "data",
    [
        as_json(WATCH),
        as_json(WATCH["roster"]),
        b"\xef\xbb\xbf\r\n" + XML.replace(b"\n", b"\r\n"),
        XML.decode().encode("utf-16"),
        as_json(WATCH).decode().encode("utf-16"),
        zipped({"Another Name.ROS": XML}),
        zipped({"__MACOSX/._a.ros": b"\0\5", "lists/": b"", "lists/a.ros": XML, "x.txt": b""}),
        zipped({"roster": as_json(WATCH)}, zipfile.ZIP_STORED),
    ],
    ids=range(8),
)
def test_every_way_of_saving_a_roster_reads_alike(data):
    assert models(data) == models(WATCH)


def test_an_old_roster_of_wizards_gives_the_warbands_stats_and_turns_its_costs_round():
    values = zip("MFSAWH", ("6", "+2", "+0", "10", "+4", "14"), strict=True)
    listed = [{"name": name, "value": value} for name, value in values]
    wizard = {"name": "< Wizard", "type": "model", "points": "500"}
    wizard["selections"] = [pick("upgrade", "2 < Staff >", pts=-5)]
    wizard["profiles"] = [{"name": "1< Wizard", "characteristics": listed}]
    tree = roster(wizard, pick("model", "Thug", pts=-20))
    model, thug = models(tree, rules="warband")
    assert (model["role"], thug["stats"], "role" in thug) == ("wizard", {"cost": 20}, False)
    stats = {"move": "6in", "fight": 2, "shoot": 0, "armour": 10, "will": 4, "health": 14}
    assert (model["name"], model["stats"]) == ("Wizard", stats | {"cost": 5})
    assert models(tree)[0]["notes"] == "F +2, S +0, A 10, W +4\nHas: Staff"


def test_a_rider_in_a_warband_has_its_own_profile_and_pays_in_points():
    wolf = pick("upgrade", "Wolf", profile("Wolf", Movement='10"', Fight="3/5+", Wounds="1"))
    own = profile("Chief", Movement='6"/15cm', Fight="5/4+", Wounds="3")
    costs = [{"name": " Warriors", "value": 200}, {"name": " Points", "value": 130}]
    [chief] = models(
        roster(pick("upgrade", "Band", pick("model", "Chief", wolf, own, costs=costs)))
    )
    assert chief["stats"] == {"move": "6in", "health": 3, "cost": 130}
    assert "200 Warriors" in chief["notes"]
    assert 'Wolf: Movement 10"' in chief["notes"]


@pytest.mark.parametrize("text", ["-", "*", "D6+3", "3⬤", "2/4", "4-4", "3+", "9" * 400, ""])
def test_a_stat_that_is_no_plain_number_stays_text(text):
    [model] = models(roster(pick("model", "Ogre", profile("Ogre", Move=text, T="4", Wounds=text))))
    assert model["stats"] == {"toughness": 4}
    assert len(text) not in range(1, 9) or f"Move {text}, Wounds {text}" == model["notes"]


def test_on_a_grid_a_move_is_steps_and_a_big_base_takes_more_cells():
    captain, sergeant, *_ = models(WATCH, cell=38.1, bases={"CAPTAIN": (40.0, 80.0)})
    assert (captain["stats"]["move"], captain["cells"]) == (4, [1, 2])
    assert sergeant["stats"]["move"] == 3
    assert 'M 5"' in sergeant["notes"]


def test_ids_are_unique_whatever_the_names():
    names = ["Orc", "Orc", "Orc 1", "orc!", "ORC", "★", "☆", "दानव", "x" * 300, "x" * 300]
    made = models(roster(*(pick("model", name) for name in names)), others=ORCS)
    assert len({model["id"] for model in made} | {"orc", "orc-2"}) == len(names) + 2
    assert made[7]["id"] == "दानव"


def test_a_block_is_as_many_miniatures_as_its_name_says():
    block = pick("unit", "Spearmen", pick("upgrade", "10 Spearmen", number=2, pts=160))
    tree = roster(
        block, pick("unit", "Riders", pick("unit", "5 Riders"), pick("upgrade", "2 Axes"))
    )
    split = models(tree)
    assert (len(split), split[0]["stats"], split[-1]["name"]) == (25, {"cost": 8}, "Riders 5")


def test_a_number_that_may_be_part_of_a_name_is_a_block_only_if_the_player_says_so():
    tree = roster(pick("model", "12 Pounder"))
    assert "counted as one" in read_export(as_xml(tree), "a").units[0].doubt
    assert (len(models(tree)), len(models(tree, split=True))) == (1, 12)


def test_where_everything_is_an_upgrade_a_fighter_is_known_by_its_profile():
    thief = pick("upgrade", "Thief", profile("Thief", M="7", F="+1", H="10"), number=2)
    assert len(models(roster(pick("upgrade", "Soldiers", thief)))) == 2


LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
BAD = {
    "empty": (lambda: b"", "is empty"),
    "blank": (lambda: b"\xef\xbb\xbf \n", "is empty"),
    "png": (picture, "is a picture"),
    "prose": (lambda: b"++ Patrol [500 pts] ++", "neither"),
    "other json": (lambda: b'{"roster": 5}', "neither"),
    "html": (lambda: b"<!DOCTYPE html><html>", "web page"),
    "catalogue": (lambda: b"<catalogue/>", "game's data"),
    "cut xml": (lambda: XML[:300], "cut short"),
    "cut json": (lambda: as_json(WATCH)[:300], "cut short"),
    "cut zip": (lambda: zipped({"a.ros": XML})[:200], "damaged"),
    "two rosters": (lambda: zipped({"a.ros": XML, "b.ros": XML}), "just one roster"),
    "zip in a zip": (lambda: zipped({"a.ros": zipped({"a.ros": XML})}), "not a text file"),
    "no models": (lambda: as_xml(roster(pick("upgrade", "Patrol"))), "no models"),
    "horde": (lambda: as_xml(roster(pick("model", "Rat", number=10**15))), "over 1000"),
    "half a rat": (lambda: as_xml(roster(pick("model", "Rat", number=0.5))), "whole number"),
    "nan": (lambda: as_xml(roster(pick("model", "Rat", pts="nan"))), "no ordinary number"),
    "laughs": (lambda: f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r>&e9;</r>'.encode(), "DOCTYPE"),
    "zip bomb": (lambda: zipped({"a.ros": b" " * (LARGEST_ROSTER + 1)}), "unzips to over"),
    "bzip2": (lambda: zipped({"a.ros": XML}, zipfile.ZIP_BZIP2), "unusual way"),
    "many files": (lambda: zipped({str(n): b"" for n in range(200)}), "too large"),
    "deep xml": (lambda: b"<roster>" + b"<a>" * 100_000, "nests over"),
    "deep json": (lambda: b'{"roster":' + b"[" * 100_000, "nests over"),
    "wide xml": (lambda: b"<roster>" + b"<a/>" * 1_000_001, "values"),
    "wide json": (lambda: json.dumps({"roster": [0] * 1_000_001}).encode(), "values"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_file_is_refused_by_name(case):
    make, words = BAD[case]
    with pytest.raises(BadInput, match=f"^list.ros.*{words}"):
        models(make())
