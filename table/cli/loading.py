"""Opening a table file for the commands that need no rules."""

from pathlib import Path

from table.board.reading import read_toml
from table.board.table_file import TableFile


def load_table(path: Path) -> TableFile:
    return read_toml(path).check(TableFile)
