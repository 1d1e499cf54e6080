from contextlib import ExitStack

import pytest

from tests.game.sitting import Sitting


@pytest.fixture
def sit(tmp_path):
    """Opens a table file's game at a table whose camera reports what the test says."""
    with ExitStack() as stack:
        yield lambda text, **options: stack.enter_context(Sitting(tmp_path, text, **options))
