"""Browsers as sources: which page is which camera, and what the tracker is given."""

from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from table.board.errors import BadInput
from table.vision.geometry.pose import CameraPose
from table.vision.sources import MOST_CAMERAS, open_source, open_sources
from table.vision.sources.browser import camera as camera_module
from table.vision.sources.browser import pool as pool_module
from table.vision.sources.browser.camera import TRAY
from table.vision.sources.browser.pool import BrowserPool
from table.vision.sources.several import Sources
from tests.serving import wait_for
from tests.streaming import streaming
from tests.vision.watching import Watched, table_file

TAPPED = {"anchor": [], "camera": {"corners": [[60, 420], [580, 420], [580, 40], [60, 40]]}}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    for module in (camera_module, pool_module):
        monkeypatch.setattr(module, "time", clock)
    return clock


@pytest.fixture
def pool(clock):
    pool = BrowserPool()
    with pool.plugged_in():
        yield pool


def send(camera, image, still=True):
    camera.receive(cv2.imencode(".jpg", image)[1].tobytes(), image.shape[1::-1], still)


def grey(level, size=(640, 480)):
    return np.full((*size[::-1], 3), level, np.uint8)


def number(pool, page, last=None, claim="vacant"):
    camera = pool.join(page, last, claim)
    return camera and camera.number


def test_only_the_newest_picture_is_read_and_only_a_still_one_again(pool, clock):
    camera = open_source("browser")
    for level in (10, 20, 30):
        send(camera, grey(level), still=False)
    assert camera.read(0).image.mean() == 30
    clock.now += 0.2
    assert camera.read(0) is None, "a hand in mid-air would seem to rest"
    send(camera, grey(40))
    first = camera.read(0)
    assert camera.read(0) is None
    clock.now += 0.2
    again = camera.read(0)
    assert again.image is first.image
    assert again.time == pytest.approx(first.time + 0.2)


def test_a_quiet_page_is_no_stalled_camera_but_a_silent_one_is(pool, clock):
    camera = open_source("browser")
    assert "has not joined" in camera.trouble
    send(camera, grey(40))
    for _ in range(100):
        clock.now += 0.5
        camera.unchanged()
        assert (camera.trouble, bool(camera.read(0))) == (None, True)
    clock.now += 2
    assert camera.read(0) is None
    clock.now += 4
    assert "has stopped; wake the phone" in camera.trouble


def test_a_damaged_picture_is_asked_for_again(pool):
    camera = open_source("browser")
    camera.receive(b"\xff\xd8 no picture \xff\xd9", (640, 480), True)
    assert (camera.read(0), camera.wants_picture) == (None, True)


def test_a_move_is_tracked_from_the_one_picture_that_shows_it(pool, clock):
    watched, camera = Watched(), open_source("browser")
    for at in (None, (200, 120)):
        if at:
            watched.put("knight", at)
        send(camera, watched.picture())
        for _ in range(10):
            clock.now += 0.11
            look = watched.tracker.look(camera.read(0))
    watched.assert_true_to_the_table(look)


def test_a_page_keeps_its_camera_from_the_guide_into_the_game_and_the_next_joins_then(pool):
    assert number(pool, "ann") is None
    assert "not using a browser" in pool.refusal
    with closing(open_source("browser")):
        assert (number(pool, "ann"), number(pool, "bob")) == (1, None)
        assert "when the game begins" in pool.refusal
    with open_sources(["browser"]) as opened:
        sources = Sources(opened, table_file())
        assert (sources.description, sources.has_failed) == ("a browser as camera 1", True)
        assert not pool.awaited, "the code would flash up on the screen"
        assert number(pool, "bob", claim="unused") == 2
        assert number(pool, "ann", 1, "unused") == 1
        send(pool.cameras[1], grey(20))
        assert [bool(frame) for frame in sources.read()[:3]] == [False, True, False]
        assert not sources.has_failed
    assert pool.cameras == []


def test_a_phone_too_many_is_told_why(pool):
    with open_sources(["browser"]) as opened:
        Sources(opened, table_file())
        joined = [number(pool, f"page {n}") for n in range(MOST_CAMERAS + 1)]
        assert joined == [*range(1, MOST_CAMERAS + 1), None]
        assert "as many cameras" in pool.refusal
    with open_sources(["browser"]) as opened:
        Sources(opened, table_file(**TAPPED))
        assert (number(pool, "page 0"), number(pool, "page 1")) == (1, None)
        assert "needs anchors" in pool.refusal


