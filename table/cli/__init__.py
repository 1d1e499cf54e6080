"""`smart-table`: the only place that wires everything together."""

from table.cli.app import main

__all__ = ["main"]
