"""An army list as units, and the miniatures that they put on a table."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from table.board.errors import BadInput
from table.board.fields import fold, suggest
from table.board.table_file import MOST_MODELS
from table.exchange.rosters.characteristics import whole_number
from table.exchange.rosters.names import block_of, entry_name, name_of
from table.exchange.rosters.selections import (
    ArmyList,
    RosterProfile,
    RosterSelection,
    fighters_of,
    units_of,
)

_POINTS = ("pts", "points", "pt", "point", "gc", "gold", "gold crowns", "credits", "ducats")


@dataclass
class RosterMiniature:
    """One miniature that a roster puts on the table."""

    selection: RosterSelection
    within: tuple[RosterSelection, ...]
    """From the nearest outwards."""
    name: str
    profile: RosterProfile | None
    unit: RosterSelection
    costs: Counter[str] = field(default_factory=Counter)

    @property
    def holders(self) -> tuple[RosterSelection, ...]:
        """Those that it is within, as far out as its unit."""
        return self.within[: self.within.index(self.unit) + 1] if self.unit in self.within else ()


@dataclass(frozen=True)
class RosterUnit:
    """One line of the count that the player checks."""

    name: str
    count: int
    members: str
    """Such as "1 Corporal, 4 Pikeman". Empty if they are all alike."""
    doubt: str


@dataclass(frozen=True)
class Roster:
    """An army list: its units and miniatures, and what they cost."""

    name: str
    game: str
    forces: int
    units: list[RosterUnit]
    miniatures: list[RosterMiniature]
    costs: Counter[str]
    """Of everything in it, miniature or not."""
    remarks: tuple[str, ...]

    @cached_property
    def points(self) -> str | None:
        """The cost that lists are built to, where there are several kinds."""
        spent = [name for name, value in self.costs.items() if value]
        usual = (name for name in spent if name.casefold() in _POINTS)
        return next(usual, max(spent, key=lambda name: self.costs[name], default=None))

    @property
    def gives_bases(self) -> bool:
        return all(miniature.selection.base for miniature in self.miniatures)


def read_counts(typed: Iterable[str]) -> dict[str, int]:
    """Of such as `2=10` and `Spearmen=10`. The last word on a unit counts."""
    counts: dict[str, int] = {}
    for entry in typed:
        unit, _, text = entry.rpartition("=")
        count = whole_number(text.strip())
        if not unit.strip() or count is None or count < 0:
            raise BadInput(f'"{entry[:100]}" is no count; give such as 1=10 or Spearmen=10')
        counts.pop(unit.strip(), None)
        counts[unit.strip()] = count
    return counts


def build_roster(army: ArmyList, file: str, counts: Mapping[str, int]) -> Roster:
    """`counts` are the player's own, each for a unit's place in the list (from 1) or its name."""
    units = list(units_of(army.selections))
    if not any(unit.total for unit in units):
        raise BadInput(f"{file}: this roster has no models in it; add some, and export it again")
    _check_size(units, file)
    settled = {unit: count for key, count in counts.items() for unit in _called(key, units, file)}
    for unit, count in settled.items():
        _recount(unit, min(count, MOST_MODELS + 1))
    _check_size(units, file)
    if not any(unit.total for unit in units):
        raise BadInput(f"{file}: every unit has 0 miniatures; keep at least one")
    whole = set(units)
    return Roster(
        name=army.name,
        game=army.game,
        forces=army.forces,
        units=[_line(unit, unit in settled) for unit in units],
        miniatures=[one for top in army.selections for one in _miniatures(top, (), whole)],
        costs=_sum(selection for top in army.selections for selection in top.walk()),
        remarks=army.remarks,
    )


def _check_size(units: list[RosterSelection], file: str) -> None:
    if sum(unit.total for unit in units) > MOST_MODELS:
        raise BadInput(f"{file}: it has over {MOST_MODELS} miniatures, which a table cannot hold")


def _called(key: str, units: list[RosterSelection], file: str) -> list[RosterSelection]:
    names = [unit.given_name or unit.name for unit in units]
    pairs = enumerate(zip(units, names, strict=True), 1)
    if found := [unit for n, (unit, name) in pairs if fold(key) in (str(n), fold(name))]:
        return found
    advice = f"give a number from 1 to {len(units)}" if key.isdecimal() else suggest(key, names)
    raise BadInput(f'{file}: it has no unit "{key[:100]}"; {advice}')


def _recount(unit: RosterSelection, count: int) -> None:
    """The rank and file are added to or taken from, and the leader goes last."""
    members = [selection for selection in unit.walk() if selection.miniatures][::-1] or [unit]
    change = count - unit.total
    for member in sorted(members, key=lambda member: -member.miniatures):
        taken = max(change, -member.miniatures)
        member.miniatures += taken
        change -= taken


def _line(unit: RosterSelection, settled: bool) -> RosterUnit:
    members: Counter[str] = Counter()
    for selection in unit.walk():
        members[_member_name(selection)] += selection.miniatures
    doubts = [selection.doubt for selection in unit.walk() if selection.doubt]
    if unit.total == 1 and entry_name(unit.name).many:
        doubts.append("its name is plural, but the list gives only one")
    listed = [f"{count} {name}" for name, count in members.items() if count]
    return RosterUnit(
        name=unit.given_name or unit.name,
        count=unit.total,
        members=", ".join(listed) if listed[1:] else "",
        doubt="" if settled else "; ".join(list(dict.fromkeys(doubts))[:3]),
    )


def _sum(selections: Iterable[RosterSelection]) -> Counter[str]:
    total: Counter[str] = Counter()
    for selection in selections:
        total.update(selection.costs)
    return total


def _miniatures(
    selection: RosterSelection, within: tuple[RosterSelection, ...], units: set[RosterSelection]
) -> list[RosterMiniature]:
    """Those in it, between whom its own cost and its gear's are shared."""
    own = []
    if selection.miniatures:
        name, profile = _own_name(selection, within), _own_profile(selection, within)
        unit = next(one for one in (selection, *within) if one in units)
        own = [
            RosterMiniature(selection, within, name, profile, unit)
            for _ in range(selection.miniatures)
        ]
    inner = [
        one for part in selection.inside for one in _miniatures(part, (selection, *within), units)
    ]
    if payers := own or inner:
        for kind, cost in _sum([selection, *selection.gear]).items():
            each, over = divmod(cost, len(payers)) if cost else (0, 0)
            for index, payer in enumerate(payers if cost else ()):
                payer.costs[kind] += each + min(max(over - index, 0), 1)
    return own + inner


