"""Runs `smart-table` as `python -m table.cli`."""

from table.cli import main

main()
