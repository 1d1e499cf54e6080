"""Reading the lists of One Page Rules' Army Forge."""

from collections import Counter

from table.board.errors import BadInput
from table.board.fields import Json
from table.board.shapes import Base
from table.exchange.rosters.characteristics import read_base
from table.exchange.rosters.selections import (
    MOST_PROFILES,
    MOST_SELECTIONS,
    ArmyList,
    RosterProfile,
    RosterSelection,
    as_cost,
    as_count,
    as_name,
    as_text,
    too_many_selections,
)
from table.exchange.unpacking import entries, number

_REGIMENTS = "aofr"
"""The one game that is played on square bases."""


def is_army_forge(tree: Json) -> bool:
    return isinstance(tree.get("gameSystem"), str) and bool(tree.keys() & {"units", "list"})


def read_army_forge(tree: Json, file: str) -> ArmyList:
    units = entries(tree, "units")
    if "units" not in tree or not all("name" in unit for unit in units):
        raise BadInput(
            f"{file}: this file from One Page Rules' Army Forge has only its units' codes, not "
            "their names or sizes; share the list as a link, change `share` in that link to "
            "`api/tts`, and save the page that it opens"
        )
    if sum(1 + len(_loadout(unit)) for unit in units) > MOST_SELECTIONS:
        raise too_many_selections(file)
    shape = "square" if tree["gameSystem"] == _REGIMENTS else "round"
    selections = [_unit(unit, shape, file) for unit in units]
    stated, counted = number(tree.get("modelCount")), sum(unit.total for unit in selections)
    differs = stated and stated != counted
    remarks = (f"Army Forge counts {stated:g} models, so check the numbers.",) if differs else ()
    return ArmyList(as_name(tree.get("name")), "One Page Rules", 1, selections, remarks)


def _unit(unit: Json, shape: str, file: str) -> RosterSelection:
    name = as_name(unit["name"]) or "Unnamed"
    where = f'{file}, "{name}"'
    size = as_count(unit.get("size", 1), where)
    options = [it for upgrade in entries(unit, "selectedUpgrades") for it in _option(upgrade)]
    prices = [unit.get("cost"), *(_price(option, unit.get("id")) for option in options)]
    rules, loadout = _rules(unit), _loadout(unit)
    # A mount or a suit of armour adds to Tough. One that only some of the unit have is on the card.
    shared = (item for item in loadout if (number(item.get("count")) or 1) >= size)
    granted = [rule for item in shared for rule in (item, *entries(item, "content"))]
    tough = (rule for rule in (*rules, *granted) if rule.get("name") == "Tough")
    values = {
        "Quality": f"{as_text(unit.get('quality')).rstrip('+')}+",
        "Defense": f"{as_text(unit.get('defense')).rstrip('+')}+",
        "Wounds": f"{sum(number(rule.get('rating')) or 0 for rule in tough) or 1:g}",
    }
    added = next((as_name(it.get("label")) for it in options if it.get("isModel") is True), None)
    return RosterSelection(
        name=name,
        type="model",
        number=size,
        miniatures=size,
        given_name=as_name(unit.get("customName")),
        costs=Counter({"pts": sum(as_cost(price, where) for price in prices)}),
        profiles=[RosterProfile(name, {key: it for key, it in values.items() if it != "+"})],
        rules=[_label(rule) for rule in rules],
        notes=as_text(unit.get("notes")),
        inside=[_item(item) for item in loadout],
        base=_base(unit.get("bases"), shape),
        doubt=f'"{added}" may add a miniature' if added else "",
    )


def _option(upgrade: Json) -> list[Json]:
    option = upgrade.get("option")
    return [option] if isinstance(option, dict) else []


def _price(option: Json, unit_id: object) -> object:
    """One option has a price for each kind of unit that may take it."""
    own = (cost for cost in entries(option, "costs") if cost.get("unitId") == unit_id)
    return next(own, option).get("cost")


def _loadout(unit: Json) -> list[Json]:
    return entries(unit, "loadout") or entries(unit, "equipment") or entries(unit, "weapons")


def _rules(node: Json) -> list[Json]:
    """Older lists call a unit's rules what all lists call a weapon's."""
    return (entries(node, "rules") or entries(node, "specialRules"))[:MOST_PROFILES]


def _label(rule: Json) -> str:
    name, rating = as_name(rule.get("name")), as_name(rule.get("rating"))
    return f"{name}({rating})" if rating else name


def _item(item: Json, within: int = 1) -> RosterSelection:
    """What is inside an item is carried by as many as that is."""
    count = max(int(min(number(item.get("count")) or 1, MOST_SELECTIONS)), within)
    name = _label(item) + f" x{count:g}" * (count > 1)
    inside = [_item(inner, count) for inner in entries(item, "content")[:MOST_PROFILES]]
    if "attacks" not in item:
        return RosterSelection(name, number=count, inside=inside)
    reach = number(item.get("range"))
    values = {
        "Range": f'{reach:g}"' if reach else "Melee",
        "Attacks": as_text(item["attacks"]),
        "Rules": ", ".join(_label(rule) for rule in _rules(item)),
    }
    profiles = [RosterProfile(_label(item), values)]
    return RosterSelection(name, number=count, profiles=profiles, inside=inside)


def _base(bases: object, shape: str) -> Base | None:
    """A vehicle's is "none"."""
    try:
        return read_base(as_text(bases.get(shape))) if isinstance(bases, dict) else None
    except BadInput:
        return None
