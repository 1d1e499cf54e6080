"""A unit's move is one move, its identical models are anybody, and lifting chooses its dead."""

import math
import random

import pytest

from table.board.sightings import Doubt, Look, ModelSighting, Vanished
from table.game.storage.history import History, play_all
from table.game.storage.journal import Journal
from table.game.views.replay import Replay
from table.rules.step_data import StepData
from tests.game.as_json import log_json
from web_ui.report.page import battle_report

UNITS = {
    "rifles": (
        "red",
        {"sergeant": (60, 100)} | {f"r{n}": (60 + 40 * n, 100) for n in (1, 2, 3, 4)},
    ),
    "scouts": ("red", {"s1": (500, 100), "s2": (540, 100)}),
    "mob": ("blue", {"boss": (60, 400)} | {f"m{n}": (60 + 40 * n, 400) for n in range(1, 7)}),
}
START = {model: at for _, places in UNITS.values() for model, at in places.items()}
RIFLES, MOB = list(UNITS["rifles"][1]), list(UNITS["mob"][1])
TABLE = """
rules = "open"
rulebook = "squads"
board = { size = [800, 800], unit = "mm" }
camera = { height = 1000, corners = [[0, 700], [700, 700], [700, 0], [0, 0]] }

[[profile]]
id = "trooper"
stats = { move = 150, toughness = 3 }
weapons = [{ id = "rifle", range = 600, attacks = 1, skill = "4+", strength = 3, damage = 1 }]
""" + "".join(
    f"""
[[model]]
id = "{model}"
side = "{side}"
unit = "{unit}"
profile = "trooper"
at = {list(at)}
stats.health = {2 if model in ("sergeant", "boss") or unit == "scouts" else 1}
"""
    for unit, (side, places) in UNITS.items()
    for model, at in places.items()
)


@pytest.fixture
def table(sit):
    table = sit(TABLE)
    assert table.do("begin")["ok"]
    return table


@pytest.fixture
def shot(table):
    """The rifles have killed three of the mob, who all still stand."""
    table.do("next-phase")
    assert sorted(shoot(table, 3)["killed"]) == ["m4", "m5", "m6"]
    return table


def shoot(table, kills):
    dice = [4] * kills + [1] * (5 - kills) + [4] * kills + [1] * kills
    return table.do("act", unit="rifles", action="shoot", weapon="rifle", target="mob", dice=dice)


def ahead(models, by):
    return {model: (START[model][0], START[model][1] + by) for model in models}


def lines(table):
    """The log since the game began."""
    log = log_json(table.live)
    return log[[ruling["do"] for ruling in log].index("begin") + 1 :]


def words(table):
    return [ruling["text"] for ruling in lines(table)]


def places(table, models):
    return [table.model(model).at for model in models]


def dead(table):
    return [model.id for model in table.view.models if not model.alive]


def chores(table):
    return [chore.text for chore in table.view.chores]


def look(table, **keys):
    models = tuple(ModelSighting(model, at) for model, at in table.places.items() if at)
    table.live.receive_look(Look(**{"steady": True, "models": models} | keys))
    assert table.view.troubles == ()


def story(table):
    with Journal(table.path, write=False) as journal:
        return [ruling.text for ruling in Replay(journal).rulings()][1:]


def test_a_unit_moved_model_by_model_is_one_line_and_one_undo(table):
    for model, by in zip(RIFLES, (100, 110, 140, 120, 100), strict=True):
        table.put(**ahead([model], by))
    [line] = lines(table)
    assert line["text"] == "Rifles move: 5 models, up to 140 mm."
    assert (line["unit"], line["models"], len(line["moves"])) == ("rifles", RIFLES, 5)
    assert story(table) == words(table)
    with Journal(table.path, write=False) as journal:
        assert battle_report(Replay(journal)).count('class="route"') == 5
    moved = places(table, RIFLES)
    assert table.do("undo")["text"] == f"Undone: {line['text']}"
    assert places(table, RIFLES) == [START[model] for model in RIFLES]
    assert len(table.chores) == 5
    table.do("redo")
    assert (places(table, RIFLES), table.chores) == (moved, {})


def test_the_line_tells_of_strays_and_threats(table):
    table.put(**ahead(RIFLES, 140))
    table.do("next-turn")
    table.do("declare", unit="mob", move="walk")
    table.put(**ahead(MOB[:-1], -120))
    assert words(table)[-1] == (
        "Mob moves: 6 models, up to 120 mm. M6 is left a stray. They enter the threat of Rifles."
    )
    table.put(**ahead(["m6"], -120))
    assert "stray" not in words(table)[-1]
    table.do("next-turn")
    table.do("declare", unit="rifles", move="retreat")
    table.put(**ahead(RIFLES, 40))
    assert words(table)[-1].endswith("They leave the threat of Mob.")


