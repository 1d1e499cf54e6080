"""Founding a warband, and hiring for it within its gold."""

from itertools import count

from pydantic import Field

from table.board.errors import BadInput
from table.board.fields import Name, Word, fold
from table.campaign.orders import BandOrder, Order, one_of, require_running
from table.campaign.state import Band, Campaign, Member
from table.rules.engine.keys import named
from table.rules.engine.words import capital, counted, spoken
from table.rules.warband.keys import WarbandBook, WarbandProfile

MOST_BANDS = 16


def price(profile: WarbandProfile) -> int:
    return max(0, int(profile.stats.get("cost", 0)))


def title(profile: WarbandProfile) -> str:
    return profile.name or capital(spoken(profile.id))


def first_spells(book: WarbandBook, school: str) -> int:
    return min(book.house.campaign.first_spells, len(book.schools[school]))


def _wizard_profile(book: WarbandBook) -> WarbandProfile:
    wizards = [one for one in book.profile if one.role == "wizard"]
    return next((one for one in wizards if one.id == "wizard"), wizards[0])


def _require_own_name(name: str, taken: list[str]) -> None:
    if fold(name) in map(fold, taken):
        raise BadInput(f'"{name}" is taken. Pick another name.')


class FoundWarband(Order):
    """Start a warband, with its wizard and first spells."""

    name: Name
    wizard: Name
    school: Word
    spells: tuple[Name, ...] = Field(max_length=40)

    def apply(self, campaign: Campaign, book: WarbandBook) -> Campaign:
        require_running(campaign)
        if len(campaign.bands) >= MOST_BANDS:
            raise BadInput(f"A campaign has at most {MOST_BANDS} warbands.")
        _require_own_name(self.name, [band.name for band in campaign.bands])
        if self.school not in book.schools:
            raise BadInput(f'There is no school "{self.school}". Reload the page.')
        known = {one_of(book.spell, name, "spell").id: 0 for name in self.spells}
        wanted = first_spells(book, self.school)
        if len(known) != wanted or not set(known) <= set(book.schools[self.school]):
            raise BadInput(f"Pick {counted(wanted, 'spell')} of the school of {self.school}.")
        band = Band(
            id=f"band-{campaign.enlisted + 1}",
            name=self.name,
            school=self.school,
            spells=known,
            gold=book.house.campaign.gold,
        )
        wizard = Hire(band=band.id, profile=_wizard_profile(book).id, name=self.wizard)
        return wizard.apply(campaign.with_band(band), book)


class Disband(BandOrder):
    """Remove a warband that has never played."""

    def apply(self, campaign: Campaign, book: WarbandBook) -> Campaign:
        band = one_of(campaign.bands, self.band, "warband")
        if campaign.is_in_the_field(band) or campaign.games_played(band):
            raise BadInput(f"{band.name} has been in a game, so it cannot be disbanded.")
        return campaign.updated(bands=tuple(one for one in campaign.bands if one is not band))


class Hire(BandOrder):
    """Pay for a new member."""

    profile: Name
    name: Name | None = None

    def apply(self, campaign: Campaign, book: WarbandBook) -> Campaign:
        return super().apply(campaign.updated(enlisted=campaign.enlisted + 1), book)

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        profile = one_of(book.profile, self.profile, "profile")
        if profile.role == "creature":
            raise BadInput("Creatures are not for hire.")
        most = book.house.campaign.most_soldiers if profile.role == "soldier" else 1
        if sum(one.role == profile.role for one in band.members) >= most:
            raise BadInput(f"A warband has at most {counted(most, profile.role)}.")
        if price(profile) > band.gold:
            raise BadInput(f"That takes {price(profile) - band.gold} more gold.")
        taken = [one.name for one in band.members]
        names = (title(profile)[:100] + f" {number}" * (number > 1) for number in count(1))
        name = self.name or next(name for name in names if fold(name) not in map(fold, taken))
        _require_own_name(name, taken)
        member_id = f"{profile.role}-{campaign.enlisted}"
        member = Member(id=member_id, name=name, profile=profile.id, role=profile.role)
        return band.with_member(member).updated(gold=band.gold - price(profile))


class MemberOrder(BandOrder):
    """An order about one member of a warband."""

    member: Name

    def whom(self, band: Band) -> Member:
        return one_of(band.members, self.member, "member")


class DismissMember(MemberOrder):
    """Send a member away."""

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        member = self.whom(band)
        if member.role == "wizard":
            raise BadInput("A warband's wizard cannot be dismissed.")
        gold = band.gold + refund(book, member)
        return band.without(member).updated(gold=gold, vault=band.vault + member.carries)


def refund(book: WarbandBook, member: Member) -> int:
    """One that has never played gives its price back."""
    return 0 if member.games else price(named(book.profile, member.profile))


class Rename(MemberOrder):
    """Give a member another name."""

    name: Name

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        member = self.whom(band)
        _require_own_name(self.name, [one.name for one in band.without(member).members])
        return band.with_member(member.updated(name=self.name))


class Promote(MemberOrder):
    """Make the apprentice the wizard, after the wizard has died."""

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        member = self.whom(band)
        if band.wizard or member.role != "apprentice":
            raise BadInput("Only an apprentice can be promoted, and only if the wizard is dead.")
        return band.with_member(member.updated(role="wizard", profile=_wizard_profile(book).id))
