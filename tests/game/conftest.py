from contextlib import ExitStack

import pytest

from tests.game.harness import GameHarness


@pytest.fixture
def sit(tmp_path):
    """Opens a table file's game at a table whose camera reports what the test says."""
    with ExitStack() as stack:
        yield lambda text, **options: stack.enter_context(GameHarness(tmp_path, text, **options))