def test_a_model_that_is_touched_again_or_put_back_changes_the_same_line(table):
    table.put(**ahead(RIFLES[:3], 140))
    table.put(**ahead(["r1"], 149))
    assert words(table) == ["Rifles move: 3 models, up to 149 mm. R3 and R4 are left strays."]
    table.put(r1=START["r1"])
    [line] = lines(table)
    assert line["models"] == ["sergeant", "r2"]
    table.put(r2=START["r2"], sergeant=START["sergeant"])
    assert story(table) == []
    assert (places(table, RIFLES), table.chores) == ([START[model] for model in RIFLES], {})


def test_an_illegal_move_is_refused_by_itself_and_may_be_mended_or_overruled(table):
    table.put(**ahead(RIFLES[:3], 100) | ahead(["r3", "r4"], 200))
    assert [line.get("refused") for line in lines(table)] == [None, "too-far", "too-far"]
    assert list(table.chores) == ["r3", "r4"]
    table.put(**ahead(["r3"], 100))
    answer = table.do("overrule", model="r4")
    assert (answer["models"], answer["waived"], answer["stands"]) == (RIFLES, ["too-far"], True)
    assert ([line["ok"] for line in lines(table)], table.chores) == ([False, False, True], {})


def test_two_units_that_are_moved_by_turns_have_a_line_and_an_undo_each(table):
    for model in ("r1", "s1", "r2", "s2", "r3"):
        table.put(**ahead([model], 30))
    scouts, rifles = "Scouts move: 2 models, up to 30 mm.", "Rifles move: 3 models, up to 30 mm."
    assert words(table) == story(table) == [scouts, rifles]
    assert [table.do("undo")["text"] for _ in "12"] == [f"Undone: {rifles}", f"Undone: {scouts}"]
    assert places(table, START) == list(START.values())


def test_a_move_goes_on_after_a_restart_and_is_struck_out_whole(table):
    table.put(**ahead(RIFLES[:2], 30))
    table.reopen()
    table.put()
    table.put(**ahead(RIFLES[2:], 30))
    [line] = lines(table)
    table.put(**ahead(["s1", "s2"], 30))
    table.do("overrule", ruling=line["number"])
    assert list(table.chores) == RIFLES
    table.put(**ahead(["r1", "r2"], 15))
    assert story(table) == [
        "Scouts move: 2 models, up to 30 mm.",
        "Rifles move: 2 models, up to 15 mm.",
    ]
    assert table.do("undo")["ok"]
    assert table.do("undo")["text"].startswith("Undone: Overruled")


def test_a_correction_tells_a_units_move_again_as_one_line(table):
    run = table.do("declare", unit="rifles", move="run", dice=[6])
    table.put(**ahead(RIFLES, 200))
    step = StepData(do="correct", ruling=run["number"], dice=[1])
    [foreseen] = table.live.preview(step).correction.later
    correction = table.do(**step)
    assert len(correction["affects"]) == 1
    [_, move] = story(table)
    assert move.startswith("Rifles move: 5 models, up to 200 mm.")
    assert foreseen.now == move
    assert lines(table)[-2]["waived"] == ["too-far"]


def test_a_unit_with_no_turns_and_no_rulebook_moves_as_one_too(sit):
    table = sit(TABLE.replace('rulebook = "squads"', "turns = false"))
    for model in RIFLES:
        table.put(**ahead([model], 100))
    assert [one.text for one in table.live.log()][1:] == ["Rifles move: 5 models, up to 100 mm."]


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize("lifted", [True, False])
def test_identical_models_are_matched_to_places_so_that_the_move_is_legal(table, at_once, lifted):
    ends = ahead(RIFLES[1:], 148)
    muddled = dict(zip(ends, reversed(ends.values()), strict=True))
    if lifted:
        table.put(**dict.fromkeys(ends))
    for some in [muddled] if at_once else [dict([one]) for one in muddled.items()]:
        table.put(**some)
    assert (places(table, ends), table.chores, dead(table)) == (list(ends.values()), {}, [])
    assert [line["models"] for line in lines(table) if line["ok"]] == [RIFLES[1:]]
    table.reopen()
    assert table.put() == []
    table.put(r1=(220, 200))
    assert (table.model("r4").at, table.chores) == ((220, 200), {})


