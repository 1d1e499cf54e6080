"""Keeping the dice's raw traffic in a file, and playing it back."""

import contextlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from firmware_bridge.dice.capture import VERSION, Message, read_message
from firmware_bridge.dice.registry import DiceRegistry
from table.board.errors import BadInput
from table.board.reading import read_text
from table.board.table_file import TableFile
from table.devices.dice_owners import DiceOwners, Throw

LARGEST_CAPTURE = 20_000_000

_FORM = "a line is `pixels ADDRESS HEX` or `godice ADDRESS HEX`"
_MOST_WARNINGS = 10


@contextlib.contextmanager
def recording(path: Path) -> Iterator[Callable[[Message], None]]:
    """Adds to the file, line by line, so neither an older capture nor a crash loses anything."""
    if path.is_file():
        read_capture(path, warn=lambda warning: None)
    try:
        file = path.open("a", encoding="utf-8", buffering=1)
    except OSError as error:
        raise BadInput(f"{path}: cannot write it ({error.strerror}); pick another") from None
    with file:
        yield lambda message: print(message, file=file)


def read_capture(path: Path, warn: Callable[[str], None]) -> list[Message]:
    """A damaged line is skipped with a warning, as a damaged message would be."""
    messages, damaged = [], []
    for number, text in enumerate(read_text(path, LARGEST_CAPTURE).split("\n"), 1):
        line = text.strip().lstrip("\ufeff")
        if message := read_message(line.partition(" #")[0]):
            messages.append(message)
        elif version := re.fullmatch(r"version\s+([0-9]{1,6})", line, re.IGNORECASE):
            if int(version[1]) > VERSION:
                raise BadInput(
                    f"{path}, line {number}: this capture has format {version[1]} and this "
                    f"program reads up to {VERSION}; update Smart Table"
                )
        elif line and not line.startswith("#"):
            damaged.append(number)
    if damaged and not messages:
        raise BadInput(f"{path}, line {damaged[0]}: this is not a capture; {_FORM}")
    for number in damaged[:_MOST_WARNINGS]:
        warn(f"{path}, line {number}: skipped; {_FORM}")
    if len(damaged) > _MOST_WARNINGS:
        warn(f"{path}: skipped {len(damaged)} lines in all")
    return messages


def replay(messages: list[Message], table: TableFile, on_throw: Callable[[Throw], None]) -> None:
    owners = DiceOwners(table)
    registry = DiceRegistry(owners, lambda roll: on_throw(owners.throw(roll)))
    for message in messages:
        registry.hear(message, carrier=messages)
