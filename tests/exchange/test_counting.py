"""The many ways in which game data writes a unit, and how many miniatures each one is."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from table.board.errors import BadInput
from table.exchange.importing import RosterOptions, import_roster, read_export
from table.exchange.rosters.roster import read_counts
from tests.exchange.exports import LISTS, WATCH, as_json, as_xml, pick, profile, roster


def stats(name, health="1", type="Unit"):
    return profile(name, M='6"', T="4", W=health) | {"typeName": type}


def weapon(name, number=1):
    return pick("upgrade", name, profile(name, Range='12"', S="4"), number=number)


def unit(name, *inside, **keys):
    return pick("unit", name, *inside, **keys)


def model(name, *inside, **keys):
    return pick("model", name, *inside, **keys)


def upgrade(name, *inside, **keys):
    return pick("upgrade", name, *inside, **keys)


def imported(data, **counts):
    return import_roster(read_export(data, "list", counts=counts), RosterOptions()).added["model"]


def health_and_cost(models):
    return [(one["stats"]["health"], one["stats"]["cost"]) for one in models]


BIKES = (stats("Biker", "2"), stats("Biker Sergeant", "3"), stats("Gun Bike", "4"))
DAMAGED = [stats(f"Wyrm [{n}] ({n} wounds)", "12" if n == 1 else "N/A") for n in (1, 2, 3)]
# The health of each miniature shows both how many there are, and whose profile each was given.
SURE = {
    "bikers whose profiles sit on their unit": (
        unit(
            "Bike Squad",
            *BIKES,
            upgrade("Biker Sergeant", weapon("Pistol")),
            upgrade("Biker w/Sword", weapon("Sword")),
            upgrade("Biker (flamer)", weapon("Flamer", 2), number=2),
            model("Gun Bike", weapon("Cannon")),
        ),
        [3, 2, 2, 2, 4],
    ),
    "troopers with no gear": (
        unit("Drudges", stats("Drudge"), upgrade("Drudge", number=4)),
        [1] * 4,
    ),
    "a gun and its gunner": (
        unit("Siege Cannon", stats("Siege Cannon", "4"), model("Smith", stats("Smith", "3"))),
        [4, 3],
    ),
    "both profiles on the gun": (
        unit("Mortar", stats("Mortar", "4"), stats("Loader"), weapon("Mortar"), model("Loader")),
        [4, 1],
    ),
    "a crew named after its gun": (
        model(
            "Field Gun", stats("Field Gun", "5"), upgrade("Field Gun Crew", stats("Crew"), number=2)
        ),
        [5, 1, 1],
    ),
    "two guns, each with a crew": (
        unit(
            "Scrap Gunz",
            *[
                upgrade(
                    "Gun", upgrade("Smasher", stats("Scrap Gun", "6")), model("Runt", stats("Runt"))
                )
            ]
            * 2,
        ),
        [6, 1, 6, 1],
    ),
    "a commander with drones": (
        model("Commander", stats("Commander", "6"), upgrade("2x Gun Drone", stats("Gun Drone"))),
        [6, 1, 1],
    ),
    "a helper whose profile sits on the hero": (
        model("Doctor", stats("Doctor", "4"), stats("Orderly"), upgrade("Orderly")),
        [4, 1],
    ),
    "a hero whose guard has his name": (
        unit(
            "Priest", stats("Priest", "4"), model("Priest Guard", stats("Priest Guard"), number=2)
        ),
        [4, 1, 1],
    ),
    "a fighter who is an upgrade among models": (
        upgrade("Gunner", stats("Gunner", "9", "Operative")),
        [9],
    ),
    "a squad that is called a model": (
        model(
            "Horned Enlightened",
            stats("Enlightened", "2"),
            model("Elder", stats("Elder", "3")),
            model("Enlightened", number=2),
        ),
        [3, 2, 2],
    ),
    "a squad with a profile in its own name": (
        unit(
            "Rifle Squad", stats("Rifle Squad", "2"), model("Sergeant"), model("Trooper", number=2)
        ),
        [2, 2, 2],
    ),
    "a profile on the squad and on its models": (
        unit("Ghouls", stats("Ghoul"), model("Ghoul", stats("Ghoul"), number=3)),
        [1, 1, 1],
    ),
    "a title for a squad": (
        unit("Rangers", stats("Ranger"), model("Ranger", number=2), upgrade("Veteran Rangers")),
        [1, 1],
    ),
    "a weapon named after its bearers": (
        unit("Rangers", stats("Ranger"), model("Ranger", number=2), weapon("Ranger rifle", 2)),
        [1, 1],
    ),
    "a model described by an upgrade": (
        model("Captain", upgrade("Jump Pack", stats("Flyer", "5"))),
        [5],
    ),
    "a hero described again by an upgrade": (
        unit(
            "Captain",
            stats("Captain", "5"),
            upgrade("Jump Pack", stats("Captain (Jump Pack)", "5")),
        ),
        [5],
    ),
    "a promotion": (
        model("Sergeant", stats("Sergeant"), upgrade("Veteran", stats("Veteran Sergeant"))),
        [1],
    ),
    "a rider": (model("Knight", stats("Knight", "2"), upgrade("Warhorse", stats("Warhorse"))), [2]),
    "a monster that weakens": (model("Wyrm", *DAMAGED), [12]),
    "a monster that weakens by upgrades": (
        unit("Wyrm", *(upgrade(row["name"], row) for row in DAMAGED)),
        [12],
    ),
    "troopers whose name is the same for one and for many": (
        unit(
            "Wolfkin",
            stats("Wolfkin", "2"),
            stats("Wolfkin Elder", "3"),
            *[upgrade("Wolfkin", weapon("Axe"))] * 2,
            upgrade("Wolfkin Elder", weapon("Claws")),
        ),
        [2, 2, 3],
    ),
    "a specialist who is an upgrade with no stats": (
        unit(
            "Rifle Squad",
            model("Rifleman", stats("Rifleman"), number=2),
            upgrade("Rifleman w/ flamer", weapon("Flamer")),
        ),
        [1, 1, 1],
    ),
    "a title that comes with gear": (
        unit(
            "Rangers",
            model("Ranger", stats("Ranger"), number=2),
            upgrade("Veterans", weapon("Bow")),
        ),
        [1, 1],
    ),
    "a tank with its crew's weapons": (
        model("Tank", stats("Tank", "9"), weapon("Crew pistols")),
        [9],
    ),
    "a gun that is gear in a unit with its crew's stats": (
        unit(
            "Field Gun",
            stats("Crewman"),
            model("Crewman", number=2),
            upgrade("Cannon", stats("Field Gun", "4")),
        ),
        [4, 1, 1],
    ),
    "a squad described again by an upgrade": (
        unit(
            "Lost Company",
            model("Brother", stats("Brother", "2"), number=2),
            upgrade("Jump Pack", stats("Brother (Jump Pack)", "2")),
        ),
        [2, 2],
    ),
    "riders in an upgrade that has their stats and their mounts'": (
        upgrade(
            "Raider",
            stats("Raider", "2", "Warrior"),
            upgrade("Horse", stats("Horse", type="Warrior")),
            model("Warrior", number=3),
        ),
        [2, 2, 2],
    ),
    "a chariot whose crew ride in it": (
        model("Wagon", stats("Wagon", "4"), pick("crew", "Driver", stats("Driver", "-"), number=2)),
        [4],
    ),
    "a size that is picked beside the models": (
        unit("Rangers", stats("Ranger"), upgrade("3 Rangers"), model("Ranger", number=3)),
        [1, 1, 1],
    ),
    "a size that names two kinds": (
        unit("Mules", stats("Mule"), stats("Drover"), upgrade("2 Drovers and 3 Mules")),
        [1] * 5,
    ),
    "a size among the stats": (
        unit("Line Infantry", profile("Line Infantry", Models="4", Wounds="1", Speed="2")),
        [1] * 4,
    ),
    "a size in the name": (unit("Brothers [5]", stats("Brother")), [1] * 5),
    "a block of models": (unit("Hounds", stats("Hounds", "2"), model("5 Hounds")), [2] * 5),
}


@pytest.mark.parametrize("case", SURE)
def test_a_unit_gives_its_miniatures_with_no_doubt(case):
    entry, healths = SURE[case]
    data = as_xml(roster(entry, model("Bystander", stats("Bystander", "7"))))
    assert [one["stats"]["health"] for one in imported(data)] == [*healths, 7]
    line, _ = read_export(data, "list").units
    assert (line.count, line.doubt) == (len(healths), "")


DOUBTFUL = {
    "plural": (unit("Drudges", stats("Drudge")), 1),
    "stats for": (unit("Bike Squad", *BIKES, model("Biker", number=2)), 2),
    "stats of its own": (
        model("Hunter", stats("Hunter", type="Hero"), upgrade("Hawk", stats("Hawk", type="Hero"))),
        1,
    ),
    "is not counted": (unit("Catapult", model("Catapult"), pick("crew", "Dwarfs", number=3)), 1),
    "carries gear": (
        unit(
            "Rifles",
            upgrade("Rifleman", stats("Rifleman"), number=4),
            upgrade("Specialist", weapon("Flamer"), weapon("Knife")),
        ),
        4,
    ),
    '"Sister Superior" carries gear': (
        unit(
            "Sisters",
            model("Sister", stats("Sister"), number=4),
            upgrade("Sister Superior", weapon("Sword")),
        ),
        4,
    ),
    'stats for "Crew"': (unit("Cannon", stats("Cannon", "4"), stats("Crew")), 1),
    '"Crew" is not counted': (model("Cannon", stats("Cannon", "4"), upgrade("Crew", number=3)), 1),
    '"Gun Crew" is counted once': (
        unit("Cannon", model("Cannon", stats("Cannon", "4")), model("Gun Crew", stats("Gun Crew"))),
        2,
    ),
    'stats for "Prophet"': (unit("Prophet", stats("Prophet", "4"), model("Monk", number=2)), 2),
    "does not say how many it has": (unit("Heavy Artillery", weapon("Howitzer")), 1),
    '"5 models" is not counted': (unit("Guard", stats("Guard"), upgrade("5 models")), 1),
    "were added": (unit("Grubs", stats("Grub"), upgrade("Additional Grub", number=5)), 5),
    "an upgrade may add": (
        unit("Troopers", profile("Troopers", Models="4", Wounds="1"), upgrade("Sniper")),
        4,
    ),
    '"Griffon" is counted, but': (
        model("Lord", stats("Lord", "3"), upgrade("Griffon", stats("Griffon", "4"))),
        2,
    ),
    '"Champion" is counted, but': (
        unit(
            "Spearmen",
            stats("Spearman"),
            model("Spearman", number=9),
            upgrade("Champion", stats("Sergeant")),
        ),
        10,
    ),
    '"Swords" is counted, but has no stats': (
        unit("Blades", model("Blade", stats("Blade"), number=4), model("Swords")),
        5,
    ),
    'stats for "Scout Team"': (
        unit("Scout Team", stats("Scout Team"), model("Rifleman", stats("Rifleman"), number=2)),
        2,
    ),
    '"Sniper" has stats': (
        unit("Scouts", model("Scout", stats("Scout"), number=4), upgrade("Sniper", stats("Scout"))),
        4,
    ),
    '"Veteran Rangers" carries gear': (
        unit(
            "Rangers",
            model("Ranger", stats("Ranger"), number=2),
            upgrade("Veteran Rangers", weapon("Bow")),
        ),
        2,
    ),
    "reinforced": (unit("Spearmen", upgrade("10 Spearmen"), upgrade("Reinforced")), 10),
}


@pytest.mark.parametrize("words", DOUBTFUL)
def test_a_doubtful_count_is_flagged_until_the_player_gives_one(words):
    entry, count = DOUBTFUL[words]
    data = as_xml(roster(entry))
    [line] = read_export(data, "list").units
    assert (line.count, words in line.doubt) == (count, True)
    [line] = read_export(data, "list", counts={"1": 6}).units
    assert (line.count, line.doubt) == (6, "")


def test_an_upgrade_that_may_be_a_fighter_is_listed_with_no_miniatures():
    medic = upgrade("Medic", profile("Medic", Skill="3", Nerve="4", Luck="2"), pts=25)
    spell = upgrade("Lore", profile("Bolt", Cast="6", Effect="Burns"), pts=20)
    data = as_xml(roster(model("Captain", stats("Captain")), medic, spell))
    _, line = read_export(data, "list").units
    assert (line.name, line.count, "calls it an upgrade" in line.doubt) == ("Medic", 0, True)
    assert [one["name"] for one in imported(data, Medic=1)] == ["Captain", "Medic"]


def test_soldiers_that_are_all_called_warrior_take_the_name_of_their_kind():
    kinds = [upgrade(it, stats(it, type="Warrior"), model("Warrior")) for it in ("Orc", "Troll")]
    data = as_xml(roster(upgrade("Warband", *kinds)))
    assert [line.name for line in read_export(data, "list").units] == ["Orc", "Troll"]
    assert [one["name"] for one in imported(data)] == ["Orc", "Troll"]


def test_troopers_that_are_upgrades():
    models = imported((LISTS / "troopers-as-upgrades.ros").read_bytes())
    assert health_and_cost(models) == [(2, 20)] + [(1, 15)] * 4


def test_a_hero_with_an_attendant():
    models = imported((LISTS / "hero-with-attendant.ros").read_bytes())
    assert [one["name"] for one in models] == ["Surgeon", "Orderly"]
    assert health_and_cost(models) == [(4, 60), (1, 5)]


@given(st.integers(0, 40))
def test_a_changed_count_keeps_the_leader_and_the_units_cost(count):
    _, *watch = imported(as_xml(WATCH), WATCHMEN=count)
    assert len(watch) == count
    assert [one["name"] for one in watch[:1]] == ["Watch Sergeant"] * bool(count)
    assert sum(one["stats"]["cost"] for one in watch) == pytest.approx(35 * bool(count))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (["Watchmn=3"], 'no unit "Watchmn".*Watchmen'),
        (["3=3"], "from 1 to 2"),
        (["3"], "is no count"),
        (["1=-1"], "is no count"),
        (["1=0", "2=0"], "keep at least one"),
        (["1=5000"], "over 1000"),
    ],
)
def test_a_wrong_count_says_what_to_type(typed, words):
    with pytest.raises(BadInput, match=words):
        read_export(as_xml(WATCH), "list", counts=read_counts(typed))


def forge_list():
    return json.loads((LISTS / "army-forge-list.json").read_text())


def test_an_army_forge_list_gives_its_bases_and_health():
    models = imported(as_json(forge_list()))
    assert [one["base"] for one in models] == [32] + [25] * 5 + [[60, 35]] * 3
    assert health_and_cost(models) == [(3, 55)] + [(1, 20)] * 5 + [(1, 40)] * 3
    assert models[0]["notes"].splitlines() == [
        "Quality 4+",
        "Assumed: move 6in, toughness 4, control 1; Hand Weapon: damage 1, strength 4",
        "Has: Hero, Tough(3)",
    ]


def test_army_forge_upgrades_add_to_cost_and_health():
    army = forge_list() | {"modelCount": 10}
    warden, militia, _ = army["units"]
    prices = [{"unitId": "other", "cost": 5}, {"unitId": warden["id"], "cost": 40}]
    warden["selectedUpgrades"] = [{"option": {"cost": 1, "costs": prices}}]
    warden["loadout"].append({"name": "Beast", "content": [{"name": "Tough", "rating": "3"}]})
    warden |= {"customName": "Åsa", "bases": {"round": "none"}}
    militia["loadout"].append({"name": "Team", "content": [{"name": "Tough", "rating": 3}]})
    made = import_roster(read_export(as_json(army), "list"), RosterOptions(base=50))
    first, second, *_ = made.added["model"]
    assert (first["name"], first["base"], second["base"]) == ("Åsa", 50, 25)
    assert health_and_cost([first, second]) == [(6, 95), (1, 20)]
    assert "counts 10 models" in made.remarks[-1]


def test_army_forges_own_save_file_says_how_to_get_the_whole_list():
    saved = {"gameSystem": "gf", "list": {"units": [{"id": "a1", "selectionId": "b2"}]}}
    with pytest.raises(BadInput, match=r"Army Forge.*api/tts"):
        read_export(as_json(saved), "list")
