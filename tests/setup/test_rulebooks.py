"""The guide, on a table with a rulebook: its forces, units and objectives."""

import tomllib
from pathlib import Path

import pytest

from table.board.errors import BadInput
from table.rules.games import load_game
from table.rules.open.rulebook.loading import read_stock_rulebook, stock_rulebooks
from table.rules.starter import starter_file
from table.setup.guide.confirming import NeedsConfirming
from tests.exchange.exports import MUSKETEERS, as_json

ARMY = as_json(MUSKETEERS)
BY_HAND = """\
rules = "open"
rulebook = "mine.toml"  # ours

[board]
size = [800, 800]
cell = 40

[[objective]]
id = "well"
cell = [4, 4]

[[profile]]
id = "slinger"
stats = { move = "160mm", luck = "D3" }
weapons = [{ id = "sling", range = 10, damage = "2d6+1" }]

[[model]]
id = "a"
side = "red"
unit = "slings"
profile = "slinger"

[[model]]
id = "b"
side = "red"
unit = "slings"
profile = "slinger"
"""


@pytest.fixture
def squads(host):
    host.do("open")
    host.do("rulebook", name="squads")
    return host


@pytest.fixture
def by_hand(host):
    (host.folder / "mine.toml").write_text(read_stock_rulebook("squads").text, "utf-8")
    (host.folder / "table.toml").write_text(BY_HAND, "utf-8")
    host.do("open", path=str(host.folder / "table.toml"))
    return host


def units(host):
    return {unit["name"]: len(unit["models"]) for unit in host.view("models")["units"]}


def cards(table):
    keys = {"side", "unit", "stats", "dice_stats", "weapons", "notes"}
    return [model.model_dump(include=keys) for model in table.model]


@pytest.mark.parametrize("rulebook", stock_rulebooks())
def test_a_stock_rulebook_with_its_forces_is_the_table_that_new_writes(host, rulebook):
    host.do("open")
    host.do("rulebook", name=rulebook)
    host.do("scenario", id=host.view()["scenario"], terrain=True)
    for side, force in zip(("red", "blue"), host.view("models")["forces"], strict=True):
        host.do("force", side=side, id=force["id"])
    assert host.view()["warnings"] == []
    host.do("save")
    (path := host.folder / "new.toml").write_text(starter_file("open", rulebook=rulebook), "utf-8")
    made, new = load_game(host.path).table, load_game(path).table
    assert made.turns
    assert (made.model, made.objective, made.board) == (new.model, new.objective, new.board)


def test_another_rulebook_asks_for_the_stock_forces_and_brings_its_own_board(squads):
    squads.do("force", side="red", id="wardens")
    squads.do("force", side="blue", id="wardens")
    assert units(squads) == {"Rifles": 6, "Gunners": 2, "Blue rifles": 6, "Blue gunners": 2}
    first = squads.session.draft.data
    with pytest.raises(NeedsConfirming, match="pick them again"):
        squads.do("rulebook", name="encounter")
    squads.do("rulebook", name="encounter", sure=True)
    table = squads.table
    assert (table.board.cell, table.objective, table.profile) == (25.4, (), ())
    with pytest.raises(BadInput, match="need a grid"):
        squads.do("board", cell=None)
    squads.do("rulebook", name="squads")
    assert (squads.table.board.cell, len(squads.table.objective)) == (None, 3)
    squads.do("undo")
    squads.do("undo")
    assert squads.session.draft.data == first


def test_one_rulebooks_terrain_gives_way_to_the_nexts(squads):
    squads.do("scenario", id="crossroads", terrain=True)
    first = squads.table
    for rulebook, scenario in (("encounter", "hall"), ("squads", "crossroads")):
        with pytest.raises(NeedsConfirming, match="pieces of terrain"):
            squads.do("rulebook", name=rulebook)
        squads.do("rulebook", name=rulebook, sure=True)
        assert squads.table.terrain == ()
        squads.do("scenario", id=scenario, terrain=True)
    assert (squads.table.terrain, squads.table.board) == (first.terrain, first.board)


