"""BattleScribe and New Recruit rosters, as the miniatures that they put on a table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from table.board.errors import BadInput
from table.board.fields import Json
from table.board.table_file import MOST_MODELS
from table.exchange.rosters.characteristics import HEALTH, MOVE
from table.exchange.unpacking import entries, is_true, number

MOST_SELECTIONS = 20_000

_LONGEST_NAME = 100
_LONGEST_TEXT = 500
_MOST_PROFILES = 60
_LARGEST_COST = 1e9
_SORTING_MARKS = re.compile(r"^(\d{1,2} ?)?[<>]+ | >+$")
_BLOCK = re.compile(r"([1-9]\d?) ?x? +(\D.*)")
_POINTS = ("pts", "points", "pt", "point", "gc", "gold", "gold crowns", "credits", "ducats")


@dataclass(frozen=True)
class RosterProfile:
    """A named row of characteristics, such as a fighter's or a weapon's."""

    name: str
    characteristics: dict[str, str]

    @cached_property
    def likeness(self) -> int:
        """How much it looks like a fighter's own profile. Their type names differ by game."""
        values = {name.casefold(): value for name, value in self.characteristics.items()}
        health = [values[name] for name in HEALTH if name in values]
        moves = any(name in values for name in MOVE) and len(values) > 2
        return moves + bool(health) + any(value.isdecimal() for value in health)


@dataclass(eq=False)
class RosterSelection:
    """An entry in a roster: a unit, a model or an upgrade."""

    name: str
    given_name: str
    type: str
    number: int
    costs: Counter[str]
    profiles: list[RosterProfile]
    rules: list[str]
    notes: str
    inside: list["RosterSelection"]
    miniatures: int = 0
    """How many it stands for by itself."""

    def walk(self) -> Iterator["RosterSelection"]:
        yield self
        for inner in self.inside:
            yield from inner.walk()

    @cached_property
    def gear(self) -> list["RosterSelection"]:
        """What is inside it, but for other miniatures and whatever holds those."""
        own = (inner for inner in self.inside if not any(it.miniatures for it in inner.walk()))
        return [item for inner in own for item in inner.walk()]

    @cached_property
    def own_profiles(self) -> list[RosterProfile]:
        return [profile for item in (self, *self.gear) for profile in item.profiles][
            :_MOST_PROFILES
        ]


@dataclass
class RosterMiniature:
    """One miniature that a roster puts on the table."""

    selection: RosterSelection
    within: tuple[RosterSelection, ...]
    """From the nearest outwards."""
    name: str
    profile: RosterProfile | None
    costs: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Roster:
    """An army list: its miniatures, and what they cost."""

    name: str
    game: str
    forces: int
    units: int
    miniatures: list[RosterMiniature]
    costs: Counter[str]
    """Of everything in it, miniature or not."""
    blocks: list[str]
    """Names such as "10 Spearmen" that were taken for one miniature."""

    @cached_property
    def points(self) -> str | None:
        """The cost that lists are built to, where there are several kinds."""
        spent = [name for name, value in self.costs.items() if value]
        usual = (name for name in spent if name.casefold() in _POINTS)
        return next(usual, max(spent, key=lambda name: self.costs[name], default=None))


def read_roster(roster: Json, name: str, split_blocks: bool = False) -> Roster:
    forces = list(_forces(roster))
    tops = _selections(forces, name)
    everything = [selection for top in tops for selection in top.walk()]
    _count_miniatures(everything)
    blocks = [s for s in everything if s.miniatures and _block(s)]
    for selection in blocks if split_blocks else ():
        selection.miniatures = _block(selection)
    count = sum(selection.miniatures for selection in everything)
    if count == 0:
        raise BadInput(f"{name}: this roster has no models in it; add some, and export it again")
    if count > MOST_MODELS:
        raise BadInput(f"{name}: it has over {MOST_MODELS} miniatures, which a table cannot hold")
    _turn_debts_into_costs(everything)
    return Roster(
        name=_name(roster.get("name")),
        game=_name(roster.get("gameSystemName")),
        forces=len(forces),
        units=sum(top.type in ("unit", "model") for top in tops),
        miniatures=[miniature for top in tops for miniature in _miniatures(top, ())],
        costs=_sum(everything),
        blocks=[] if split_blocks else [_block_name(selection) for selection in blocks],
    )


def _forces(node: Json) -> Iterator[Json]:
    for force in entries(node, "forces"):
        yield force
        yield from _forces(force)


def _selections(forces: list[Json], name: str) -> list[RosterSelection]:
    count = 0

    def read(node: Json) -> RosterSelection:
        nonlocal count
        if (count := count + 1) > MOST_SELECTIONS:
            raise BadInput(f"{name}: it has over {MOST_SELECTIONS} selections; split the list")
        return _selection(node, [read(inner) for inner in entries(node, "selections")], name)

    # Version 1 files list a force's selections under its categories.
    holders = (holder for force in forces for holder in (force, *entries(force, "categories")))
    return [read(node) for holder in holders for node in entries(holder, "selections")]


def _selection(node: Json, inside: list[RosterSelection], file: str) -> RosterSelection:
    name = _name(node.get("name")) or "Unnamed"
    count = number(node.get("number", 1))
    if count is None or count < 0 or count % 1:
        raise BadInput(f'{file}, "{name}": its number is not a whole number; export it again')
    costs: Counter[str] = Counter()
    for cost in entries(node, "costs") or [{"value": node.get("points")}]:
        value = number(cost.get("value") or 0)
        if value is None or abs(value) > _LARGEST_COST:
            raise BadInput(f'{file}, "{name}": its cost is no ordinary number; export it again')
        costs[_name(cost.get("name")) or "pts"] += value  # type: ignore[assignment]
    return RosterSelection(
        name=name,
        given_name=_name(node.get("customName")),
        type=_text(node.get("type")).casefold(),
        number=int(count),
        costs=costs,
        profiles=[_profile(profile) for profile in _shown(node, "profiles")],
        rules=[_name(rule.get("name")) for rule in _shown(node, "rules")],
        notes=_text(node.get("customNotes") or node.get("note")),
        inside=inside,
    )


