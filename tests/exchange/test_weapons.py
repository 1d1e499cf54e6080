"""An army list's units, weapons and stats, on the open table."""

import re
from pathlib import Path

import pytest

from table.board.errors import BadInput
from table.exchange.importing import RosterOptions, import_roster, read_export
from table.exchange.rosters.stat_sources import FILE_NAME, read_sources
from tests.exchange.exports import (
    LISTS,
    MUSKETEERS,
    as_json,
    musket,
    pick,
    profile,
    roster,
    soldier,
    weapon,
)
from tests.exchange.test_counting import forge_list

MANUAL = Path(__file__).parents[2] / "docs" / "importing.md"


def imported(tree, counts=None, **options):
    return import_roster(read_export(as_json(tree), "a", counts=counts), RosterOptions(**options))


def carried(tree, **keys):
    models = imported(tree, **keys).added["model"]
    return [[one["id"] for one in model["weapons"]] for model in models]


def test_a_unit_with_its_stats_and_each_models_own_weapons():
    made = imported(MUSKETEERS)
    ensign, *rest = made.added["model"]
    assert {one["unit"] for one in made.added["model"]} == {"Musketeers"}
    stats = {"move": "6in", "health": 2, "toughness": 3, "save": "4+", "control": 1, "cost": 10}
    assert ensign["stats"] == stats
    assert ensign["weapons"] == [
        {"id": "sabre", "name": "Sabre", "attacks": 2, "skill": "3+", "strength": 4, "damage": "D3"}
    ]
    shot = {"range": "24in", "attacks": 1, "rapid": 1, "skill": "4+", "strength": 4, "pierce": 1}
    assert rest[3]["weapons"][0] == {"id": "musket", "name": "Musket", "damage": 1} | shot
    fists = {"attacks": 2, "skill": "3+", "strength": 3, "damage": 1}
    assert rest[3]["weapons"][1] == {"id": "close-combat", "name": "Close combat"} | fists
    assert 'Assumed: control 1, the weapon "Close combat"' in rest[3]["notes"]
    assert "Ld 7" in rest[3]["notes"]
    assert "control 1 (5 models); a weapon for close combat (4 models)" in made.remarks[2]
    assert made.remarks[3].endswith("only shown on the cards: Ld.")


def test_the_file_has_what_models_share_only_once():
    data = imported(MUSKETEERS).data
    assert [one["id"] for one in data["profile"]] == ["musketeer"]
    assert data["model"][1].keys() == {"id", "name", "side", "unit", "base", "profile"}
    assert "profile" not in data["model"][0]


@pytest.mark.parametrize(
    ("values", "stats", "shown"),
    [
        ({"Range": "Melee", "S": "User"}, {"strength": 3, "range": None}, ""),
        ({"Range": "Melee", "S": "x2"}, {"strength": 6}, ""),
        ({"Range": "Melee", "S": "−1", "AP": "−2"}, {"strength": 2, "pierce": 2}, ""),
        ({"Range": '36"', "Type": "Heavy 2D6"}, {"attacks": "2D6", "steady": True}, ""),
        ({"Range": '12"', "Type": "Pistol 1"}, {"attacks": 1, "rapid": None}, "Pistol"),
        ({"Range": "30cm", "A": "D6+1", "BS": "2+"}, {"range": "11.811in", "skill": "2+"}, ""),
        ({"Range": '12"', "A": "2", "BS": "N/A"}, {"skill": "2+"}, "skill 2+ for BS N/A"),
        (
            {"Range": '24"', "A": "2", "Keywords": "Twin-linked, Rapid Fire 2, Lethal"},
            {"twin": True, "rapid": 2, "attacks": 2},
            "Lethal",
        ),
        ({"Range": "3-15", "Damage": "1/3"}, {"range": "15in", "damage": 1}, "1 for Damage 1/3"),
        ({"Range": "2", "Attacks": "4"}, {"range": None, "attacks": 4}, ""),
        ({"Atk": "2", "Wnd": "3+", "Rnd": "-"}, {"strength": 5, "pierce": None}, "5 for Wnd 3+"),
        ({"Range": '8"', "A": "1", "S": "*", "D": "2"}, {"strength": 3, "damage": 2}, "S *"),
        ({"Range": "Template", "S": "4", "D": "1"}, {"range": "12in"}, "Template"),
    ],
)
def test_a_weapons_row(values, stats, shown):
    made = imported(roster(soldier("Guard", weapon("Arm", **values))))
    [model] = made.added["model"]
    assert {key: model["weapons"][0].get(key) for key in stats} == stats
    assert shown in model["notes"] and shown in " ".join(made.remarks)


@pytest.mark.parametrize(
    "values",
    [{"Range": '6"', "Type": "Grenade D3", "S": "*", "D": "*"}, {"Cast": "5", "Range": '18"'}],
)
def test_a_spell_or_a_weapon_with_a_rule_of_its_own_is_shown_and_not_fired(values):
    made = imported(roster(soldier("Guard", musket(1), weapon("Flash", **values))))
    [model] = made.added["model"]
    assert [one["id"] for one in model["weapons"]] == ["musket", "close-combat"]
    assert f"Range {values['Range']}" in model["notes"].partition("Flash: ")[2]
    assert "which the cards name: Flash." in " ".join(made.remarks)