def test_no_matching_lets_a_leader_stand_for_a_trooper(table):
    table.put(sergeant=(220, 248), r4=(60, 248))
    assert [line["refused"] for line in lines(table)] == ["too-far"] * 2


def test_a_refusal_waits_while_a_hand_may_hold_more_of_the_unit(table):
    table.places["r1"] = 220, 248
    for _ in range(2):
        look(table, steady=False)
    assert (lines(table), table.chores) == ([], {})
    table.put(r4=(100, 248))
    [line] = lines(table)
    assert line["models"] == ["r1", "r4"]


def test_a_model_may_be_put_down_where_another_of_those_lifted_stood(table):
    table.put(sergeant=None, r1=None)
    table.put(sergeant=START["r1"])
    table.put(r1=(100, 140))
    assert words(table) == ["Rifles move: 2 models, up to 40 mm."]
    assert (dead(table), table.chores) == ([], {})


def test_a_lifted_model_that_is_put_down_too_far_off_does_not_just_come_back(table):
    table.put(r1=None)
    assert table.put(r1=(100, 300))[-1]["refused"] == "too-far"
    assert (dead(table), table.chores["r1"].belongs) == ([], START["r1"])


def test_after_an_undo_any_identical_miniature_may_go_on_any_marked_spot(table):
    table.put(**ahead(RIFLES[1:], 100))
    table.do("undo")
    for miniature, spot in zip(RIFLES[1:], ("r3", "r1", "r4", "r2"), strict=True):
        assert table.put(**{miniature: (START[spot][0] + 7, 100)}) == []
    assert table.chores == {}


@pytest.mark.parametrize(
    ("candidates", "asked"),
    [
        (("r1", "r2", "r3"), None),
        (("r1", "r2", "sergeant"), ("R1", "Sergeant")),
        (("r1", "s1"), ("R1", "S1")),
    ],
)
def test_the_table_asks_who_a_miniature_is_only_if_it_matters(table, candidates, asked):
    look(table, doubts=(Doubt("key", START["r1"], candidates),))
    assert [question.options for question in table.view.questions] == [asked] * bool(asked)


def test_a_wound_tells_two_models_apart_but_raises_no_old_doubt(table):
    look(table, doubts=(Doubt("old", START["s1"], ("s1", "s2")),))
    table.do("wound", model="s1")
    assert table.view.questions == ()
    look(table, doubts=(Doubt("new", START["s1"], ("s1", "s2")),))
    assert [question.options for question in table.view.questions] == [("S1", "S2")]


@pytest.mark.parametrize("lifts", [[["m1", "m2", "m5"]], [["m1"], ["m4"], ["m2"]], [MOB[4:]]])
def test_whichever_models_are_lifted_are_the_dead_and_one_undo_takes_back_the_shot(shot, lifts):
    lifted = []
    for some in lifts:
        assert chores(shot) == [f"Take any {3 - len(lifted)} of Mob off the board."]
        shot.put(**dict.fromkeys(some))
        lifted += some
    assert (dead(shot), chores(shot)) == (sorted(lifted), [])
    shot.do("undo")
    assert (dead(shot), list(shot.chores)) == ([], sorted(lifted))
    shot.do("redo")
    assert (dead(shot), chores(shot)) == (sorted(lifted), [])


@pytest.mark.parametrize("back", ["m1", "m3", "m6"])
def test_a_fourth_is_a_casualty_too_until_any_of_the_four_is_put_back(shot, back):
    shot.put(m1=None, m2=None, m6=None)
    assert [ruling["do"] for ruling in shot.put(m3=None)] == ["remove"]
    shot.put(**{back: START[back]})
    assert (dead(shot), chores(shot)) == (sorted({"m1", "m2", "m3", "m6"} - {back}), [])


@pytest.mark.parametrize("back", ["boss", "m6"])
def test_a_player_may_put_a_casualty_back_and_take_another(shot, back):
    shot.put(boss=None, m1=None, m6=None)
    shot.put(**{back: (START[back][0], 407)})
    assert chores(shot) == ["Take any 1 of Mob off the board."]
    shot.put(m2=None)
    assert (dead(shot), chores(shot)) == (sorted({"boss", "m1", "m2", "m6"} - {back}), [])
    assert shot.model(back).stats["health"] == (2 if back == "boss" else 1)
    shot.do("undo")
    assert dead(shot) == []


