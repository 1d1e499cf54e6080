import pytest

from table.board.errors import BadInput
from tests.cli.in_process import invoke
from tests.wires import Pty, until

TABLE = """
[board]
size = [400, 400]
cell = 40

[[model]]
id = "guard"
side = "red"
cell = [2, 2]

[[model]]
id = "raider"
side = "blue"
cell = [8, 8]

[[light]]
driver = "adalight"
port = '{port}'
rings = [
  {{ at = [140, 100], count = 4, diameter = 30 }},
  {{ at = [300, 340], count = 4, diameter = 30 }},
  {{ model = "raider", count = 2, diameter = 30 }},
]
"""


def write_table(folder, port):
    path = folder / "table.toml"
    path.write_text(TABLE.format(port=port), "utf-8")
    return path


@pytest.mark.parametrize(
    ("options", "lit"),
    [(["--zone", "Red"], "####......"), (["--area", "7,8,2,1"], "....######")],
)
def test_it_lights_what_is_asked_for_and_then_goes_dark(tmp_path, options, lit):
    with Pty(tmp_path) as pty:
        result = invoke("lights", write_table(tmp_path, pty.name), *options, "--seconds", 0.3)
        assert result.exit_code == 0
        frames = until(pty.frames)
    first, *_, last = ("".join(".#"[led != "000000"] for led in frame) for frame in frames)
    assert (first, last) == (lit, "." * 10)


@pytest.mark.parametrize(
    ("options", "mend"),
    [
        (["--zone", "rde"], 'did you mean "red"'),
        (["--area", "1,2"], "COLUMN,ROW,WIDTH,DEPTH"),
        ([], "no such port"),
    ],
)
def test_bad_input(tmp_path, options, mend):
    with pytest.raises(BadInput, match=mend):
        invoke("lights", write_table(tmp_path, tmp_path / "gone"), *options)
