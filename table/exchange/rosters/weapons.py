"""Which of a roster's profiles are weapons, and which miniatures carry each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from table.board.fields import fold
from table.board.lengths import parse_length
from table.exchange.rosters.characteristics import WIZARDS_LETTERS, has_wizards_letters
from table.exchange.rosters.roster import RosterMiniature
from table.exchange.rosters.selections import MOST_PROFILES, RosterProfile, RosterSelection
from table.exchange.rosters.stat_lines import StatLine, StatValue, find, read_value, times
from table.exchange.rosters.stat_sources import StatSource, StatSources

_MOST_UNREADABLE = 1
"""With more stars than this in its row, a weapon works by a rule of its own."""


@dataclass
class CarriedWeapon:
    """One miniature's weapon."""

    profile: RosterProfile
    copies: int
    guess: str = ""
    """Why it may not be this miniature's."""


def read_weapon(
    profile: RosterProfile, bearer: RosterProfile | None, sources: StatSources, copies: int = 1
) -> StatLine:
    line = StatLine(dict(profile.characteristics))
    ranged = _is_ranged(profile, sources)
    line.drop((*sources.melee, *sources.ranged))
    for stat, source in sources.weapon.items():
        borne = _borne(stat, source, bearer, ranged)
        # Two swords do not double what their bearer's own stats give.
        is_own = borne is None or find(line.left, source.names)
        line.take(stat, source, borne, assume=ranged or stat != "range")
        if stat == "attacks" and copies > 1:
            doubled = times(line.stats[stat], copies) if is_own and stat in line.stats else None
            line.stats |= {stat: doubled} if doubled else {}
            line.assumed.append(f"{copies} alike attack {'together' if doubled else 'as one'}")
    if not ranged:
        line.stats.pop("range", None)
    return line


def _is_weapon(profile: RosterProfile, sources: StatSources) -> bool:
    """A spell has a range too, but no other stat of a weapon."""
    given = [
        stat for stat, one in sources.weapon.items() if find(profile.characteristics, one.names)
    ]
    if profile.likeness or len(given) < 2:
        return False
    unreadable = read_weapon(profile, None, sources).unreadable
    return unreadable <= _MOST_UNREADABLE and len(set(given) - {"range"}) > unreadable


def carried_weapons(
    miniatures: list[RosterMiniature], sources: StatSources
) -> list[list[CarriedWeapon]]:
    """For each miniature. What a hero carries is not its attendants'."""
    own: dict[RosterSelection, list[int]] = defaultdict(list)
    units: dict[RosterSelection, list[int]] = defaultdict(list)
    for index, miniature in enumerate(miniatures):
        own[miniature.selection].append(index)
        for holder in miniature.holders:
            units[holder] += [index] * (not holder.miniatures)
    carried: list[list[CarriedWeapon]] = [[] for _ in miniatures]
    for holder, members in (*own.items(), *units.items()):
        armed = any(carried[index] for index in members)
        # One that only some carry goes to those with the fewest of its sort, and last to a leader.
        order = members if holder.miniatures else members[1:] + members[:1]
        given = {ranged: Counter[int]() for ranged in (True, False)}
        for item, profile in _weapons_in(holder, sources) if members else ():
            many, guess = _how_many(item, profile, holder, len(members), armed, sources)
            have = given[_is_ranged(profile, sources)]
            for index in sorted(order, key=have.__getitem__)[:many]:
                have[index] += 1
                _give(carried[index], CarriedWeapon(profile, max(many // len(members), 1), guess))
    return carried


def _weapons_in(
    holder: RosterSelection, sources: StatSources
) -> Iterator[tuple[RosterSelection, RosterProfile]]:
    listed = [(item, it) for item in (holder, *holder.gear) if item.number for it in item.profiles]
    return ((item, it) for item, it in listed[:MOST_PROFILES] if _is_weapon(it, sources))


def _how_many(
    item: RosterSelection,
    profile: RosterProfile,
    holder: RosterSelection,
    members: int,
    armed: bool,
    sources: StatSources,
) -> tuple[int, str]:
    """How many of a weapon its holder's members have between them, and any doubt of that."""
    if item is holder:
        return members, ""
    if holder.miniatures:
        # The player may have changed the count, and a block of ten is one entry.
        return -(-item.number * members // max(holder.number, 1)), ""
    if item.number > 1 or members == 1:
        return item.number, ""
    if _mentions((profile.name, *profile.characteristics.values()), sources.shared):
        return members, ""
    return (1, "one of the unit carries it") if armed else (members, "all of the unit carry it")


def _give(carried: list[CarriedWeapon], weapon: CarriedWeapon) -> None:
    if same := next((one for one in carried if one.profile == weapon.profile), None):
        same.copies += weapon.copies
    else:
        carried.append(weapon)


def _is_ranged(profile: RosterProfile, sources: StatSources) -> bool:
    line, source = StatLine(dict(profile.characteristics)), sources.weapon["range"]
    if line.drop(sources.melee) or _mentions([profile.type], sources.melee):
        return False
    if line.drop(sources.ranged) or _mentions([profile.type], sources.ranged):
        return True
    line.take("range", source, assume=False)
    reach = line.stats.get("range")
    if not (isinstance(reach, str) and reach.endswith("in")):
        return bool(reach or line.unreadable)
    return parse_length(reach) > sources.melee_reach


def _borne(
    stat: str, source: StatSource, bearer: RosterProfile | None, ranged: bool
) -> StatValue | None:
    values = bearer.characteristics if bearer else {}
    name = find(values, source.shooter if ranged else source.fighter)
    if not name or (has_wizards_letters(values) and fold(name) in WIZARDS_LETTERS.values()):
        return None
    return read_value(stat, values[name], source)[0]


def _mentions(texts: Iterable[str], words: Iterable[str]) -> bool:
    said = {word for text in texts for word in re.findall(r"\w+", text.casefold())}
    return any(word.casefold() in said for word in words)
