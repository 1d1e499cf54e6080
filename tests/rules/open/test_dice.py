import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from table.board.errors import BadInput
from table.devices.hardware import Throw
from table.rules.outcomes import RollRequest
from tests.game.harness import OPEN, GameHarness
from tests.rules.tables import free, red


def roll(notation, *faces, **keys):
    return free(red("a", 100, 100)).do("roll", None, *faces, notation=notation, **keys)


@pytest.mark.parametrize(
    ("notation", "faces", "total"),
    [
        ("2d6+3", (4, 5), 12),
        (" 2 D6 − 3 ", (4, 5), 6),
        ("２Ｄ６＋３", (1, 1), 5),
        ("2W6", (1, 2), 3),
        ("2d6+1d8-1", (1, 2, 8), 10),
        ("d20-d4", (10, 3), 7),
        ("d%", (77,), 77),
        ("4d6kh3", (1, 6, 3, 3), 12),
        ("4d6k3", (1, 6, 3, 3), 12),
        ("4d6d1", (1, 6, 3, 3), 12),
        ("4d6dh", (1, 6, 3, 3), 7),
        ("2d20kl+2", (15, 4), 6),
        ("2d6kh+2d6kh", (6, 5, 1, 2), 8),
        ("D3+1", (4,), 3),
        ("2d6!", (6, 2, 6, 1), 15),
        ("d6x", (6,) * 8, 48),
        ("3d6r1", (1, 1, 4, 1, 5), 10),
    ],
)
def test_totals(notation, faces, total):
    assert roll(notation, *faces).facts["total"] == total


@pytest.mark.parametrize(
    "notation", ["5d6 4+", "5d6 needing 4+", "5D6, 4+", "5d6>=4", "5d6cs>=4", "5d6 ≥ 4", "5d6@4+"]
)
def test_successes_are_counted(notation):
    assert roll(notation, 1, 3, 4, 6, 6).facts["successes"] == 3


@pytest.mark.parametrize(
    ("notation", "faces", "told"),
    [
        ("2d6+3", (4, 5), "2d6+3: 4 + 5 + 3 = 12."),
        ("4d6kh3", (1, 6, 3, 3), "4d6kh3: (1) + 6 + 3 + 3 = 12."),
        ("3d6r1 4+", (1, 2, 3, 4), "3d6r1 needing 4+: 1 success. The dice show 1→4, 2, 3."),
        ("2d6 7+", (3, 4), "2d6 needing a total of 7+: 3 + 4 = 7, a success."),
        ("2d6 total 5+", (1, 3), "2d6 needing a total of 5+: 1 + 3 = 4, a failure."),
        ("d20+3 15+", (12,), "d20+3 needing a total of 15+: 12 + 3 = 15, a success."),
    ],
)
def test_the_ruling_shows_its_arithmetic(notation, faces, told):
    assert roll(notation, *faces).text == f"The table rolls {told}"


def test_what_a_roll_needs_can_be_a_key():
    table = free(red("a", 100, 100))
    assert table.ok("roll", None, 3, 4, count=2, need=4)["successes"] == 1
    assert table.ok("roll", None, 3, 4, notation="2d6", need=3)["successes"] == 2
    assert table.ok("roll", None, 3, 4, count=2) == {"faces": [3, 4], "total": 7}


@pytest.mark.parametrize(
    ("notation", "words"),
    [
        ("banana", "not dice notation"),
        ("7", "not dice notation"),
        ("2d6+", "not dice notation"),
        ("10d64+", "not dice notation"),
        ("10d6>4", "not dice notation"),
        ("2d6 3", "two numbers"),
        ("999999d6", "at most 100"),
        ("0d6", "1 die or more"),
        ("d1", "2 to 1000 sides"),
        ("2d6kh3", "keep 1 to 2"),
        ("2d6r7", "no face 7"),
        ("10d6+1 4+", r"need 3\+"),
    ],
)
def test_bad_notation_says_its_mend(notation, words):
    with pytest.raises(BadInput, match=words):
        roll(notation)


TABLE = free(red("a", 100, 100))
PIECES = [
    "d",
    "d6",
    "2d",
    "kh",
    "kl",
    "r",
    "!",
    "+",
    "-",
    " ",
    "0",
    "1",
    "3",
    "%",
    " 4+",
    "٣",
    ">=",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=8))
def test_anything_typed_is_rolled_or_refused(notation):
    faces, step = [], {"do": "roll", "notation": notation}
    with contextlib.suppress(BadInput):
        while isinstance(outcome := TABLE.game.rule(TABLE.state, step, faces), RollRequest):
            faces += [die.sides for die in outcome.dice]
        assert len(outcome.rolls) == len(faces) > 0


def test_the_table_collects_real_dice_in_any_order(tmp_path):
    with GameHarness(tmp_path, OPEN, camera=False) as table:
        table.do("roll", notation="2d6+d8+3")
        for sides, value in ((8, 7), (20, 20), (6, 1), (6, 2)):
            assert table.view.asked
            table.live.receive_throw(Throw(die="a die", sides=sides, value=value, side=None))
        assert table.view.asked is None
        assert table.view.rulings[-1].total == 13
