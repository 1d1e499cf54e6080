"""Every change to the open table goes through here, so that none loses or shifts what is placed."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from table.board.errors import BadInput
from table.board.fields import Json, Point
from table.board.naming import tidy
from table.board.pieces import TerrainEntry
from table.board.reading import Document
from table.board.table_file import BoardEntry
from table.rules.engine.keys import GameTable
from table.rules.engine.words import short_list
from table.setup.guide import stock, traced
from table.setup.guide.add_models import cover_cells, unplaced
from table.setup.guide.carrying import (
    Carry,
    Registration,
    carry_between,
    is_reframed,
    is_still,
    thumbnail,
)
from table.setup.guide.library import PIECES
from table.setup.guide.notes import Notes, as_last_seen
from table.setup.guide.refitting import Refit, placed_sections
from table.setup.guide.session import GuideSession
from table.setup.guide.steps import standing
from table.setup.guide.steps.markers import ANCHOR_SIZE
from table.vision.geometry.terrain import Terrain

_REFITTED_NOTES = ("seen", "spares", "bases", "heights", "moves")
_SEEN_TO_MOVE = 1.0
"""Millimetres or degrees."""


@dataclass(frozen=True)
class Layout:
    """The open table, as it was before a change."""

    data: Json
    table: GameTable
    notes: Notes
    registration: Registration
    library: tuple[TerrainEntry, ...]

    @classmethod
    def of(cls, session: GuideSession) -> "Layout":
        draft = session.draft
        return cls(draft.data, draft.table, draft.notes, Registration.of(session), PIECES.entries())


@contextmanager
def changing(session: GuideSession, sure: bool = False) -> Iterator[None]:
    """One thing that a player does. It happens whole or not at all, and is kept on the disk.

    `sure` answers any question that it asks.
    """
    draft, taps = session.draft, session.taps
    note_tags(session)
    before, session.sure = Layout.of(session), sure
    try:
        with draft.one_change():
            yield
            _settle(session, before)
    except BadInput:
        session.taps = taps
        raise
    finally:
        session.sure = False
    traced.correct_library(before.table, before.notes, draft)
    keep(session)


def undo(session: GuideSession) -> None:
    draft, before, notes = session.draft, session.draft.table, session.draft.notes
    draft.undo()
    if not is_reframed(before, draft.table):
        # Undo leaves the library as it is.
        draft.note(spares=notes.spares)
        draft.notes = traced.with_spares(before, notes, draft.table, draft.notes)
    if draft.table.camera.source != before.camera.source:
        session.watch(draft.table.camera.source)
    session.arrival = session.taps = session.remark = None
    traced.correct_library(before, notes, draft)
    keep(session)


def discard(session: GuideSession) -> None:
    draft, before, notes = session.draft, session.draft.table, session.draft.notes
    draft.discard()
    traced.correct_library(before, notes, draft)


def note_tags(session: GuideSession) -> None:
    """Remember where each tagged piece is seen, for a game with no camera."""
    if not (session.guide_camera and session.camera):
        return
    seen, found = dict(session.draft.notes.seen), session.guide_camera.found
    for key, solid in session.solids().items():
        if solid.entry.marker and solid.entry.marker.id in found:
            place = tuple(tidy([*solid.place.at, solid.place.angle]))
            if key not in seen or math.dist(seen[key], place) > _SEEN_TO_MOVE:
                seen[key] = place
    session.draft.note(seen=seen)


def keep(session: GuideSession) -> None:
    try:
        session.draft.keep()
    except BadInput as error:
        session.remark = f"Your work is not on the disk yet, so save it soon. {error}"


def clear_for(session: GuideSession, board: Json) -> None:
    """Give the draft these keys of `[board]`, with nothing that might not fit until `put_back`."""
    with session.draft.editing() as data:
        data["board"] |= board
        table = session.draft.table
        data |= dict.fromkeys(("light", *stock.spot_sections(table.rules)))
        data |= {"tray": None} if table.tray and table.tray.floor else {}
        for model in (*data.get("profile", ()), *data.get("model", ())):
            model.get("stats", {}).pop("move", None)
        data["model"] = [unplaced(model) for model in data.get("model", [])] or None


def put_back(session: GuideSession, before: Layout) -> None:
    """Put everything that was on the board before on the draft's board, as the camera has it."""
    session.examine()
    carry, resized = None, session.draft.table.board.size != before.table.board.size
    # A saved game has its own places, so for it new corners only say where the board is.
    follows_picture = session.has_picture and (resized or not session.resumed)
    if follows_picture and is_reframed(before.table, session.draft.table):
        still = is_still(session.picture(), before.notes.thumbnail)
        carry = carry_between(before.registration, Registration.of(session), still)
    with session.draft.editing() as data:
        session.ask(*refit(session, before, data, carry))
    table = session.draft.table
    if carry and resized and (table.terrain or _places(table)):
        session.remark = "Terrain and models stay where the picture shows them, measured anew."


