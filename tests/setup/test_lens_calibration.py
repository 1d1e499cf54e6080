import cv2
import pytest

from table.setup.lens_calibration import measure_lens
from table.vision.sources import open_source
from tests.calibration.test_lens import BOARD, FOCAL, LEANS, photograph


def test_a_video_gives_one_view_of_each_pose_that_is_held(tmp_path):
    path = str(tmp_path / "lens.avi")
    video = cv2.VideoWriter(path, cv2.VideoWriter_fourcc(*"MJPG"), 4, (640, 480))
    for index, lean in enumerate(LEANS):
        for _ in range(1 if index == 2 else 3):
            video.write(photograph(lean, 30 * index - 60))
    video.release()
    news = []
    lens = measure_lens(open_source(path), BOARD, news.append)
    assert lens.fx == pytest.approx(FOCAL, rel=0.01)
    assert sum("Now try the" in line for line in news) == len(LEANS) - 1
