import json
import math

import cv2
import pytest

from table.cli.loading import load_table
from table.virtual.tabletop import Tabletop
from tests.cli.in_process import invoke
from tests.exchange.exports import as_json, plan
from tests.exchange.test_tuio import Client

TABLE = """
rules = "open"
board = { size = [300, 200] }
camera = { height = 600 }
anchor = [
    { marker = 0, size = 50, at = [-45, 40] },
    { marker = 1, size = 50, at = [345, 40] },
    { marker = 2, size = 50, at = [345, 160] },
    { marker = 3, size = 50, at = [-45, 160] },
]
model = [{ id = "scout", side = "red", at = [150, 100] }]
"""


def test_a_miniature_is_tracked_onto_a_printed_wall_and_sent_as_tuio(tmp_path):
    (file := tmp_path / "table.toml").write_text(TABLE, encoding="utf-8")
    (tmp_path / "map.uvtt").write_bytes(as_json(plan([(4, 0), (4, 4)], [(5, 0), (5, 4)])))
    invoke("import", tmp_path / "map.uvtt", "--into", file, "--cell", 50)
    table = load_table(file)
    top, frames = Tabletop(table, size=(1280, 720)), tmp_path / "frames"
    frames.mkdir()
    for number, at in enumerate([None, (150, 100), (250, 60)]):
        if at:
            top.put(table.model[0], at)
        cv2.imwrite(str(frames / f"{number}.png"), top.draw())
    with (client := Client()).socket:
        printed = invoke("track", file, frames, "--json", "--tuio", client.address[1]).stdout
        [scout] = json.loads(printed.splitlines()[-1])["models"]
        assert scout["seen"]
        assert math.dist(scout["at"], (250, 60)) < 3
        [(_, x, y, _)] = client.until(lambda sent: sent and sent[10_000][1] > 0.7).values()
    assert (x * 300, (1 - y) * 200) == pytest.approx(scout["at"], abs=0.01)
