"""What `smart-table import` does: ask, add, check, and only then save."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from table.board.errors import BadInput
from table.board.fields import Name, Section, Size
from table.board.pieces import USUAL_BASE
from table.board.reading import LARGEST_FILE, Document, parse_toml, read_bytes, read_toml
from table.board.saving import replace_text
from table.board.shapes import Base
from table.cli.console import emit, say
from table.exchange import importing
from table.exchange.importing import ImportResult, ImportTarget, MapOptions, RosterOptions
from table.exchange.maps.reading import Map
from table.exchange.rosters.characteristics import read_base
from table.exchange.rosters.roster import Roster, read_counts
from table.exchange.rosters.stat_sources import read_sources
from table.exchange.unpacking import LARGEST_MAP
from table.rules.engine.words import counted
from table.rules.games import game_from
from table.setup.guide.add_models import regrid
from table.setup.guide.steps.scenarios import recentre
from table.setup.rewriting import rewrite

_NEW_TABLE = """\
# Begun by `smart-table import`. For a camera, add anchors, as in the set-up guide.

version = 1
rules = "open"

[board]
size = ["36in", "36in"]
"""


@dataclass(frozen=True)
class ImportOptions:
    """The command's options, as they were typed."""

    side: str | None
    bases: Sequence[str]
    counts: Sequence[str]
    replace: bool
    split_blocks: bool
    cell: str | None
    wall_height: str | None
    grid: bool | None


class _CheckedOptions(Section):
    """The options that hold a name or a length, once they have been checked."""

    side: Name | None
    cell: Size | None
    wall_height: Size | None


def run_import(file: Path, into: Path | None, as_json: bool, options: ImportOptions) -> None:
    typed = {key: getattr(options, key) for key in _CheckedOptions.model_fields}
    checked = Document("the options", typed).check(_CheckedOptions)
    if options.replace and not options.side:
        raise BadInput("say whose models to replace, with --side")
    data = read_bytes(file, LARGEST_MAP)

    def read(*more: str) -> Roster | Map:
        counts = read_counts([*options.counts, *more])
        return importing.read_export(data, str(file), options.split_blocks, counts)

    export, picture = read(), None
    document, target = _open(into)
    if isinstance(export, Roster):
        sources = read_sources(into.parent if into else Path())
        export = _check_counts(export, read, ask=bool(into))
        base, bases = _bases(options.bases, ask=bool(into or as_json) and not export.gives_bases)
        choices = RosterOptions(checked.side, base, bases, options.replace, sources)
        made = importing.import_roster(export, choices, target)
    else:
        if into and export.picture:
            picture = export.picture, importing.picture_path(export.picture, file.name, into.parent)
        how = MapOptions(
            checked.cell, checked.wall_height, options.grid, picture and picture[1].name
        )
        made = importing.import_map(export, how, target)
        if target:
            recentre(made.data, target.table.board.size, made.added["board"]["size"])
            made.remarks.extend(regrid(made.data, target.table))
    if into and document:
        text = _rewritten(document, into, made)
        if picture:
            importing.keep_picture(*picture)
            made.remarks.append(f"The picture is {picture[1]}.")
        replace_text(into, text)
    for remark in made.remarks:
        say(remark)
    if into or not as_json:
        say(f"Saved {into}." if into else "Add `--into TABLE` to put this in a table file.")
    if as_json:
        emit(made.added)


def _open(path: Path | None) -> tuple[Document | None, ImportTarget | None]:
    if path is None:
        return None, None
    document = read_toml(path) if path.exists() else parse_toml(_NEW_TABLE, str(path))
    return document, ImportTarget(document.data, game_from(document, path.parent).table)


def _rewritten(document: Document, path: Path, made: ImportResult) -> str:
    """The new file, once its game has accepted it."""
    try:
        game_from(Document("with it added", made.data), path.parent)
        text = rewrite(document.text, document.data, made.data)
        if len(text.encode()) > LARGEST_FILE:
            raise BadInput(f"it would be over {LARGEST_FILE / 1e6:g} MB; import less")
        game_from(parse_toml(text, "with it added"), path.parent).start()
    except BadInput as error:
        raise BadInput(f"{path} is left as it was: {error}") from None
    return text


def _bases(typed: Sequence[str], ask: bool) -> tuple[Base, dict[str, Base]]:
    """The base of most, and of those that are named."""
    pairs = (option.rpartition("=") for option in typed)
    bases = {name.strip(): read_base(size) for name, _, size in pairs}
    return bases.pop("", None) or (_ask_base() if ask else USUAL_BASE), bases


def _ask_base() -> Base:
    for answer in _answers(f"Base size in mm, such as 32 or 25x50 [{USUAL_BASE:g}]: "):
        try:
            return read_base(answer)
        except BadInput as error:
            say(str(error))
    if not _at_a_terminal():
        say(f"A roster gives no base size, so {USUAL_BASE:g} mm is used; --base gives another.")
    return USUAL_BASE


def _check_counts(roster: Roster, read: Callable[..., Roster | Map], ask: bool) -> Roster:
    """Show each unit's count. If one is in doubt, the player may change any before it is saved."""
    _show_counts(roster)
    if not (ask and _at_a_terminal() and any(unit.doubt for unit in roster.units)):
        say("To change a count, add such as `--count 1=10`: unit 1 has 10 miniatures.")
        return roster
    changes: list[str] = []
    for answer in _answers("Enter if these are right, or such as 1=10 (unit 1 has 10): "):
        try:
            roster = cast(Roster, read(*changes, answer))
        except BadInput as error:
            say(str(error))
        else:
            changes.append(answer)
            _show_counts(roster)
    return roster


def _show_counts(roster: Roster) -> None:
    for number, unit in enumerate(roster.units, 1):
        members = f" ({unit.members})" if unit.members else ""
        say(f"{number:3}. {unit.name}: {counted(unit.count, 'miniature')}{members}")
        if unit.doubt:
            say(f"     Check this count: {unit.doubt}.")


def _answers(question: str) -> Iterator[str]:
    """Until an empty one."""
    while _at_a_terminal():
        print(question, end="", file=sys.stderr, flush=True)
        if not (answer := sys.stdin.readline().strip()):
            return
        yield answer


def _at_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
