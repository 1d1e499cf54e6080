import cv2
import numpy as np
import pytest

from table.board.table_file import TableFile
from table.virtual.tabletop import Tabletop
from table.vision.dice import read_dice

TRAY = (140, 110)
TABLE = TableFile.model_validate(
    {
        "board": {"size": [50, 220]},
        "camera": {"height": 700},
        "anchor": [
            {"marker": marker, "size": 40, "at": at}
            for marker, at in enumerate([[-35, 30], [295, 30], [295, 190], [-35, 190]])
        ],
        "tray": {"at": TRAY, "size": [170, 140]},
    }
)


@pytest.mark.parametrize("zoom", [1, 3.5])
def test_every_face_is_read_at_any_size(zoom):
    top = Tabletop(TABLE, size=(720, 420))
    top.throw([1, 2, 3, 4, 5, 6])
    dice = read_dice(cv2.resize(top.draw()[80:340, 210:540], None, fx=zoom, fy=zoom))
    assert sorted(die.value for die in dice) == [1, 2, 3, 4, 5, 6]
    assert all(die.sure for die in dice)


@pytest.mark.parametrize("shape", [(1, 1, 3), (30, 900), (200, 200, 3)])
def test_a_picture_of_nothing_has_no_dice(shape):
    assert read_dice(np.random.default_rng(0).integers(90, 130, shape, np.uint8)) == []


def test_neither_the_tray_nor_a_marker_is_a_die():
    top = Tabletop(TABLE, size=(720, 420))
    top.throw([2, 3, 4, 5, 6])
    assert sorted(die.value for die in read_dice(top.draw())) == [2, 3, 4, 5, 6]


def test_a_die_with_no_pips_to_see_is_never_sure():
    image = np.full((120, 120), 190, np.uint8)
    image[48:72, 48:72] = 40
    assert not any(die.sure for die in read_dice(cv2.blur(image, (3, 3))))
