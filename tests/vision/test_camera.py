"""Whatever the camera and the light do, the pieces stay where they are."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from table.board.errors import BadInput
from table.vision.sources import Frame
from table.vision.tracker import Tracker
from tests.vision.watching import ANCHORS, Watched, table_file

PAPER = (230, 230, 230)


def knocked(image):
    turn = cv2.getRotationMatrix2D((320, 240), 1.5, 0.98) + np.array([[0, 0, 4], [0, 0, -6]])
    return cv2.warpAffine(image, turn, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def shadowed(image):
    shade = np.ones(image.shape, np.float32)
    cv2.ellipse(shade, (150, 400), (260, 120), -30, 0, 360, (0.6, 0.6, 0.6), -1)
    return cv2.multiply(image, cv2.blur(shade, (25, 25)), dtype=cv2.CV_8U)


@pytest.mark.parametrize(
    "develop",
    [
        knocked,
        shadowed,
        lambda image: cv2.transform(image, np.diag([0.4, 0.5, 0.65])),
        lambda image: cv2.GaussianBlur(cv2.convertScaleAbs(image, alpha=1.3), (0, 0), 1),
        lambda image: cv2.flip(image, 1),
        lambda image: cv2.rotate(image, cv2.ROTATE_180),
        lambda image: cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE),
        lambda image: cv2.resize(image, None, fx=1.5, fy=1.5),
    ],
    ids=["knock", "shadow", "lamp", "hunting", "mirror", "half turn", "quarter turn", "new size"],
)
def test_a_move_is_followed_even_as_the_picture_changes(develop):
    table = Watched()
    table.develop = develop
    table.put("knight", (220, 140))
    table.assert_true_to_the_table()
    table.put("skeleton-1", (120, 140))
    table.assert_true_to_the_table()


def test_an_anchor_may_be_covered_and_uncovered_in_the_middle_of_a_move():
    table = Watched()
    table.covering((ANCHORS[0], (30, 30), PAPER))
    table.tracker = Tracker(table.table, Path())
    table.assert_true_to_the_table(within=3)
    for step, covered in enumerate(([], ANCHORS[1:2], ANCHORS)):
        table.covering(*((at, (30, 30), PAPER) for at in covered))
        table.put("knight", (150 + 40 * step, 140))
        table.assert_true_to_the_table()
    assert "anchors are covered" in table.last.advice[0]


def test_clicked_corners_serve_for_anchors_and_a_knock_is_still_followed():
    table = Watched()
    corners = [table.pixel(at) for at in ((0, 0), (400, 0), (400, 300), (0, 300))]
    table.tracker = Tracker(
        table_file(anchor=[], camera={"height": 700, "corners": corners}), Path()
    )
    table.assert_true_to_the_table()
    table.develop = knocked
    table.put("knight", (220, 140))
    table.assert_true_to_the_table()


@pytest.mark.parametrize(("depth", "warned"), [(300, False), (294, True)])
def test_a_size_that_does_not_fit_the_corners_is_warned_of_and_bends_nothing(depth, warned):
    table = Watched(size=(1280, 960))
    corners = [table.pixel(at) for at in ((0, 0), (400, 0), (400, 300), (0, 300))]
    keys = {"board": {"size": [400, depth]}, "camera": {"height": 700, "corners": corners}}
    look = Tracker(table_file(anchor=[], **keys), Path()).look(Frame(table.picture()))
    assert any("does not fit its `corners`" in line for line in look.advice) == warned
    for model in look.models:
        x, y = table.top.where(model.id)
        assert model.at == pytest.approx((x, y * depth / 300), abs=1.5)
    assert len(look.models) == 3


def test_a_model_that_is_missing_at_the_start_is_named_until_it_comes():
    table = Watched(start=None)
    table.top.take("skeleton-2")
    table.assert_true_to_the_table()
    assert table.last.advice[0].startswith("The camera cannot find skeleton-2.")
    table.put("skeleton-2", (112, 246))
    table.assert_true_to_the_table()
    assert table.last.advice == ()


def test_corners_out_of_order_are_refused():
    corners = [[0, 400], [600, 0], [600, 400], [0, 0]]
    with pytest.raises(BadInput, match=r"corners: .*near left, near right"):
        Tracker(table_file(anchor=[], camera={"corners": corners}), Path())


@pytest.mark.parametrize(
    "develop",
    [
        lambda image: image // 40,
        lambda image: cv2.resize(
            np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8), image.shape[1::-1]
        ),
    ],
    ids=["lights out", "another scene"],
)
def test_a_picture_without_the_board_is_waited_out(develop):
    table = Watched()
    before = table.last.models
    table.develop = develop
    for _ in range(3):
        assert table.look().models == before
    assert any("cannot make out the board" in line for line in table.last.advice)
    table.covering()
    table.put("knight", (220, 140))
    table.assert_true_to_the_table()
    assert table.last.advice == ()


def test_an_anchor_that_is_typed_wrongly_is_named_and_left_out():
    table = Watched(start=None)
    anchors = [{"marker": n, "size": 44, "at": at} for n, at in enumerate(ANCHORS)]
    anchors[2]["at"] = (440, 165)
    table.tracker = Tracker(table_file(anchor=anchors), Path())
    table.assert_true_to_the_table(within=3)
    assert table.last.advice[0].startswith("Anchor 2 does not lie")


def test_missing_anchors_are_named():
    look = Tracker(table_file(), Path()).look(Frame(np.full((480, 640, 3), 99, np.uint8)))
    assert not look.located
    assert "0, 1, 2, 3 of DICT_4X4_50" in look.advice[0]


def test_bases_too_small_to_follow_bring_advice():
    table = Watched(start=None, model=[{"id": "rat", "side": "red", "base": 8}])
    assert "Lower the camera" in table.look().advice[0]


def test_the_board_is_pictured_from_above_with_its_far_edge_on_top():
    table = Watched()
    table.covering(((100, 200), (10, 10), (255, 0, 255)))
    picture = table.tracker.board_picture(table.picture(), 200)
    assert picture.shape == (150, 200, 3)
    assert picture[50, 50].tolist() == [255, 0, 255]
