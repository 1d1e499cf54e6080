"""Loading a rulebook, and what a mistake in one says."""

import re

import pytest

from table.board.errors import BadInput
from table.board.reading import Document, read_toml
from table.rules.games import game_from, load_game, restore_game
from table.rules.open.rulebook.loading import read_stock_rulebook, stock_rulebooks
from table.rules.scenario import judge
from tests.fuzz.mutating import at_worst_a_message, mutated, seeds
from tests.rules.rulebook.books import action, armed, duel, go
from tests.rules.tables import blue, free, gridded, red
from tests.rules.test_cases import CASES

SQUADS = read_stock_rulebook("squads").text
TABLE = """\
rules = "open"
rulebook = "Mine.TOML"
[board]
size = [900, 900]
[[model]]
id = "a"
side = "red"
at = [100, 100]
stats = { move = "6in", control = 1, toughness = 3, save = "4+" }
[[model.weapons]]
id = "gun"
range = "24in"
attacks = 1
rapid = 0
skill = "3+"
strength = 4
pierce = 0
damage = 1
steady = false
twin = false
[[model]]
id = "b"
side = "blue"
at = [400, 100]
"""


def written(folder, book=SQUADS, table=TABLE, encoding="utf-8"):
    (folder / "Mine.TOML").write_text(book, encoding)
    (path := folder / "table.toml").write_text(table, "utf-8")
    return path


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "place", "advice"),
    [
        ("rounds = 5", "round = 5", "play, round", 'did you mean "rounds"'),
        ('order = "sides"', 'order = "side"', "play, order", 'did you mean "sides"'),
        ('order = "sides"', 'order = "rolled"', "play, order", "needs a roll"),
        ('threat = "1in"', 'threat = "model.engaged"', "play, threat", "comes from this formula"),
        ('hold = "3in"', 'hold = "model.reach"', "play, hold", "not a stat"),
        ("did.run and not did.retreat", "did.rum", '2 ("run"), if', 'did you mean "did.run"'),
        ('phase = "charge"', 'phase = "chrage"', '4 ("charge"), phase', 'did you mean "charge"'),
        ('id = "retreat"', 'id = "fall back"', '3 ("fall back"), id', 'write "fall_back"'),
        ('id = "retreat"', 'id = "Run"', '3 ("Run"), id', "earlier move"),
        ('roll = "2d6"', 'roll = "model.x"', '4 ("charge"), roll', "not a stat"),
        ('most = "model.move"', 'most = "roll"', '1 ("walk"), most', "a move that has a `roll`"),
        ('range = "1in"', 'range = "distance"', '2 ("fight"), range', "only in a stage"),
        ('like = "shoot"', 'like = "shot"', '2 ("fight"), like', 'did you mean "shoot"'),
        ('like = "shoot"', 'like = "fight"', '2 ("fight"), like', "ring"),
        ("hit.successes", "hit.sucesses", '2 ("wound"), count', 'mean "hit.successes"'),
        ("hit.successes", "hti.successes", '2 ("wound"), count', 'did you mean "hit"'),
        ("hit.successes", "save.successes", '2 ("wound"), count', "not thrown yet"),
        ('"hit.successes"', '"hit"', '2 ("wound"), count', "hit.successes"),
        ("weapon.skill", "wepon.skill", '1 ("hit"), need', 'did you mean "weapon"'),
        ("weapon.skill", "natural", '1 ("hit"), need', "only in a stage's `reroll`"),
        ('effect = "damage"', 'effect = "dammage"', '4 ("harm"), effect', 'mean "damage"'),
        ('id = "harm"', 'id = "target"', '4 ("target"), id', "means something else"),
        ("2 * kills", "2 * model.kills", '2 ("slaughter"), points', "about a model"),
    ],
)
def test_a_mistake_names_the_file_the_line_the_key_and_the_mend(tmp_path, old, new, place, advice):
    with pytest.raises(BadInput) as error:
        load_game(written(tmp_path, SQUADS.replace(old, new, 1)))
    assert re.match(
        rf".*Mine.TOML, line {line_of(SQUADS, old)}, .*{re.escape(place)}: ", str(error.value)
    )
    assert advice in str(error.value)


def test_a_mistake_in_the_table_files_own_entry_is_told_of_that_file(tmp_path):
    table = TABLE + '[[score]]\nid = "slaughter"\nwhen = "game"\npoints = "kils"\n'
    where = rf'table.toml, line {line_of(table, "points")}, score 1 \("slaughter"\), points'
    with pytest.raises(BadInput, match=f'{where}.*"kills"'):
        load_game(written(tmp_path, table=table))