def refit(
    session: GuideSession, before: Layout, data: Json, carry: Carry | None = None
) -> list[str]:
    """Put everything that was on the board before on the board of `data`. Says what is lost."""
    board = Document("The board", {k: v for k, v in data["board"].items() if v}).check(BoardEntry)
    done = Refit(before.data, before.table, before.notes, board, carry)
    data |= done.sections
    session.draft.note(**{key: getattr(done.notes, key) for key in _REFITTED_NOTES})
    if board.cell != before.table.board.cell:
        cover_cells(data, before.table, before.notes)
    losses = []
    if done.unplaced:
        names = short_list(done.unplaced)
        losses.append(f"{names} would be off the board, and need placing again.")
    if done.brought_in:
        names = short_list(done.brought_in)
        losses.append(f"{names} would be off the board, and be moved to its edge.")
    if done.tray_lost:
        losses.append("The dice tray would lie on the board, and need marking again.")
    return losses


def _settle(session: GuideSession, before: Layout) -> None:
    draft = session.draft
    if draft.data == before.data:
        return
    reframed = is_reframed(before.table, draft.table)
    sections = placed_sections(before.table.rules)
    if reframed and all(draft.data.get(key) == before.data.get(key) for key in sections):
        put_back(session, before)
    elif not reframed:
        _note_placing(session, before)
        _keep_levels(session, before)
    if reframed:
        usual, anchors = draft.anchor_sizes, draft.table.anchor
        draft.note(printed={a.marker: (a.size, usual.get(a.marker, ANCHOR_SIZE)) for a in anchors})
    lost = session.camera is None and session.taps is not None
    draft.note(taps=[(x, y) for x, y in np.asarray(session.taps).tolist()] if lost else None)
    table = draft.table
    ids = ({one.id for one in listed} for listed in (table.terrain, table.model, table.profile))
    draft.notes = draft.notes.about(*ids)
    note_tags(session)


def _note_placing(session: GuideSession, before: Layout) -> None:
    """Which pieces have just been traced, and on what picture."""
    draft, table = session.draft, session.draft.table
    shaped = traced.reshaped(before.table, table)
    draft.notes = traced.with_spares(before.table, before.notes, table, draft.notes)
    here = [one for one in before.table.terrain if one.id not in before.notes.true_to_size]
    filmed = bool(session.camera)
    draft.notes = traced.with_origins(draft.notes, shaped, before.library, here, filmed)
    if session.camera and (shaped or _places(before.table) != _places(table)):
        draft.note(thumbnail=thumbnail(session.picture()))


def _keep_levels(session: GuideSession, before: Layout) -> None:
    table = session.draft.table
    if table.true_heights and table.model and table.terrain != before.table.terrain:
        pieces = [one for one in as_last_seen(before.table, before.notes) if not one.drawn]
        standing.keep_levels(session, standing.surfaces_of(Terrain(pieces).solids.values()))


def _places(table: GameTable) -> list[Point]:
    return [one.at for one in table.terrain if one.at] + [one.at for one in table.model if one.at]
