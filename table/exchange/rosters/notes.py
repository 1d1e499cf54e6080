"""The notes on an imported model's card: whatever its list says that its stats do not."""

from collections.abc import Iterator

from table.board.naming import tidy
from table.exchange.rosters.open_cards import OpenCard
from table.exchange.rosters.roster import RosterMiniature
from table.exchange.rosters.selections import RosterProfile, RosterSelection

_LONGEST_NOTES = 2000
_LONGEST_VALUE = 60
"""Anything longer is a rule's wording, for which the card gives the rule's name."""


def model_notes(
    miniature: RosterMiniature,
    left: dict[str, str],
    points: str | None,
    card: OpenCard | None,
) -> str:
    """`left` is what its stats leave out of its own profile."""
    lines = filter(None, dict.fromkeys(_card(miniature, left, points, card)))
    notes = "\n".join(lines)
    return notes if len(notes) <= _LONGEST_NOTES else f"{notes[: _LONGEST_NOTES - 1]}…"


def _card(
    miniature: RosterMiniature,
    left: dict[str, str],
    points: str | None,
    card: OpenCard | None,
) -> Iterator[str]:
    own, profile = miniature.selection, miniature.profile
    units = [unit for unit in miniature.within if unit.type == "unit"][:1]
    yield own.name * bool(own.given_name)
    yield from (f"Unit: {it.given_name or it.name}" for it in units if it.name != own.name)
    yield from (holder.notes for holder in (own, *units))
    yield _values(left, dashes=True)
    yield f"Assumed: {card.assumed}" if card and card.assumed else ""
    others = (f"{tidy(v, 2)} {name}" for name, v in miniature.costs.items() if v and name != points)
    yield _listing("Also costs", list(others))
    # The fighters' profiles that a unit carries are those of its other members.
    shared = [it for unit in units for it in unit.own_profiles if not it.likeness]
    profiles = [it for it in (*own.own_profiles, *shared) if it is not profile]
    # A weapon is on the cards of those who carry it, and their notes add what its stats leave out.
    weapons = [it for it in profiles if card and id(it) in card.unit_weapons]
    profiles = [it for it in profiles if it not in weapons]
    rows = [(it, line.left) for it, line in card.read] if card else []
    for it, values in (*rows, *((it, it.characteristics) for it in profiles)):
        yield f"{it.name}: {text}" if (text := _values(values, bool(it.likeness))) else ""
    yield _listing("Has", _named_only(own, units, profiles, weapons))


def _values(characteristics: dict[str, str], dashes: bool) -> str:
    """A dash tells something of a fighter, and nothing of a weapon."""
    return ", ".join(
        f"{name} {value}"
        for name, value in characteristics.items()
        if 0 < len(value) <= _LONGEST_VALUE and (value != "-" or dashes)
    )


def _named_only(
    own: RosterSelection,
    units: list[RosterSelection],
    profiles: list[RosterProfile],
    weapons: list[RosterProfile],
) -> list[str]:
    """The gear, abilities and rules that have no line of their own."""
    told = {it.name.casefold() for it in profiles if _values(it.characteristics, bool(it.likeness))}
    told |= {it.name.casefold() for it in weapons}
    gear = [item for holder in (own, *units) for item in holder.gear[:100]]
    names = [
        *(it.name for it in gear if it.number and not any(one in weapons for one in it.profiles)),
        *(profile.name for profile in profiles),
        *(rule for item in (own, *units, *gear) for rule in item.rules),
    ]
    return [name for name in dict.fromkeys(names) if name and name.casefold() not in told]


def _listing(title: str, items: list[str]) -> str:
    return f"{title}: {', '.join(items)}" if items else ""
