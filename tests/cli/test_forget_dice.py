import json
import shutil
from pathlib import Path

import pytest

from table.board.errors import BadInput
from table.game.tray.known_dice import KnownDice
from tests.cli.in_process import invoke

SAMPLE = Path(__file__).parents[1] / "frozen" / "known-dice-1.json"


def test_it_forgets_for_a_table_that_is_running_too():
    running = KnownDice()
    shutil.copy(SAMPLE, running.path)
    with pytest.raises(BadInput, match="goes alone"):
        invoke("dice", "--forget", "--sides", 20)
    assert len(running.faces) == 3
    assert json.loads(invoke("dice", "--forget", "--json").stdout) == {"forgotten": 3}
    assert running.faces == ()
    assert "Nothing was learnt" in invoke("dice", "--forget").stderr


def test_it_leaves_a_newer_file_alone():
    (path := KnownDice().path).write_text(newer := '{"version": 2}')
    with pytest.raises(BadInput, match=r"known-dice\.json: a newer"):
        invoke("dice", "--forget")
    assert path.read_text() == newer
