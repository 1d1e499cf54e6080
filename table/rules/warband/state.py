"""What a game of warbands remembers. This is stored in every saved game."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import Field

from table.board.fields import Frozen, Point
from table.rules.engine.effects import with_equipment
from table.rules.engine.keys import named
from table.rules.engine.scene import PlayState
from table.rules.terrain.new_models import sheet_keys
from table.rules.terrain.scene import TerrainSheet
from table.rules.terrain.steps.melee import MeleeSpent
from table.rules.warband.keys import Role, WarbandBook, WarbandCharacter

USUAL_ACTIONS = 2
PHASES: tuple[Role, ...] = ("wizard", "apprentice", "soldier", "creature")


class WarbandSpent(MeleeSpent):
    """What a model has done this round."""

    moves: int = 0
    deeds: int = 0
    """Actions other than moves."""
    spells: int = 0
    shot: bool = False
    stirred: bool = False
    """It has done something, if only what costs nothing."""
    done: bool = False

    def plus(self, **uses: object) -> Self:
        return super().plus(**{"stirred": True} | uses)


class WarbandSheet(TerrainSheet):
    """What the warband game knows of a model, apart from where it stands."""

    role: Role = "soldier"
    spells: tuple[str, ...] | None = None
    """None: it knows them all."""
    improved: dict[str, int] = Field(default_factory=dict)
    items: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    spent: WarbandSpent = WarbandSpent()
    spells_cast: int = 0
    """Successfully, in the whole game."""
    slain_by: str | None = None
    escaped: bool = False
    tried_to_transcend: bool = False


class Treasure(Frozen):
    """A treasure: where it last lay, and who carries it or has secured it."""

    at: Point
    carrier: str | None = None
    secured_by: str | None = None
    found: bool = False


class Ending(Frozen):
    """Why the game ended, and who won."""

    why: Literal[
        "wiped-out",
        "conceded",
        "no-treasure",
        "deserted",
        "slain",
        "enough-treasure",
        "last-round",
        "declared",
        "transcended",
    ]
    winner: str | None = None

    @property
    def has_spoils(self) -> bool:
        """Whether the winner takes all the treasure still on the table."""
        return self.why in ("wiped-out", "conceded")


class WarbandState(PlayState):
    """Everything that a game of warbands saves."""

    sheets: Mapping[str, WarbandSheet]
    treasure: Mapping[str, Treasure] = Field(default_factory=dict)
    order: tuple[str, ...] = ()
    """This round's initiative."""
    phase: Role | None = None
    """None while a round waits for its initiative."""
    escorts: Mapping[str, tuple[str, ...]] = Field(default_factory=dict)
    """For each soldier that may act in a mage's phase, the mages that it began near."""
    encounters: int = 0
    """Creatures that have yet to enter."""
    ending: Ending | None = None


def new_sheet(book: WarbandBook, fighter: WarbandCharacter) -> WarbandSheet:
    items = [named(book.item, name) for name in fighter.items]
    stats = with_equipment({"actions": USUAL_ACTIONS} | fighter.stats, items)
    spells = book.schools[fighter.school] if fighter.school else None
    if fighter.spells is not None:
        spells = tuple(named(book.spell, name).id for name in fighter.spells)
    return WarbandSheet(
        **sheet_keys(fighter, stats),
        role=fighter.role,
        spells=spells,
        improved={named(book.spell, name).id: by for name, by in fighter.improved.items()},
        items=tuple(item.title for item in items),
    )
