"""Who moved, and where to."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from table.board.pieces import ModelEntry
from table.vision.sources import Frame
from table.vision.tracker import Tracker
from tests.vision.watching import ARMIES, TOWER, TOWER_AT, Watched


@pytest.mark.parametrize("start", ["bare", "cold"])
def test_a_move_a_nudge_and_a_melee(start):
    table = Watched(start)
    for moves in (
        {"knight": (200, 120)},
        {"knight": (206, 120)},
        {"skeleton-1": (181, 120), "skeleton-2": (206, 145)},
    ):
        for name, at in moves.items():
            table.put(name, at)
        table.assert_true_to_the_table()
    assert all(
        model.seen and model.z == 0 and model.confidence > 0.5 for model in table.last.models
    )


def test_unlike_models_that_change_places_are_told_apart():
    table = Watched()
    knight, skeleton = table.top.where("knight"), table.top.where("skeleton-1")
    table.put("knight", skeleton)
    table.put("skeleton-1", knight)
    table.assert_true_to_the_table()
    assert table.last.doubts == ()


def test_twins_that_could_be_either_are_asked_about_and_the_answer_holds():
    table = Watched()
    table.put("skeleton-1", (84, 170))
    table.put("skeleton-2", (84, 110))
    doubt = next(doubt for doubt in table.look().doubts if doubt.at[1] > 140)
    assert sorted(doubt.candidates) == ["skeleton-1", "skeleton-2"]
    assert cv2.imdecode(np.frombuffer(doubt.close_up, np.uint8), cv2.IMREAD_COLOR).any()
    assert table.seen("skeleton-1").confidence < 0.7
    other, answer = doubt.candidates
    table.tracker.answer(doubt.key, answer)
    table.put(answer, (84, 170))
    table.put(other, (84, 110))
    table.assert_true_to_the_table()
    assert table.last.doubts == ()
    table.put(answer, (200, 200))
    table.assert_true_to_the_table()


def test_a_correction_exchanges_two_models_or_takes_one_off():
    table = Watched()
    first, second = table.top.where("skeleton-1"), table.top.where("skeleton-2")
    table.put("skeleton-1", second)
    table.put("skeleton-2", first)
    table.tracker.correct("skeleton-1", second)
    table.assert_true_to_the_table()
    table.tracker.correct("knight", None)
    table.look()
    assert table.seen("knight") is None


def test_a_rectangular_base_has_an_angle():
    table = Watched(
        model=[*ARMIES, {"id": "rider", "side": "red", "base": [25, 50], "at": [150, 60]}]
    )
    table.put("rider", (250, 120), angle=40)
    table.assert_true_to_the_table()
    assert table.seen("rider").angle % 180 == pytest.approx(40, abs=4)
    assert table.seen("knight").angle is None


def test_a_casualty_waits_beside_the_board_and_returns():
    table = Watched()
    table.put("knight", (-35, 150))
    table.look()
    assert table.seen("knight") is None
    for step in range(4):
        table.put("skeleton-2", (150 + 30 * step, 250))
        table.look()
    table.put("knight", (330, 90))
    table.assert_true_to_the_table()


@pytest.mark.parametrize("put_first", [False, True])
def test_a_summoned_model_is_found_whether_it_is_named_or_put_down_first(put_first):
    table = Watched()
    table.entries["ghoul"] = ghoul = ModelEntry(id="ghoul", side="blue", at=(250, 150))
    if put_first:
        table.put("ghoul", (255, 146))
        table.look()
    table.tracker.expect(ghoul)
    table.put("ghoul", (255, 146))
    table.assert_true_to_the_table()


def test_tags_on_bases_settle_who_is_who():
    tags = [{"id": 30 + n, "size": 20, "at": [0, -28], "z": 2} for n in range(2)]
    twins = [model | {"marker": tag} for model, tag in zip(ARMIES[1:], tags, strict=True)]
    table = Watched(model=twins, size=(960, 720))
    table.put("skeleton-1", (130, 200))
    table.put("skeleton-2", (40, 200))
    table.assert_true_to_the_table()
    assert table.last.doubts == ()


def test_a_model_climbs_a_roof_covers_its_tag_and_comes_down():
    table = Watched(terrain=[TOWER])
    for at, z, tag_seen in (((280, 180), 76, True), ((322, 222), 76, False), ((230, 120), 0, True)):
        table.put("knight", at)
        table.assert_true_to_the_table(within=2 if tag_seen else 4)  # a black rim on a black tag
        (tower,) = table.last.terrain
        assert (table.seen("knight").z, tower.seen) == (z, tag_seen)
        assert tower.at == pytest.approx(TOWER_AT, abs=1.5)


def test_terrain_is_moved_turned_and_taken_away():
    table = Watched(terrain=[TOWER])
    table.top.put_terrain("tower", (260, 110), 35)
    table.assert_true_to_the_table()
    (tower,) = table.last.terrain
    assert (*tower.at, tower.angle) == pytest.approx((260, 110, 35), abs=1.5)
    table.top.take_terrain("tower")
    table.assert_true_to_the_table()
    assert table.last.terrain == ()


@pytest.mark.parametrize(
    ("terrain", "beside", "hidden"),
    [({"kind": "overhang"}, (225, 190), TOWER_AT), ({"height": 200}, (245, 275), (325, 275))],
    ids=["under an overhang", "behind a tower"],
)
def test_a_hidden_model_keeps_its_last_place_until_it_comes_out(terrain, beside, hidden):
    table = Watched(
        terrain=[TOWER | terrain | {"marker": {"id": 10, "size": 30, "at": [-20, -20]}}]
    )
    table.put("knight", beside)
    table.assert_true_to_the_table()
    table.put("knight", hidden, under=True)
    table.look()
    assert not table.seen("knight").seen
    assert table.seen("knight").at == pytest.approx(beside, abs=2)
    table.put("knight", (200, 80))
    table.assert_true_to_the_table()


def test_dice_a_card_and_a_tape_are_no_models_even_with_one_off_the_board():
    table = Watched()
    table.top.take("knight")
    table.look()
    table.covering(
        ((150, 100), (8, 8), (240, 240, 240)),
        ((180, 70), (8, 8), (30, 30, 200)),
        ((300, 200), (31, 44), (200, 180, 160)),
        ((200, 30), (150, 6), (40, 210, 230)),
    )
    table.put("skeleton-2", (150, 180))
    table.assert_true_to_the_table()
    table.covering()
    table.assert_true_to_the_table()


def test_a_model_under_a_card_is_still_there():
    table = Watched()
    table.covering(((54, 50), (44, 44), (200, 180, 160)))
    table.assert_true_to_the_table()
    assert not table.seen("knight").seen
    table.covering()
    table.assert_true_to_the_table()
    assert table.seen("knight").seen


def test_a_model_moved_under_cover_of_a_card_is_found_once_the_card_goes():
    table = Watched()
    table.covering(((54, 50), (44, 44), (200, 180, 160)))
    table.look()
    table.put("knight", (250, 150))
    table.look()
    table.covering()
    table.assert_true_to_the_table()


def test_the_tables_own_leds_are_no_models():
    table = Watched()
    ring = [
        (200 + 12 * np.cos(turn), 150 + 12 * np.sin(turn)) for turn in np.arange(12) * np.pi / 6
    ]
    table.tracker.lights(ring)
    table.top.take("knight")
    table.top.shine([(x, y, (255, 0, 0)) for x, y in ring])
    table.assert_true_to_the_table()


@pytest.mark.parametrize("blur", [0.5, 1.5])
def test_a_bare_chequered_board_is_no_army(blur):
    cells = [(x, y) for x in range(25, 400, 50) for y in range(25, 300, 50)]
    army = [{"id": f"pawn-{n}", "side": "red", "base": 29, "at": at} for n, at in enumerate(cells)]
    table = Watched(start=None, model=army[:12])
    for name in table.entries:
        table.top.take(name)
    table.look()
    table.covering(*((at, (25, 25), (40 + 170 * (sum(at) // 50 % 2),) * 3) for at in cells))
    picture = cv2.GaussianBlur(table.picture(), (0, 0), blur)
    look = Tracker(table.table, Path()).look(Frame(picture))
    assert look.located
    assert look.models == ()
