"""The keys that warbands add to the table file: spells, items, treasure, options and victory."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, model_validator

from table.board.fields import (
    Count,
    Folded,
    Height,
    Misplaced,
    Name,
    Place,
    Section,
    Size,
    Word,
)
from table.board.table_file import MOST_MODELS
from table.rules.engine.effects import Effect, SpellBook
from table.rules.engine.keys import (
    MOST_ENTRIES,
    Entries,
    StatChanges,
    Stats,
    Titled,
    check_whole_stats,
    require_known,
)
from table.rules.terrain.keys import (
    TerrainBook,
    TerrainCharacter,
    TerrainHouse,
    TerrainModel,
    TerrainProfile,
    TerrainTable,
)

D20 = 20
STATS = ("move", "fight", "shoot", "armour", "will", "health", "actions", "cost", "weapon")
TRANSCENDENCE = "transcendence"
MOST_TREASURE = 100
MOST_ITEMS = 20

Role = Literal["wizard", "apprentice", "soldier", "creature"]
Fate = Literal["dead", "injured", "wounded", "lost-items", "well"]
ItemKind = Literal["potion", "weapon", "armour", "item"]
Find = Literal["gold", "potions", "scrolls", "arms", "item", "grimoire"]
Modifier = Annotated[int, Field(ge=-1000, le=1000)]
Face = Annotated[int, Field(ge=1, le=D20)]


def warband_stats(stats: dict[str, float]) -> dict[str, float]:
    """All are whole numbers, but `move` is a length. Water takes a point of `resolve`."""
    others = {name: value for name, value in stats.items() if name != "move"}
    return stats | check_whole_stats(others, (*STATS, "resolve"))


Changes = Annotated[StatChanges, AfterValidator(warband_stats)]


class Row(Section):
    """A line of a table that is read with a d20."""

    up_to: Face


RowT = TypeVar("RowT", bound=Row)


def _covers_the_die(rows: tuple[RowT, ...]) -> tuple[RowT, ...]:
    tops = [row.up_to for row in rows]
    if tops != sorted(set(tops)) or tops[-1:] != [D20]:
        raise ValueError(f"put the rows in rising order of `up_to`, with the last at {D20}")
    return rows


def row_for(rows: Sequence[RowT], face: int) -> RowT:
    return next(row for row in rows if face <= row.up_to)


class FateRow(Row):
    """A row of the table for what becomes of a fallen model after the game."""

    outcome: Annotated[Fate, Folded]


class TreasureRow(Row):
    """A row of the table for what a treasure turns out to hold."""

    find: Annotated[Find, Folded]
    gold: Count
    count: int = Field(1, ge=1, le=10)


class Failure(Section):
    """The damage to a mage whose casting roll misses by at least this much."""

    missed_by: Count
    damage: Count


class Experience(Section):
    """The experience for a spell cast, each kind of kill, and a treasure."""

    spell: Count
    soldier: Count
    apprentice: Count
    wizard: Count
    treasure: Count


class Injury(Section):
    """A lasting injury in a campaign."""

    name: Name
    effect: Changes


class CampaignHouse(Section):
    """The numbers and tables of a campaign's house rules."""

    gold: Count
    most_soldiers: int = Field(ge=0, le=40)
    first_spells: int = Field(ge=1, le=40)
    items: int = Field(ge=0, le=MOST_ITEMS)
    mage_items: int = Field(ge=0, le=MOST_ITEMS)
    scroll_price: Count
    grimoire_price: Count
    injuries: tuple[Injury, ...] = Field(min_length=1, max_length=D20)
    treasure: Annotated[tuple[TreasureRow, ...], AfterValidator(_covers_the_die)]


Fates = Annotated[tuple[FateRow, ...], AfterValidator(_covers_the_die)]


class WarbandHouse(TerrainHouse):
    """The numbers of the warband game's house rules, which a table file may change."""

    group: Count
    group_within: Height
    support: Modifier
    push: Height
    shot_range: Height
    cover: Modifier
    apprentice: Modifier
    keep_health: Count
    failure: tuple[Failure, ...] = Field(max_length=D20)
    creature_sight: Height
    wild_side: Name
    encounters: tuple[Name, ...] = Field(min_length=1, max_length=D20)
    survival: Fates
    experience: Experience
    campaign: CampaignHouse


