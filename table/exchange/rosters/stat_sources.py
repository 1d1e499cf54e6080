"""The data that says which characteristic is which stat: the defaults, and a player's own."""

from functools import cache
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from table.board.fields import Folded, Height, Json, Misplaced, Name, Section, Word, fold
from table.board.reading import Document, parse_toml, read_toml
from table.rules.engine.keys import MOST_STATS
from table.rules.open.rulebook.amounts import Millimetres, parse_amount

FILE_NAME = "roster-stats.toml"
VERSION = 1

_WEAPON_KEYS = ("id", "name", "template")


def _is_a_stat(value: object) -> object:
    parse_amount(value)
    return value


_Stat = Annotated[Any, AfterValidator(_is_a_stat)]
_Names = Annotated[tuple[Name, ...], Field(max_length=100)]


class StatSource(Section):
    """Where a stat is found. They are tried in the order of these keys."""

    names: _Names = Field((), alias="from")
    keyword: _Names = ()
    """In any other characteristic: "Heavy" gives true, and "AP(2)" gives 2."""
    shooter: _Names = ()
    """The characteristics of whoever carries a ranged weapon."""
    fighter: _Names = ()
    otherwise: _Stat = None
    read: Annotated[Literal["number", "length", "roll", "unsigned", "flag"], Folded] = "number"
    means: dict[Word, _Stat] = Field(default_factory=dict, max_length=100)


class StatSources(Section):
    """A `roster-stats.toml`."""

    version: int = Field(VERSION, ge=1)
    melee: _Names = ()
    melee_reach: Height = 0
    ranged: _Names = ()
    shared: _Names = ()
    unarmed: Literal[""] | Name = ""
    model: dict[Word, StatSource] = Field(default_factory=dict, max_length=MOST_STATS // 2)
    weapon: dict[Word, StatSource] = Field(default_factory=dict, max_length=MOST_STATS // 2)

    @model_validator(mode="before")
    @classmethod
    def _is_not_newer(cls, data: Any) -> Any:
        if isinstance(version := data.get("version"), int) and version > VERSION:
            raise Misplaced("a newer Smart Table reads this; update the program", "version")
        return data

    @model_validator(mode="after")
    def _names_only_stats(self) -> Self:
        for key in self.weapon.keys() & set(_WEAPON_KEYS):
            raise Misplaced(f"a weapon's `{key}` is no stat; pick another name", "weapon", key)
        return self

    @model_validator(mode="after")
    def _assumes_what_the_table_can_read(self) -> Self:
        move, health = (self.model.get(it, StatSource()).otherwise for it in ("move", "health"))
        if move is not None and not isinstance(parse_amount(move), Millimetres):
            raise Misplaced('this is a length, such as "6in"', "model", "move", "otherwise")
        if health is not None and not (type(health) is int and health > 0):
            raise Misplaced("this is a whole number above 0", "model", "health", "otherwise")
        return self


@cache
def _defaults() -> Document:
    file = resources.files("table.exchange.rosters").joinpath(FILE_NAME)
    return parse_toml(file.read_text(encoding="utf-8"), FILE_NAME)


@cache
def default_sources() -> StatSources:
    return _defaults().check(StatSources)


def read_sources(folder: Path) -> StatSources:
    """The defaults, with the entries of the player's file in this folder in place of theirs."""
    path = folder / FILE_NAME
    if not path.is_file():
        return default_sources()
    own, usual = read_toml(path), _defaults().data
    own.check(StatSources)
    data = usual | own.data
    for key in ("model", "weapon"):
        entries: Json = {str(fold(stat)): one for stat, one in own.data.get(key, {}).items()}
        data[key] = usual[key] | entries
    return Document(own.name, data, own.text).check(StatSources)