def test_a_file_with_no_turns_gets_the_rulebooks_and_its_ranks_become_units(host):
    (path := host.folder / "table.toml").write_text(starter_file("open"), "utf-8")
    host.do("open", path=str(path))
    host.do("rulebook", name="squads")
    assert host.table.turns
    assert [len(ids) for ids in host.table.units.values()] == [1, 4, 1, 4]
    host.do("rulebook", name="encounter")
    assert len(host.table.units) == 10


def test_a_list_is_the_same_before_the_rulebook_or_after_and_through_another_game(squads):
    for side in ("red", "blue"):
        remarks = squads.import_list(ARMY, side)
    assert any(remark.startswith("Assumed") for remark in remarks)
    first = cards(squads.table)
    assert units(squads) == {"Musketeers": 5, "Blue Musketeers": 5}
    for edit, keys in (("board", {"cell": 38.1}), ("game", {"rules": "skirmish"})):
        squads.do(edit, **keys)
    squads.do("game", rules="open")
    squads.do("board", cell=None)
    squads.do("rulebook", name="squads")
    assert cards(squads.table) == first
    assert [one.id for one in squads.table.profile] == ["musketeer"]


def test_a_unit_is_renamed_joined_split_and_moved_to_the_other_side(squads):
    squads.import_list(ARMY, "red")
    squads.do("keep-model", id="ensign", unit=True, side="red", name="Ensign")
    assert units(squads) == {"Ensign unit": 5}
    squads.do("keep-model", id="ensign", unit=True, side="red", name="Guard")
    squads.do("keep-model", id="ensign", side="red", name="Åsa")
    assert [one.name for one in squads.table.model[:2]] == ["Åsa", "Musketeer 1"]
    squads.do("keep-model", side="red", name="guard", count=1, profile="gunner")
    squads.do("keep-model", side="blue", name="Guard", count=2)
    assert sorted(units(squads).values()) == [2, 6]
    squads.do("keep-model", id="musketeer-4", side="blue")
    squads.do("place-model", id="ensign", unit=True, at=[100, 100])
    squads.do("split-unit", id="ensign")
    squads.do("keep-model", id="ensign", unit=True, side="blue")
    table = squads.table
    assert len(table.units) == 4 and sum(map(len, table.units.values())) == 8
    assert [one.id for one in table.entries["musketeer-4"].weapons] == ["musket", "close-combat"]
    assert any("cannon" in one.arms for one in table.model)


def test_a_profile_takes_the_place_of_a_models_own_weapons_only_if_the_player_agrees(squads):
    squads.import_list(ARMY, "red")
    with pytest.raises(NeedsConfirming, match="own stats and weapons"):
        squads.do("keep-model", id="ensign", side="red", profile="boss")
    squads.do("keep-model", id="ensign", side="red", profile="boss", sure=True)
    ensign = squads.table.entries["ensign"]
    assert (list(ensign.arms), ensign.stats["toughness"]) == (["pistol", "axe"], 4)


@pytest.mark.parametrize("cell", [None, 25.4])
@pytest.mark.parametrize("at", [[13, 13], [457, 457], [560, 290]])
def test_one_tap_stands_a_unit_in_coherency_and_clear_of_terrain(squads, at, cell):
    squads.do("scenario", id="crossroads", terrain=True)
    squads.do("board", cell=cell)
    squads.import_list(ARMY, "red")
    squads.do("place-model", id="ensign", unit=True, at=at)
    view = squads.view("models")
    assert all(model["at"] and model["z"] == 0 for model in view["models"])
    assert view["standing_troubles"] == []
    squads.do("save")
    game = load_game(squads.path)
    assert game.rule(game.start(), {"do": "status"}).facts["strays"] == []


def test_a_saved_force_brings_its_units_and_weapons_to_another_table(squads):
    for side in ("red", "blue"):
        squads.import_list(ARMY, side)
    first = cards(squads.table)[:5]
    squads.do("save-force", side="blue", name="Guard")
    squads.do("open")
    squads.do("force", side="red", id="open: guard", saved=True)
    assert cards(squads.table) == first


