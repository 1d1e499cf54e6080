from table.rules.duel.hands import describe_use
from table.rules.duel.stats import STATS
from tests.rules.duel.duels import duel
from tests.rules.test_manual import page


def spell_row(spell):
    cells = spell.title, spell.level, spell.school, spell.kind, spell.test, describe_use(spell)
    return f"| {' | '.join(map(str, cells))} |"


def creature_row(profile):
    stats = (" ".join(f"{one:g}" for one in profile.stats.get(name, ())) for name in STATS[:7])
    cells = profile.title, profile.level if profile.race else "", " ".join(profile.traits), *stats
    return " ".join(f"| {' | '.join(map(str, cells))} |".split())


def test_the_stock_is_listed_as_it_is():
    table, text = duel().game.table, page("duel")
    rows = [*map(spell_row, table.spell), *map(creature_row, table.profile)]
    words = [f"`{word}`" for word in (*dict(table.house), *table.formats)]
    keys = [f"\n{key} = " for key in dict(table.options)]
    assert [each for each in (*rows, *words, *keys) if each not in text] == []
