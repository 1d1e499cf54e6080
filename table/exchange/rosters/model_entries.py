"""A roster's miniatures as `[[model]]` entries."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from table.board.fields import Json, fold
from table.board.lengths import parse_length
from table.board.naming import fresh_id, slug, tidy
from table.board.pieces import USUAL_BASE, cells_covered
from table.board.shapes import Base
from table.exchange.rosters.characteristics import MOVE, known_stats, whole_number
from table.exchange.rosters.notes import model_notes
from table.exchange.rosters.open_cards import OpenCard, card_remarks, open_cards
from table.exchange.rosters.roster import Roster, RosterMiniature
from table.exchange.rosters.selections import RosterSelection
from table.exchange.rosters.stat_lines import StatLine, find, read_value
from table.exchange.rosters.stat_sources import StatSource, StatSources, default_sources
from table.rules.engine.keys import LARGEST_STAT
from table.rules.open.force_entries import name_unit, names_in_use


@dataclass(frozen=True)
class ModelDefaults:
    """What a table file needs to know of each model, and a roster does not say."""

    side: str = "red"
    base: Base = USUAL_BASE
    bases: Mapping[str, Base] = field(default_factory=dict)
    """For the miniatures with these words in their names. The longest match counts."""
    rules: str = "open"
    cell: float | None = None
    others: Sequence[Json] = ()
    """The models on the table already."""
    sources: StatSources = field(default_factory=default_sources)
    has_rulebook: bool = False
    scaled_cell: float | None = None
    """The side of a cell, where a rulebook takes lengths to be its game's and not the table's."""


@dataclass(frozen=True)
class ImportedModels:
    """A roster's `[[model]]` entries, each complete in itself, and remarks on their stats."""

    models: list[Json]
    remarks: list[str]


def model_entries(roster: Roster, defaults: ModelDefaults) -> ImportedModels:
    is_open = defaults.rules == "open"
    cards = open_cards(roster, defaults.sources, defaults.has_rulebook) if is_open else []
    models, units = [], defaultdict[RosterSelection, list[Json]](list)
    for miniature, named, card in zip_longest(roster.miniatures, _named(roster, defaults), cards):
        stats, left = _stats(miniature, card, roster.points, defaults)
        keys = {
            "role": _role(miniature, defaults),
            "stats": stats,
            "weapons": card and [_to_scale(one, defaults.scaled_cell) for one in card.weapons],
            "notes": model_notes(miniature, left, roster.points, card),
        }
        in_unit = is_open and miniature.unit.total > 1
        entry = named | {"side": defaults.side} | ({"unit": None} if in_unit else {})
        entry |= _base(miniature, defaults)
        models.append(entry | {key: value for key, value in keys.items() if value})
        units[miniature.unit] += models[-1:] * in_unit
    for unit, members in units.items():
        if members:
            name_unit(unit.given_name or unit.name, members, [*defaults.others, *models])
    remarks = list(card_remarks(roster, cards, defaults.sources)) if is_open else []
    return ImportedModels(models, remarks)


def _named(roster: Roster, defaults: ModelDefaults) -> Iterator[Json]:
    """Each miniature's id and name."""
    taken = {slug(str(name)) for name in names_in_use(defaults.others)}
    alike, numbers = Counter(one.name for one in roster.miniatures), Counter[str]()
    for miniature in roster.miniatures:
        numbers[miniature.name] += 1
        number = f" {numbers[miniature.name]}" * (alike[miniature.name] > 1)
        stem = miniature.name[:50] + number if number else miniature.name
        model_id = fresh_id(stem, ())
        if model_id in taken:
            model_id = fresh_id(f"{defaults.side[:20]} {stem}", taken)
        taken.add(model_id)
        yield {"id": model_id, "name": miniature.name + number}


def is_called(miniature: RosterMiniature, words: str) -> bool:
    return any(str(fold(words)) in str(fold(n)) for n in (miniature.name, miniature.selection.name))


def _role(miniature: RosterMiniature, defaults: ModelDefaults) -> str | None:
    names = f"{miniature.selection.name} {miniature.profile.name if miniature.profile else ''}"
    roles = (role for role in ("apprentice", "wizard") if role in names.casefold())
    return next(roles, None) if defaults.rules == "warband" else None


def _base(miniature: RosterMiniature, defaults: ModelDefaults) -> Json:
    named = [words for words in defaults.bases if is_called(miniature, words)]
    listed = miniature.selection.base or defaults.base
    base = defaults.bases[max(named, key=len)] if named else listed
    # In a duel every squad stands in one cell.
    cells = cells_covered(base, None if defaults.rules == "duel" else defaults.cell)
    return {"base": tidy(base)} | ({"cells": cells} if cells else {})


def _stats(
    miniature: RosterMiniature, card: OpenCard | None, points: str | None, defaults: ModelDefaults
) -> tuple[Json, dict[str, str]]:
    """Also gives the characteristics of which the stats do not say all that there is to say."""
    values = miniature.profile.characteristics if miniature.profile else {}
    line = card.line if card else _fixed_stats(values, defaults.rules)
    stats, left = dict(line.stats), dict(line.left)
    if defaults.cell and "move" in stats:
        steps = parse_length(stats["move"]) / defaults.cell
        stats["move"] = min(round(steps), LARGEST_STAT)
        if abs(steps - round(steps)) > 0.01 and (name := find(values, MOVE)):
            left[name] = values[name]
    if points and abs(cost := miniature.costs[points]) <= LARGEST_STAT:
        stats["cost"] = tidy(cost, 2) if defaults.rules == "open" else round(cost)
    return stats, {name: left[name] for name in values if name in left}


def _fixed_stats(values: dict[str, str], rules: str) -> StatLine:
    """For a game whose stats are its own, and are plain numbers."""
    line = StatLine(dict(values))
    for stat, name in known_stats(values, rules).items():
        if stat in ("move", "health"):
            value = read_value(stat, values[name], StatSource())[0]
        else:
            value = whole_number(values[name])
        if value is not None:
            line.stats[stat] = value
            del line.left[name]
    return line


def _to_scale(weapon: Json, cell: float | None) -> Json:
    """With its lengths as cells, if they have to be."""
    lengths = {
        stat: tidy(parse_length(value) / cell, 2)
        for stat, value in weapon.items()
        if cell and stat not in ("id", "name") and str(value).endswith("in")
    }
    return weapon | lengths
