"""Imported by a fork server, so that its children start with their imports and schemas ready."""

import tempfile
from pathlib import Path

import table.cli.sitting_down  # noqa: F401
import tests.game.test_killed  # noqa: F401
from table.cli.app import build_app
from tests.game.sitting import SKIRMISH, Sitting
from web_ui.server import Server

build_app()
with (
    tempfile.TemporaryDirectory() as folder,
    Server(0, False),
    Sitting(Path(folder), SKIRMISH, camera=False) as sitting,
):
    sitting.do("move", model="mage", cell=[3, 3])