@pytest.mark.parametrize(
    ("name", "advice"),
    [("sqauds", 'did you mean "squads"'), ("lost.toml", "no such file"), ("../squads", "no stock")],
)
def test_a_rulebook_that_is_not_there(tmp_path, name, advice):
    with pytest.raises(BadInput, match=advice):
        load_game(written(tmp_path, table=TABLE.replace("Mine.TOML", name)))


@pytest.mark.parametrize("private", ['password = "hunter2"', "hunter2 is my password"])
def test_a_file_that_is_no_rulebook_is_not_quoted(tmp_path, private):
    with pytest.raises(BadInput) as error:
        load_game(written(tmp_path, private))
    assert "hunter2" not in str(error.value)
    assert "password" not in str(error.value)


def test_a_newer_rulebook_says_so(tmp_path):
    with pytest.raises(BadInput, match="update Smart Table"):
        load_game(written(tmp_path, "version = 2\nsomething_new = 1\n" + SQUADS))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rulebook_saved_on_windows_reads_the_same(tmp_path, encoding):
    plain = load_game(written(tmp_path)).record()
    book = SQUADS.replace("\n", "\r\n")
    assert load_game(written(tmp_path, book, encoding=encoding)).record() == plain


def test_a_saved_game_has_its_own_copy(tmp_path):
    record = load_game(written(tmp_path)).record()
    (tmp_path / "Mine.TOML").unlink()
    game = restore_game(record)
    assert list(game.table.actions) == ["shoot", "fight"]
    assert game.turn(game.start()).deploying


def test_the_table_files_entry_takes_the_place_of_the_rulebooks():
    moves = [{"id": "creep", "most": 10}, {"id": "Walk", "most": 20}]
    table = free(red("a", 100, 100), rulebook="Squads", move=moves, play={"rounds": 1}).game.table
    assert list(table.moves) == ["Walk", "run", "retreat", "charge", "creep"]
    assert (table.move[0].phase, table.play.rounds, table.play.order) == (None, 1, "sides")


def warnings_of(path):
    said = []
    load_game(path, said.append)
    return said


def test_a_stat_that_nobody_has_gets_a_warning(tmp_path):
    assert warnings_of(written(tmp_path)) == []
    [slip] = warnings_of(written(tmp_path, table=TABLE.replace("toughness", "tuoghness")))
    assert "Mine.TOML, line" in slip
    assert 'no model has "toughness", so it reads as 0; did you mean "tuoghness"?' in slip
    [lack] = warnings_of(written(tmp_path, table=TABLE.replace("twin = false\n", "")))
    assert 'no weapon has "twin"' in lack


def test_a_trait_or_a_listed_counter_that_a_formula_reads_gets_no_warning(tmp_path):
    book = SQUADS.replace("model.control", "model.very_big + model.pinned")
    table = TABLE + 'traits = ["Very big"]\n[play]\ncounters = ["Pinned"]\n'
    assert warnings_of(written(tmp_path, book, table)) == []


def test_dividing_by_0_in_play_names_the_step_and_the_key(tmp_path):
    book = SQUADS.replace("weapon.skill", "1 / target.armour")
    step = '[[step]]\ndo = "odds"\nmodel = "a"\naction = "shoot"\nweapon = "gun"\ntarget = "b"\n'
    path = written(tmp_path, book, TABLE + step)
    with pytest.raises(BadInput, match=r"step 1: .*Mine.TOML, line \d+, .*need: this divides by 0"):
        list(judge(read_toml(path), tmp_path))


def test_no_state_is_reached_that_the_screens_could_not_show():
    with pytest.raises(BadInput, match="play, threat: this divides by 0"):
        free(red("a", 100, 100), play={"threat": "1 / model.moved"})
    table = free(red("a", 100, 100, grip=1), play={"control": "1 / model.grip"})
    with pytest.raises(BadInput, match="play, control: this divides by 0"):
        table.do("set", "a", stats={"grip": 0})


def test_a_formula_that_fails_is_still_offered_so_that_its_fault_is_told():
    broken = {"id": "walk", "if": "1 / model.moved", "most": "1 / model.moved"}
    table = duel(move=[broken, broken | {"id": "run"}], action=[action(range="1 / model.moved")])
    offered = {offer.step.do for offer in table.game.offers(table.state, None)}
    assert {"move", "declare", "act"} <= offered
    assert table.game.reach(table.state, "a") == ()
    with pytest.raises(BadInput, match="divides by 0"):
        table.do("move", "a", to=[120, 100])


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        ({"unit": "b"}, "unit: a model has this id"),
        ({"unit": "Them"}, "unit: blue has a unit with this id"),
        ({"stats": {"move": "d6"}}, "stats, move: "),
        ({"stats": {"health": "3+"}}, "stats, health: "),
        ({"stats": {"save": "good"}}, "stats, save: .*not a stat"),
        ({"weapons": [{"id": "x", "damage": "2d"}]}, r'weapons 1 \("x"\), damage: '),
        ({"weapons": [{"id": "x"}, {"id": "X"}]}, "an earlier weapon"),
        ({"weapons": [{"id": "x", "template": {"shape": "cone", "length": 9}}]}, "spread: a cone"),
        ({"weapons": [{"id": "x", "template": {"shape": "cirle"}}]}, 'did you mean "circle"'),
    ],
)
def test_a_mistake_in_a_model(model, advice):
    with pytest.raises(BadInput, match=advice):
        free(blue("b", 300, 300) | {"unit": "them"}, red("a", 100, 100) | model)


