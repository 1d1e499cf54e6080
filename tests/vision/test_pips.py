from dataclasses import replace

import cv2
import numpy as np
import pytest

from table.board.errors import BadInput
from table.board.hardware import TrayEntry
from table.board.reading import Document
from table.board.table_file import TableFile
from table.virtual.tabletop import Tabletop
from table.vision.dice import TrayWatcher, read_dice
from table.vision.geometry.pose import CameraPose
from table.vision.sources import Frame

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


class Evening:
    """The virtual table, filmed at five frames a second."""

    def __init__(self, folder, lying=()):
        self.top = Tabletop(TABLE, size=(720, 420))
        mount = CameraPose(TABLE, folder)
        mount.read(self.top.draw())
        self.camera, self.watcher, self.time = mount.camera, TrayWatcher(TABLE), 0.0
        self.top.throw(lying)
        assert self.faces() == []

    def watch(self, seconds=1.0, image=None):
        dice = []
        for _ in range(round(5 * seconds)):
            self.time += 0.2
            frame = Frame(self.top.draw() if image is None else image, self.time)
            dice += self.watcher.watch(frame, self.camera)
        return dice

    def faces(self, seconds=1.0, image=None):
        return sorted(die.value for die in self.watch(seconds, image))


@pytest.mark.parametrize("zoom", [1, 3.5])
def test_every_face_is_read_at_any_size(zoom):
    top = Tabletop(TABLE, size=(720, 420))
    top.throw([1, 2, 3, 4, 5, 6])
    dice = read_dice(cv2.resize(top.draw()[90:330, 220:500], None, fx=zoom, fy=zoom))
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


def test_each_throw_counts_once_and_dice_left_lying_never(tmp_path):
    evening = Evening(tmp_path, lying=[2, 5])
    for faces in ([6], [6], [1, 3, 3, 4], []):
        evening.top.throw([])
        assert evening.faces() == []
        evening.top.throw(faces)
        assert evening.faces(0.2) == []
        dice = evening.watch(2)
        assert sorted(die.value for die in dice) == faces
        assert all(die.sure for die in dice)


@pytest.mark.parametrize("rest", [1, 6])
def test_a_hand_over_the_dice_and_a_change_of_light_throw_nothing(tmp_path, rest):
    evening = Evening(tmp_path, lying=[1, 2, 3, 4, 5, 6])
    evening.top.reach((130, 170))
    assert evening.faces(rest) == []
    evening.top.reach(None)
    assert evening.faces(6) == []
    assert evening.faces(6, cv2.convertScaleAbs(evening.top.draw(), alpha=0.6)) == []
    evening.top.throw([4])
    assert evening.faces() == [4]


def test_a_nudge_is_no_throw_but_the_same_face_on_the_same_spot_is(tmp_path):
    evening = Evening(tmp_path)
    empty = evening.top.draw()
    evening.top.throw([6])
    assert evening.faces() == [6]
    evening.top.slide_die(0, (0, 7))
    assert evening.faces() == []
    assert evening.faces(1, empty) == []
    assert evening.faces() == [6]


def test_the_same_faces_in_new_places_may_have_been_pushed_there(tmp_path):
    evening = Evening(tmp_path, lying=[3, 6])
    evening.top.throw([3, 6])
    assert [die.sure for die in evening.watch()] == [False, False]


def test_a_tray_that_the_camera_cannot_read_gets_advice(tmp_path):
    evening = Evening(tmp_path)
    assert evening.watcher.advice == ()
    small = replace(evening.camera, lens=evening.camera.lens.resized((360, 210)))
    aside = TrayWatcher(TABLE.model_copy(update={"tray": TrayEntry(at=(400, 0), size=(99, 99))}))
    aside.watch(Frame(np.zeros((210, 360, 3), np.uint8)), small)
    assert "out of the picture" in aside.advice[0]
    assert "needs 15" in aside.advice[1]


@pytest.mark.parametrize(
    ("tray", "mend"),
    [({"at": [0, 0], "size": [99, 99]}, "beside"), ({"at": [-99, 0], "size": [8, 6]}, "40 to")],
)
def test_a_tray_on_the_board_or_of_no_size_is_refused(tray, mend):
    with pytest.raises(BadInput, match=mend):
        Document("table.toml", {"board": {"size": [600, 600]}, "tray": tray}).check(TableFile)


def test_stills_count_at_once(tmp_path):
    evening = Evening(tmp_path)
    evening.top.throw([5])
    looks = [evening.watcher.watch(Frame(evening.top.draw()), evening.camera) for _ in range(2)]
    assert [[die.value for die in dice] for dice in looks] == [[5], []]
