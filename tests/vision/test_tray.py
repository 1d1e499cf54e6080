"""Telling throws from nudges, on the virtual table."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from table.board.errors import BadInput
from table.board.reading import Document
from table.board.table_file import TableFile
from table.board.tray import TrayEntry
from table.virtual.tabletop import Tabletop
from table.virtual.tray import VirtualDie
from table.vision.dice import FEWEST_PIXELS_A_DIE, read_dice
from table.vision.dice.arrivals import Arrival
from table.vision.dice.tray import TrayWatcher
from table.vision.dice.twins import twins
from table.vision.geometry.pose import CameraPose
from table.vision.sources import Frame

TRAY = (140, 110)
BLUE = (32, 80, 192)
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
        self.camera, self.watcher, self.time = mount.camera, TrayWatcher(TABLE.tray), 0.0
        self.top.throw(lying)
        assert self.faces() == []

    def watch(self, seconds=1.0, image=None):
        dice = []
        for _ in range(round(5 * seconds)):
            self.time += 0.2
            frame = Frame(self.top.draw() if image is None else image, self.time)
            if throw := self.watcher.watch(frame, self.camera):
                dice += throw.dice
        return dice

    def faces(self, seconds=1.0, image=None):
        return sorted(die.seen.value for die in self.watch(seconds, image))


def test_each_throw_counts_once_and_dice_left_lying_never(tmp_path):
    evening = Evening(tmp_path, lying=[2, 5])
    for faces in ([6], [6], [1, 3, 3, 4], []):
        evening.top.throw([])
        assert evening.faces() == []
        evening.top.throw(faces)
        assert evening.faces(0.2) == []
        dice = evening.watch(2)
        assert sorted(die.seen.value for die in dice) == faces
        assert all(die.seen.sure and die.arrival is Arrival.THROWN for die in dice)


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
    evening.top.tray.slide(0, (0, 7))
    assert evening.faces() == []
    assert evening.faces(1, empty) == []
    assert evening.faces() == [6]


def test_the_same_faces_in_new_places_may_have_been_pushed_there(tmp_path):
    evening = Evening(tmp_path, lying=[3, 6])
    evening.top.throw([3, 6])
    assert [die.arrival for die in evening.watch()] == [Arrival.PUSHED] * 2


def test_a_tray_that_the_camera_cannot_read_gets_advice(tmp_path):
    evening = Evening(tmp_path)
    assert evening.watcher.advice() == ()
    [numerals] = evening.watcher.advice([6, 20])
    assert "A d20" in numerals
    assert "a camera of its own" in numerals
    small = replace(evening.camera, lens=evening.camera.lens.resized((360, 210)))
    aside = TrayWatcher(TrayEntry(at=(400, 0), size=(99, 99)))
    aside.watch(Frame(np.zeros((210, 360, 3), np.uint8)), small)
    assert "out of the picture" in aside.advice()[0]
    assert f"needs {FEWEST_PIXELS_A_DIE}" in aside.advice()[1]


@pytest.mark.parametrize(
    ("tray", "mend"),
    [
        ({"at": [0, 0], "size": [99, 99]}, "beside"),
        ({"at": [-99, 0], "size": [8, 6]}, "40 to"),
        ({"size": [99, 99]}, "tray, at: .* its own `camera`"),
        ({"camera": 0}, "watches the board"),
        ({"camera": 1, "area": [[20, 30], [900, 700]]}, "from 0 to 1"),
        ({"camera": 1, "area": [[0.2, 0.1], [0.9, 0.1]]}, "too small"),
        ({"at": [-99, 0], "size": [99, 99], "area": [[0, 0], [1, 1]]}, "take it out"),
        ({"camera": 1, "colours": {"red": "rde"}}, 'did you mean "red"'),
        ({"camera": 1, "colours": {"red": "Gray", "blue": ["grey"]}}, "red has grey dice too"),
        ({"camera": 1, "colours": {"reds": "red"}}, "colours, reds: no model is on this side"),
    ],
)
def test_a_tray_that_cannot_be_watched_is_refused_with_its_mend(tray, mend):
    models = [{"id": side, "side": side} for side in ("red", "blue")]
    keys = {"board": {"size": [600, 600]}, "camera": {"source": 0}, "model": models, "tray": tray}
    with pytest.raises(BadInput, match=mend):
        Document("table.toml", keys).check(TableFile)


def test_stills_count_at_once(tmp_path):
    evening = Evening(tmp_path)
    evening.top.throw([5])
    looks = [evening.watcher.watch(Frame(evening.top.draw()), evening.camera) for _ in range(2)]
    assert ([die.seen.value for die in looks[0].dice], looks[1]) == ([5], None)


def test_a_die_that_is_pushed_while_others_are_picked_out_is_not_taken_for_thrown(tmp_path):
    evening = Evening(tmp_path, lying=[1, 1, 4])
    evening.top.tray.throw([VirtualDie(4)])
    assert [die.arrival for die in evening.watch()] == [Arrival.PUSHED]


def test_its_own_camera_needs_no_anchors_and_heeds_only_the_trays_floor():
    top = Tabletop.of_tray(TABLE, size=(640, 360))

    def thrown(watcher, image):
        throw = watcher.watch(Frame(image))
        return sorted(die.seen.value for die in throw.dice) if throw else []

    whole = TrayWatcher(TrayEntry(camera="browser"))
    floor = TrayWatcher(TrayEntry(camera="1", area=((0.85, 1), (0.15, 0))))
    assert thrown(whole, top.draw()) == thrown(floor, top.draw()) == []
    top.throw([2, 5])
    top.tray.slide(0, (-345 - top.tray.places[0][0], 0))
    assert (thrown(whole, top.draw()), thrown(floor, top.draw())) == ([2, 5], [5])
    assert whole.advice() == ()
    turned = cv2.rotate(top.draw(), cv2.ROTATE_90_CLOCKWISE)
    assert (thrown(whole, turned), len(whole.lying)) == ([], 2)


def test_only_dice_that_show_one_emblem_are_twins():
    top = Tabletop.of_tray(TABLE)
    top.tray.throw([*[VirtualDie(6, colour=BLUE, marks="emblem")] * 5, *map(VirtualDie, (1, 3, 5))])
    dice = [replace(die, sure=False) for die in read_dice(top.draw(), [6])]
    joined = [(dice[one], dice[first]) for one, first in enumerate(twins(dice)) if first != one]
    assert (len(dice), len(joined) >= 2) == (8, True)
    assert all(die.colour[2] < 100 for pair in joined for die in pair), "only the blue ones"


def test_numerals_that_the_boards_camera_blurs_are_never_sure(tmp_path):
    evening = Evening(tmp_path)
    coarse = replace(evening.camera, lens=evening.camera.lens.resized((360, 210)))
    watcher = TrayWatcher(TABLE.tray)
    watcher.sides = [20]
    watcher.watch(Frame(cv2.resize(evening.top.draw(), (360, 210))), coarse)
    evening.top.throw([2, 7, 10, 17, 18, 20], sides=20)
    small = cv2.resize(evening.top.draw(), (360, 210), interpolation=cv2.INTER_AREA)
    assert {die.seen.sure for die in watcher.watch(Frame(small), coarse).dice} == {False}