def _member_name(selection: RosterSelection) -> str:
    is_block = selection.miniatures > selection.number
    return block_of(selection.name)[1] if is_block else selection.name


def _own_name(selection: RosterSelection, within: tuple[RosterSelection, ...]) -> str:
    # A hero is often a unit of one, and it is the unit that the player renames.
    named = (unit for unit in within[:1] if unit.total == 1)
    return selection.given_name or next(named, selection).given_name or _member_name(selection)


def _own_profile(
    selection: RosterSelection, within: tuple[RosterSelection, ...]
) -> RosterProfile | None:
    """A unit often carries the profiles of all its kinds of model, and a rider its mount's."""
    for profiles in (selection.profiles, *(it.own_profiles for it in (selection, *within))):
        if fighters := [profile for profile in profiles if profile.likeness]:
            break
    else:
        return _comrades_profile(selection, within)
    near = (one for it in (selection, *within) for one in it.own_profiles if one.likeness)
    words = entry_name(selection.name).words
    namesakes = [it for it in (*fighters, *near) if entry_name(it.name).words == words]
    best = max(profile.likeness for profile in fighters)
    likely = [it for it in namesakes if it.likeness >= best]
    likely = likely or [it for it in fighters if it.likeness == best]
    return max(likely[:8], key=lambda profile: _alike(profile.name, selection.name))


def _comrades_profile(
    selection: RosterSelection, within: tuple[RosterSelection, ...]
) -> RosterProfile | None:
    """A "Rifleman w/ flamer" with no profile has that of the riflemen beside him."""
    beside = fighters_of(*within[0].inside) if within else []
    return next((it for it in beside if name_of(selection).is_kind_of(name_of(it))), None)


def _alike(one: str, other: str) -> float:
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio()
