"""The two pages' examples load, and their lists are the stock's."""

from pathlib import Path

from table.board.reading import parse_toml
from table.rules.games import game_from
from table.rules.terrain.keys import TerrainHouse
from table.rules.warband.spells import describe_changes, describe_spell
from tests.rules.test_manual import examples, page
from tests.rules.warband.tables import warband

HEAD = 'rules = "warband"\n[board]\nsize = [900, 900]\n'


def test_the_examples_make_a_sound_table():
    text = HEAD + "".join(examples("warband") + examples("campaign"))
    game = game_from(parse_toml(text, "the manual"), Path())
    assert game.start().sheets["pyra"].spells == ("ember-burst", "hailstones")
    assert game.table.house.campaign.gold == 600


def test_the_stock_is_listed_as_it_is():
    table, text = warband().game.table, page("warband") + page("campaign")
    rows = [f"`{s.id}` | {s.casting} | {describe_spell(s)}" for s in table.spell if s.school]
    rows += [f"`{i.id}` | {i.kind} | {describe_changes(i.effect)} | {i.price}" for i in table.item]
    for one in table.profile:
        stats = (one.stats[name] for name in ("fight", "shoot", "armour", "will", "health"))
        rows.append(
            " | ".join(map(str, (f"`{one.id}`", f"{one.stats['move'] / 25.4:g} in", *stats)))
        )
    rows += [f"`{key}`" for key in dict(table.house).keys() - TerrainHouse.model_fields.keys()]
    rows += [f"{key} = " for key in dict(table.house.campaign)]
    assert [row for row in rows if row not in text] == []
