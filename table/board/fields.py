"""The building blocks of every file and message that is checked with pydantic."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self, TypeAlias

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from table.board.lengths import parse_length

LONGEST_NAME = 120

Json: TypeAlias = dict[str, Any]
Point: TypeAlias = tuple[float, float]
Cell: TypeAlias = tuple[int, int]


class UnknownKey(ValueError):
    """A file has a key that is not known. It keeps the key, so the message can give its line."""

    def __init__(self, key: str, known: Iterable[str]) -> None:
        super().__init__(f"unknown key; {suggest(key, known)}")
        self.key = key


class Misplaced(ValueError):
    """A fault found by looking at a whole table, which lies at `place` inside it."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place = place


def suggest(word: str, known: Iterable[str]) -> str:
    """Advice on a word that is not one of `known`."""
    names = sorted(known)
    folded = {name.casefold(): name for name in names}
    nearest = difflib.get_close_matches(word[:LONGEST_NAME].casefold(), folded, n=1, cutoff=0.5)
    if nearest:
        return f'did you mean "{folded[nearest[0]]}"?'
    if not names:
        return "there are none to choose from"
    return "choose from " + ", ".join(names[:24]) + (", …" if len(names) > 24 else "")


def fold(value: object) -> object:
    """One of the product's own words, whatever its letter case and stray spaces."""
    if isinstance(value, str):
        return "-".join(unicodedata.normalize("NFKC", value).casefold().split())
    return value


def _tidy_name(value: object) -> object:
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    if not isinstance(value, str):
        return value
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in value.strip()):
        raise ValueError("a name is one line of text; take out the control characters")
    # macOS and Windows spell an accented letter in different ways.
    return unicodedata.normalize("NFC", value).strip()


def _positive(length: float) -> float:
    if length <= 0:
        raise ValueError("this length must be more than 0")
    return length


def _not_negative(length: float) -> float:
    if length < 0:
        raise ValueError("this length must be 0 or more")
    return length


Folded = BeforeValidator(fold)
Word = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME), Folded]
Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME), BeforeValidator(_tidy_name)]
PathName = Annotated[str, Field(pattern=r"^[^\x00]{1,2000}$")]
Length = Annotated[float, BeforeValidator(parse_length)]
Size = Annotated[Length, AfterValidator(_positive)]
Height = Annotated[Length, AfterValidator(_not_negative)]
Place = tuple[Length, Length]
Angle = Annotated[float, Field(ge=-3600, le=3600)]
Whole = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]


class Frozen(BaseModel):
    """An immutable value that JSON can carry."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def updated(self, **fields: object) -> Self:
        """A copy with those fields changed."""
        return self.model_copy(update=fields)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Raises `TypeError` for a field that does not exist, which pydantic would let pass."""
        for name in update or ():
            if name not in vars(self) and self.model_extra is None:
                known = suggest(name, type(self).model_fields)
                raise TypeError(f'{type(self).__name__} has no field "{name}"; {known}')
        return super().model_copy(update=update, deep=deep)


class Section(Frozen):
    """A table in a player's file. An unknown key is refused with the nearest known one."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    raise UnknownKey(str(key), known)
        return data
