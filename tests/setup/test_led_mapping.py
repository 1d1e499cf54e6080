import pytest

from table.board.errors import BadInput
from table.board.reading import read_toml
from table.board.table_file import TableFile
from table.setup.led_mapping import mappable, save_places

HEAD = """# Стол у окна
[board]
size = [600, 600]  # the green mat

[[light]]
driver = "adalight"
port = "COM5"  # behind the sofa
"""
TAIL = """
# The forces
[[model]]
id = "mage"
side = "red"
"""
LAYOUTS = [
    """rings = [
  { at = [100, 100], count = 4, diameter = 37 },
  { model = "mage", count = 3, diameter = 45 },  # on his base
]
strips = [{ first = [0, 0], last = [9, 0], count = 2 }]
""",
    """[[light.rings]]
at = [100, 100]
count = 4
diameter = 37
[[light.rings]]
model = "mage"  # on his base
count = 3
diameter = 45
[[light.strips]]
first = [0, 0]
last = [9, 0]
count = 2
""",
]
PLACES = {0: (1.5, 2.0), 1: None, 2: (3.0, -4.0), 3: (5.0, 6.0), 7: (7.0, 8.0), 8: None}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_points_replace_fixed_layouts_and_all_else_is_kept(tmp_path, layout, encoding, newline):
    path = tmp_path / "table.toml"
    path.write_text(HEAD + layout + TAIL, encoding, newline=newline)
    for _ in range(2):
        save_places(path, 0, PLACES)
        (light,) = read_toml(path).check(TableFile).light
        assert light.points == tuple(PLACES.get(led) or () for led in range(9))
        assert [(start, run.model) for start, run in light.runs] == [(4, "mage")]
        assert mappable(light) == list(PLACES)
    for comment in ("Стол у окна", "green mat", "the sofa", "on his base", "The forces"):
        assert comment in path.read_text("utf-8")
    assert "# The forces\n[[model]]" in path.read_text("utf-8")
    assert (b"\r\n" in path.read_bytes()) == (newline == "\r\n")


def test_a_light_that_was_edited_meanwhile_is_left_alone(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text(text := HEAD + "count = 50\n", "utf-8")
    with pytest.raises(BadInput, match="edited"):
        save_places(path, 0, PLACES)
    assert path.read_text("utf-8") == text
