"""The keys that a duel adds to the table file: creatures, spells, formats, options and hands."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from table.board.fields import Count, Folded, Misplaced, Name, Section, Word, fold, suggest
from table.rules.duel.stats import FULL_SQUAD, MOST_LUCK, STATS, Changes, Gold, SquadStats
from table.rules.engine.effects import Effect, SpellBook
from table.rules.engine.keys import (
    Character,
    Entries,
    GameModel,
    GameTable,
    Profile,
    Titled,
    require_known,
)

MOST_SQUADS = 100
MOST_TOKENS = 50
LAST_INITIATIVE = 9999
USUAL_SIDES = ("red", "blue")
TARGETINGS = (
    "lowest-defence",
    "lowest-priority",
    "highest-priority",
    "highest-defence",
    "highest-attack",
    "lowest-attack",
)
ROLLED = "random"
_MEASURES = (*STATS, "count", "initiative", "distance")

Creatures = Annotated[int, Field(ge=1, le=FULL_SQUAD)]
Initiative = Annotated[int, Field(ge=1, le=LAST_INITIATIVE)]
Level = Annotated[int, Field(ge=1, le=100)]
Small = Annotated[int, Field(ge=0, le=10)]
ByLuck = Annotated[tuple[Small, ...], Field(min_length=MOST_LUCK, max_length=MOST_LUCK)]
_OneOrMore = BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)


def _known_targeting(words: tuple[str, ...]) -> tuple[str, ...]:
    known = [f"{end}-{measure}" for end in ("lowest", "highest") for measure in _MEASURES]
    for word in words:
        if word not in known and words != (ROLLED,):
            raise ValueError(f'"{word}" is not a way to pick a target; {suggest(word, known)}')
    return words


class House(Section):
    """The numbers of the duel's house rules, which a table file may change."""

    boosts: int = Field(ge=1, le=5)
    boost_cost: Small
    march: Small
    onslaught: Small
    defend: Small
    reading: Small
    flight: Count
    shot_range: Count
    morale_dice: Small
    luck_dice: ByLuck
    luck_faces: ByLuck
    hand: Small
    tokens: Small
    home_columns: int = Field(ge=1, le=100)


class Options(Section):
    """What the players agree before a game."""

    format: Word = "free"
    budget: Gold | None = None
    die: Annotated[Literal["d8", "d10"], Folded] = "d8"
    spells: Annotated[Literal["blind", "draft", "none"], Folded] = "blind"
    highest_level: Level | None = None
    retry: bool = False
    ai_side: Annotated[tuple[Name, ...], _OneOrMore, Field(max_length=2)] = ()
    ai: Annotated[
        tuple[Word, ...],
        _OneOrMore,
        Field(min_length=1, max_length=10),
        AfterValidator(_known_targeting),
    ] = TARGETINGS[:1]
    ai_range: Annotated[Literal["near", "any"], Folded] = "near"
    ai_deployment: Annotated[Literal["placed", "random"], Folded] = "placed"
    player_edge: Annotated[Literal["low", "high"], Folded] = "low"


class Format(Titled):
    """The limits that armies are built to, and how many rounds are played."""

    squads: Annotated[int, Field(ge=1, le=MOST_SQUADS)] | None = None
    budget: Gold | None = None
    full: bool = False
    whole_race: bool = False
    rounds: Annotated[int, Field(ge=1, le=1000)] | None = None

    capitalised = True


class Spell(Effect):
    """A spell token: what it does, and the total needed to read it."""

    kind: Annotated[Literal["blessing", "curse", "strike", "neutral"], Folded]
    level: Level = 1
    school: Word = "arcane"
    test: Count = 0
    effect: Changes = Field(default_factory=dict)
    hits: Annotated[Literal["target", "cross", "row", "column"], Folded] = "target"
    dispel: bool = False
    summon: Name | None = None
    tokens: Small | None = None

    capitalised = True

    @model_validator(mode="after")
    def _does_what_its_kind_does(self) -> Self:
        for key, given, kinds in (
            ("effect", self.effect, ("blessing", "curse")),
            ("hits", self.hits != "target", ("strike",)),
            ("dispel", self.dispel, ("neutral",)),
            ("summon", self.summon, ("neutral",)),
        ):
            if given and self.kind not in kinds:
                raise Misplaced(f"this is for a {' or '.join(kinds)} spell; take it out", key)
        if self.dispel and self.summon:
            raise Misplaced("a spell that summons does nothing else; make it two spells", "summon")
        return self


