"""Changing some keys of a player's TOML file, and leaving the rest as it was written."""

import tomllib
from collections import Counter
from collections.abc import MutableMapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, Comment, Table, Whitespace

from table.board.fields import Json

_NAMING_KEYS = ("id", "marker", "address", "port", "name")
_LONG_ENTRIES = {"outline", "attacks", "damage"}

_Lines = list[Comment | Whitespace]


def rewrite(text: str, old: Json, new: Json) -> str:
    """The text with what differs between `old` and `new` changed.

    The only comments to go are those at the end of a line that goes.
    """
    document = tomlkit.parse(text)
    for key in _changed(old, new):
        value, written = new.get(key), document.get(key)
        if isinstance(written, AoT):
            _rewrite_sections(written, old.get(key, []), value or [])
            if not written:
                del document[key]
        elif written is None and isinstance(value, dict):
            document[key] = _section(value)
        elif written is None and value and _is_entries(value):
            document[key] = AoT([_section(entry) for entry in value])
        elif written is not None or value != []:
            _rewrite_key(document, key, old.get(key), value)
    return _with_comments_of(text, tomlkit.dumps(document).rstrip() + "\n")


def _with_comments_of(old: str, new: str) -> str:
    """Put back each comment that went with a key or a table, as near its place as can be."""
    before, after = (text.replace("\r\n", "\n").rstrip().split("\n") for text in (old, new))
    lost = Counter(filter(_is_comment, before)) - Counter(filter(_is_comment, after))
    lines: list[str] = []
    for tag, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        for line in before[start:end] if tag != "equal" else ():
            if lost[line] > 0:
                lost[line] -= 1
                lines.append(line)
        lines += after[first:last]
    fixed = "\n".join(lines) + "\n"
    # A line of a long string can look like a comment.
    return fixed if tomllib.loads(fixed) == tomllib.loads(new) else new


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _changed(old: Json, new: Json) -> list[str]:
    return [key for key in new | old if old.get(key) != new.get(key)]


def _rewrite_key(table: MutableMapping[str, Any], key: str, old: Any, new: Any) -> None:
    written = table.get(key)
    if new is None:
        table.pop(key, None)
    elif isinstance(written, dict) and isinstance(old, dict) and isinstance(new, dict):
        tail = _take_tail(written) if isinstance(written, Table) else []
        for inner in _changed(old, new):
            _rewrite_key(written, inner, old.get(inner), new.get(inner))
        if isinstance(written, Table):
            _last_body(written).extend((None, line) for line in tail)
    elif isinstance(written, Array) and _is_entries(old) and _is_entries(new):
        for index, entry in _match(written, old, new):
            written.insert(min(index, len(written)), _inline(entry))
    elif isinstance(written, AoT):
        _rewrite_sections(written, old or [], new)
    else:
        table[key] = _inline(new)


def _match(written: AoT | Array, old: list[Json], new: list[Json]) -> list[tuple[int, Json]]:
    """Change and remove the written entries, which are known by name.

    Returns those to add, each with its index. One that has changed places is among them.
    """
    before, wanted = ({_name(entry): entry for entry in entries} for entries in (old, new))
    order = list(wanted)
    blocks = SequenceMatcher(None, list(before), order, autojunk=False).get_matching_blocks()
    in_order = {name for _, start, size in blocks for name in order[start : start + size]}
    for index in reversed(range(len(written))):
        name = _name(written[index].unwrap())
        if name in wanted:
            entry, was = wanted.pop(name), before.get(name, {})
            for key in _changed(was, entry):
                _rewrite_key(written[index], key, was.get(key), entry.get(key))
            if name in before and name not in in_order:
                wanted[name] = written[index].unwrap()
                del written[index]
        elif name in before:
            del written[index]
    return [(index, wanted[name]) for index, name in enumerate(order) if name in wanted]


def _rewrite_sections(written: AoT, old: list[Json], new: list[Json]) -> None:
    # The comments above an entry are parsed as the tail of the one before.
    tails = [_take_tail(entry) for entry in written]
    headings = list(zip(written, [[], *tails], strict=False))
    for index, entry in _match(written, old, new):
        written.insert(min(index, len(written)), _section(entry))
    kept = {id(entry) for entry in written}
    above: dict[int, _Lines] = {}
    carried: _Lines = []
    for section, lines in headings:
        if id(section) in kept:
            above[id(section)], carried = carried + lines, []
        elif _spelt(lines).strip():
            carried += lines
    for index, section in enumerate(written):
        section.trivia.indent = _spelt(above.get(id(section), [])) or "\n" * (index > 0)
    last = carried + (tails[-1] if tails else [])
    if written:
        _last_body(written[-1]).extend((None, line) for line in last)


def _last_body(table: Table) -> list[Any]:
    """The lines that an entry ends with, which may be those of a table inside it."""
    body = table.value.body
    inner = body[-1][1] if body else None
    is_section = isinstance(inner, Table) and not inner.is_super_table()
    return _last_body(inner) if isinstance(inner, Table) and is_section else body


def _take_tail(entry: Table) -> _Lines:
    body = _last_body(entry)
    tail: _Lines = []
    while body and isinstance(line := body[-1][1], Comment | Whitespace):
        tail.insert(0, line)
        body.pop()
    return tail


def _spelt(lines: _Lines) -> str:
    return "".join(line.as_string() for line in lines)


def _name(entry: Json) -> str:
    return next((str(entry[key]) for key in _NAMING_KEYS if key in entry), repr(entry))


def _is_entries(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)


def _section(keys: Json) -> Table:
    section = tomlkit.table()
    section.update({key: _inline(value) for key, value in keys.items()})
    return section


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        # A piece's parts and a model's weapons, one to a line.
        return array.multiline(
            _is_entries(value) and any(_LONG_ENTRIES & one.keys() for one in value)
        )
    return value
