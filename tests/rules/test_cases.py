from pathlib import Path

import pytest

from table.board.reading import read_toml
from table.rules.scenario import judge

CASES = sorted((Path(__file__).parent / "cases").glob("*.toml"))
CORNERS = sorted((Path(__file__).parent / "corners").glob("*.toml"))


@pytest.mark.parametrize(
    "path", CASES + CORNERS, ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_every_expectation_holds(path):
    steps = list(judge(read_toml(path), path.parent))
    assert [(step.number, step.ruling.text, step.misses) for step in steps if step.misses] == []
    assert all(step.ruling.text.endswith(".") for step in steps)
