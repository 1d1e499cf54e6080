"""Merging a table file with its rule data: the stock files, and then those that it includes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, TypeGuard

from pydantic import Field

from table.board.addresses import file_fault
from table.board.fields import Frozen, Json, fold, suggest
from table.board.reading import Document, parse_toml, read_toml
from table.rules.engine.keys import Book
from table.rules.engine.words import capital, listed, spoken

MOST_INCLUDES = 20


class _Includes(Frozen, extra="ignore"):
    """The `include` key of a table file, read before the rest."""

    include: tuple[Annotated[str, Field(pattern=r"^[^\x00]{1,500}$")], ...] = Field(
        (), max_length=MOST_INCLUDES
    )


@cache
def read_stock(name: str) -> Document:
    """A file that ships with the rules, by its path under `table/rules`."""
    file = resources.files("table.rules").joinpath(*name.split("/"))
    return parse_toml(file.read_text(encoding="utf-8"), name)


def complete(document: Document, folder: Path, stock: Iterable[str], book: type[Book]) -> Document:
    """The table file with all the data that it relies on, and its profiles filled in."""
    data: Json = {}
    for name in stock:
        data = _laid_over(read_stock(name), data, book).data
    for index, name in enumerate(document.check(_Includes).include):
        included = _laid_over(_read_included(document, index, name, folder, book), data, book)
        included.check(book)
        data = included.data
    document = _laid_over(document, data, book)
    own = {key: value for key, value in document.data.items() if key in book.model_fields}
    own.pop("version", None)
    # Checked before the models, so that a fault in a profile is reported there.
    replace(document, data=own).check(book)
    return _with_profiles(document)


def read_named(document: Document, name: str, folder: Path, *place: str | int) -> Document:
    """A table file may name any file, so no message quotes one until it proves to be rule data."""
    name = name.replace("\\", "/")
    if fault := file_fault(name, folder):
        raise document.complaint(fault, *place)
    return read_toml(folder / name, quote=False)


def _read_included(
    document: Document, index: int, name: str, folder: Path, book: type[Book]
) -> Document:
    included = read_named(document, name, folder, "include", index)
    keys, sections = included.data, [key for key in book.model_fields if key != "version"]
    has_rules = any(keys.get(key) and is_entries(keys[key]) for key in sections)
    if not (has_rules or "house" in keys or keys.keys() <= book.model_fields.keys()):
        advice = f"this file holds no house rules; its headings must be {listed(sections, 'or')}"
        raise document.complaint(advice, "include", index)
    return included


def merged(over: Any, under: Any) -> Any:
    """Tables are merged key by key. Anything else is replaced."""
    if not (isinstance(over, dict) and isinstance(under, dict)):
        return over
    return under | {key: merged(value, under.get(key)) for key, value in over.items()}


def _laid_over(document: Document, under: Json, book: type[Book]) -> Document:
    data: Json = merged(document.data, under)
    for key in book.model_fields:
        if is_entries(document.data.get(key)):
            data[key] = _entries_over(document, key, under.get(key, []))
    return replace(document, data=data)


def is_entries(value: object) -> TypeGuard[list[Json]]:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)


def _id(entry: Json, key: str = "id") -> str:
    return str(fold(entry.get(key)))


def _entries_over(document: Document, key: str, under: list[Json]) -> list[Json]:
    """The file's own entries come first, so that a complaint counts them as the file does."""
    older = {_id(entry): entry for entry in under}
    entries: dict[str, Json] = {}
    for index, entry in enumerate(document.data[key]):
        if "id" not in entry:
            raise document.complaint("this is missing; add it", key, index, "id")
        if _id(entry) in entries:
            advice = f"an earlier {key} has this id too; give each its own"
            raise document.complaint(advice, key, index, "id")
        old = older.pop(_id(entry), {})
        entries[_id(entry)] = merged(entry, old) if key == "profile" else entry
    return [*entries.values(), *older.values()]


def _with_profiles(document: Document) -> Document:
    models = document.data.get("model")
    if not models or not is_entries(models):
        return document
    profiles = {_id(profile): profile for profile in document.data.get("profile", [])}
    uses = Counter(_id(model, "profile") for model in models)
    sides = {_id(model, "side"): model.get("side") for model in reversed(models)}
    filled = []
    for index, model in enumerate(models):
        wanted = _id(model, "profile")
        if "profile" in model and wanted not in profiles:
            advice = f'there is no profile "{wanted[:40]}"; {suggest(wanted, profiles)}'
            raise document.complaint(advice, "model", index, "profile")
        profile = dict(profiles[wanted]) if "profile" in model else {}
        profile.pop("id", None)
        # Two models of one profile are told apart by their ids.
        if uses[wanted] > 1 or "name" not in profile:
            profile["name"] = capital(spoken(str(model.get("id"))))
        # "Red" and "red" are one side.
        side = {"side": sides[_id(model, "side")]} if "side" in model else {}
        filled.append(merged(model | side, profile))
    return replace(document, data=document.data | {"model": filled})
