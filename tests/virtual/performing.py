"""A demo that a test takes through step by step."""

from contextlib import contextmanager

from table.cli.serving.hosting import open_journal
from table.virtual.demo import virtual_table
from table.virtual.hub import VirtualHub
from table.virtual.performance import Performance
from table.virtual.script import Script


@contextmanager
def at_the_table(path, seed=0, rulebook=None):
    script = Script("open", rulebook)
    with (
        VirtualHub() as hub,
        open_journal(path, script.game) as journal,
        virtual_table(journal, script.game.table, hub, real_time=False, seed=seed) as players,
    ):
        yield players, Performance(script, players).steps()
