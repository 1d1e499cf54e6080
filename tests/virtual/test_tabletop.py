import cv2
import numpy as np
import pytest

from table.board.pieces import ModelEntry
from table.board.table_file import TableFile
from table.virtual.tabletop import Tabletop

SQUARE = [[-50, -50], [50, -50], [50, 50], [-50, 50]]
KINDS = "zone chasm forest marsh lava pond ruins hill barricade building wall overhang"
TABLE = TableFile.model_validate(
    {
        "board": {"size": [500, 300], "cell": 50},
        "camera": {"height": 800},
        "anchor": [
            {"marker": marker, "size": 50, "at": at}
            for marker, at in enumerate([[-45, 40], [545, 40], [545, 260], [-45, 260]])
        ],
        "terrain": [
            {
                "id": kind,
                "kind": kind,
                "outline": SQUARE,
                "height": 76 if kind in ("building", "overhang") else 20,
                "marker": {"id": 10 + index, "size": 36},
            }
            for index, kind in enumerate(KINDS.split())
        ],
    }
)
KNIGHT = ModelEntry(id="knight-1", side="Gondor")


@pytest.fixture
def top():
    return Tabletop(TABLE, size=(800, 450))


def markers(frame):
    book = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    corners, ids, _ = cv2.aruco.ArucoDetector(book).detectMarkers(frame)
    return {int(marker): found[0] for marker, found in zip(ids.ravel(), corners, strict=True)}


def changed(before, after):
    return int((cv2.absdiff(before, after).max(axis=2) > 12).sum())


def test_every_kind_of_terrain_shows_its_tag_beside_the_anchors(top):
    for piece in TABLE.terrain:
        top.put_terrain(piece.id, (250, 150), 30)
        assert set(markers(top.draw())) == {0, 1, 2, 3, piece.marker.id}
        top.take_terrain(piece.id)


def test_a_tag_on_a_roof_is_nearer_the_camera(top):
    sides = []
    for name, marker in (("hill", 17), ("building", 19)):
        top.put_terrain(name, (250, 150))
        sides.append(cv2.arcLength(markers(top.draw())[marker], closed=True))
        top.take_terrain(name)
    assert sides[1] / sides[0] == pytest.approx((800 - 20) / (800 - 76), abs=0.025)


def test_taking_everything_away_leaves_the_bare_table(top):
    bare = top.draw()
    for change in (
        lambda: top.put(KNIGHT, (100, 100)),
        lambda: top.reach((300, 100)),
        lambda: top.shine([(60, 250, (255, 0, 0))]),
    ):
        before = top.draw()
        change()
        assert changed(before, top.draw()) > 50
    assert top.where(KNIGHT.id) == (100, 100)
    top.take(KNIGHT.id)
    top.reach(None)
    top.shine([])
    assert top.where(KNIGHT.id) is None
    assert changed(bare, top.draw()) == 0
    assert not np.array_equal(top.draw(), top.draw())


def test_a_model_stands_on_an_overhang_or_hides_under_it(top):
    top.put_terrain("overhang", (250, 150))
    empty = top.draw()
    top.put(KNIGHT, (250, 170), under=True)
    assert changed(empty, top.draw()) == 0
    top.put(KNIGHT, (250, 170))
    assert changed(empty, top.draw()) > 200


def test_models_look_alike_only_if_their_ids_differ_by_a_number(top):
    frames = []
    for name in ("knight-1", "knight-2", "archer-1"):
        top.put(ModelEntry(id=name, side="red"), (100, 100))
        frames.append(top.draw())
        top.take(name)
    assert changed(frames[0], frames[1]) == 0
    assert changed(frames[0], frames[2]) > 30


def test_things_out_of_the_picture_are_not_drawn(top):
    bare = top.draw()
    top.put(KNIGHT, (5000, 100))
    top.shine([(-4000, 0, (255, 255, 255))])
    assert changed(bare, top.draw()) == 0
