"""Writing a player's file so that a crash leaves the old one or the new one, never half of each."""

import contextlib
import os
import shutil
from pathlib import Path

from table.board.errors import BadInput


def replace_file(path: Path, data: bytes) -> None:
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.new")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise BadInput(
            f"{path}: cannot save it ({error.strerror}); "
            "pick a folder that exists, has room and can be written to"
        ) from None
