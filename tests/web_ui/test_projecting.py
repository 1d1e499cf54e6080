import cv2
import numpy as np
import pytest

from calibration.camera import CalibrationError
from calibration.projector import corners_on_screen, pattern
from tests.web_ui.projecting import BOARD, CAMERA, SCREEN_CORNERS, photograph

PATTERN = cv2.cvtColor(pattern(), cv2.COLOR_GRAY2BGR)


def test_markers_that_fall_on_a_roof_do_not_pull_the_corners():
    picture = photograph(PATTERN)
    picture[150:450, 300:600] = picture[162:462, 309:609].copy()
    assert corners_on_screen(picture, CAMERA, BOARD) == pytest.approx(SCREEN_CORNERS, abs=0.002)


def test_a_picture_thrown_by_way_of_a_mirror():
    found = corners_on_screen(photograph(cv2.flip(PATTERN, 1)), CAMERA, BOARD)
    assert found == pytest.approx(SCREEN_CORNERS * (-1, 1) + (1, 0), abs=0.002)


def test_with_the_projector_off_it_says_what_to_do():
    with pytest.raises(CalibrationError, match="Dim the room"):
        corners_on_screen(photograph(np.zeros_like(PATTERN)), CAMERA, BOARD)
