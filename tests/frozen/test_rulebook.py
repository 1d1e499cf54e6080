"""A rulebook in its first version. Add new samples; never edit these."""

from pathlib import Path

from table.board.reading import read_toml
from table.rules.scenario import judge

FOLDER = Path(__file__).with_name("rulebook-1")


def test_a_players_own_rulebook_rules_as_it_did():
    steps = list(judge(read_toml(FOLDER / "table.toml"), FOLDER))
    assert len(steps) > 10
    assert [step.misses for step in steps if step.misses] == []