def test_it_does_not_matter_which_casualty_the_camera_takes_a_miniature_for(shot):
    shot.put(m4=None, m5=None, m6=None)
    shot.places["m4"] = START["m6"]
    look(shot, doubts=(Doubt("key", START["m6"], ("m4", "m5", "m6")),))
    assert shot.view.questions == ()
    shot.put(m1=None)
    assert (dead(shot), chores(shot)) == (["m1", "m4", "m5"], [])


def test_a_dead_model_that_is_nudged_has_not_come_back_unless_the_players_say_so(shot):
    assert shot.put(m6=(300, 420)) == []
    assert chores(shot) == ["Take any 3 of Mob off the board."]
    shot.do("overrule", model="m6")
    assert (dead(shot), chores(shot)) == (["m4", "m5"], ["Take any 2 of Mob off the board."])


def test_casualties_may_be_chosen_late_and_stay_chosen(shot):
    shot.do("next-phase")
    shot.reopen()
    shot.put()
    shot.put(m1=None, m2=None, m3=None)
    shot.do("undo")
    assert (shot.view.turn.phase, dead(shot), chores(shot)) == ("shoot", MOB[1:4], [])


def test_a_shot_that_is_corrected_or_made_again_keeps_to_those_that_were_lifted(shot):
    number = lines(shot)[-1]["number"]
    shot.put(m1=None, m2=None, m3=None)
    assert shot.do("correct", ruling=number, dice=[4, 4, 1, 1, 1, 4, 4, 1, 1])["ok"]
    assert len(dead(shot)) == 2
    assert sorted([*dead(shot), *shot.chores]) == MOB[1:4]
    shot.do("undo")
    shot.do("undo")
    shoot(shot, 3)
    assert (dead(shot), chores(shot)) == (MOB[1:4], [])


def test_only_a_model_beyond_the_casualties_may_be_hiding(shot):
    shot.places |= dict.fromkeys(MOB[:4])
    look(shot, vanished=tuple(Vanished(model, 30.0) for model in MOB[:3]))
    assert (len(dead(shot)), len(shot.view.questions)) == (3, 1)
    assert "m3" in dead(shot)


def test_a_player_may_say_that_the_casualties_are_off(shot):
    shot.do("chore-done", chore=shot.view.chores[0].key)
    assert chores(shot) == []
    assert [ruling["do"] for ruling in shot.put(m1=None)] == ["remove"]


def fumble(table, dice):
    """One thing that a player might do, sensible or not."""
    unit = list(dice.choice(list(UNITS.values()))[1])
    some, choice = dice.sample(unit, dice.randint(1, min(3, len(unit)))), dice.random()
    if choice < 0.6:
        for model in some:
            x, y = START[dice.choice([model, model, *unit])]
            to = x, y + dice.choice([0, 0, 6, 40, 80, 148, 200])
            others = (at for name, at in table.places.items() if at and name != model)
            if all(math.dist(to, at) > 27 for at in others):
                table.places[model] = to
        if choice < 0.1:
            look(table, steady=False)
        table.put()
    elif choice < 0.72:
        table.put(**dict.fromkeys(some))
    elif choice < 0.84:
        table.do(dice.choice(["undo", "undo", "redo"]))
    elif choice < 0.9:
        table.do("remove", model=some[0])
    elif choice < 0.93:
        table.do("next-turn")
    elif choice < 0.96:
        table.do("overrule", ruling=dice.choice(log_json(table.live)[-5:])["number"])
    elif table.chores:
        table.do("overrule", model=dice.choice(list(table.chores)))


@pytest.mark.gate
@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_fumbled_the_log_the_replay_and_the_board_agree(sit, seed):
    table = sit(TABLE.replace('rulebook = "squads"', "turns = false") if seed % 3 else TABLE)
    table.do("begin")
    dice = random.Random(seed)
    for _ in range(60):
        fumble(table, dice)
        view = table.live.view(offers=False)
        assert view.troubles == ()
        standing = [at for at in table.places.values() if at]
        chored = {chore.model for chore in view.chores}
        for model in (one for one in view.models if one.on_table and one.id not in chored):
            assert min(math.dist(model.at, at) for at in standing) <= 10
        assert view.chores or len(standing) == sum(model.on_table for model in view.models)
    with Journal(table.path, write=False) as journal:
        history = History(journal)
        now, (start, plays) = history.latest(), history.plays_since(journal.last().cursor.head, 1)
        rulings = play_all(now.game, history.position(start).state, plays)
        assert [ruling.state for ruling in rulings[-1:]] in ([now.state], [])
        told = {ruling.number for ruling in Replay(journal).rulings()}
    assert told == {play.told_in for play in plays}
    assert told <= {ruling.number for ruling in table.live.log() if ruling.stands}
