"""What a wizard's levels buy."""

from typing import Annotated, Literal

from table.board.errors import BadInput
from table.board.fields import Folded, Name
from table.campaign.orders import BandOrder, one_of
from table.campaign.state import POINTS_A_LEVEL, Band, Campaign, Member, Possession
from table.campaign.vault import taken_from
from table.rules.engine.keys import named
from table.rules.warband.keys import TRANSCENDENCE, WarbandBook

LIMITS = {"fight": 5, "shoot": 5, "will": 8, "health": 20}
LOWEST_CASTING = 5


def trained(book: WarbandBook, wizard: Member, stat: str) -> int:
    """The stat that the limits are on: its items and injuries do not count."""
    return int(named(book.profile, wizard.profile).stats.get(stat, 0)) + wizard.gains.get(stat, 0)


def _level_up(band: Band, improving: str | None = None) -> tuple[Band, Member]:
    if band.wizard is None:
        raise BadInput(f"{band.name} has no wizard.")
    if band.levels_due < 1:
        wanted = (band.level + 1) * POINTS_A_LEVEL
        raise BadInput(f"The next level comes at {wanted} experience.")
    if improving in band.improved:
        raise BadInput("Improved already since the last game.")
    improved = (*band.improved, improving) if improving else band.improved
    return band.updated(level=band.level + 1, improved=improved), band.wizard


class Train(BandOrder):
    """Spend a level on one of the wizard's stats."""

    stat: Annotated[Literal["fight", "shoot", "will", "health"], Folded]

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        band, wizard = _level_up(band, f"stat:{self.stat}")
        if trained(book, wizard, self.stat) >= LIMITS[self.stat]:
            raise BadInput(f"Levels take {self.stat} no higher than {LIMITS[self.stat]}.")
        gains = wizard.gains | {self.stat: wizard.gains.get(self.stat, 0) + 1}
        return band.with_member(wizard.updated(gains=gains))


class Improve(BandOrder):
    """Spend a level on making a spell easier to cast."""

    spell: Name

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        spell = one_of(book.spell, self.spell, "spell")
        band, wizard = _level_up(band, f"spell:{spell.id}")
        if spell.id not in band.spells:
            raise BadInput(f"{wizard.name} does not know {spell.title}.")
        if spell.casting - band.spells[spell.id] <= LOWEST_CASTING:
            raise BadInput(f"A casting number can go no lower than {LOWEST_CASTING}.")
        return band.updated(spells=band.spells | {spell.id: band.spells[spell.id] + 1})


class Learn(BandOrder):
    """Spend a level on learning a spell from a grimoire."""

    spell: Name

    def change(self, band: Band, campaign: Campaign, book: WarbandBook) -> Band:
        spell = one_of(book.spell, self.spell, "spell")
        band, wizard = _level_up(band)
        if spell.id in band.spells or spell.id == TRANSCENDENCE:
            raise BadInput(f"{wizard.name} can cast {spell.title} already.")
        vault = taken_from(band.vault, Possession(kind="grimoire", id=spell.id), "The vault")
        return band.updated(spells=band.spells | {spell.id: 0}, vault=vault)