def test_only_those_who_carry_a_weapon_get_it():
    axe, bomb = weapon("Axe", 3, Range="Melee", S="5"), weapon("Grenade", Range='6"', S="5")
    gunners = soldier("Gunner", axe, musket(2), weapon("Mortar", Range='48"', S="5"), number=3)
    unit = pick("unit", "Gunners", gunners, bomb, weapon("Harpoon", Range='9"', S="6"))
    assert carried(roster(unit)) == [
        ["axe", "musket", "grenade"],
        ["axe", "musket", "grenade", "harpoon"],
        ["axe", "mortar", "grenade"],
    ]


def test_a_heros_weapon_is_not_its_attendants_and_a_bare_units_is_everyones():
    axe = weapon("Axe", Range="Melee", S="5")
    hero = pick("unit", "Surgeon", profile("Surgeon", M="5", W="4"), axe, soldier("Orderly"))
    mob = pick("unit", "Louts", soldier("Lout", number=2), axe)
    assert carried(roster(hero, mob)) == [["axe"], ["close-combat"], ["axe"], ["axe"]]


def test_models_that_the_player_adds_to_a_unit_are_armed_like_it():
    assert carried(MUSKETEERS, counts={"1": 9})[1:] == [["musket", "close-combat"]] * 8


def test_two_guns_fire_twice_but_two_swords_use_their_bearers_attacks():
    guns, swords = weapon("Gun", 2, Range="9", A="D3+1"), weapon("Sword", 2, Range="Melee", S="4")
    [model] = imported(roster(soldier("Walker", guns, swords))).added["model"]
    assert [one["attacks"] for one in model["weapons"]] == ["2D3+2", 2]


def test_a_model_with_too_many_weapons_has_the_rest_in_its_notes():
    arms = [weapon(f"Gun {number}", Range="9", S="4") for number in range(35)]
    [model] = imported(roster(soldier("Walker", *arms))).added["model"]
    assert len(model["weapons"]) == 30
    assert "Gun 34: Range 9, S 4" in model["notes"]


def test_army_forge_weapons():
    army = forge_list()
    rules = [{"name": "AP", "rating": 2}, {"name": "Deadly", "rating": 3}, {"name": "Slow"}]
    army["units"][1]["loadout"] += [
        {"name": "Rifle", "range": 24, "attacks": 1, "count": 4},
        {"name": "Cannon", "range": 36, "attacks": 1, "count": 1, "specialRules": rules},
    ]
    assert [ids[1:] for ids in carried(army)[1:6]] == [["rifle"]] * 4 + [["cannon"]]
    gunner = imported(army).added["model"][5]
    shot = {"range": "36in", "pierce": 2, "damage": 3, "skill": "4+"}
    assert gunner["weapons"][1].items() >= shot.items()
    assert (gunner["stats"]["save"], gunner["unit"]) == ("4+", "Militia")
    assert "Cannon: Rules Slow" in gunner["notes"]


def test_nothing_is_assumed_of_a_list_with_no_weapons():
    army = read_export((LISTS / "troopers-as-upgrades.ros").read_bytes(), "a")
    [corporal, *_] = import_roster(army, RosterOptions()).added["model"]
    assert corporal["stats"].keys() == {"move", "health", "cost"} and "weapons" not in corporal


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_manuals_file_changes_how_a_list_is_read(tmp_path, encoding):
    [example] = re.findall(r"```toml\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
    (tmp_path / FILE_NAME).write_text(example, encoding)
    tree = roster(soldier("Guard", weapon("Gun", Range="9", S="4", Rules="Braced"), T=""))
    [model] = imported(tree, sources=read_sources(tmp_path)).added["model"]
    assert model["stats"] == {"move": "6in", "health": 1, "toughness": 3, "save": "7+", "nerve": 7}
    assert model["weapons"][0]["steady"] is True


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[model]\nsave = { form = ["Sv"] }', 'line 2, model, save, form: .*did you mean "from"'),
        ('[model]\nsave = { from = "Sv" }', "line 2, .*must be a list"),
        ('[model]\nsave = { otherwise = "good" }', 'line 2, .*"good" is not a stat'),
        ('[model]\nhealth = { otherwise = "D3" }', "line 2, .*whole number"),
        ('[model]\nmove = { otherwise = "2d6" }', "line 2, .*length"),
        ('[weapon]\nid = { from = ["S"] }', "line 2, .*no stat"),
        ("version = 2\nmore = 1", "line 1, .*update the program"),
    ],
)
def test_a_mistake_in_that_file_says_where_it_is(tmp_path, text, words):
    (tmp_path / FILE_NAME).write_text(text, "utf-8")
    with pytest.raises(BadInput, match=f"{FILE_NAME}, {words}"):
        read_sources(tmp_path)
