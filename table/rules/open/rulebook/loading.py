"""Finding the rulebook that a table file names, and laying the file's own keys over it."""

from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from table.board.errors import BadInput
from table.board.fields import Frozen, Json, PathName, fold, suggest
from table.board.reading import Document
from table.rules.engine.rule_data import is_entries, read_named, read_stock
from table.rules.engine.words import listed
from table.rules.open.rulebook.keys import RULEBOOK_VERSION, SECTIONS, RulebookFile

_FOLDER = "open/rulebooks"


class _NamesRulebook(Frozen, extra="ignore"):
    """The `rulebook` key of a table file, read before the rest."""

    rulebook: PathName | None = None


@dataclass(frozen=True, kw_only=True)
class _WithRulebook(Document):
    """A table file with a rulebook's keys in it. A fault is told of the file that has it."""

    own: Document
    book: Document

    def complaint(self, advice: str, *place: str | int) -> BadInput:
        match place:
            case ("play", key, *_) if key in self.book.data.get("play", ()):
                own = self.own.data.get("play", {})
                return (self.own if key in own else self.book).complaint(advice, *place)
            case (str(section), int(index), *inner) if section in SECTIONS:
                for source in (self.own, self.book):
                    for number, entry in enumerate(source.data.get(section, ())):
                        if entry is self.data[section][index]:
                            return source.complaint(advice, section, number, *inner)
        return super().complaint(advice, *place)


def stock_rulebooks() -> list[str]:
    folder = resources.files("table.rules").joinpath(*_FOLDER.split("/"))
    return sorted(file.name.removesuffix(".toml") for file in folder.iterdir())


def read_stock_rulebook(name: str) -> Document:
    return read_stock(f"{_FOLDER}/{name}.toml")


def names_a_file(rulebook: str) -> bool:
    return rulebook.strip().casefold().endswith(".toml")


def with_rulebook(document: Document, folder: Path) -> Document:
    name = document.check(_NamesRulebook).rulebook
    if name is None:
        return document
    book = _read(document, name.strip(), folder)
    laid = {key: _over(document.data.get(key), book.data.get(key)) for key in SECTIONS}
    data = document.data | {key: value for key, value in laid.items() if value is not None}
    return _WithRulebook(document.name, data, document.text, own=document, book=book)


def _read(document: Document, name: str, folder: Path) -> Document:
    if not names_a_file(name):
        if fold(name) in (stock := stock_rulebooks()):
            return read_stock_rulebook(str(fold(name)))
        advice = f'there is no stock rulebook "{name[:40]}" (a file\'s name ends in .toml)'
        raise document.complaint(f"{advice}; {suggest(name, stock)}", "rulebook")
    book = read_named(document, name, folder, "rulebook")
    version = book.data.get("version")
    if not any(key in book.data for key in SECTIONS):
        advice = f"this file is no rulebook; its headings must be {listed(SECTIONS, 'or')}"
        raise document.complaint(advice, "rulebook")
    if isinstance(version, int) and version > RULEBOOK_VERSION:
        advice = f"this rulebook has format {version} and this program reads up to"
        raise book.complaint(f"{advice} {RULEBOOK_VERSION}; update Smart Table", "version")
    book.check(RulebookFile)
    return book


def _over(own: object, book: Json | list[Json] | None) -> object:
    """`[play]` goes key by key. An entry takes the place of the one with its id, or comes last."""
    if isinstance(own, dict) and isinstance(book, dict):
        return book | own
    if not (is_entries(own) and isinstance(book, list)):
        return book if own is None else own
    rest, entries = list(own), []
    for entry in book:
        same = (n for n, one in enumerate(rest) if _id(one) == _id(entry))
        entries.append(entry if (index := next(same, None)) is None else rest.pop(index))
    return entries + rest


def _id(entry: Json) -> object:
    return fold(str(entry.get("id")))