class Options(Section):
    """The warband game's optional rules."""

    critical: bool = False
    wounded: bool = False
    heroic: bool = False
    encounters: bool = False
    transcendence: bool = False


class Victory(Section):
    """The scenario's own ways to end the game."""

    treasure: Annotated[int, Field(ge=1, le=MOST_TREASURE)] | None = None
    slay: tuple[Name, ...] = Field((), max_length=MOST_MODELS)
    rounds: Annotated[int, Field(ge=1, le=1000)] | None = None


class CampaignGame(Section):
    """Which game of which campaign this table is."""

    id: Name
    game: Count


class TreasureEntry(Titled):
    """A treasure, as the table file places it."""

    at: Place


class Item(Effect):
    """Equipment that changes its bearer's stats."""

    kind: Annotated[ItemKind, Folded] = "item"
    effect: Changes = Field(default_factory=dict)
    price: Count = 0


class Spell(Effect):
    """A warband spell: the roll that casts it, where it reaches, and what it does."""

    school: Word | None = None
    casting: Modifier
    range: Height | None = None
    resist: bool = False
    damage: Count = 0
    heal: Count = 0
    effect: Changes = Field(default_factory=dict)
    shot: Modifier | None = None
    radius: Size | None = None


class WarbandCharacter(TerrainCharacter):
    """The keys that the warband game's profiles and models share."""

    stats: Annotated[Stats, AfterValidator(warband_stats)] = Field(default_factory=dict)
    role: Annotated[Role, Folded] = "soldier"
    school: Word | None = None
    spells: tuple[Name, ...] | None = Field(None, max_length=MOST_ENTRIES)
    """Left out, it knows its school's; with no school either, every spell."""
    improved: dict[Name, Count] = Field(default_factory=dict, max_length=MOST_ENTRIES)
    """What it takes off each spell's casting number."""
    items: tuple[Name, ...] = Field((), max_length=MOST_ITEMS)


class WarbandProfile(WarbandCharacter, TerrainProfile):
    """A kind of model in the warband game."""


class WarbandModel(WarbandCharacter, TerrainModel):
    """A model, as a warband table file lists it."""


class WarbandBook(TerrainBook, SpellBook[Spell]):
    """The warband game's rule data."""

    house: WarbandHouse
    profile: Entries[WarbandProfile] = ()
    item: Entries[Item] = ()

    @cached_property
    def schools(self) -> Mapping[str, tuple[str, ...]]:
        """The ids of each school's spells."""
        names = dict.fromkeys(spell.school for spell in self.spell if spell.school)
        return {name: tuple(one.id for one in self.spell if one.school == name) for name in names}

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        profiles = [one.id for one in self.profile]
        require_known(self.house.encounters, "profile", profiles, "house", "encounters")
        self._check_fighters("profile", self.profile)
        return self

    def _check_fighters(self, key: str, fighters: Sequence[WarbandCharacter]) -> None:
        items = [one.id for one in self.item]
        for index, one in enumerate(fighters):
            require_known(one.items, "item", items, key, index, "items")
            require_known(one.spells or (), "spell", self.spells, key, index, "spells")
            require_known(one.improved, "spell", self.spells, key, index, "improved")
            require_known(filter(None, [one.school]), "school", self.schools, key, index, "school")


class WarbandTable(WarbandBook, TerrainTable):
    """A warband table file, with its rule data."""

    options: Options = Field(default_factory=Options)
    victory: Victory = Field(default_factory=Victory)
    campaign: CampaignGame | None = None
    treasure: tuple[TreasureEntry, ...] = Field((), max_length=MOST_TREASURE)
    model: tuple[WarbandModel, ...] = Field((), max_length=MOST_MODELS)

    @model_validator(mode="after")
    def _is_for_warbands(self) -> Self:
        if self.board.cell is not None:
            raise Misplaced("a game of warbands has no grid; take out `cell`", "board", "cell")
        self._check_fighters("model", self.model)
        require_known(self.victory.slay, "model", [m.id for m in self.model], "victory", "slay")
        ids = [one.id for one in self.treasure]
        for index, one in enumerate(self.treasure):
            if ids.index(one.id) < index:
                advice = "an earlier treasure has this id too; give each its own"
                raise Misplaced(advice, "treasure", index, "id")
            if not all(0 <= at <= side for at, side in zip(one.at, self.board.size, strict=True)):
                raise Misplaced("this is off the board; check its unit", "treasure", index, "at")
        return self
