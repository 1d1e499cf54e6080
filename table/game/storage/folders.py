"""The user's data folder, which holds saved games, tables, campaigns and the log."""

import os
from pathlib import Path

import platformdirs

from table.board.errors import BadInput


def data_folder(*inner: str) -> Path:
    """The user's data folder, or a folder in it, made if it is new."""
    home = os.environ.get("SMART_TABLE_HOME") or platformdirs.user_data_dir("smart-table", False)
    folder = Path(home, *inner)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(
            f"{folder}: cannot make this folder ({error.strerror}); "
            "set SMART_TABLE_HOME to one that can be written to"
        ) from None
    return folder


def log_file() -> Path:
    return data_folder() / "smart-table.log"
