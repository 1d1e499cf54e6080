"""From an exported file to one tree of keys and values, whether it is JSON, XML or a zip of XML.

A file's kind is told by its bytes, since exporters and phones both rename files.
"""

import io
import math
import re
import zipfile
import zlib
from typing import Any
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser
from pydantic_core import from_json

from table.board.errors import BadInput
from table.board.fields import Json
from table.board.reading import decode_text
from table.vision.sources.headers import picture_size

LARGEST_MAP = 300_000_000
LARGEST_ROSTER = 20_000_000
"""Bytes, zipped or not."""
MOST_VALUES = 1_000_000
DEEPEST = 100
MOST_ZIPPED_FILES = 100

WANTED = "give a roster (.ros, .rosz or .json) or a Universal VTT map (.dd2vtt, .df2vtt or .uvtt)"

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


def unpack(data: bytes, name: str) -> Json:
    """XML is given the shape that New Recruit gives it in JSON."""
    if data.startswith(b"PK"):
        data = _unzipped(data, name)
    if picture_size(data) or data.startswith(b"GIF8"):
        raise BadInput(f"{name}: this is a picture, with no walls or models in it; {WANTED}")
    if data.startswith(b"%PDF"):
        raise BadInput(f"{name}: this is a PDF; {WANTED}")
    text = decode_text(data, name).strip()
    if not text:
        raise BadInput(f"{name}: the file is empty; export it again")
    if text.startswith("<"):
        return _from_xml(text, name)
    if text.startswith("{"):
        return _from_json(text, name)
    raise BadInput(f"{name}: this is neither a roster nor a map; {WANTED}")


def entries(node: Json, key: str) -> list[Json]:
    """A list that may be left out. JSON made from XML by other tools wraps it once more."""
    found = node.get(key)
    if isinstance(found, dict) and len(found) == 1:
        [found] = found.values()
    listed = found if isinstance(found, list) else [found]
    return [entry for entry in listed if entry and isinstance(entry, dict)]


def number(value: object) -> float | None:
    """A finite number, written as one or as text."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        found = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return None
    return found if math.isfinite(found) else None


def is_true(value: object) -> bool:
    return str(value).strip().casefold() in ("true", "1")


def _too_much(name: str, what: str) -> BadInput:
    return BadInput(f"{name}: it {what}, far more than a real export does; is it the right file?")


def _unzipped(data: bytes, name: str) -> bytes:
    if len(data) > LARGEST_ROSTER or data.count(b"PK\x01\x02") > MOST_ZIPPED_FILES:
        raise BadInput(f"{name}: this zip is too large for a roster; unzip it, and {WANTED}")
    try:
        with (
            zipfile.ZipFile(io.BytesIO(data)) as zipped,
            zipped.open(_roster_in(zipped, name)) as file,
        ):
            # A zip's own word for its size cannot be trusted.
            inside = file.read(LARGEST_ROSTER + 1)
    except BadInput:
        raise
    except _ZIP_FAULTS:
        raise BadInput(f"{name}: this zip is damaged or locked; export it again") from None
    if len(inside) > LARGEST_ROSTER:
        raise _too_much(name, f"unzips to over {LARGEST_ROSTER / 1e6:g} MB")
    return inside


def _roster_in(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    # macOS adds hidden twins of the files that it zips.
    hidden = re.compile(r"(^|/)(\._|\.DS_Store)|/$")
    files = [file for file in archive.infolist() if not hidden.search(file.filename)]
    rosters = [file for file in files if file.filename.casefold().endswith(".ros")] or files
    if len(rosters) != 1:
        raise BadInput(f"{name}: this zip does not hold just one roster; unzip it, and {WANTED}")
    if rosters[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The other methods are unpacked with no bound on their size.
        raise BadInput(f"{name}: this zip is packed in an unusual way; unzip it, and {WANTED}")
    return rosters[0]


def _from_json(text: str, name: str) -> Json:
    if sum(map(text.count, ",[{")) > MOST_VALUES:
        raise _too_much(name, f"holds over {MOST_VALUES:,} values")
    try:
        tree: Json = from_json(text)
    except ValueError as error:
        if "recursion" in str(error):
            raise _too_much(name, f"nests over {DEEPEST} levels deep") from None
        raise BadInput(f"{name}: it is damaged or cut short ({error}); export it again") from None
    return tree


def _from_xml(text: str, name: str) -> Json:
    if len(text) > LARGEST_ROSTER:
        raise _too_much(name, f"holds over {LARGEST_ROSTER / 1e6:g} MB of XML")
    if re.match(r"<(!doctype html|html)", text, re.I):
        raise BadInput(f"{name}: this is a web page, perhaps a list for printing; {WANTED}")
    if sum(map(text.count, "<=")) > MOST_VALUES:
        raise _too_much(name, f"holds over {MOST_VALUES:,} values")
    builder = _Builder(name)
    parser = DefusedXMLParser(target=builder, forbid_dtd=True)
    try:
        parser.feed(text)
        parser.close()
    except DefusedXmlException:
        advice = "no roster has one, so it is not read; export it again"
        raise BadInput(f"{name}: this XML has a DOCTYPE, and {advice}") from None
    except ParseError as error:
        raise BadInput(f"{name}: it is damaged or cut short ({error}); export it again") from None
    return builder.top


class _Builder:
    """Builds a tree from XML. Attributes become keys, text "$text", and elements lists by tag."""

    def __init__(self, name: str) -> None:
        self.top: Json = {}
        self._name = name
        self._open: list[tuple[Json, list[str]]] = [(self.top, [])]

    def start(self, _: str, attributes: dict[str, str]) -> None:
        if len(self._open) > DEEPEST:
            raise _too_much(self._name, f"nests over {DEEPEST} levels deep")
        self._open.append((attributes, []))

    def data(self, text: str) -> None:
        self._open[-1][1].append(text)

    def end(self, tag: str) -> None:
        node, texts = self._open.pop()
        parent, tag = self._open[-1][0], tag.rpartition("}")[2]
        if text := "".join(texts).strip():
            node["$text"] = text
        before: Any = parent.get(tag)
        if isinstance(before, list):
            before.append(node)
        else:
            parent[tag] = node if before is None else [before, node]

    def close(self) -> None:
        pass