def test_objectives_go_with_the_board_until_they_are_moved(squads):
    squads.do("move-spot", id="west", at=[100, 700])
    squads.do("add-objective")
    squads.do("remove-objective", id="east")
    squads.do("board", size=[1200, 800])
    spots = {spot["id"]: spot["at"] for spot in squads.view()["spots"]}
    assert spots == {"west": (100, 700), "centre": (600, 400), "objective-1": (228.6, 457.2)}
    with pytest.raises(NeedsConfirming, match="West would be off the board"):
        squads.do("board", size=[600, 600])
    with pytest.raises(NeedsConfirming, match="own objective"):
        squads.do("game", rules="skirmish")
    squads.do("rulebook", name=None)
    assert len(squads.table.objective) == 3


def test_a_file_written_by_hand_keeps_its_lengths_and_dice_without_its_grid(by_hand):
    by_hand.do("board", cell=None)
    by_hand.do("heights", on=True)
    by_hand.do("keep-model", id="a", unit=True, side="blue", stats={"health": 3})
    by_hand.do("save")
    assert 'rulebook = "mine.toml"  # ours' in by_hand.path.read_text("utf-8")
    table = load_game(by_hand.path).table
    model = table.entries["b"]
    assert (model.stats, model.dice_stats) == ({"move": 160, "health": 3}, {"luck": "D3"})
    assert (model.unit, model.weapons[0].stats["range"]) == ("slings", 400)
    assert table.objective[0].at == (180, 180)


def test_another_game_asks_before_it_drops_the_path_and_gives_the_cards_back(by_hand):
    first = cards(by_hand.table)
    with pytest.raises(NeedsConfirming, match=r"own rulebook.*leave theirs behind"):
        by_hand.do("game", rules="skirmish")
    by_hand.do("game", rules="skirmish", sure=True)
    by_hand.do("game", rules="open")
    by_hand.do("rulebook", name="mine.toml")
    assert cards(by_hand.table) == first


def test_a_copy_is_still_found_by_a_table_that_is_saved_elsewhere_and_after_an_undo(squads):
    squads.do("force", side="red", id="wardens")
    squads.do("copy-rulebook")
    copy = Path(squads.view()["rulebook"]["file"])
    copy.write_text(copy.read_text("utf-8").replace("rounds = 5", "rounds = 2"), "utf-8")
    squads.do("force", side="blue", id="raiders")
    squads.do("save", path=str(squads.folder / "elsewhere.toml"))
    squads.do("undo")
    squads.restart()
    assert Path(tomllib.loads(squads.path.read_text("utf-8"))["rulebook"]) == copy
    assert (squads.table.play.rounds, len(squads.table.model)) == (2, 8)
    squads.do("rulebook", name="squads")
    squads.do("copy-rulebook")
    assert "rounds = 2" in copy.read_text("utf-8") and squads.table.play.rounds == 5


def test_a_wrong_rulebook_is_refused_and_one_that_breaks_can_be_left(by_hand):
    with pytest.raises(BadInput, match=r"absent\.toml: there is no such file"):
        by_hand.do("rulebook", name='"absent.toml"')
    (by_hand.folder / "mine.toml").write_text("[play]\nrond = 1", "utf-8")
    with pytest.raises(BadInput, match=r'mine\.toml, line 2.*did you mean "rounds"'):
        by_hand.do("add-objective")
    by_hand.do("rulebook", name="squads")
    assert by_hand.table.play.rounds == 5


@pytest.mark.gate
def test_miniatures_that_the_camera_finds_become_units_that_can_fight(host):
    host.film()
    host.do("rulebook", name="squads")
    host.searched("models")
    host.do("add-found")
    assert host.table.model and all("rifle" in model.arms for model in host.table.model)
    first = host.table.model[0]
    host.do("toggle-miniature", id=first.id, at=host.tapped([(380, 60)])[0])
    assert len(host.table.units[host.table.unit_of[first.id]]) > 1
