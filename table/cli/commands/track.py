"""`smart-table track`: follow the pieces, with no rules."""

import math
from collections.abc import Iterator
from contextlib import closing, nullcontext, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from table.board.errors import BadInput
from table.board.fields import Json
from table.board.sightings import Look, ModelSighting, TerrainSighting
from table.cli.console import CHECKING, JsonOption, TableArgument, emit, say
from table.cli.serving.club import TuioOption

if TYPE_CHECKING:
    from table.vision.sources import Frame, Source

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="SOURCE",
        help="A camera number such as 0, a stream's URL, a video, a picture or a folder of them.",
        show_default=False,
    ),
]


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=CHECKING)(track)


def track(
    table: TableArgument, source: SourceArgument, json: JsonOption = False, tuio: TuioOption = None
) -> None:
    """Follow the miniatures and terrain that a camera sees, and say what moves.

    Places are millimetres from the board's near left corner. With `--json`, every frame gets a
    line. Stop a live camera with Ctrl+C.
    """
    import cv2

    from table.cli.loading import load_table
    from table.exchange.tuio import TuioMapper, TuioSender, find_client
    from table.vision.sources import open_source
    from table.vision.tracker import Tracker

    # The work comes in pieces too small to share out: more threads only burn more power.
    cv2.setNumThreads(1)
    layout = load_table(table)
    tracker, things = Tracker(layout.as_seen(), table.parent), TuioMapper(layout)
    sender = None if tuio is None else TuioSender(find_client(tuio))
    last = Look(steady=True, located=False)
    located = False
    leaving = closing(sender) if sender else nullcontext()
    with closing(open_source(source)) as frames, leaving, suppress(KeyboardInterrupt):
        if frames.live:
            say(frames.description)
        for number, frame in enumerate(_frames(frames)):
            look = tracker.look(frame)
            located = located or look.located
            if look.located or frames.live:
                for advice in (line for line in look.advice if line not in last.advice):
                    say(advice)
            if sender:
                sender.send(things.seen_in(look))
            if json:
                emit({"frame": number, **as_json(look)})
            elif look is not last:
                for change in _changes(last, look):
                    print(f"frame {number}: {change}", flush=True)
            last = look
        if not located:
            raise BadInput(f"{source}: the board was never found. {' '.join(last.advice)}")


def _frames(source: "Source") -> Iterator["Frame"]:
    trouble = None
    while (frame := source.read()) or source.live:
        if source.trouble != trouble:
            trouble = source.trouble
            say(trouble or source.description)
        if frame:
            yield frame


def as_json(look: Look) -> Json:
    return {
        "steady": look.steady,
        "models": [
            {"id": m.id, "at": m.at, "z": m.z, "seen": m.seen, "confidence": m.confidence}
            for m in look.models
        ],
        "terrain": [
            {"id": t.id, "at": t.at, "angle": t.angle, "seen": t.seen} for t in look.terrain
        ],
    }


def _changes(old: Look, new: Look) -> Iterator[str]:
    if new.located and not old.located:
        yield "found the board"
    if old.steady and not new.steady:
        yield "a hand is over the board"
    for before, after in ((old.terrain, new.terrain), (old.models, new.models)):
        was = {piece.id: piece for piece in before}
        for piece in after:
            if change := _change(was.pop(piece.id, None), piece):
                yield f"{piece.id} {change}"
        yield from (f"{name} has left the board" for name in was)
    for doubt in new.doubts:
        if doubt not in old.doubts:
            yield f"the miniature at {_place(doubt.at)} could be {' or '.join(doubt.candidates)}"


def _change(
    old: ModelSighting | TerrainSighting | None, new: ModelSighting | TerrainSighting
) -> str | None:
    raised = isinstance(new, ModelSighting) and new.z > 0
    place = _place(new.at) + (f", {getattr(new, 'z', 0):.0f} mm up" if raised else "")
    if old is None:
        return f"is at {place}"
    if old.at != new.at:
        return f"moved {math.dist(old.at, new.at):.0f} mm to {place}"
    if old.angle != new.angle:
        return f"turned to {new.angle or 0:.0f} degrees"
    if old.seen != new.seen:
        return "is in sight again" if new.seen else "is hidden"
    return None


def _place(at: tuple[float, float]) -> str:
    return f"({at[0]:.0f}, {at[1]:.0f})"
