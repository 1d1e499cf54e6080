"""Frames with a clock: hands, settling, and doing nothing while nothing changes."""

import cv2
import pytest

from tests.vision.watching import Watched


@pytest.mark.parametrize("rate", [5, 30, 60])
def test_a_move_waits_for_the_hand_to_go_and_no_longer(rate):
    table = Watched(start=None)
    before = table.film(0.4, rate)[-1].models
    for at in ((54, 47), (130, 90), (200, 130)):
        table.top.reach(at)
        table.put("knight", at)
        look = table.film(0.2, rate)[-1]
        assert not look.steady
        assert look.models == before
    table.top.reach(None)
    table.assert_true_to_the_table(table.film(0.4, rate)[-1])


def test_a_still_board_gives_the_very_same_look_and_a_nudge_with_no_hand_is_seen():
    table = Watched(start=None)
    first, *rest = table.film(1)
    assert all(look is first for look in rest)
    table.put("knight", (60, 47))
    table.assert_true_to_the_table(table.film(0.4)[-1])


def test_something_that_never_stops_moving_does_not_hold_the_game_up():
    table = Watched(start=None)
    table.film(0.2, 10)
    table.develop = lambda image: cv2.circle(
        image, (400 + round(table.time * 100) % 30, 300), 8, (255, 255, 255), -1
    )
    table.put("knight", (200, 130))
    table.assert_true_to_the_table(table.film(2, 10)[-1])


def test_a_book_left_over_the_edge_holds_nothing_up():
    table = Watched(start=None)
    table.film(0.2, 5)
    table.covering(((300, -30), (60, 110), (90, 40, 30)))
    table.put("knight", (150, 130))
    table.assert_true_to_the_table(table.film(2, 5)[-1])


def test_a_move_is_reported_while_an_arm_rests_elsewhere():
    table = Watched(start=None)
    table.film(0.2, 10)
    table.top.reach((340, 60))
    assert not table.film(0.3, 10)[-1].steady
    table.put("knight", (130, 130))
    table.film(0.5, 10)
    assert not table.last.steady
    assert table.seen("knight").at == pytest.approx((130, 130), abs=2)
    table.assert_true_to_the_table(table.film(1.2, 5)[-1])


def test_a_model_held_still_in_a_hand_has_not_left_the_board():
    table = Watched(start=None)
    before = table.film(0.2, 5)[-1].models
    table.top.take("knight")
    table.top.reach((300, 100))
    assert all(look.models == before for look in table.film(3, 5))
    table.top.reach(None)
    table.assert_true_to_the_table(table.film(1, 5)[-1])


def test_a_lost_focus_is_waited_out():
    table = Watched(start=None)
    before = table.film(0.2, 10)[-1].models
    table.develop = lambda image: cv2.blur(image, (15, 15))
    assert all(look.models == before for look in table.film(1, 10))
    table.covering()
    table.assert_true_to_the_table(table.film(0.4, 10)[-1])
