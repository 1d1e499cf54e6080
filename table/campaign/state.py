"""What a campaign remembers. These are a stored format: see `store.VERSION`."""

from typing import Literal, Self

from pydantic import Field

from table.board.fields import Frozen, Name
from table.rules.warband.keys import Injury, Options, Role

POINTS_A_LEVEL = 100


class Possession(Frozen):
    """Something in a vault, or carried. A scroll or a grimoire has its spell's id."""

    kind: Literal["item", "scroll", "grimoire"]
    id: Name


class Member(Frozen):
    """A wizard, apprentice or soldier of a warband."""

    id: str
    name: Name
    profile: str
    role: Role
    gains: dict[str, int] = Field(default_factory=dict)
    """What levels have added to its stats."""
    injuries: tuple[Injury, ...] = ()
    carries: tuple[Possession, ...] = ()
    resting: bool = False
    """It misses its warband's next game."""
    games: int = 0


class Band(Frozen):
    """A warband: its members, spells, gold and vault."""

    id: str
    name: Name
    school: str
    spells: dict[str, int]
    """Those that its mages know, each with what levels have taken off its casting number."""
    gold: int
    members: tuple[Member, ...] = ()
    vault: tuple[Possession, ...] = ()
    experience: int = 0
    level: int = 0
    improved: tuple[str, ...] = ()
    """Since its last game, as "stat:fight" or "spell:wither"."""
    fallen: tuple[str, ...] = ()

    @property
    def wizard(self) -> Member | None:
        return next((one for one in self.members if one.role == "wizard"), None)

    @property
    def levels_due(self) -> int:
        return self.experience // POINTS_A_LEVEL - self.level

    def with_member(self, member: Member) -> Self:
        members = {one.id: one for one in self.members} | {member.id: member}
        return self.updated(members=tuple(members.values()))

    def without(self, member: Member) -> Self:
        return self.updated(members=tuple(one for one in self.members if one.id != member.id))


class Fixture(Frozen):
    """The game that has been set up, and not yet counted."""

    token: str
    """Its table file carries this, and so does any game played from that file."""
    sides: dict[str, str]
    """The warband that plays each side."""
    fielded: tuple[str, ...]


class AfterGameRoll(Frozen):
    """One d20 that is rolled after a game, for a fallen member or a treasure."""

    band: str
    member: str | None = None
    """Who went down. With none, it is for a treasure."""
    what: str
    face: int | None = None
    told: str = ""


class BandResult(Frozen):
    """What one warband took from a game."""

    band: str
    name: str
    treasure: int
    earnings: tuple[tuple[str, int], ...]


class PlayedGame(Frozen):
    """A game that has been counted, with the rolls that followed it."""

    token: str
    told: str
    winner: str | None
    showings: tuple[BandResult, ...]
    tasks: tuple[AfterGameRoll, ...] = ()


class Campaign(Frozen):
    """All the warbands, and the games that they have played."""

    name: Name
    options: Options
    bands: tuple[Band, ...] = ()
    enlisted: int = 0
    """Warbands and members so far, which numbers the next."""
    fixture: Fixture | None = None
    games: tuple[PlayedGame, ...] = ()
    after_game: bool = False
    """True while the players go through the last game's aftermath."""
    won_by: str | None = None
    battlefield: str | None = None
    """The scenario or the table file that was last played on."""

    @property
    def next_task(self) -> AfterGameRoll | None:
        tasks = self.games[-1].tasks if self.games else ()
        return next((task for task in tasks if task.face is None), None)

    def games_played(self, band: Band) -> int:
        return sum(one.band == band.id for game in self.games for one in game.showings)

    def is_in_the_field(self, band: Band) -> bool:
        return self.fixture is not None and band.id in self.fixture.sides.values()

    def with_band(self, band: Band) -> Self:
        bands = {one.id: one for one in self.bands} | {band.id: band}
        return self.updated(bands=tuple(bands.values()))
