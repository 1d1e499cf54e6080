"""Opening a table file or a saved game, with its camera and devices, as a live table."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import typer

from table.board.addresses import unsafe_addresses, without_unsafe_addresses
from table.board.errors import BadInput
from table.board.hardware import DeviceSections
from table.board.reading import typed_path
from table.board.table_file import TableFile
from table.cli.cameras import check_further_cameras, start_recorder
from table.cli.console import say
from table.cli.serving.hosting import keeping_saved, open_journal
from table.devices.hardware import Hardware
from table.game.camera.pacing import PacedSource
from table.game.camera.worker import CAMERA_NOTE, CameraWorker
from table.game.live_table import LiveTable
from table.game.pictures.sharing import TablePictures, saved_pictures
from table.game.storage.history import History
from table.game.storage.journal import Journal
from table.game.storage.saved_games import new_game_path, note_table, unfinished_games
from table.game.tray.worker import TrayWorker
from table.rules.game import Game
from table.rules.games import load_game
from table.setup.guide.rematch import as_started, remembered_paints, undeployed_game, unwatched_game
from table.vision.geometry.pose import CameraPose
from table.vision.sources import Source, is_live, open_source, open_sources

_EQUIPMENT = {"camera", "markers", "anchor", *DeviceSections.model_fields}


@dataclass(frozen=True)
class InputOptions:
    """The camera and dice that the command line names. They override the table file's."""

    camera: str | None = None
    no_camera: bool = False
    dice_ports: Sequence[str] = ()
    bluetooth: bool = False
    further_cameras: Sequence[str] = ()
    record: Path | None = None
    tray_camera: bool = True
    """Whether to open the tray's own, which does not need the board's."""


@contextmanager
def open_table(
    table: Path | None, saved: Path | None, inputs: InputOptions, rematch: bool = False
) -> Iterator[LiveTable]:
    """With no `saved`, a new game in the data folder. With no `table`, the one that was saved."""
    starts_unwatched = inputs.no_camera and not (saved and saved.exists())
    game = _load(table, rematch, starts_unwatched) if table else None
    paints = remembered_paints(table, game.table) if rematch and game and table else None
    with ExitStack() as stack:
        # The camera comes first, so that bad input leaves no empty game behind.
        sources = _cameras(stack, game.table, table.parent, inputs) if game and table else []
        path = saved or new_game_path(table.stem if table else "game")
        journal = stack.enter_context(open_journal(path, game))
        if paints:
            with journal.transaction():
                journal.write_note(CAMERA_NOTE, paints)
        layout: TableFile
        if game and table:
            note_table(journal, table)
            layout, pictures = game.table, TablePictures(table.parent)
        else:
            pictures = saved_pictures(journal)
            layout = _saved_layout(journal, pictures.folder)
            sources = _cameras(stack, layout, pictures.folder, inputs)
        folder = pictures.folder
        if sources and not sources[0].live and inputs.camera in (None, layout.camera.source):
            pictures.recordings.append(typed_path(layout.camera.source or ""))
        tray = _tray_with_camera(layout, pictures) if inputs.tray_camera else None
        hardware = Hardware(layout, dice_ports=inputs.dice_ports, bluetooth=inputs.bluetooth)
        camera = None
        if sources:
            recorder = start_recorder(inputs.record)
            memory = journal.note(CAMERA_NOTE)
            camera = CameraWorker(layout, folder, sources[0], memory, sources[1:], recorder)
        live = LiveTable(journal, folder, hardware, camera, pictures, tray)
        hardware.on_flood = partial(live.notify, "dice")
        stack.enter_context(keeping_saved(journal, partial(live.notify, "file", brief=True)))
        stack.enter_context(live)
        if game and _plays_otherwise(game, journal):
            live.offer_change(game.record())
        if live.tray and not live.tray.known.faces and live.tray.known.trouble:
            say(f"Warning: {live.tray.known.trouble}")
        say(f"The game is saved as you play, in {path}")
        for hidden in (one for one in pictures.outside(live.table) if not one.shared):
            say(f"Only this computer shows {hidden.path}, until you agree on its page")
        yield live


def offer_to_continue(table: Path) -> Path | None:
    """The unfinished game on this table, if there is one and the player wants it."""
    for saved in unfinished_games(table)[:1]:
        offer = f"There is an unfinished game from {saved.played:%d %B, %H:%M} ({saved.turn})."
        if not (sys.stdin and sys.stdin.isatty()):
            say(f'{offer} To continue it, add --game "{saved.path}"')
        elif typer.confirm(f"{offer} Continue it?", default=True, err=True):
            return saved.path
    return None


def _load(table: Path, rematch: bool, unwatched: bool) -> Game[Any]:
    if rematch:
        return undeployed_game(table, say)
    return unwatched_game(table, say) if unwatched else load_game(table, say)


def _saved_layout(journal: Journal, folder: Path) -> TableFile:
    layout = History(journal).latest().game.table
    for fault in unsafe_addresses(layout, folder):
        key = " ".join(part for part in fault.place if isinstance(part, str))
        say(f"Warning: {journal.path}, {key}: left out; {fault}")
    return without_unsafe_addresses(layout, folder)


def _plays_otherwise(game: Game[Any], journal: Journal) -> bool:
    """The camera and the devices always follow the file, so a change to them is no question."""
    games = game, History(journal).latest().game
    filed, played = (
        {key: value for key, value in one.record()["table"].items() if key not in _EQUIPMENT}
        for one in games
    )
    return as_started(filed, played) != played


def _tray_with_camera(table: TableFile, pictures: TablePictures) -> TrayWorker | None:
    if not (table.tray and table.tray.camera):
        return None
    if not is_live(table.tray.camera):
        pictures.recordings.append(typed_path(table.tray.camera))
    return TrayWorker(table.tray)


def _cameras(
    stack: ExitStack, table: TableFile, folder: Path, inputs: InputOptions
) -> list[Source]:
    only_tray = table.tray and table.tray.camera and not (table.locates_board or inputs.camera)
    if inputs.no_camera or only_tray:
        return []
    if not table.locates_board:
        raise BadInput(
            "the table file has no [[anchor]] and no camera.corners, so a camera cannot find "
            "the board; add them, or play with --no-camera"
        )
    names = [inputs.camera or table.camera.source or "0", *inputs.further_cameras]
    check_further_cameras(table, names)
    sources = stack.enter_context(open_sources(names))
    for name, source in zip(names, sources, strict=True):
        say(f"Watching {source.description}")
        if not source.live:
            _check_shows_board(name, CameraPose(table, folder))
    return [source if source.live else PacedSource(source) for source in sources]


def _check_shows_board(name: str, pose: CameraPose) -> None:
    """A live camera may yet be pointed at the board; a recording never will."""
    with closing(open_source(name)) as source:
        while frame := source.read():
            pose.read(frame.image)
            if pose.camera:
                return
    raise BadInput(
        f"{name}: no picture in it shows the table file's anchors; "
        "check that it is of this table, and `dictionary` under [markers]"
    )
