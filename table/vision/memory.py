"""Saving what has been learnt, and resuming with it.

The format is JSON, deflated, with pictures inside as JPEG or PNG.
"""

import base64
import hashlib
import zlib
from typing import Annotated, Any, Literal

import cv2
import numpy as np
from pydantic import Field

from calibration.camera import Array, Camera
from table.board.fields import Frozen, Point
from table.board.pieces import ModelEntry
from table.board.sightings import Doubt
from table.board.table_file import TableFile
from table.vision import paint
from table.vision.arms import arm_sheet
from table.vision.figure import Place
from table.vision.miniature import Miniature, Patch, Stand
from table.vision.mount import Mount
from table.vision.pieces import Pieces
from table.vision.sources.frame import MOST_PIXELS
from table.vision.sources.headers import picture_size
from table.vision.sources.pictures import decode_picture
from table.vision.view import Box, Picture, Sheet, View

LARGEST = 64_000_000
"""Bytes, once inflated."""

_PAINT_STEPS = 400
_Colour = tuple[float, float, float]


class _Stand(Frozen):
    place: Place
    paint: str
    odds: float
    lead: float
    seen: bool
    doubt: tuple[str, tuple[str, ...], str] | None
    box: tuple[int, int, int, int]
    pixels: str
    masks: str
    tint: _Colour


class _Miniature(Frozen):
    entry: ModelEntry
    due: Point | None
    last: Place | None
    hidden: bool
    paints: tuple[str, ...]
    stand: _Stand | None


class _View(Frozen):
    setup: str
    """A digest of those parts of the table file that the view depends on."""
    camera: Camera
    anchors: dict[int, tuple[Point, Point, Point, Point]]
    margin: Annotated[float, Field(ge=0, le=1000)]
    mm: Annotated[float, Field(ge=0.1)]
    pixels: str
    surroundings: str
    tint: _Colour


class _Memory(Frozen):
    version: Literal[1]
    tone: _Colour | None
    view: _View | None
    terrain: dict[str, Place | None]
    miniatures: tuple[_Miniature, ...]


def remember(table: TableFile, mount: Mount, pieces: Pieces) -> bytes:
    memory = _Memory(
        version=1,
        tone=None if pieces.first_tone is None else pieces.first_tone.tolist(),
        view=_save_view(table, mount, pieces),
        terrain=pieces.terrain.read,
        miniatures=tuple(map(_save_miniature, pieces.miniatures.values())),
    )
    return zlib.compress(memory.model_dump_json().encode(), 1)


def recall(data: bytes, table: TableFile, mount: Mount) -> Pieces | None:
    """The pieces as they were, with the camera put back on its mount. None if unreadable."""
    pieces = Pieces(table)
    try:
        memory = _Memory.model_validate_json(zlib.decompressobj().decompress(data, LARGEST))
        for saved in memory.miniatures:
            known = pieces.miniatures.get(saved.entry.id)
            pieces.miniatures[saved.entry.id] = _load_miniature(saved, known)
        view = memory.view if memory.view and memory.view.setup == _setup(table) else None
        if view:
            _load_view(view, table, pieces)
    except (ValueError, ArithmeticError, zlib.error, cv2.error):
        return None
    pieces.first_tone = None if memory.tone is None else np.array(memory.tone)
    pieces.terrain.restore(memory.terrain)
    for miniature in pieces.miniatures.values():
        if miniature.entry.marker:
            mount.want(miniature.entry.marker.id)
    if view:
        mount.camera = view.camera
        mount.surveyed = {key: np.array(corners) for key, corners in view.anchors.items()}
    else:
        pieces.forget_the_view()
    return pieces


def _setup(table: TableFile) -> str:
    camera = table.camera
    parts = table.board.size, camera.height, camera.lens, camera.corners, table.anchor
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _save_view(table: TableFile, mount: Mount, pieces: Pieces) -> _View | None:
    view, picture = pieces.view, pieces.picture
    if view is None or picture is None or pieces.surroundings is None:
        return None
    return _View(
        setup=_setup(table),
        camera=view.camera,
        anchors={key: corners.tolist() for key, corners in mount.surveyed.items()},
        margin=view.sheet.margin,
        mm=view.sheet.mm,
        pixels=_save_picture(".jpg", picture.pixels),
        surroundings=_save_picture(".jpg", pieces.surroundings, 95),
        tint=picture.tint.tolist(),
    )


