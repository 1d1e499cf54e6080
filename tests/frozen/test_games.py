"""Games and table files as each release saved them. Add new samples; never edit these."""

import json
import lzma
from pathlib import Path

import pytest

from table.game.storage.journal import VERSION
from table.game.views.replay import Replay
from table.rules.games import GAMES
from table.rules.open.rulebook.loading import stock_rulebooks
from tests.frozen.freezing import seen_in
from tests.game.harness import GameHarness

HERE = Path(__file__).parent
SAMPLES = sorted(HERE.glob("games-*/*.toml"))


def test_todays_format_has_a_sample_of_every_game():
    todays = {path.stem for path in SAMPLES if path.parent.name == f"games-{VERSION}"}
    assert todays == {*GAMES, *stock_rulebooks()}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_game_opens_whole_and_plays_on(sample, tmp_path):
    table = GameHarness(tmp_path, sample.read_text("utf-8"), camera=False)
    table.path.write_bytes(lzma.decompress(sample.with_suffix(".game.xz").read_bytes()))
    saved = json.loads(sample.with_suffix(".json").read_text("utf-8"))
    with table:
        table.journal.verify()
        assert seen_in(table.live) == saved
        assert table.do("die", value=3)["total"] == 7
        assert table.do("undo")["ok"]
        assert Replay(table.journal).view(1).rulings == ()
