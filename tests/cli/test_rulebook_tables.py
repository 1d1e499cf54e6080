"""`new` and `import`, for a table with a rulebook."""

import json
import tomllib
from itertools import product

import pytest

from table.board.errors import BadInput
from table.rules.games import load_game
from table.rules.open.rulebook.loading import read_stock_rulebook, stock_rulebooks
from table.rules.starter import starter_file, starters
from table.rules.terrain.placement import has_room
from tests.cli.in_process import invoke
from tests.exchange.exports import MUSKETEERS, as_xml

SAMPLES = [
    "grey-knights.rosz",
    "heroes-with-attendants.ros",
    "kill-team-marines.ros",
    "new-recruit-daemons.rosz",
    "new-recruit-ghouls.json",
    "warcry-vanguard.rosz",
]


@pytest.fixture
def army(tmp_path):
    (path := tmp_path / "army.ros").write_bytes(as_xml(MUSKETEERS))
    return path


@pytest.mark.parametrize("rulebook", stock_rulebooks())
def test_a_stock_rulebooks_tables_give_no_warning_and_have_turns(tmp_path, rulebook):
    for scenario in starters("open", rulebook).scenario:
        path, warnings = tmp_path / f"{scenario.id}.toml", []
        invoke("new", path, "--rulebook", rulebook.upper(), "--scenario", scenario.id)
        game = load_game(path, warnings.append)
        assert (warnings, game.table.turns, game.table.rulebook) == ([], True, rulebook)
        assert game.rule(game.start(), {"do": "status"}).facts["strays"] == []
    assert f"--rulebook {rulebook}: " in invoke("new", "--list").stdout


@pytest.mark.parametrize("rulebook", stock_rulebooks())
def test_any_two_of_its_forces_have_room(tmp_path, rulebook):
    for forces in product([one.id for one in starters("open", rulebook).force], repeat=2):
        path = tmp_path / "table.toml"
        path.write_text(starter_file("open", None, forces, rulebook=rulebook), "utf-8")
        game = load_game(path)
        scene = game.scene(game.start())
        assert all(has_room(scene, model) for model in scene.state.models)


@pytest.mark.parametrize("rulebook", stock_rulebooks())
def test_a_copy_is_beside_the_table_and_serves_other_tables(tmp_path, monkeypatch, rulebook):
    monkeypatch.chdir(tmp_path)
    (club := tmp_path / "club").mkdir()
    invoke("new", "club/one.toml", "--rulebook", rulebook, "--copy-rulebook", "mine")
    assert (club / "mine.toml").read_text("utf-8") == read_stock_rulebook(rulebook).text
    invoke("new", "club/two.toml", "--rulebook", "mine.toml")
    invoke("new", "club/three.toml", "--rulebook", "club/mine.toml")
    invoke("new", "four.toml", "--rulebook", "club/mine.toml")
    first = (club / "one.toml").read_text("utf-8")
    assert tomllib.loads(first)["rulebook"] == "mine.toml"
    assert {(club / f"{name}.toml").read_text("utf-8") for name in ("two", "three")} == {first}
    assert load_game(tmp_path / "four.toml").table.model == load_game(club / "one.toml").table.model


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--rulebook squad", 'did you mean "squads"'),
        ("--rulebook absent.toml", "absent.toml: there is no such file"),
        ("--rulebook taken.toml", "no rulebook"),
        ("--rulebook squads --rules duel", "leave out --rules"),
        ("--rulebook squads --force heroes", "there is no force"),
        ("--copy-rulebook mine.toml", "give --rulebook encounter or squads"),
        ("--rulebook squads --copy-rulebook taken.toml", "taken.toml: it exists already"),
        ("--rulebook squads --copy-rulebook new.toml", "that is the table file"),
        ("--rulebook squads --copy-rulebook absent/mine.toml", "cannot write"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, monkeypatch, options, words):
    (folder := tmp_path / "games").mkdir()
    monkeypatch.chdir(folder)
    (folder / "taken.toml").write_text("mine = 1", "utf-8")
    with pytest.raises(BadInput, match=words):
        invoke("new", "new.toml", *options.split())
    assert [path.read_text("utf-8") for path in folder.iterdir()] == ["mine = 1"]


def test_the_same_list_again_and_again_gives_distinct_units_and_one_profile(tmp_path, army):
    invoke("new", table := tmp_path / "table.toml", "--rulebook", "squads")
    for options in ("red --replace", "blue --replace", "red", "blue --replace"):
        invoke("import", army, "--into", table, "--base", "25", "--side", *options.split())
    made = load_game(table).table
    units = {name: len(ids) for name, ids in made.units.items()}
    assert units == {"Musketeers": 5, "Musketeers (2)": 5, "Blue Musketeers": 5}
    assert [one.id for one in made.profile] == ["musketeer"]


def test_an_imported_unit_shoots(tmp_path, army):
    table = tmp_path / "table.toml"
    table.write_text(
        'rules = "open"\nrulebook = "squads"\nturns = false\n[board]\nsize = [900, 900]\n', "utf-8"
    )
    for _ in "ab":
        invoke("import", army, "--into", table, "--base", "25")
    steps = [
        {"do": "place", "model": model.id, "to": [100 + number % 5 * 40, 100 + number // 5 * 200]}
        for number, model in enumerate(load_game(table).table.model)
    ]
    # Four muskets at half range: 8 shots, 3 hit on 4+, 2 wound on 3+, and only the 6 saves.
    dice = [4, 5, 6, 1, 2, 3, 3, 3, 2, 3, 4, 5, 6]
    shot = {"action": "shoot", "weapon": "musket", "target": "Blue Musketeers", "dice": dice}
    steps.append({"do": "act", "unit": "Musketeers"} | shot)
    with table.open("a", encoding="utf-8") as file:
        for step in steps:
            file.write(
                "\n[[step]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in step.items())
            )
    ruling = json.loads(invoke("judge", table, "--json").stdout.splitlines()[-1])
    assert (len(ruling["attackers"]), ruling["killed"]) == (4, ["blue-musketeer-4"])


@pytest.mark.parametrize("name", SAMPLES)
def test_each_real_rosters_models_can_fight_and_all_but_scenery_can_move(shared, tmp_path, name):
    invoke("new", path := tmp_path / "table.toml", "--rulebook", "squads")
    options = "--side", "red", "--replace", "--base", "25"
    invoke("import", shared / "samples" / name, "--into", path, *options)
    for model in load_game(path).table.model:
        assert model.stats.get("move", 0) >= 100 or "Move -" in model.notes
        assert model.stats["toughness"] >= 3 and 2 <= model.stats["save"] <= 7
        assert any("range" not in weapon.stats for weapon in model.weapons)
        for weapon in model.weapons:
            assert 2 <= weapon.stats["skill"] <= 5 and 2 <= weapon.stats["strength"] <= 8
            assert weapon.stats["attacks"] and weapon.stats["damage"]
            assert 0 <= weapon.stats.get("pierce", 0) <= 4
