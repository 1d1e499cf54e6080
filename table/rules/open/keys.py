"""The keys that the open table adds to the table file: units, weapons, objectives, a rulebook."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from table.board.fields import (
    Folded,
    Frozen,
    Json,
    Misplaced,
    Name,
    PathName,
    Place,
    Point,
    Section,
    Word,
    fold,
)
from table.board.lengths import parse_length
from table.board.table_file import MOST_MODELS
from table.rules.engine.keys import MOST_STATS, Entries
from table.rules.engine.steps import CellKey
from table.rules.engine.words import capital, spoken
from table.rules.open.notation import Notation
from table.rules.open.rulebook.amounts import Amount, formula_name, in_cells, parse_amount
from table.rules.open.rulebook.checking import check_rulebook
from table.rules.open.rulebook.formulas import Formula
from table.rules.open.rulebook.keys import SECTIONS, AnySize, RulebookKeys, parse_size
from table.rules.terrain.keys import (
    TerrainBook,
    TerrainCharacter,
    TerrainModel,
    TerrainProfile,
    TerrainTable,
)

MOST_WEAPONS = 30
MOST_OBJECTIVES = 100

_PLAIN_STATS = ("move", "health")
_TEMPLATE_KEYS = {"circle": ("radius",), "cone": ("length", "spread"), "line": ("length", "width")}


class WeaponTemplate(Section):
    """The area that a weapon covers. On a grid its lengths are cells."""

    shape: Annotated[Literal["circle", "cone", "line"], Folded]
    radius: AnySize = 0
    length: AnySize = 0
    width: AnySize = 0
    spread: float = Field(0, gt=0, le=360)

    @model_validator(mode="after")
    def _has_the_keys_of_its_shape(self) -> Self:
        wanted = _TEMPLATE_KEYS[self.shape]
        for key in sorted({"shape", *wanted} ^ self.model_fields_set):
            mend = "add it" if key in wanted else "take this out"
            raise Misplaced(f"a {self.shape} has `{'` and `'.join(wanted)}`; {mend}", key)
        return self


def _checked_stat(value: object) -> object:
    parse_amount(value)
    return value


class Weapon(Frozen, extra="allow"):
    """A weapon or a spell. Its other keys are its stats, kept as they are written."""

    __pydantic_extra__: dict[str, Annotated[Any, PlainValidator(_checked_stat)]]

    id: Name
    name: Name | None = None
    template: WeaponTemplate | None = None

    @property
    def title(self) -> str:
        return self.name or spoken(self.id)

    @cached_property
    def key(self) -> str:
        return str(fold(self.id))

    @cached_property
    def stats(self) -> Mapping[str, Amount]:
        """By their names in formulas."""
        return {formula_name(k): parse_amount(v) for k, v in (self.model_extra or {}).items()}

    @model_validator(mode="after")
    def _has_few_stats(self) -> Self:
        if len(self.model_extra or ()) > MOST_STATS:
            raise ValueError(f"a weapon has at most {MOST_STATS} stats")
        return self


def split_stats(stats: Json) -> tuple[Json, dict[str, str]]:
    """Those that are numbers, such as "3+" and true, and those that are dice."""
    numbers, dice = {}, {}
    for name, value in stats.items():
        try:
            amount = value if fold(name) in _PLAIN_STATS else parse_amount(value)
        except ValueError as error:
            raise Misplaced(str(error), "stats", name) from None
        if isinstance(amount, Notation):
            dice[name] = value.strip()
        else:
            numbers[name] = amount
    return numbers, dice


class OpenCharacter(TerrainCharacter):
    """The keys that profiles and models share on the open table."""

    weapons: tuple[Weapon, ...] = Field((), max_length=MOST_WEAPONS)
    dice_stats: dict[Word, Name] = Field(default_factory=dict, max_length=MOST_STATS)
    """Those of the file's `stats` that are dice."""

    @model_validator(mode="before")
    @classmethod
    def _set_dice_apart(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if not isinstance(stats := data.get("stats", {}), dict):
            return data
        numbers, dice = split_stats(stats)
        return data | {"stats": numbers, "dice_stats": dice}

    @model_validator(mode="after")
    def _weapons_differ(self) -> Self:
        keys = [weapon.key for weapon in self.weapons]
        for index, key in enumerate(keys):
            if key in keys[:index]:
                advice = "an earlier weapon has this id too; give each its own"
                raise Misplaced(advice, "weapons", index, "id")
        return self


class OpenProfile(TerrainProfile, OpenCharacter):
    """A kind of model on the open table."""


class OpenModel(TerrainModel, OpenCharacter):
    """A model, as the open table's file lists it."""

    unit: Name | None = None

    @cached_property
    def arms(self) -> Mapping[str, Weapon]:
        """Its weapons, by their `key`."""
        return {weapon.key: weapon for weapon in self.weapons}


class ObjectiveEntry(Section):
    """A table file's `[[objective]]`: a spot to hold."""

    id: Name
    name: Name | None = None
    at: Place | None = None
    cell: CellKey | None = None

    @property
    def title(self) -> str:
        return self.name or capital(spoken(self.id))


class OpenBook(TerrainBook):
    """The open table's rule data."""

    profile: Entries[OpenProfile] = ()


class OpenTable(OpenBook, TerrainTable, RulebookKeys):
    """The open table's table file, which has no turns unless it or its rulebook asks for them."""

    turns: bool = False
    rulebook: PathName | None = None
    model: tuple[OpenModel, ...] = Field((), max_length=MOST_MODELS)
    objective: tuple[ObjectiveEntry, ...] = Field((), max_length=MOST_OBJECTIVES)

    @cached_property
    def has_rulebook(self) -> bool:
        return bool(self.model_fields_set & {"rulebook", *SECTIONS})

    @cached_property
    def scale(self) -> float:
        """The millimetres in one of a rulebook's lengths: on a grid, what a cell stands for."""
        return (self.play.scale or self.board.cell) if self.board.cell else 1.0

    @cached_property
    def entries(self) -> Mapping[str, OpenModel]:
        return {entry.id: entry for entry in self.model}

    @cached_property
    def unit_of(self) -> Mapping[str, str]:
        """Each model's unit, spelt as its first model spells it."""
        spelt = {fold(entry.unit): entry.unit for entry in reversed(self.model)}
        return {entry.id: spelt[fold(entry.unit)] or entry.id for entry in self.model}

    @cached_property
    def units(self) -> Mapping[str, tuple[str, ...]]:
        """Each unit's models, in order."""
        units: dict[str, tuple[str, ...]] = {}
        for model, unit in self.unit_of.items():
            units[unit] = (*units.get(unit, ()), model)
        return units

    @cached_property
    def fallible_formulas(self) -> list[Formula]:
        """Of `threat` and `control`, those that might divide by 0 or come upon dice."""
        dice = {f"model.{formula_name(name)}" for one in self.model for name in one.dice_stats}
        standing = filter(None, (self.play.threat, self.play.control))
        return [one for one in standing if one.can_fail or dice.intersection(one.names)]

    def spot_of(self, objective: ObjectiveEntry) -> Point:
        grid = self.board.grid
        return objective.at or (grid.centre(objective.cell) if grid and objective.cell else (0, 0))

    @model_validator(mode="before")
    @classmethod
    def _follow_the_rulebook(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not data.keys() & {"rulebook", *SECTIONS}:
            return data
        play = data["play"] if isinstance(data.get("play"), dict) else {}
        data = {"turns": "order" in play} | data
        # Whatever is wrong with these keys is reported when they are checked.
        with suppress(ValueError, TypeError, KeyError):
            scale = parse_size(play.get("scale") or parse_length(data["board"]["cell"]))
            if data["board"]["cell"]:
                scaled = [_to_scale(entry, scale) for entry in data["model"]]
                return data | {"model": scaled}
        return data

    @property
    def moves_are_whole(self) -> bool:
        """A rulebook's lengths need not come to whole cells."""
        return super().moves_are_whole and not self.has_rulebook

    @model_validator(mode="after")
    def _units_are_apart(self) -> Self:
        ids = {fold(entry.id) for entry in self.model}
        for index, entry in enumerate(self.model):
            if entry.unit and fold(entry.unit) in ids:
                advice = (
                    f'a model has this id; call the unit something else, as "{entry.unit} unit"'
                )
                raise Misplaced(advice, "model", index, "unit")
            first = self.entries[self.units[self.unit_of[entry.id]][0]]
            if first.side != entry.side:
                advice = f"{first.side} has a unit with this id too; give each side's its own"
                raise Misplaced(advice, "model", index, "unit")
        return self

    @model_validator(mode="after")
    def _objectives_are_on_the_board(self) -> Self:
        ids = [fold(objective.id) for objective in self.objective]
        for index, objective in enumerate(self.objective):
            spot = zip(self.spot_of(objective), self.board.size, strict=True)
            if ids[index] in ids[:index]:
                key, advice = "id", "an earlier objective has this id too; give each its own"
            elif (objective.at is None) == (objective.cell is None):
                key, advice = "at", "say where it is with `at` or `cell`, and not both"
            elif objective.cell and not self.board.grid:
                key, advice = "cell", "this board has no grid; use `at`"
            elif not all(0 <= along <= side for along, side in spot):
                key, advice = (
                    "cell" if objective.cell else "at",
                    "this is off the board; move it on",
                )
            else:
                continue
            raise Misplaced(advice, "objective", index, key)
        return self

    @model_validator(mode="after")
    def _rulebook_holds_together(self) -> Self:
        check_rulebook(self)
        return self


def _to_scale(model: Json, scale: float) -> Json:
    """With the lengths in its stats, its weapons and their templates as cells."""

    def scaled(value: object) -> object:
        if isinstance(value, list):
            return [scaled(one) for one in value]
        if isinstance(value, dict):
            return {
                key: one if key in ("id", "name") else scaled(one) for key, one in value.items()
            }
        return in_cells(value, scale)

    return model | {key: scaled(model[key]) for key in ("stats", "weapons") if key in model}
