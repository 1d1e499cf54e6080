"""The keys that a skirmish adds to the table file: spells, artifacts, races and options."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from table.board.fields import Count, Misplaced, Name, Section, Word
from table.board.pieces import Span
from table.board.table_file import MOST_MODELS
from table.rules.engine.effects import Effect, SpellBook
from table.rules.engine.keys import Entries, StatChanges, Stats, check_whole_stats, require_known
from table.rules.terrain.keys import (
    TerrainBook,
    TerrainCharacter,
    TerrainHouse,
    TerrainModel,
    TerrainProfile,
    TerrainTable,
)

STATS = (
    "move",
    "attack",
    "defence",
    "activity",
    "terror",
    "resistance",
    "siege",
    "health",
    "cost",
    "mana",
    "mana_max",
    "range",
    "resolve",
)


def skirmish_stats(stats: dict[str, float]) -> dict[str, float]:
    return check_whole_stats(stats, STATS)


def _spares_pools(effect: dict[str, float]) -> dict[str, float]:
    for pool in ("health", "mana"):
        if pool in effect:
            advice = f"an effect wears off, so it cannot change {pool}; see `damage` and `heal`"
            raise Misplaced(advice, pool)
    return effect


Changes = Annotated[StatChanges, AfterValidator(skirmish_stats)]


class SkirmishHouse(TerrainHouse):
    """The numbers of the skirmish's house rules, which a table file may change."""

    to_hit: Count
    charge: Count
    cover: Count
    push: Count
    magic_armour: Count
    vampirism: Count
    terror: Count
    masonry: Count


class Options(Section):
    """The skirmish's optional rules."""

    traits_in_play: bool = False


class Artifact(Effect):
    """A thing that changes its bearer's stats for the whole game."""

    effect: Changes


class Spell(Effect):
    """A skirmish spell: what it costs, where it reaches, and what it does."""

    level: int = Field(1, ge=1, le=3)
    cost: Count = 0
    cost_per_cell: Count = 0
    concentration: Count = 0
    range: Count = 0
    area: tuple[Span, Span] | None = None
    group: Span | None = None
    group_cells: Span | None = None
    power: Count | None = None
    damage: Count = 0
    heal: Count = 0
    effect: Annotated[Changes, AfterValidator(_spares_pools)] = Field(default_factory=dict)
    summon: Name | None = None
    race: Word | None = None
    unrestricted: bool = False

    @property
    def takes_group(self) -> bool:
        return bool(self.group or self.group_cells)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.area and self.takes_group:
            raise Misplaced("a spell has an area or a group, not both", "area")
        if self.area and self.cost_per_cell:
            raise Misplaced("an area spell has a fixed price; use `cost` instead", "cost_per_cell")
        strikes = self.area or self.takes_group or self.damage or self.heal or self.effect
        if self.summon and strikes:
            raise Misplaced("a spell that summons does nothing else; make it two spells", "summon")
        return self


class SkirmishCharacter(TerrainCharacter):
    """The keys that a skirmish's profiles and models share."""

    stats: Annotated[Stats, AfterValidator(skirmish_stats)] = Field(default_factory=dict)
    race: Word | None = None
    artifacts: tuple[Name, ...] = Field((), max_length=20)
    feeds_within: Count | None = None
    """It gains 1 mana for each living model killed within this many cells."""


class SkirmishProfile(SkirmishCharacter, TerrainProfile):
    """A kind of model in a skirmish."""


class SkirmishModel(SkirmishCharacter, TerrainModel):
    """A model, as a skirmish's table file lists it."""


class SkirmishBook(TerrainBook, SpellBook[Spell]):
    """A skirmish's rule data."""

    house: SkirmishHouse
    profile: Entries[SkirmishProfile] = ()
    artifact: Entries[Artifact] = ()

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        self._check_artifacts("profile", self.profile)
        return self

    def _check_artifacts(self, key: str, bearers: tuple[SkirmishCharacter, ...]) -> None:
        artifacts = [one.id for one in self.artifact]
        for index, bearer in enumerate(bearers):
            require_known(bearer.artifacts, "artifact", artifacts, key, index, "artifacts")


class SkirmishTable(SkirmishBook, TerrainTable):
    """A skirmish's table file, with its rule data."""

    options: Options = Field(default_factory=Options)
    model: tuple[SkirmishModel, ...] = Field((), max_length=MOST_MODELS)

    @model_validator(mode="after")
    def _is_a_skirmish(self) -> Self:
        if self.board.cell is None:
            advice = 'a skirmish needs a grid; give [board] a `cell`, or play rules = "open"'
            raise Misplaced(advice, "board")
        self._check_artifacts("model", self.model)
        return self
