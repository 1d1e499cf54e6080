"""Loading a table file with its rule data, and saving the two together."""

import json

import pytest

from table.board.errors import BadInput
from table.rules.games import load_game, restore_game

HEAD = "[board]\nsize = [400, 400]\ncell = 40\n"


def model(id="a", extra=""):
    return f'[[model]]\nid = "{id}"\nside = "red"\ncell = [0, 0]\n{extra}\n'


@pytest.fixture
def load(tmp_path):
    def load(text, **files):
        for name, content in {"table": text, **files}.items():
            (tmp_path / f"{name}.toml").write_text(content, encoding="utf-8")
        return load_game(tmp_path / "table.toml")

    return load


def stats(game, name):
    return game.rule(game.start(), {"do": "look", "model": name}).facts["stats"]


def test_a_profile_fills_in_the_model_and_the_model_overrides_it_stat_by_stat(load):
    game = load(HEAD + model("big", 'profile = "Bone Giant"\nheight = 70\nstats = { move = 9 }'))
    [entry] = game.table.model
    assert (entry.name, entry.base, entry.height) == ("Bone giant", 32, 70)
    assert (stats(game, "big")["move"], stats(game, "big")["attack"]) == (9, 4)
    assert game.start().models[0].size == 3


def test_models_of_one_profile_are_named_by_their_ids(load):
    game = load(HEAD + "".join(model(f"skeleton-{n}", 'profile = "skeleton"') for n in (1, 2)))
    assert [entry.name for entry in game.table.model] == ["Skeleton 1", "Skeleton 2"]


def test_one_side_spelt_two_ways_is_one_side(load):
    game = load(HEAD + model("a") + model("b").replace('"red"', '"Red"'))
    assert {entry.side for entry in game.table.model} == {"red"}


def test_the_table_file_is_laid_over_what_it_includes_and_that_over_the_stock(load):
    book = """
        [house]
        to_hit = 4
        charge = 2
        [[profile]]
        id = "skeleton"
        stats = { move = 5, attack = 1 }
        [[spell]]
        id = "haste"
        cost = 9
    """
    own = '[house]\ncharge = 3\n[[profile]]\nid = "skeleton"\nstats = { move = 7 }\n'
    game = load(
        'include = ["book.toml"]\n' + HEAD + own + model("a", 'profile = "skeleton"'), book=book
    )
    house = game.table.house
    assert (house.to_hit, house.charge, house.cover) == (4, 3, 1)
    assert [stats(game, "a")[name] for name in ("move", "attack", "defence")] == [7, 1, 2]
    assert (game.table.spells["haste"].cost, game.table.spells["haste"].effect) == (9, {})
    assert len(game.table.spells) == 12


def test_a_saved_game_stands_alone(load, tmp_path):
    game = load('include = ["book.toml"]\n' + HEAD + model(), book='[[spell]]\nid = "zap"\n')
    record = json.loads(json.dumps(game.record()))
    (tmp_path / "book.toml").unlink()
    assert restore_game(record).table == game.table
    del record["table"]["house"]["cover"]
    assert restore_game(record).table.house.cover == 1


@pytest.mark.parametrize(
    ("record", "mend"), [({"version": 2, "table": {}}, "newer"), ({"version": 1}, "lost")]
)
def test_a_record_that_cannot_be_read_says_why(record, mend):
    with pytest.raises(BadInput, match=mend):
        restore_game(record)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('rules = "skirmsh"\n' + HEAD, ["line 1", 'did you mean "skirmish"']),
        ("turn = false\n" + HEAD, ['did you mean "turns"']),
        ("version = 2\nnovelty = 1\n" + HEAD, ["update Smart Table"]),
        ("[board]\nsize = [400, 400]\n", ["needs a grid"]),
        (HEAD + model("a", 'profile = "skelton"'), ["line 8", 'did you mean "skeleton"']),
        (HEAD + model("a", "stats = { defense = 1 }"), ["line 8", 'did you mean "defence"']),
        (HEAD + model("a", 'stats = { move = "6in" }'), ["move", "no unit"]),
        ('rules = "open"\n' + HEAD + model("a", 'stats = { move = "6in" }'), ["steps"]),
        (HEAD + model("a", "stats = { health = -1 }"), ["0 or more"]),
        (HEAD + model("a", "stats = { move = nan }"), ["move"]),
        (HEAD + model("a", 'artifacts = ["chalice"]'), ['did you mean "deep-chalice"']),
        (HEAD + '[[spell]]\nid = "x"\nsummon = "ghost"\n', ['spell 1 ("x")', "no profile"]),
        (HEAD + '[[spell]]\nid = "x"\nlevel = 4\n', ["line 6", "3"]),
        (HEAD + '[[spell]]\nid = "x"\narea = [2, 2]\ngroup = 2\n', ["not both"]),
        (HEAD + '[[spell]]\nid = "x"\neffect = { health = 1 }\n', ["`heal`"]),
        (HEAD + '[[spell]]\nid = "x"\n[[spell]]\nid = "x"\n', ["spell 2", "its own"]),
        (HEAD + "[[spell]]\ncost = 1\n", ["id", "missing"]),
        (HEAD + '[spell]\nid = "x"\n', ["[[like this]]"]),
        (HEAD + "[house]\ntuch = 2\n", ['did you mean "touch"']),
        (HEAD + "[options]\ntraits = true\n", ['did you mean "traits_in_play"']),
        ('include = "book.toml"\n' + HEAD, ["include", "list"]),
        ('include = ["absent.toml"]\n' + HEAD, ["absent.toml", "no such file"]),
        ('include = ["book.toml"]\n' + HEAD, ["book.toml, line 3", 'did you mean "cost"']),
    ],
)
def test_a_fault_is_named_with_its_place_and_its_mend(load, text, words):
    with pytest.raises(BadInput) as caught:
        load(text, book='[[spell]]\nid = "zap"\ncots = 1\n')
    assert all(word in str(caught.value) for word in words), caught.value
