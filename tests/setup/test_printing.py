import cv2
import numpy as np
import pypdfium2
import pytest

from calibration.boards import PRINTED_BOARD
from calibration.markers import MarkerReader
from calibration.sheets import Paper, reads_mirrored
from table.board.errors import BadInput
from table.board.table_file import TableFile
from table.setup.printing import table_pdf

NAMES = ["<img src=x onerror=alert(1)>", "Некромант", "弓兵", "궁수", "رامي السهام", "धनुर्धर"]
SIZES = {0: 50, 1: 50, 2: 76.2, 3: 130, 10: 30} | {20 + n: 18 for n in range(len(NAMES))}
PIXELS_A_MM = 6


def table(dictionary="DICT_4X4_50", sizes=SIZES):
    tower = {"id": "tower", "kind": "building", "outline": [[0, 0], [90, 0], [0, 90]]}
    return TableFile.model_validate(
        {
            "board": {"size": [914, 610]},
            "markers": {"dictionary": dictionary},
            "anchor": [{"marker": n, "size": sizes[n], "at": [300 * n, -80]} for n in range(4)],
            "terrain": [tower | {"marker": {"id": 10, "size": 30}}],
            "model": [
                {"id": name, "side": "red", "marker": {"id": 20 + n, "size": 18, "at": [0, -24]}}
                for n, name in enumerate(NAMES)
            ],
        }
    )


def rasterise(page):
    return page.render(scale=PIXELS_A_MM * 25.4 / 72, grayscale=True).to_numpy().squeeze().copy()


@pytest.mark.parametrize(
    ("paper", "dictionary"), [(Paper.A4, "DICT_4X4_50"), (Paper.LETTER, "DICT_APRILTAG_36h11")]
)
def test_every_marker_comes_back_once_upright_at_its_size(paper, dictionary):
    reader, found = MarkerReader(dictionary, range(50)), []
    for page in pypdfium2.PdfDocument(table_pdf(table(dictionary), paper)):
        assert np.array(page.get_size()) * 25.4 / 72 == pytest.approx(paper.size, abs=0.01)
        found += reader.read(rasterise(page)).items()
    assert sorted(marker for marker, _ in found) == sorted(SIZES)
    for marker, corners in found:
        square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * SIZES[marker]
        assert (corners - corners[0]) / PIXELS_A_MM == pytest.approx(square, abs=0.3)


def test_the_lens_board_is_the_one_that_calibration_expects():
    *_, page = pypdfium2.PdfDocument(table_pdf(table()))
    seen = PRINTED_BOARD.find(rasterise(page))
    assert len(seen.points) == 6 * 8
    fit, _ = cv2.estimateAffinePartial2D(seen.points[:, :2].copy(), seen.pixels)
    assert fit[0, 0] == pytest.approx(PIXELS_A_MM, rel=0.002)


def test_names_stay_text_in_fonts_that_travel_with_the_file():
    pdf = table_pdf(table())
    text = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    for name in NAMES[:4]:
        assert name in text
    assert b"WenQuanYi" in pdf
    assert b"NotoSansDevanagari" in pdf


def test_a_marker_too_large_for_the_paper_is_refused():
    with pytest.raises(BadInput, match=r"marker 3 .* does not fit"):
        table_pdf(table(sizes=SIZES | {3: 200}))


def test_the_ids_that_survive_a_mirror_are_known():
    assert [n for n in range(50) if reads_mirrored("DICT_4X4_50", n)] == [8, 9, 17, 47]