@pytest.mark.parametrize(
    ("keys", "advice"),
    [({}, "`at` or `cell`"), ({"cell": [1, 1]}, "no grid"), ({"at": [9000, 1]}, "off the board")],
)
def test_a_mistake_in_an_objective(keys, advice):
    with pytest.raises(BadInput, match=advice):
        free(objective=[{"id": "well", **keys}])


def test_on_a_grid_lengths_are_cells_only_with_a_rulebook():
    bow = {"id": "bow", "range": "600ft", "template": {"shape": "circle", "radius": "20ft"}}
    model = armed(red("a", 1, 1, move="25ft", sight="12.5ft"), bow)
    table = gridded(model, rulebook="encounter")
    assert (table.stat("a", "move"), table.stat("a", "sight")) == (5, 2.5)
    [weapon] = table.game.table.model[0].weapons
    assert (weapon.stats["range"], weapon.template.radius) == (120, 4)
    table.ok("set", "a", stats={"move": "40ft", "save": "3+"})
    assert (table.stat("a", "move"), table.stat("a", "save")) == (8, 3)
    assert gridded(red("a", 1, 1, sight="80mm"), play={}).stat("a", "sight") == 2
    assert gridded(red("a", 1, 1, sight="80mm")).stat("a", "sight") == 80


def test_with_no_rulebook_units_and_weapons_change_no_ruling():
    table = free(armed(red("a", 100, 100, luck="D3"), {"id": "axe"}, unit="band"))
    assert table.stat("a", "luck") == "D3"
    assert "threatened_by" not in table.look("a")
    assert "leaves" not in table.ok("move", "a", to=[200, 100])
    assert table.ok("next-turn") == {}
    assert [unit.name for unit in table.game.units(table.state)] == ["Band"]


@pytest.mark.parametrize(
    ("stages", "advice"),
    [
        ([{"id": "s", "count": 99999}], "at most 1000"),
        ([{"id": "s", "count": 20, "roll": "100d6"}], "at most 1000 dice"),
        (
            [{"id": f"s{n}", "count": 1000, "roll": "min(" + "1," * 400 + "1)"} for n in range(9)],
            "too much to work out",
        ),
    ],
)
def test_a_huge_action_is_refused(stages, advice):
    with pytest.raises(BadInput, match=advice):
        go(duel(*stages))


@pytest.mark.parametrize("roll", ["100d1000", "100d20kh50", "50d20!"])
def test_odds_that_would_take_long_are_refused_but_the_attack_is_not(roll):
    table = duel({"id": "s", "roll": roll, "effect": "carry"})
    assert go(table, do="odds").refused == "too-many-dice"
    assert table.game.rule(
        table.state, {"do": "act", "model": "a", "action": "go", "target": "foes"}
    ).dice


def test_a_damaged_rulebook_gets_nothing_worse_than_a_message(tmp_path):
    cases = [read_toml(path).data for path in CASES if path.name.startswith("rulebook-")]
    books = {name: read_stock_rulebook(name).data for name in stock_rulebooks()}
    rulings = 0
    for chance in seeds(60):
        case = chance.choice(cases)
        book = mutated(books[case["rulebook"]], chance, list(books.values()))
        data = {key: value for key, value in case.items() if key != "rulebook"} | book
        with at_worst_a_message(data):
            game = game_from(document := Document("table", data), tmp_path)
            game.offers(state := game.start(), None), game.zones(state), game.units(state)
            rulings += sum(1 for _ in judge(document, tmp_path))
    assert rulings


def test_a_threat_that_reaches_a_whole_crowd_is_refused():
    crowd = [(red, blue)[n % 2](f"m{n}", 30 + n % 20 * 40, 30 + n // 20 * 40) for n in range(200)]
    assert free(*crowd, play={"threat": "1in"}).look("m0")["threatened_by"] == ["m1"]
    with pytest.raises(BadInput, match="play, threat: this makes over 10,000 threats"):
        free(*crowd, play={"threat": "100in"})
