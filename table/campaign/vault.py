"""The vault: handing things out, selling them, and the trade that leads to Transcendence."""

from table.board.errors import BadInput
from table.board.fields import Name
from table.campaign.hiring import MemberOrder
from table.campaign.orders import BandOrder, one_of
from table.campaign.state import Band, Campaign, Possession
from table.rules.engine.keys import named
from table.rules.engine.words import counted
from table.rules.warband.keys import TRANSCENDENCE, WarbandBook
from table.rules.warband.scene import MAGES

LAST_GRIMOIRE = Possession(kind="grimoire", id=TRANSCENDENCE)


def taken_from(
    things: tuple[Possession, ...], thing: Possession, holder: str
) -> tuple[Possession, ...]:
    if thing not in things:
        raise BadInput(f"{holder} has no such {thing.kind}.")
    index = things.index(thing)
    return things[:index] + things[index + 1 :]


def worth(book: WarbandBook, thing: Possession) -> int:
    house = book.house.campaign
    if thing.kind == "item":
        return named(book.item, thing.id).price
    return house.scroll_price if thing.kind == "scroll" else house.grimoire_price


class Give(MemberOrder):
    """Hand something from the vault to a member."""

    thing: Possession

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        member, house = self.whom(band), book.house.campaign
        vault = taken_from(band.vault, self.thing, "The vault")
        most = house.mage_items if member.role in MAGES else house.items
        if self.thing.kind == "grimoire":
            raise BadInput("A grimoire cannot be carried. It stays in the vault.")
        if self.thing.kind == "scroll" and member.role not in MAGES:
            raise BadInput("Only a wizard or an apprentice reads a scroll.")
        if self.thing.kind == "scroll" and self.thing.id in band.spells:
            raise BadInput(f"{member.name} knows that spell already.")
        if self.thing in member.carries:
            raise BadInput(f"{member.name} has one already.")
        if len(member.carries) >= most:
            raise BadInput(f"{member.name} carries at most {counted(most, 'thing')}.")
        return band.with_member(member.updated(carries=(*member.carries, self.thing))).updated(
            vault=vault
        )


class PutAway(MemberOrder):
    """Put something that a member carries back in the vault."""

    thing: Possession

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        member = self.whom(band)
        member = member.updated(carries=taken_from(member.carries, self.thing, member.name))
        return band.with_member(member).updated(vault=(*band.vault, self.thing))


class Sell(BandOrder):
    """Sell something from the vault."""

    thing: Possession

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        vault = taken_from(band.vault, self.thing, "The vault")
        if self.thing == LAST_GRIMOIRE:
            raise BadInput("That grimoire cannot be sold.")
        return band.updated(vault=vault, gold=band.gold + worth(book, self.thing))


class Trade(BandOrder):
    """Trade a grimoire for the grimoire of Transcendence."""

    spell: Name

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        spell, school = one_of(book.spell, self.spell, "spell"), book.schools[band.school]
        vault = taken_from(band.vault, Possession(kind="grimoire", id=spell.id), "The vault")
        if not campaign.options.transcendence:
            raise BadInput("This campaign is played without transcendence.")
        if LAST_GRIMOIRE in band.vault:
            raise BadInput("The vault holds the grimoire of Transcendence already.")
        if band.wizard is None or not set(school) <= set(band.spells):
            raise BadInput(f"The wizard must first know all {len(school)} spells of {band.school}.")
        if spell.id not in school:
            raise BadInput(f"Only a grimoire of {band.school} will do.")
        return band.updated(vault=(*vault, LAST_GRIMOIRE))