def _shown(node: Json, key: str) -> list[Json]:
    return [one for one in entries(node, key) if not is_true(one.get("hidden"))][:_MOST_PROFILES]


def _profile(node: Json) -> RosterProfile:
    listed = entries(node, "characteristics")[:_MOST_PROFILES]
    values = {_name(one.get("name")): _text(one.get("$text", one.get("value"))) for one in listed}
    return RosterProfile(_name(node.get("name")), values)


def _text(value: object) -> str:
    """One line, with nothing in it that a terminal or a table file would choke on."""
    value = value.get("$text") if isinstance(value, dict) else value
    if not isinstance(value, str | int | float):
        return ""
    text = unicodedata.normalize("NFC", str(value)[:_LONGEST_TEXT])
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text).split())


def _name(value: object) -> str:
    return _SORTING_MARKS.sub("", _text(value))[:_LONGEST_NAME].strip()


def _count_miniatures(everything: list[RosterSelection]) -> None:
    """Every model counts, and every unit with no model or unit in it."""
    for selection in everything:
        inner = (it.type for each in selection.inside for it in each.walk())
        if selection.type == "model" or (
            selection.type == "unit" and not {"model", "unit"}.intersection(inner)
        ):
            selection.miniatures = selection.number
    if not any(selection.type in ("model", "unit") for selection in everything):
        # Some games' data calls everything an upgrade. A fighter is then known by its profile.
        for selection in everything:
            if any(profile.likeness > 1 for profile in selection.profiles):
                selection.miniatures = selection.number


def _block_part(selection: RosterSelection) -> RosterSelection | None:
    """Some data sells miniatures by the block, and says how many only in a name."""
    if _BLOCK.fullmatch(selection.name):
        return selection
    parts = selection.inside if selection.type == "unit" else ()
    named = ((part, _BLOCK.fullmatch(part.name)) for part in parts)
    return next((it for it, m in named if m and _alike(m[2], selection.name) > 0.6), None)


def _block(selection: RosterSelection) -> int:
    part = _block_part(selection)
    found = _BLOCK.fullmatch(part.name) if part else None
    count = int(found[1]) * part.number if part and found else 0
    return count if count > selection.number else 0


def _block_name(selection: RosterSelection) -> str:
    return (_block_part(selection) or selection).name


def _turn_debts_into_costs(everything: list[RosterSelection]) -> None:
    """Where a list is bought from a fund, its prices are written below 0 and the fund above."""
    prices = [price for one in everything if one.miniatures for price in one.costs.items()]
    # The fund may be written as the leader's own cost, so it is the signs that are counted.
    below = Counter(name for name, value in prices if value < 0)
    above = Counter(name for name, value in prices if value > 0)
    debts = {name for name in below if below[name] >= above[name]}
    for selection in everything:
        for name in debts & selection.costs.keys():
            selection.costs[name] = max(-selection.costs[name], 0)


def _sum(selections: Iterable[RosterSelection]) -> Counter[str]:
    total: Counter[str] = Counter()
    for selection in selections:
        total.update(selection.costs)
    return total


def _miniatures(
    selection: RosterSelection, within: tuple[RosterSelection, ...]
) -> list[RosterMiniature]:
    """Those in it, between whom its own cost and its gear's are shared."""
    own = []
    if selection.miniatures:
        name, profile = _own_name(selection, within), _own_profile(selection, within)
        own = [
            RosterMiniature(selection, within, name, profile) for _ in range(selection.miniatures)
        ]
    inner = [one for part in selection.inside for one in _miniatures(part, (selection, *within))]
    if payers := own or inner:
        for kind, cost in _sum([selection, *selection.gear]).items():
            each, over = divmod(cost, len(payers)) if cost else (0, 0)
            for index, payer in enumerate(payers if cost else ()):
                payer.costs[kind] += each + min(max(over - index, 0), 1)
    return own + inner


def _own_name(selection: RosterSelection, within: tuple[RosterSelection, ...]) -> str:
    name = selection.name
    if selection.miniatures > selection.number and (block := _BLOCK.fullmatch(name)):
        name = block[2]
    # A hero is often a unit of one, and it is the unit that the player renames.
    named = (unit for unit in within[:1] if sum(it.miniatures for it in unit.walk()) == 1)
    return selection.given_name or next(named, selection).given_name or name


def _own_profile(
    selection: RosterSelection, within: tuple[RosterSelection, ...]
) -> RosterProfile | None:
    """A unit often carries the profiles of all its kinds of model, and a rider its mount's."""
    for profiles in (selection.profiles, *(it.own_profiles for it in (selection, *within))):
        if fighters := [profile for profile in profiles if profile.likeness]:
            break
    else:
        return None
    outer = (profile for it in within for profile in it.own_profiles if profile.likeness)
    namesakes = (
        it for it in (*fighters, *outer) if it.name.casefold() == selection.name.casefold()
    )
    best = max(profile.likeness for profile in fighters)
    fighters = [profile for profile in fighters if profile.likeness == best][:8]
    namesake = next((profile for profile in namesakes if profile.likeness >= best), None)
    return namesake or max(fighters, key=lambda profile: _alike(profile.name, selection.name))


def _alike(one: str, other: str) -> float:
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio()
