"""A campaign's own copy of the rule data, and the stats and item names that follow from it."""

from collections.abc import Mapping
from pathlib import Path

from table.board.errors import BadInput
from table.board.fields import Json, fold
from table.board.reading import Document, read_toml
from table.campaign.state import Member, Possession
from table.rules.engine.keys import named
from table.rules.engine.rule_data import complete, merged
from table.rules.engine.words import capital
from table.rules.warband.game import Warband
from table.rules.warband.keys import STATS, WarbandBook
from table.rules.warband.spells import describe_changes, describe_spell
from table.rules.warband.state import USUAL_ACTIONS

BOOK_KEYS = ("house", "profile", "spell", "item")


def book_data(house_rules: Path | None = None) -> Json:
    """The stock, under the rule data of a table file or of a file that one could include."""
    document = read_toml(house_rules) if house_rules else Document("the stock", {})
    if fold(document.data.get("rules", "warband")) != "warband":
        raise document.complaint('a campaign takes its rules from a "warband" file', "rules")
    folder = house_rules.parent if house_rules else Path()
    data = complete(document, folder, Warband.stock, WarbandBook).data
    return {key: data[key] for key in BOOK_KEYS}


def read_book(data: Json, name: str) -> WarbandBook:
    """A house number that did not exist when the campaign began takes its stock value."""
    book = Document(name, merged(data, {"house": book_data()["house"]})).check(WarbandBook)
    if not book.schools or not any(one.role == "wizard" for one in book.profile):
        raise BadInput(f"{name}: a campaign needs a wizard's profile and a school of spells")
    return book


def own_stats(book: WarbandBook, member: Member) -> dict[str, float]:
    """With its levels and injuries, and none of its items."""
    stats: dict[str, float] = dict.fromkeys(STATS, 0) | {"health": 1, "actions": USUAL_ACTIONS}
    stats |= named(book.profile, member.profile).stats
    stats = _changed(stats, [member.gains, *(injury.effect for injury in member.injuries)])
    return stats | {"health": max(1, stats["health"]), "move": round(max(0, stats["move"]), 2)}


def stats_with_items(book: WarbandBook, member: Member) -> dict[str, float]:
    items = (named(book.item, thing.id) for thing in member.carries if thing.kind == "item")
    return _changed(own_stats(book, member), [item.effect for item in items])


def _changed(stats: dict[str, float], changes: list[Mapping[str, float]]) -> dict[str, float]:
    for change in changes:
        stats = stats | {name: stats.get(name, 0) + by for name, by in change.items()}
    return stats


def possession_name(book: WarbandBook, thing: Possession) -> str:
    if thing.kind == "item":
        return capital(named(book.item, thing.id).title)
    return f"{capital(thing.kind)} of {named(book.spell, thing.id).title}"


def describe_possession(book: WarbandBook, thing: Possession) -> str:
    if thing.kind == "item":
        item = named(book.item, thing.id)
        return describe_changes(item.effect) + ", for one game" * (item.kind == "potion") + "."
    spell = named(book.spell, thing.id)
    use = "Known for one game. " * (thing.kind == "scroll")
    return f"{use}Needs {spell.casting}. {describe_spell(spell)}"


def lasts_one_game(book: WarbandBook, thing: Possession) -> bool:
    return thing.kind == "scroll" or named(book.item, thing.id).kind == "potion"