def test_a_stopped_camera_goes_to_a_new_page_or_a_tap_but_not_to_one_left_waiting(pool, clock):
    camera = open_source("browser")
    send(pool.join("ann", None, "vacant"), grey(10))
    clock.now += 6
    assert number(pool, "bob", claim="unused") is None
    assert number(pool, "cat") == 1
    assert camera.read(0) is None, "the last page's picture is not this one's"
    assert (number(pool, "ann", 1, "unused"), number(pool, "bob", claim="first")) == (None, 1)
    pool.leave("bob")
    assert number(pool, "dan") == 1


def test_after_a_restart_the_pages_are_the_cameras_that_they_were(pool, clock):
    with open_sources(["browser"]) as opened:
        assert number(pool, "bob", 2, "unused") is None
        Sources(opened, table_file())
        assert (number(pool, "bob", 2, "unused"), number(pool, "ann", 1, "unused")) == (2, 1)
        assert (number(pool, "bob", 2, "first"), number(pool, "ann", 1, "unused")) == (1, None)
        clock.now += 5.1
        assert (number(pool, "bob", 1, "unused"), number(pool, "ann", 1, "unused")) == (1, 2)


def test_a_phone_that_joined_by_itself_is_missed_for_a_minute(pool, clock):
    with open_sources(["browser"]) as opened:
        sources = Sources(opened, table_file())
        pool.cameras[1].unchanged()
        for seconds, troubles in ((10, ["Camera 2 has stopped"]), (60, [])):
            clock.now += seconds
            pool.cameras[0].unchanged()
            assert [trouble.partition(";")[0] for trouble in sources.troubles] == troubles


def test_a_browser_can_be_the_second_camera_of_another_live_one(pool):
    with streaming(lambda: grey(70), 0.02) as url, open_sources([url, "browser"]) as opened:
        sources = Sources(opened, table_file())
        assert sources.troubles[-1].startswith("Camera 2 has not joined")
        send(pool.join("ann", None, "vacant"), grey(20))
        assert sources.read()[1].image.mean() == 20
        assert wait_for(lambda: (sources.read() or [None])[0]).size == (640, 480)


def test_browsers_are_named_as_people_type_them(pool):
    with open_sources([" Browser ", "browser", "BROWSER:5"]) as opened:
        assert [camera.number for camera in opened] == [1, 2, 5]
    for names, complaint in ((["browser", "browser:1"], "twice"), (["browser:9"], "1 to 8")):
        with pytest.raises(BadInput, match=complaint), open_sources(names):
            pass


def test_the_page_is_told_whether_the_whole_board_is_in_view(pool):
    watched, camera = Watched(start=None), open_source("browser")
    picture = watched.picture()

    def framing(table, *images):
        pose = CameraPose(table, Path())
        for image in images:
            send(camera, image)
            pose.read(image)
        camera.aim(table, pose)
        return camera.framing

    assert camera.framing.good is None
    whole = framing(watched.table, picture)
    assert (whole.text, whole.good) == ("The whole board is in view.", True)
    corners = watched.top._view.project([(0, 0, 0), (400, 0, 0), (400, 300, 0), (0, 300, 0)])
    assert np.multiply(whole.outline, (640, 480)) == pytest.approx(corners, abs=2)
    assert framing(watched.table, np.rot90(picture).copy(), picture) == whole
    part = framing(table_file(board={"size": [400, 600]}), picture)
    assert (part.good, "out of the picture" in part.text) == (False, True)
    elsewhere = framing(watched.table, picture, grey(90))
    assert (elsewhere.text, elsewhere.outline) == ("Looking for the board.", ())


def test_tapped_corners_are_not_laid_on_a_picture_that_has_been_turned(pool):
    with open_sources(["browser"]) as [camera]:
        Sources([camera], table_file(**TAPPED))
        send(camera, grey(50, (480, 640)))
        assert (camera.read(0), camera.framing.good) == (None, False)
        assert "turn the phone back" in camera.trouble
        send(camera, grey(50))
        assert (camera.read(0).size, camera.trouble) == ((640, 480), None)


def test_the_second_phone_is_the_trays_and_a_tap_changes_the_two_over(pool, clock):
    with open_sources(["browser"]) as opened, closing(open_source("browser", for_tray=True)):
        sources = Sources(opened, table_file())
        assert [number(pool, page) for page in ("ann", "bob", "cat")] == [1, TRAY, 2]
        send(pool.tray, grey(20))
        assert "tray" not in sources.description
        clock.now += 5.1
        assert (number(pool, "ann", 1, "tray"), number(pool, "bob", TRAY, "unused")) == (TRAY, 1)
    with closing(open_source("browser", for_tray=True)):
        assert (number(pool, "ann", TRAY), number(pool, "bob", 1)) == (TRAY, None)
        assert "the board needs no phone" in pool.refusal
