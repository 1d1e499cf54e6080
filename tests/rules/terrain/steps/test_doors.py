import pytest

from table.board.errors import BadInput
from tests.rules.tables import block, blue, free, gridded, red

WALLS = block("left", "wall", 200, 400, 400, 2), block("right", "wall", 670, 400, 460, 2)


def door(state="closed"):
    return block("gate", "wall", 420, 400, 40, 2, door=state)


@pytest.mark.parametrize(
    ("board", "here", "there", "way"),
    [
        (free, (420, 300), (420, 500), {"to": [420, 450]}),
        (gridded, (10, 7), (10, 12), {"cell": [10, 11]}),
    ],
)
def test_a_door_stops_sight_and_moves_only_while_it_is_closed(board, here, there, way):
    table = board(*WALLS, door(), red("a", *here), blue("b", *there))
    assert table.ok("sight", "a", target="b")["verdict"] == "blocked"
    assert table.refusal("move", "a", **way) == "no-path"
    assert table.do("door", terrain="gate").text == "The gate opens."
    assert table.ok("sight", "a", target="b")["verdict"] == "clear"
    assert table.do("door", terrain="gate", open=True).text == "The gate is open already."
    table.ok("move", "a", **way)
    assert table.ok("door", terrain="gate") == {"open": False}


def test_a_door_is_not_closed_on_a_model():
    table = free(*WALLS, door("open"), red("a", 420, 405))
    assert table.refusal("door", terrain="gate") == "no-room"
    table.ok("place-terrain", terrain="gate", to=[420, 100])
    table.ok("door", terrain="gate")


def test_only_a_wall_is_a_door_and_only_a_door_opens():
    with pytest.raises(BadInput, match="only a wall"):
        free(block("hut", "building", 100, 100, 50, 50, door="open"))
    with pytest.raises(BadInput, match="no door"):
        free(*WALLS).do("door", terrain="left")
