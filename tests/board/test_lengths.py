import pytest
from hypothesis import given
from hypothesis import strategies as st

from table.board.lengths import parse_length, show_length


@pytest.mark.parametrize(
    "written",
    [914.4, "914.4", "36in", " 36 IN ", '36"', "36″", "36”", "36''", "3ft", "3′", "3 Feet",
     "91.44cm", "91,44 cm", "91,44\u00a0см", "0.9144 m", "３６ｉｎ", "36 in."],
)  # fmt: skip
def test_a_yard_is_a_yard_however_it_is_written(written):
    assert parse_length(written) == 914.4


@pytest.mark.parametrize(
    "written",
    ["", "in", "3 yards", "1 2", "1e3", True, None, [3], float("nan"), float("inf"), 10**400],
)
def test_what_is_no_length_is_refused(written):
    with pytest.raises(ValueError, match="length"):
        parse_length(written)


def test_a_comma_that_could_mark_thousands_is_not_guessed():
    with pytest.raises(ValueError, match=r"1219 or 1\.219"):
        parse_length("1,219 mm")


def test_lengths_are_said_in_the_players_unit():
    assert (show_length(152.4, "in"), show_length(152.4, "mm")) == ("6 in", "152 mm")


@given(st.integers(-3000, 3000))
def test_inches_and_centimetres_agree(tenths):
    assert parse_length(f"{tenths / 10}in") == pytest.approx(
        parse_length(f"{tenths * 0.254:.3f}cm")
    )


@given(st.text(max_size=20))
def test_any_text_is_a_length_or_a_clear_error(text):
    try:
        assert abs(parse_length(text)) <= 100_000
    except ValueError as error:
        assert "length" in str(error) or "could mean" in str(error)
