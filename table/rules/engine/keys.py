"""The keys that every game adds to the table file. A game extends each class with its own."""

from collections.abc import Collection, Iterable
from typing import Annotated, ClassVar, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from table.board.fields import Json, Misplaced, Name, Section, Size, UnknownKey, Word, fold, suggest
from table.board.lengths import parse_length
from table.board.pieces import USUAL_BASE, USUAL_HEIGHT, BaseSize, ModelEntry, Span
from table.board.table_file import MOST_MODELS, VERSION, TableFile
from table.rules.engine.words import capital, spoken

MOST_ENTRIES = 1000
MOST_STATS = 60
MOST_STEPS = 100_000
LARGEST_STAT = 100_000


def _parse_stat(value: object) -> float:
    if isinstance(value, str):
        whole = value.strip().lstrip("+-").isdecimal()
        value = int(parse_length(value)) if whole else parse_length(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError('a stat is a number, or a length in quotes such as "6in"')
    if not abs(value) <= LARGEST_STAT:
        raise ValueError(f"a stat must be between -{LARGEST_STAT} and {LARGEST_STAT}")
    return value


def _pools_are_whole(stats: dict[str, float]) -> dict[str, float]:
    for name in ("health", "mana"):
        if name in stats and (stats[name] < 0 or stats[name] % 1):
            raise Misplaced("this must be a whole number, 0 or more", name)
    return stats


def check_whole_stats(stats: dict[str, float], known: Collection[str]) -> dict[str, float]:
    """For a game with a fixed list of stats, none of them a length."""
    for name, value in stats.items():
        if name not in known:
            raise UnknownKey(name, known)
        if value % 1:
            raise Misplaced("this must be a whole number, with no unit", name)
    return {name: int(value) for name, value in stats.items()}


Stat = Annotated[int | float, BeforeValidator(_parse_stat)]
StatChanges = Annotated[dict[Word, Stat], Field(max_length=MOST_STATS)]
Stats = Annotated[StatChanges, AfterValidator(_pools_are_whole)]
EntryT = TypeVar("EntryT", bound="Titled")
Entries = Annotated[tuple[EntryT, ...], Field(max_length=MOST_ENTRIES)]


class Character(Section):
    """The keys that profiles and models share."""

    stats: Stats = Field(default_factory=dict)
    traits: tuple[Word, ...] = Field((), max_length=MOST_STATS)
    notes: str = Field("", max_length=2000)


class Titled(Section):
    """An entry of the rule data that rulings call by its name, such as a spell."""

    id: Name
    name: Name | None = None

    capitalised: ClassVar[bool] = False
    """Whether a title that is made from the id begins with a capital."""

    @property
    def title(self) -> str:
        return self.name or (capital(spoken(self.id)) if self.capitalised else spoken(self.id))


class Profile(Titled, Character):
    """A kind of model, whose keys each model of that kind starts from."""

    base: BaseSize = USUAL_BASE
    height: Size = USUAL_HEIGHT
    cells: tuple[Span, Span] = (1, 1)

    capitalised = True


def named(entries: Iterable[EntryT], name: str) -> EntryT:
    """An entry that is known to be there, whatever the letter case."""
    return next(one for one in entries if fold(one.id) == fold(name))


def require_known(
    names: Iterable[str], what: str, known: Collection[str], *place: str | int
) -> None:
    for name in names:
        if name not in known and fold(name) not in map(fold, known):
            raise Misplaced(f'there is no {what} "{name}"; {suggest(name, known)}', *place)


class GameModel(ModelEntry, Character):
    """A model as the table file lists it, with its profile's keys filled in."""

    profile: Name | None = None


class Book(Section):
    """Rule data: the stock, a file beside the table file, or part of the table file itself."""

    version: int = Field(VERSION, ge=1, le=VERSION)
    profile: Entries[Profile] = ()


class GameTable(TableFile, Book):
    """A table file, merged with all its rule data."""

    turns: bool = True
    model: tuple[GameModel, ...] = Field((), max_length=MOST_MODELS)
    include: tuple[str, ...] = ()
    step: tuple[Json, ...] = Field((), max_length=MOST_STEPS)

    @property
    def moves_are_whole(self) -> bool:
        return bool(self.board.cell)

    @model_validator(mode="after")
    def _moves_suit_the_board(self) -> Self:
        for index, model in enumerate(self.model):
            if self.moves_are_whole and model.stats.get("move", 0) % 1:
                advice = "on a grid a move is a whole number of steps, with no unit"
                raise Misplaced(advice, "model", index, "stats", "move")
        return self