class DuelCharacter(Character):
    """The keys that a duel's profiles and models share."""

    stats: SquadStats = Field(default_factory=dict)  # type: ignore[assignment]
    count: Creatures = 1
    race: Word | None = None
    level: Level = 1

    @model_validator(mode="before")
    @classmethod
    def _health_is_count(cls, data: Any) -> Any:
        """Every game has `health`, and the set-up guide asks for it by that name."""
        stats = data.get("stats") if isinstance(data, dict) else None
        if not isinstance(stats, dict) or "health" not in stats:
            return data
        others = {name: value for name, value in stats.items() if name != "health"}
        return data | {"stats": others, "count": stats["health"]}


class DuelProfile(DuelCharacter, Profile):
    """A kind of creature that can be recruited."""

    @property
    def price(self) -> float:
        return self.stats.get("cost", (0,))[0]


class DuelModel(DuelCharacter, GameModel):
    """A squad, as the table file lists it."""

    initiative: Initiative | None = None


class DuelBook(SpellBook[Spell]):
    """A duel's rule data."""

    house: House
    profile: Entries[DuelProfile] = ()
    format: Entries[Format] = ()

    @cached_property
    def profiles(self) -> Mapping[str, DuelProfile]:
        """By folded id."""
        return {str(fold(one.id)): one for one in self.profile}

    @cached_property
    def formats(self) -> Mapping[str, Format]:
        """By folded id."""
        return {str(fold(one.id)): one for one in self.format}

    @cached_property
    def races(self) -> Mapping[str, tuple[DuelProfile, ...]]:
        names = dict.fromkeys(one.race for one in self.profile if one.race)
        return {race: tuple(one for one in self.profile if one.race == race) for race in names}


class DuelTable(DuelBook, GameTable):
    """A duel's table file, with its rule data."""

    options: Options = Field(default_factory=Options)
    hands: dict[Name, Annotated[tuple[Name, ...], Field(max_length=MOST_TOKENS)]] = Field(
        default_factory=dict, max_length=2
    )
    model: tuple[DuelModel, ...] = Field((), max_length=MOST_SQUADS)

    @cached_property
    def sides(self) -> tuple[str, ...]:
        """Always two, since an army may be built at the table."""
        sides: dict[object, str] = {}
        named = (*self.options.ai_side, *self.hands, *USUAL_SIDES)
        for side in (*(model.side for model in self.model), *named):
            sides.setdefault(fold(side), side)
        return tuple(sides.values())[:2]

    def side_named(self, name: str) -> str:
        return next(side for side in self.sides if fold(side) == fold(name))

    @model_validator(mode="after")
    def _moves_suit_the_board(self) -> Self:
        """In place of the engine's check, which knows no stat by count."""
        if self.board.cell is None:
            raise Misplaced("a duel needs a grid; give [board] a `cell`", "board")
        if self.terrain:
            raise Misplaced("a duel has no terrain; take it out", "terrain", 0)
        return self

    @model_validator(mode="after")
    def _squads_are_sound(self) -> Self:
        holders: dict[int, str] = {}
        for index, model in enumerate(self.model):
            if model.side not in self.sides:
                advice = f"a duel has two sides; choose from {', '.join(self.sides)}"
                raise Misplaced(advice, "model", index, "side")
            if model.cells != (1, 1):
                raise Misplaced(
                    "a squad stands in one cell; take this out", "model", index, "cells"
                )
            if model.initiative and holders.setdefault(model.initiative, model.id) != model.id:
                advice = f'"{holders[model.initiative]}" has this number too; give each its own'
                raise Misplaced(advice, "model", index, "initiative")
        return self

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        sides = dict.fromkeys(self.sides)
        require_known([self.options.format], "format", self.formats, "options", "format")
        require_known(self.options.ai_side, "side", sides, "options", "ai_side")
        for side, hand in self.hands.items():
            require_known([side], "side", sides, "hands", side)
            require_known(hand, "spell", self.spells, "hands", side)
        return self
