"""Names that run from right to left, as they come out on the page."""

import io

import numpy as np
import pypdfium2
import pytest

from calibration.sheets import Paper, pdf_canvas
from calibration.sheets.lettering import write

ARCHER, DAVID, VOWELLED = "קשת", "דוד", "שָׁלוֹם"


def page_with(text, **options):
    file = io.BytesIO()
    with pdf_canvas(file, "Names", Paper.A4) as canvas:
        write(canvas, text, 300, 400, 30, 500, **options)
    return pypdfium2.PdfDocument(file.getvalue())[0]


def left_to_right(text):
    signs = page_with(text).get_textpage()
    order = sorted(range(signs.count_chars()), key=lambda index: signs.get_charbox(index)[0])
    return "".join(signs.get_text_range(index, 1) for index in order).replace(" ", "")


def ink(text, **options):
    return page_with(text, **options).render(grayscale=True).to_numpy().squeeze() < 128


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (f"{ARCHER} {DAVID} 12", ["12", DAVID[::-1], ARCHER[::-1]]),
        (f"Red: {ARCHER} {DAVID}", ["Red:", DAVID[::-1], ARCHER[::-1]]),
        (f"{ARCHER} {DAVID} Red", ["Red", DAVID[::-1], ARCHER[::-1]]),
    ],
)
def test_words_keep_their_order_beside_numbers_and_latin(text, parts):
    assert left_to_right(text) == "".join(parts)


def test_brackets_face_what_they_enclose():
    assert np.array_equal(ink(f"({ARCHER})")[:, :312], ink("(")[:, :312])


def test_vowel_marks_stay_on_their_letters():
    marked, bare = (np.flatnonzero(ink(text).any(axis=0)) for text in (VOWELLED, "שלום"))
    assert marked[[0, -1]] == pytest.approx(bare[[0, -1]], abs=2)


def test_joined_letters_are_centred_by_their_joined_width():
    columns = np.flatnonzero(ink("مستشفيات", centred=True).any(axis=0))
    assert (columns[0] + columns[-1]) / 2 == pytest.approx(300, abs=2)
