import math
from itertools import pairwise

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from table.board.errors import BadInput
from table.board.reading import Document
from table.board.shapes import placed
from table.exchange.importing import MapOptions, import_map, read_export
from table.exchange.maps.backgrounds import LONGEST_SIDE
from tests.exchange.exports import TWO_ROOMS, as_json, picture, plan, points
from tests.rules.tables import Table


def laid(tree, **how):
    return import_map(read_export(as_json(tree), "map.uvtt"), MapOptions(**how))


def shapes(made):
    pieces = made.added["terrain"]
    return {one["id"]: shapely.Polygon(placed(one["outline"], one["at"], 0)) for one in pieces}


def played(tree, here, there, base=25, **how):
    key = "at" if how.get("grid") is False else "cell"
    models = [
        {"id": side, "side": side, key: place, "base": base, "type": "monster"}
        for side, place in (("red", here), ("blue", there))
    ]
    return Table(Document("table", laid(tree, **how).data | {"rules": "open", "model": models}))


def sight(table):
    return table.ok("sight", "red", target="blue")["verdict"]


def test_a_wall_blocks_and_its_door_opens():
    table = played(TWO_ROOMS, [1, 2], [4, 2])
    assert sight(table) == "blocked"
    assert table.refusal("move", "red", cell=[3, 2]) == "no-path"
    assert table.do("door", terrain="door-1").text == "The 1st door opens."
    assert sight(table) == "clear"
    table.ok("move", "red", cell=[3, 2])


def test_off_the_grid_a_base_of_one_inch_fits_through_a_door_of_one_cell():
    table = played(TWO_ROOMS, [30, 63.5], [130, 20], grid=False)
    table.ok("door", terrain="door-1")
    table.ok("move", "red", to=[120, 63.5])


@pytest.mark.parametrize("base", [25, 32, 50, [20, 40], [40, 20]])
def test_a_base_that_overhangs_its_cell_sees_no_further_through_a_wall(base):
    table = played(TWO_ROOMS, [2, 0], [3, 0], base)
    assert table.ok("sight", "red", target="blue") == {"verdict": "blocked", "close": False}


def test_a_wall_that_runs_through_its_door_is_cut():
    table = played(plan([(3, 0), (3, 4)], doors=[[(3, 1), (3, 2)]]), [1, 2], [4, 2])
    assert sight(table) == "blocked"
    table.ok("door", terrain="door-1")
    assert sight(table) == "clear"


def test_a_crop_is_shifted_and_clipped_and_says_what_it_dropped():
    walls = [(0, 21), (13, 21), (13, 21)], [(40, 40), (41, 40), (41, 41)]
    doors = [(13, 21), (14, 21)], [(3, 3), (4, 3)]
    made = laid(plan(*walls, doors=doors, origin=(10, 20)), cell=20)
    assert made.added["board"] == {"size": [120, 80], "cell": 20}
    bounds = {name: shape.bounds for name, shape in shapes(made).items()}
    assert bounds == {"door-1": (60, 59, 80, 61), "wall-1": (0, 59, 60, 61)}
    assert made.remarks[2:] == [
        "Dropped 2 wall segments and 1 door outside the picture.",
        "Cut 1 wall segment short at the picture's edge.",
        "Dropped 1 wall segment of no length.",
    ]


def test_a_pillar_is_solid_but_a_room_is_not():
    ring = [(math.cos(n / 3) / 2 + 5, math.sin(n / 3) / 2 + 2) for n in range(19)] + [(5.504, 2)]
    room = [(1, 1), (3, 1), (3, 3), (1, 3), (1, 1)]
    terrain = shapely.union_all(
        list(shapes(laid(plan(room, objects_line_of_sight=[points(*ring)]), cell=20)).values())
    )
    assert shapely.contains_xy(terrain, [100, 40, 20], [40, 40, 40]).tolist() == [True, False, True]


def test_what_exporters_leave_out_or_spell_differently():
    portals = [
        {"position": {"x": "3", "y": "1.5"}, "rotation": math.pi / 2},
        {"bounds": [[1, 1], [2, 1]], "closed": False},
    ]
    tree = {"format": "1", "resolution": {"map_size": {"x": 6.5, "y": 4}}, "portals": portals}
    made = laid(tree | {"line_of_sight": [[], points((1, 1))], "lights": None}, cell=20)
    assert [one["door"] for one in made.added["terrain"]] == ["open", "closed"]
    assert shapes(made)["door-2"].bounds == (59, 40, 61, 60)
    assert made.remarks[-1] == "The map has no picture."


@pytest.mark.parametrize("kind", [".png", ".webp", ".jpg"])
def test_a_picture_is_known_by_its_bytes(kind):
    tree = plan(image=picture(kind=kind))
    tree["image"] = f"data:image/png;base64,{tree['image'].rstrip('=')}"
    kept = read_export(as_json(tree), "map").picture
    assert (kept.data, kept.suffix) == (picture(kind=kind), kind)


def test_a_vast_picture_is_made_smaller_and_a_bad_one_is_dropped():
    vast = read_export(as_json(plan(image=picture(2 * LONGEST_SIDE, 20))), "map")
    assert vast.picture.size == (LONGEST_SIDE, 10)
    assert "not the map's shape" in vast.remarks[0]
    bomb = picture()[:16] + b"\0\1\0\0" * 2 + picture()[24:]
    assert "megapixels" in laid(plan(image=bomb)).remarks[-1]
    assert "damaged" in laid(plan(image=picture()[:50])).remarks[-1]
    assert "damaged" in laid(plan() | {"image": "ü"}).remarks[-1]


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        ({"line_of_sight": []}, "map_size: a point is missing"),
        (plan(size=(0, 4)), "at least 1 cell"),
        (plan(size=(500, 4)), "give another cell size"),
        (plan([(1, 1), (math.inf, 2)]), "line_of_sight 1: a point"),
        (plan(portals=[7]), "portal 1: a point"),
        (plan(line_of_sight="none"), "not a list"),
    ],
)
def test_a_bad_map_is_refused_with_the_place(tree, words):
    with pytest.raises(BadInput, match=f"^map.uvtt.*{words}"):
        laid(tree)


ALONG = st.integers(-2, 8) | st.floats(-2, 8).map(lambda value: round(value, 3))
LINES = st.lists(st.lists(st.tuples(ALONG, ALONG), min_size=2, max_size=9), max_size=4)


@given(LINES, LINES)
def test_any_tangle_of_lines_is_covered_by_sound_terrain_on_the_board(walls, objects):
    made = laid(plan(*walls, objects_line_of_sight=[points(*line) for line in objects]), cell=20)
    Table(Document("table", made.data | {"rules": "open"}))
    terrain = shapely.union_all(list(shapes(made).values()))
    assert terrain.is_empty or shapely.box(-0.1, -0.1, 120.1, 80.1).covers(terrain)
    for ends in (pair for line in (*walls, *objects) for pair in pairwise(line)):
        segment = shapely.LineString([(x * 20, 80 - y * 20) for x, y in ends])
        if segment.length > 1:
            assert ((segment & shapely.box(1, 1, 119, 79)) - terrain.buffer(0.6)).length == 0
