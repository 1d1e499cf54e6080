"""Several cameras on one table."""

import math
from pathlib import Path

import cv2
import pytest

from table.board.errors import BadInput
from table.vision.sources import Frame, open_sources
from table.vision.sources.several import Sources
from table.vision.tracker import Tracker
from tests.vision.watching import Watched


def half_blind(table, left):
    """A camera from which a screen hides one half of the board, but no anchor."""
    image, edges = table.picture(), ((5, 200), (200, 395))[not left]
    cv2.rectangle(image, table.pixel((edges[0], -5)), table.pixel((edges[1], 305)), (90,) * 3, -1)
    return image


def places(look):
    return {model.id: model.at for model in look.models if model.seen}


def test_a_model_is_followed_from_one_camera_s_sight_into_another_s():
    table = Watched()
    tracker = Tracker(table.table, Path())

    def look():
        second = cv2.resize(cv2.rotate(half_blind(table, True), cv2.ROTATE_180), (800, 600))
        return tracker.look(Frame(half_blind(table, False)), Frame(second))

    assert len(places(look())) == 3
    for at in ((320, 120), (90, 130)):
        table.put("knight", at)
        assert math.dist(places(look())["knight"], at) < 3
    assert tracker.last_look.advice == ()


@pytest.mark.parametrize("lost", [0, 1])
def test_a_camera_may_drop_out_and_return(lost):
    table = Watched(start=None)

    def film(seconds, working):
        for _ in range(round(seconds * 5)):
            table.time += 0.2
            frames = [Frame(table.picture(), table.time) if n in working else None for n in (0, 1)]
            look = table.tracker.look(*frames)
        table.assert_true_to_the_table(look)

    film(0.4, {0, 1})
    film(2.2, {1 - lost})
    table.put("knight", (200, 130))
    film(0.6, {1 - lost})
    film(0.8, {0, 1})
    table.put("skeleton-1", (300, 60))
    film(0.8, {lost})


def test_a_phone_that_has_stalled_is_waited_for_but_not_for_ever():
    table = Watched(start=None)

    def film(seconds, working):
        for _ in range(round(seconds * 5)):
            table.time += 0.2
            frames = [Frame(table.picture(), table.time) if n in working else None for n in (0, 1)]
            look = table.tracker.look(*frames, connected={0, 1})
        return look

    before = places(film(1, {0, 1}))
    table.put("knight", (200, 130))
    assert places(film(3, {0})) == before
    table.assert_true_to_the_table(film(0.8, {0, 1}))
    table.put("knight", (300, 60))
    table.assert_true_to_the_table(film(8, {0}))


def test_each_camera_is_remembered_and_named_in_advice():
    table = Watched(start=None)
    table.tracker.look(Frame(table.picture()), Frame(table.picture()))
    tracker = Tracker(table.table, Path(), table.tracker.memory())
    table.put("knight", (200, 130))
    look = tracker.look(Frame(table.picture() // 40), Frame(table.picture()))
    table.assert_true_to_the_table(look)
    assert any(line.startswith("Camera 1: The camera cannot make out") for line in look.advice)


class Film:
    live, trouble, description = False, None, "a film"

    def __init__(self, *times):
        self._frames = iter([Frame(None, time) for time in times])

    def read(self):
        return next(self._frames, None)


def test_videos_are_matched_by_time_and_pictures_one_by_one():
    films = Sources([Film(0, 0.1, 0.2), Film(0, 0.2, 0.4)])
    times = [[frame and frame.time for frame in frames] for frames in iter(films.read, None)]
    assert times == [[0, 0], [0.1, None], [0.2, 0.2], [None, 0.4]]
    folders = Sources([Film(None), Film(None, None)])
    assert [list(map(bool, frames)) for frames in iter(folders.read, None)] == [[1, 1], [0, 1]]


def test_sources_that_cannot_be_matched_are_refused(tmp_path):
    picture, video = str(tmp_path / "1.png"), str(tmp_path / "film.avi")
    cv2.imwrite(picture, image := Watched(start=None).picture())
    writer = cv2.VideoWriter(video, cv2.VideoWriter.fourcc(*"MJPG"), 10, image.shape[1::-1])
    writer.write(image)
    writer.release()
    for names, complaint in (
        ([picture, video], "cannot be matched"),
        ([picture, picture], "given twice"),
        ([f"{number}.png" for number in range(9)], "limit of 8"),
    ):
        with pytest.raises(BadInput, match=complaint), open_sources(names):
            pass
