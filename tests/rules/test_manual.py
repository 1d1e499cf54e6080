"""The manual's examples load, and its lists of rule data are the stock's."""

import re
from pathlib import Path

import pytest

from table.board.reading import parse_toml
from table.rules.games import GAMES, game_from, game_type
from table.rules.scenario import judge
from table.rules.skirmish.offers import describe_spell
from tests.needs import ROOT
from tests.rules.tables import skirmish

PAGES = {
    "duel": "duel",
    "terrain-rules": "open",
    "open": "open",
    "skirmish": "skirmish",
    "house-rules": "skirmish",
}
COLUMNS = "move attack defence resistance health range activity terror siege mana_max cost"


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def examples(name):
    return re.findall(r"```toml\n(.*?)```", page(name), re.S)


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_examples_make_a_sound_table(name):
    parts = [part for part in examples(name) if not part.startswith("include")]
    grid = "cell = 40\n" * (PAGES[name] in ("skirmish", "duel"))
    head = f'rules = "{PAGES[name]}"\n[board]\nsize = [800, 800]\n{grid}'
    assert parts
    game_from(parse_toml(head + "".join(parts), name), Path()).start()


def test_the_scenario_is_ruled_as_the_manual_says():
    [step] = judge(parse_toml(examples("steps")[0], "blast.toml"), Path())
    assert not step.misses
    assert step.ruling.text in page("steps")


def test_the_stock_is_listed_as_it_is():
    table, text = skirmish().game.table, " ".join(page("skirmish").split())
    assert all(describe_spell(spell) in text for spell in table.spell)
    for profile in table.profile:
        row = [f"`{profile.id}`", *(profile.stats.get(stat, "") for stat in COLUMNS.split())]
        assert " ".join(" | ".join(map(str, row)).split()) in text
    assert all(f"`{key}`" in page("house-rules") for key in dict(table.house))


@pytest.mark.parametrize("rules", GAMES)
def test_every_step_is_listed(rules):
    text = (
        page("steps") + page("terrain-rules") + page(rules) + page("rulebooks") * (rules == "open")
    )
    assert [step for step in game_type(rules).rules if f"| `{step}` |" not in text] == []