def _load_view(saved: _View, table: TableFile, pieces: Pieces) -> None:
    sheet = Sheet(table.board.size, saved.margin, saved.mm)
    pieces.picture = Picture(_load_picture(saved.pixels, sheet.box), np.array(saved.tint, "f4"))
    pieces.surroundings = _load_picture(saved.surroundings, arm_sheet(sheet.board).box)
    pieces.view = View(saved.camera, sheet)
    stands = [miniature.stand for miniature in pieces.miniatures.values() if miniature.stand]
    if any(stand.under.box.meet(sheet.box) != stand.under.box for stand in stands):
        raise ValueError("a miniature lies outside the view")


def _save_miniature(miniature: Miniature) -> _Miniature:
    keys: dict[str, Any] = {key: getattr(miniature.entry, key) for key in ModelEntry.model_fields}
    return _Miniature(
        entry=ModelEntry.model_construct(**keys),
        due=miniature.due,
        last=miniature.last,
        hidden=miniature.hidden,
        paints=tuple(map(_save_paint, miniature.paints)),
        stand=_save_stand(miniature.stand) if miniature.stand else None,
    )


def _load_miniature(saved: _Miniature, known: Miniature | None) -> Miniature:
    return Miniature(
        known.entry if known else saved.entry,
        due=saved.due,
        stand=_load_stand(saved.stand) if saved.stand else None,
        last=saved.last,
        hidden=saved.hidden,
        paints=list(map(_load_paint, saved.paints)),
    )


def _save_stand(stand: Stand) -> _Stand:
    under, doubt = stand.under, stand.doubt
    return _Stand(
        place=stand.place,
        paint=_save_paint(stand.paint),
        odds=stand.odds,
        lead=stand.lead,
        seen=stand.seen,
        doubt=(doubt.key, doubt.candidates, _text(doubt.close_up)) if doubt else None,
        box=under.box,
        pixels=_save_picture(".jpg", under.pixels),
        masks=_save_picture(".png", cv2.merge([under.covered, under.unknown, under.unknown])),
        tint=under.tint.tolist(),
    )


def _load_stand(saved: _Stand) -> Stand:
    box = Box(*saved.box)
    covered, unknown, _ = cv2.split(_load_picture(saved.masks, box))
    under = Patch(box, _load_picture(saved.pixels, box), covered, unknown, np.array(saved.tint))
    doubt = None
    if saved.doubt:
        key, candidates, close_up = saved.doubt
        doubt = Doubt(key, saved.place.rounded.at, candidates, base64.b64decode(close_up))
    colours = _load_paint(saved.paint)
    return Stand(saved.place, colours, under, saved.odds, saved.lead, doubt, saved.seen)


def _save_paint(colours: Array) -> str:
    return _text(np.round(colours * _PAINT_STEPS).clip(0, 255).astype(np.uint8).tobytes())


def _load_paint(text: str) -> Array:
    steps = np.frombuffer(base64.b64decode(text), np.uint8).reshape(paint.SIZE).astype(np.float32)
    return np.asarray(steps / max(float(np.linalg.norm(steps)), 1.0))


def _save_picture(kind: str, pixels: Array, quality: int = 80) -> str:
    settings = [cv2.IMWRITE_JPEG_QUALITY, quality] if kind == ".jpg" else []
    return _text(cv2.imencode(kind, pixels, settings)[1].tobytes())


def _load_picture(text: str, box: Box) -> Array:
    data = base64.b64decode(text)
    fits = picture_size(data) == box.shape[::-1] and box.area <= MOST_PIXELS
    pixels = decode_picture(data) if fits else None
    if pixels is None:
        raise ValueError("a picture is damaged")
    return pixels


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()
