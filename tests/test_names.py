"""One word has one meaning, so that a class can be found by its name."""

import ast
from collections import defaultdict
from pathlib import Path

from table.rules.games import GAMES

ROOT = Path(__file__).parents[1]
PACKAGES = ("table", "web_ui", "calibration", "firmware_bridge")
# Each game is a vocabulary of its own, with its own `Spell` and `Attack`.
GAME_FOLDERS = [ROOT / "table" / "rules" / game for game in GAMES]


def test_no_two_classes_outside_the_games_share_a_name():
    files = defaultdict(list)
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        if not any(path.is_relative_to(folder) for folder in GAME_FOLDERS):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.ClassDef):
                    files[node.name].append(path.relative_to(ROOT).as_posix())
    assert "LiveTable" in files
    shared = {name: paths for name, paths in files.items() if len(paths) > 1}
    assert shared == {}
