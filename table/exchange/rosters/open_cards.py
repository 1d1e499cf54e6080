"""A roster's miniatures as the open table has them: with stats and weapons for a rulebook."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from table.board.fields import Json, fold
from table.board.naming import fresh_id
from table.exchange.rosters.roster import Roster, RosterMiniature
from table.exchange.rosters.selections import RosterProfile
from table.exchange.rosters.stat_lines import StatLine, keywords, without_amount
from table.exchange.rosters.stat_sources import FILE_NAME, StatSources
from table.exchange.rosters.weapons import CarriedWeapon, carried_weapons, read_weapon
from table.rules.engine.words import counted, listed
from table.rules.open.keys import MOST_WEAPONS

_MOST_NAMED = 100
_LONGEST_NAMED = 100


@dataclass
class OpenCard:
    """One miniature's stats and weapons, and what of its list they do not say."""

    line: StatLine
    unit_weapons: set[int]
    """The `id` of each profile that became anybody's weapon."""
    weapons: list[Json] = field(default_factory=list)
    read: list[tuple[RosterProfile, StatLine]] = field(default_factory=list)
    """Each weapon's profile, and what became of it."""
    unarmed: str = ""
    """The weapon that it was given for close combat."""

    @property
    def assumed(self) -> str:
        own = [*self.line.assumed, *[f'the weapon "{self.unarmed}"'] * bool(self.unarmed)]
        weapons = (
            f"{it.name}: {', '.join(line.assumed)}" for it, line in self.read if line.assumed
        )
        return "; ".join(filter(None, (", ".join(own), *weapons)))


def open_cards(roster: Roster, sources: StatSources, has_rulebook: bool) -> list[OpenCard]:
    """Nothing is assumed of a list with no weapons, unless a rulebook is going to read it."""
    carried = carried_weapons(roster.miniatures, sources)
    carried = [weapons[: MOST_WEAPONS - 1] for weapons in carried]
    assume, known = has_rulebook or any(carried), {id(it.profile) for own in carried for it in own}
    cards, made = [], dict[object, OpenCard]()
    for miniature, weapons in zip(roster.miniatures, carried, strict=True):
        # The rank and file share one card, which is read only once.
        key = id(miniature.profile), *((id(it.profile), it.copies, it.guess) for it in weapons)
        if key not in made:
            made[key] = _card(miniature, weapons, sources, assume, known)
        cards.append(made[key])
    return cards


def _card(
    miniature: RosterMiniature,
    carried: list[CarriedWeapon],
    sources: StatSources,
    assume: bool,
    known: set[int],
) -> OpenCard:
    bearer = miniature.profile
    card = OpenCard(StatLine(dict(bearer.characteristics) if bearer else {}), known)
    for stat, source in sources.model.items():
        card.line.take(stat, source, assume=assume)
    for weapon in carried:
        line = read_weapon(weapon.profile, bearer, sources, weapon.copies)
        line.assumed += [weapon.guess] * bool(weapon.guess)
        _arm(card, weapon.profile, line)
    if assume and sources.unarmed and all("range" in weapon for weapon in card.weapons):
        card.unarmed, profile = sources.unarmed, RosterProfile(sources.unarmed, {})
        line = read_weapon(profile, bearer, sources)
        line.assumed.clear()
        _arm(card, profile, line)
    return card


def _arm(card: OpenCard, profile: RosterProfile, line: StatLine) -> None:
    name = profile.name or "Weapon"
    key = fresh_id(name, [weapon["id"] for weapon in card.weapons])
    card.weapons.append({"id": key, "name": name, **line.stats})
    card.read.append((profile, line))


def card_remarks(roster: Roster, cards: list[OpenCard], sources: StatSources) -> Iterator[str]:
    """What was read, what was assumed, and what was not understood."""
    pairs = list(zip(roster.miniatures, cards, strict=True))
    weapons = {fold(it.name) for card in cards for it, _ in card.read if it.characteristics}
    if weapons:
        yield f"They carry {counted(len(weapons), 'kind')} of weapon."
    assumed: Counter[str] = Counter()
    for card in cards:
        guesses = [one for _, line in card.read for one in line.assumed]
        guesses += ["a weapon for close combat"] * bool(card.unarmed)
        assumed.update(dict.fromkeys((*card.line.assumed, *guesses), 1))
    if assumed:
        counts = [f"{what} ({counted(many, 'model')})" for what, many in assumed.items()]
        yield f"Assumed, as the list does not say: {_named(counts, '; ')}."
    if any(card.weapons for card in cards) and (
        still := [miniature.name for miniature, card in pairs if "move" not in card.line.stats]
    ):
        yield f"The list gives no move to {_named(still)}."
    unread = [name for card in cards for name in _unread(card, sources)]
    if unread:
        yield f"Not understood, and so only shown on the cards: {_named(unread)}."
    if rules := [name for miniature, card in pairs for name in _rules(miniature, card)]:
        yield f"The table does not rule on these, which the cards name: {_named(rules)}."
    if assumed or unread:
        yield f"To read a list differently, write a {FILE_NAME} beside the table file."


def _unread(card: OpenCard, sources: StatSources) -> Iterator[str]:
    """The characteristics and keywords that gave no stat."""
    borne = {fold(it) for one in sources.weapon.values() for it in (*one.shooter, *one.fighter)}
    for name, text in card.line.left.items():
        if keywords(text) and not (card.weapons and fold(name) in borne):
            yield name
    for _, line in card.read:
        for name, text in line.left.items():
            if words := keywords(text):
                yield from map(without_amount, words) if text[0].isalpha() else [f"{name} {text}"]


def _rules(miniature: RosterMiniature, card: OpenCard) -> Iterator[str]:
    """Its abilities, its spells, and the weapons that work by a rule of their own."""
    for holder in (miniature.selection, *miniature.holders):
        others = (it for it in holder.own_profiles if id(it) not in card.unit_weapons)
        yield from (it.name for it in others if not it.likeness)
        yield from holder.rules


def _named(names: list[str], between: str = "") -> str:
    different = list(dict.fromkeys(name[:_LONGEST_NAMED] for name in names if name))
    if (more := len(different) - _MOST_NAMED) > 1:
        different[_MOST_NAMED:] = [f"{more} more"]
    return between.join(different) if between else listed(different)
