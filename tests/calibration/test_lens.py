import cv2
import numpy as np
import pytest

from calibration.boards import Charuco
from calibration.camera import CalibrationError
from calibration.lens import LensSurvey, ViewVerdict

BOARD = Charuco((6, 6), 30, 22, "DICT_4X4_50")
FOCAL = 700
LEANS = [(0.5, 0, 0), (0, 0.5, 0.2), (-0.4, 0.3, 0), (0.2, -0.5, -0.3), (-0.4, -0.3, 0.1)]


def photograph(lean, shift=0, legacy=False):
    paper = BOARD.layout(legacy).generateImage((420, 420), marginSize=30)
    turn = cv2.Rodrigues(np.array(lean, float))[0]
    lens = np.array([[FOCAL, 0, 320], [0, FOCAL, 240], [0, 0, 1]])
    centred = np.array([[0.5, 0, -105], [0, 0.5, -105], [0, 0, 1]])
    warp = lens @ np.column_stack([turn[:, :2], (shift, 0, 420)]) @ centred
    grey = cv2.warpPerspective(cv2.blur(paper, (3, 3)), warp, (640, 480), borderValue=128)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


@pytest.mark.parametrize("legacy", [False, True])
def test_either_charuco_layout_gives_the_focal_length(legacy):
    survey = LensSurvey(BOARD)
    for index, lean in enumerate(LEANS):
        assert survey.add(photograph(lean, 30 * index - 60, legacy)) is ViewVerdict.USED
    lens = survey.solve()
    assert (lens.fx, lens.fy) == pytest.approx((FOCAL, FOCAL), rel=0.01)
    assert 0.3 < survey.coverage < 0.8
    assert survey.rough


def test_unusable_views_are_skipped_with_their_reason():
    survey, view = LensSurvey(BOARD), photograph(LEANS[0])
    assert survey.add(view * 0) is ViewVerdict.NO_BOARD
    assert survey.add(view, filmed=True) is ViewVerdict.MOVING
    assert survey.add(view, filmed=True) is ViewVerdict.USED
    assert survey.add(view) is ViewVerdict.SEEN_BEFORE
    assert survey.add(view[:400]) is ViewVerdict.OTHER_SIZE
    with pytest.raises(CalibrationError, match="there were 1"):
        survey.solve()


def test_a_board_that_never_tilts_is_refused():
    survey = LensSurvey(BOARD)
    for index in range(5):
        survey.add(photograph((0, 0, index / 5), 30 * index - 60))
    with pytest.raises(CalibrationError, match="tilt the board"):
        survey.solve()
