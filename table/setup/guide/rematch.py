"""The same table and forces again, deployed anywhere."""

from pathlib import Path
from typing import Any

from table.board.errors import BadInput
from table.board.reading import Document, read_toml
from table.board.table_file import TableFile
from table.game.camera.worker import CAMERA_NOTE
from table.game.storage.history import History
from table.game.storage.journal import Journal
from table.game.storage.saved_games import noted_table, saved_games
from table.rules.game import Game
from table.rules.games import game_from
from table.setup.guide.add_models import unplaced
from table.vision.memory import appearances_only


def undeployed_game(path: Path) -> Game[Any]:
    """The file's game, in which each model joins where it is first put down."""
    document = read_toml(path)
    game_from(document, path.parent)  # to say in which line a fault is
    models = [unplaced(model) for model in document.data.get("model", [])]
    return game_from(Document(document.name, document.data | {"model": models}), path.parent)


def remembered_paints(path: Path, table: TableFile) -> bytes | None:
    """A camera's memory of how each miniature is painted, from this table's latest games."""
    return next(filter(None, (_last_sight(saved, path, table) for saved in saved_games())), None)


def _last_sight(saved: Path, path: Path, table: TableFile) -> bytes | None:
    try:
        with Journal(saved, write=False) as journal:
            if journal.empty or noted_table(journal) != path.resolve():
                return None
            note = journal.note(CAMERA_NOTE)
            played = History(journal).latest().game.table
    except BadInput:
        return None
    # A model that has been photographed anew may be another miniature.
    same = {(m.id, m.portrait) for m in played.model} & {(m.id, m.portrait) for m in table.model}
    return appearances_only(note, {model for model, _ in same}) if note else None
