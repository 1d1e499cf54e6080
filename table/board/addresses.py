"""The ports, cameras and files that a table file may name, since it may be a stranger's."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from table.board.fields import Misplaced
from table.board.paths import is_on_another_computer, is_special
from table.board.table_file import TableFile

PORT_SCHEMES = ("socket", "rfc2217", "hwgrep", "cp2110", "alt", "loop")
"""All of pyserial's but `spy`, which writes to any file."""
ELSEWHERE = "this is on another computer; copy the file to the table file's folder"

_ASKS_FFMPEG_TO_LISTEN = re.compile(r"(?!https?:).*[?&](?:listen|mode=listener)", re.IGNORECASE)

T = TypeVar("T", bound=TableFile)


def unsafe_addresses(table: TableFile, folder: Path) -> Iterator[Misplaced]:
    for index, port in enumerate(table.dice.ports):
        if fault := _port_fault(port, folder):
            yield Misplaced(fault, "dice", "ports", index)
    for index, light in enumerate(table.light):
        if light.port and (fault := _port_fault(light.port, folder)):
            yield Misplaced(fault, "light", index, "port")
    if table.camera.source and (fault := _source_fault(table.camera.source, folder)):
        yield Misplaced(fault, "camera", "source")
    if table.camera.lens and (fault := file_fault(table.camera.lens, folder)):
        yield Misplaced(fault, "camera", "lens")
    if table.tray and table.tray.camera and (fault := _source_fault(table.tray.camera, folder)):
        yield Misplaced(fault, "tray", "camera")


def without_unsafe_addresses(table: T, folder: Path) -> T:
    """For a saved game's copy of a table file, which nobody can edit, and which has to open."""
    unsafe = {fault.place for fault in unsafe_addresses(table, folder)}
    ports = (p for at, p in enumerate(table.dice.ports) if ("dice", "ports", at) not in unsafe)
    lights = (one for at, one in enumerate(table.light) if ("light", at, "port") not in unsafe)
    camera = {key: None for key in ("source", "lens") if ("camera", key) in unsafe}
    return table.updated(
        dice=table.dice.updated(ports=tuple(ports)),
        light=tuple(lights),
        camera=table.camera.updated(**camera),
        tray=None if ("tray", "camera") in unsafe else table.tray,
    )


def file_fault(name: str, folder: Path) -> str | None:
    if is_on_another_computer(name, folder):
        return ELSEWHERE
    return "this is a device or a pipe; name a file" if is_special(folder / name) else None


def _scheme(address: str) -> str | None:
    scheme, found, _ = address.strip().lower().partition("://")
    return scheme if found else None


def _port_fault(port: str, folder: Path) -> str | None:
    scheme = _scheme(port)
    if scheme in (None, *PORT_SCHEMES) and not is_on_another_computer(
        port.partition("://")[2] if scheme == "alt" else port, folder
    ):
        return None
    return (
        'a table file may name only a port that reaches a device, such as "COM5", '
        '"/dev/ttyACM0", "socket://host:port" or "rfc2217://host:port"'
    )


def _source_fault(source: str, folder: Path) -> str | None:
    """Only the schemes of cameras' streams open at all, whoever names them."""
    if _scheme(source) is None:
        return ELSEWHERE if is_on_another_computer(source, folder) else None
    if _ASKS_FFMPEG_TO_LISTEN.match("".join(source.split())):
        return "a table file may not open this computer to callers; give this source with --camera"
    return None
