"""What every change to a campaign has in common. Each is pure, and refuses with `BadInput`."""

from collections.abc import Iterable
from typing import TypeVar

from table.board.errors import BadInput
from table.board.fields import Name, Section, fold
from table.campaign.state import Band, Campaign, Member
from table.rules.warband.keys import Spell, WarbandBook, WarbandProfile

T = TypeVar("T", Band, Member, Spell, WarbandProfile)


class Order(Section):
    """A change that a player asks for. It gives a new campaign, or raises `BadInput`."""

    def apply(self, campaign: Campaign, book: WarbandBook) -> Campaign:
        raise NotImplementedError


class BandOrder(Order):
    """A change to one warband, between its games."""

    band: Name

    def apply(self, campaign: Campaign, book: WarbandBook) -> Campaign:
        band = one_of(campaign.bands, self.band, "warband")
        require_between_games(campaign, band)
        return campaign.with_band(self.change(band, campaign, book))

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        raise NotImplementedError


def one_of(entries: Iterable[T], name: str, what: str) -> T:
    for entry in entries:
        if fold(entry.id) == fold(name):
            return entry
    raise BadInput(f'There is no {what} "{name[:40]}". Reload the page.')


def require_running(campaign: Campaign) -> None:
    if campaign.won_by:
        raise BadInput("The campaign is over.")
    if campaign.next_task:
        raise BadInput("Finish the rolls after the last game first.")


def require_between_games(campaign: Campaign, band: Band) -> None:
    require_running(campaign)
    if campaign.is_in_the_field(band):
        raise BadInput(
            f"{band.name} is in the field, playing a game. Count that game first, or call it off."
        )
