"""`smart-table play`: referee a game, and show it in the browser."""

from pathlib import Path
from typing import Annotated

import typer

from table.board.errors import BadInput
from table.cli.cameras import RecordOption
from table.cli.console import PLAYING, GameOption, LanOption, NoBrowserOption, PortOption
from table.cli.serving.club import (
    AuthorityOption,
    ClubOptions,
    HallOption,
    TableNameOption,
    TuioOption,
)


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=PLAYING)(play)


def play(
    table: Annotated[
        Path | None,
        typer.Argument(
            metavar="[TABLE]",
            help="The table file. With none, a guide in the browser sets one up.",
            show_default=False,
        ),
    ] = None,
    camera: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE",
            help="`browser` for a phone, a webcam's number, a stream's URL, a video or a folder "
            "of pictures. By default the table file's, or else webcam 0. Repeat it for more.",
        ),
    ] = None,
    no_camera: Annotated[bool, typer.Option("--no-camera", help="Play by tapping.")] = False,
    record: RecordOption = None,
    game: GameOption = None,
    dice_port: Annotated[
        list[str] | None, typer.Option(metavar="PORT", help="Read dice from this serial port too.")
    ] = None,
    bluetooth: Annotated[
        bool, typer.Option("--bluetooth", help="Read Pixels and GoDice directly.")
    ] = False,
    http_port: PortOption = None,
    no_browser: NoBrowserOption = False,
    lan: LanOption = False,
    tuio: TuioOption = None,
    hall: HallOption = None,
    table_name: TableNameOption = None,
    broker_ca: AuthorityOption = None,
) -> None:
    """Referee a game, and show it in the browser.

    Every action is saved as it happens. Stop with Ctrl-C, and continue whenever you like.
    """
    from table.cli.serving.guide import serve_guide
    from table.cli.serving.hosting import start_logging
    from table.cli.serving.open_table import InputOptions, offer_to_continue
    from table.vision.recording.recorder import free_folder

    if no_camera and (camera or record):
        raise BadInput(f"give {'--camera' if camera else '--record'} or --no-camera, not both")
    if record:
        free_folder(record)
    first, *further = camera or [""]
    club = ClubOptions(tuio, hall, table_name, broker_ca)
    start_logging()
    inputs = InputOptions(
        first or None, no_camera, dice_port or (), bluetooth, further, record, not no_camera
    )
    saved = game or (offer_to_continue(table) if table else None)
    serve_guide(inputs, club, http_port, lan, not no_browser, table=table, saved=saved)
