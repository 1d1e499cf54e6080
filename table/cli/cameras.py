"""What `track` and `play` share about cameras: further ones, and recording."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from table.board.errors import BadInput
from table.board.table_file import TableFile
from table.cli.console import say

if TYPE_CHECKING:
    from table.vision.recording.recorder import Recorder

RecordOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER",
        help="Keep the settled pictures and your corrections here, for `track` to play again. "
        "The newest 200 MB are kept.",
    ),
]


def check_further_cameras(table: TableFile, sources: Sequence[str]) -> None:
    if len(sources) > 1 and not table.anchor:
        raise BadInput(
            "the table file has no [[anchor]], and its `corners` are for one camera only; "
            "add anchors, or give one camera"
        )


def start_recorder(folder: Path | None) -> "Recorder | None":
    from table.vision.recording.recorder import Recorder

    if folder is None:
        return None
    recorder = Recorder(folder)
    say(f"Recording in {recorder.folder}")
    return recorder
