import itertools
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from table.board.errors import BadInput
from table.board.reading import LARGEST_FILE, decode_text, parse_toml, read_toml
from table.board.saving import replace_file
from table.board.table_file import MOST_MODELS, TableFile

CLEAN = """\
rules = "open"

[board]
size = ["36in", 914]
cell = 38.1

[[anchor]]
marker = 0
size = 50
at = [-40, 35]

[[terrain]]
id = "tour-carrée"
kind = "building"
outline = [[-60, -60], [60, -60], [60, 60], [-60, 60]]
height = 76
marker = { id = 10, size = 30, at = [35, 35], z = 76 }

[[model]]
id = "Некромант"
side = "red"
cell = [2, 3]

[[model]]
id = "弓兵"
side = "blue"
base = [25, 50]
at = [120, 80]
"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "стол.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_toml(path).check(TableFile)

    return read


def test_a_clean_file(read):
    table = read(CLEAN)
    assert (table.version, table.board.size) == (1, (914.4, 914))
    assert (table.board.grid.columns, table.board.grid.rows) == (24, 24)
    assert table.deployed_at(table.model[0]) == pytest.approx((95.25, 133.35))
    assert [model.base for model in table.model] == [25, (25, 50)]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace(" = ", "\u00a0=\u00a0"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace('"open"', '" Open "').replace('"building"', '"BUILDING "'),
        CLEAN.replace('"36in"', '"91,44 CM"'),
        CLEAN.replace('"36in"', '"36″"') + '[markers]\ndictionary = "dict_4x4_50"\n',
    ],
    ids=itertools.count(),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("base =", "bsae =", 'line 27, model 2 ("弓兵"), bsae: unknown key; did you mean "base"?'),
        ("[board]", "[bord]", 'line 3, bord: unknown key; did you mean "board"?'),
        ("z = 76", "zz = 76", 'line 17, terrain 1 ("tour-carrée"), marker, zz: unknown key'),
        ('"building"', '"bilding"', 'kind: "bilding" is not known; did you mean "building"?'),
        ('"弓兵"', '"Некромант"', 'line 25, model 2 ("Некромант"), id: model 1 has this id too'),
        ("id = 10", "id = 0", "anchor 1 has marker 0 too"),
        ("id = 10", "id = 50", "has markers 0 to 49"),
        ("height = 76", "height = nan", 'line 16, terrain 1 ("tour-carrée"), height: nan is not'),
        ("[60, -60], [60, 60]", "[60, 60], [60, -60]", "outline: this outline crosses itself"),
        ('["36in", 914]', "[36, 36]", "line 4, board, size: a side is 50 mm to 10 m long; write"),
        ('"36in"', "36in", "line 4: "),
        ('"open"', "“open”", "straight quotes"),
        ("[2, 3]", "[2, 24]", "cells run from [0, 0] to [23, 23]"),
        ("[120, 80]", "[120]", 'model 2 ("弓兵"), at 2: this is missing'),
        ('side = "red"\n', "", 'line 19, model 1 ("Некромант"), side: this is missing'),
        ('rules = "open"', "version = 2\nnovelty = 1", "format 2 and this program reads up to 1"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_mend(read, old, new, said):
    with pytest.raises(BadInput) as error:
        read(CLEAN.replace(old, new))
    assert "стол.toml" in str(error.value)
    assert said in str(error.value)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (
            'rules = "open"\n# carrée'.encode("cp1252"),
            "line 2: a letter here is in an old encoding",
        ),
        (b"#" * (LARGEST_FILE + 1), "over the limit"),
        (b"a = " + b"[" * 100_000, "nests"),
        (b"a = " + b"[" * 20 + b"]" * 20, "nests"),
        (b"a." * 100_000 + b"a = 1", "nests"),
        (b"a = {" + b"a." * 100_000 + b"a = 1}", "nests"),
        (b"a = " + b"9" * 100_000, "line 1"),
        (CLEAN + '[[model]]\nid = "x"\nside = "red"\n' * MOST_MODELS, "at most 1000"),
    ],
    ids=itertools.count(),
)
def test_what_is_no_table_file_is_refused(read, content, said):
    with pytest.raises(BadInput, match=said):
        read(content)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(BadInput, match="no such file"):
        read_toml(tmp_path / "absent.toml")
    with pytest.raises(BadInput, match="folder"):
        read_toml(tmp_path)


@given(st.integers(0, len(CLEAN.encode())), st.integers(0, 12), st.binary(max_size=6))
def test_any_slip_is_read_or_refused_by_name(start, length, typed):
    data = CLEAN.encode()
    data = data[:start] + typed + data[start + length :]
    try:
        assert parse_toml(decode_text(data, "t.toml"), "t.toml").check(TableFile).board
    except BadInput as error:
        assert str(error).startswith("t.toml")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "table.toml"
    replace_file(path, b"old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(BadInput, match="No space left"):
        replace_file(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]
