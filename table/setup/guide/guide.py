"""The guide as its page meets it: edits go in, and views come out."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

import cv2

from calibration.sheets import Paper
from table.board.errors import BadInput
from table.board.fields import Json, PathName, Section
from table.board.naming import fresh_id
from table.board.reading import Document, typed_path
from table.setup.guide import (
    anchors,
    board,
    devices,
    evenings,
    forces,
    markers,
    models,
    scenarios,
    terrain,
)
from table.setup.guide.bench import Bench, Edit
from table.setup.guide.draft import Draft
from table.setup.guide.evenings import Evening
from table.setup.guide.library import TABLES
from table.setup.guide.lookout import MARGIN
from table.setup.guide.rematch import known_faces
from table.setup.printing import table_pdf

T = TypeVar("T")
Step: TypeAlias = Literal["board", "print", "anchors", "terrain", "models", "devices", "play"]

_VIEWS: dict[Step, Callable[[Bench], Json]] = {
    "board": board.view,
    "print": markers.view,
    "anchors": anchors.view,
    "terrain": terrain.view,
    "models": models.view,
    "devices": devices.view,
    "play": scenarios.view,
}


class _Undo(Edit):
    def apply(self, bench: Bench) -> None:
        bench.taps = bench.spotting = bench.scenario = None
        source = bench.draft.table.camera.source
        bench.draft.undo()
        if bench.draft.table.camera.source != source:
            bench.watch(bench.draft.table.camera.source)


class _Save(Edit):
    path: PathName | None = None

    def apply(self, bench: Bench) -> None:
        path = _full(self.path) if self.path else _usual_path(bench.draft)
        if path != bench.draft.path:
            path = path if path.suffix.lower() == ".toml" else Path(f"{path}.toml")
            if path != bench.draft.path and _exists(path):
                raise BadInput(
                    f"{path}: it exists already, and is left as it is; pick another name"
                )
        bench.draft.save(path)
        with contextlib.suppress(BadInput):  # The first page says why it is not listed.
            TABLES.keep({"id": str(path)})


class _Opening(Section):
    """With neither a table file nor a saved game, a new table."""

    path: PathName | None = None
    saved: PathName | None = None
    rematch: bool = False


class _Playing(Section):
    no_camera: bool = False


EDITS = board.EDITS | anchors.EDITS | terrain.EDITS | forces.EDITS | models.EDITS | devices.EDITS
EDITS |= scenarios.EDITS | {"undo": _Undo, "save": _Save}


class Guide:
    """Safe to call from any thread. Its calls can wait on a camera: keep them off an event loop."""

    def __init__(
        self, sit_down: Callable[[Evening], None], camera: str | None, no_camera: bool
    ) -> None:
        """`camera` and `no_camera` are the command line's, which come before a file's."""
        self._sit_down, self._camera, self._no_camera = sit_down, camera, no_camera
        self._bench: Bench | None = None
        self._playing = False
        self._lock = threading.RLock()

    def close(self) -> Path | None:
        """A new table that has been worked on is saved first. Returns where."""
        with self._lock:
            bench, self._bench = self._bench, None
            if bench is None:
                return None
            bench.close()
            table = bench.draft.table
            if bench.draft.path or not (table.locates_board or table.terrain or table.model):
                return None
            _Save().apply(bench)
            return bench.draft.path

    def view(self, step: Step) -> Json:
        with self._lock:
            bench = self._bench
            if bench is None:
                return evenings.view()
            if step != "models":
                bench.spotting = None
            if step != "devices":
                bench.stop_trying()
            bench.examine()
            models.notice_arrival(bench)
            return _overview(bench) | _VIEWS[step](bench)

    def do(self, what: str, keys: Json) -> None:
        """One of `EDITS`; or "open", "close" or "play"."""
        request = Document("The guide", keys)
        with self._lock:
            if self._playing:
                raise BadInput("The game has begun. Reload the page.")
            if what == "open":
                self._open(request.check(_Opening))
            elif what == "close":
                self.close()
            elif what == "play":
                self._play(request.check(_Playing).no_camera)
            elif what in EDITS:
                self.change(request.check(EDITS[what]).apply)
            else:
                raise BadInput(f'The guide cannot "{what[:40]}". Reload the page.')

    def change(self, edit: Callable[[Bench], T]) -> T:
        """The door for any change to the open table, such as an import."""
        with self._lock:
            bench = self._open_bench()
            bench.examine()
            return edit(bench)

    def picture(self, of: Literal["camera", "board"]) -> bytes | None:
        """The newest picture as a JPEG: whole, or the board's from straight above."""
        with self._lock:
            bench = self._bench
            if bench is None or bench.lookout is None:
                return None
            bench.lookout.glance()
            lookout, size = bench.lookout, bench.draft.table.board.size
            whole = lookout.frame.image if lookout.frame else None
            image = lookout.board_picture(size) if of == "board" else whole
        return None if image is None else cv2.imencode(".jpg", image)[1].tobytes()

    def portrait(self, name: str) -> bytes | None:
        bench = self._bench
        return bench.draft.album.get(name) if bench else None

    def pdf(self, paper: Paper) -> bytes:
        with self._lock:
            table = markers.to_print(self._open_bench())
        return table_pdf(table, paper)

    def _open_bench(self) -> Bench:
        if self._bench is None:
            raise BadInput("No table is open in the guide. Reload the page.")
        return self._bench

    def _open(self, opening: _Opening) -> None:
        path, saved = (_full(name) if name else None for name in (opening.path, opening.saved))
        if saved and not (path and _exists(path)):
            self.close()
            self._sit_down(Evening(None, saved, False, self._camera, self._no_camera))
            self._playing = True
            return
        bench = Bench(Draft(path), resumed=saved, again=opening.rematch)
        if path and opening.rematch and known_faces(path, bench.draft.table):
            bench.known = bench.draft.entries("model")
        self.close()
        self._bench = bench
        if not self._no_camera:
            self._find_camera(bench)
        # With a camera, the anchors may lie elsewhere tonight, so the players check them first.
        if (saved or opening.rematch) and not (bench.lookout or bench.trouble):
            self._play()

    def _find_camera(self, bench: Bench) -> None:
        board.FindCameras().apply(bench)
        table = bench.draft.table
        if bench.draft.path:
            named = self._camera or table.camera.source
            bench.watch((named or "0") if table.locates_board else None if bench.evening else named)
        elif source := self._camera or next((source for source, _ in bench.cameras), None):
            try:
                board.PickCamera(source=source).apply(bench)
            except BadInput as error:
                bench.trouble = str(error)

    def _play(self, no_camera: bool = False) -> None:
        bench = self._open_bench()
        draft = bench.draft
        if draft.unsaved:
            _Save().apply(bench)
        source = bench.lookout.name if bench.lookout else None
        camera = source if draft.table.locates_board and not no_camera else None
        rematch = bench.evening == "rematch" and camera is not None
        # A webcam or a port cannot be opened twice.
        bench.close()
        try:
            self._sit_down(Evening(draft.path, bench.resumed, rematch, camera, camera is None))
        except BadInput:
            bench.watch(source)
            raise
        self._bench, self._playing = None, True


def _overview(bench: Bench) -> Json:
    """What every step shows."""
    draft, table = bench.draft, bench.draft.table
    path = _usual_path(draft)
    return models.roll_call(bench) | {
        "file": {
            "path": str(path),
            "exists": bool(draft.path),
            "unsaved": draft.unsaved,
            "can_undo": draft.can_undo,
        },
        "evening": bench.evening,
        "name": table.name,
        "rules": table.rules,
        "board": table.board.model_dump() | {"margin": MARGIN * max(table.board.size)},
        "camera": _camera_view(bench),
        "cameras": [{"source": source, "name": name} for source, name in bench.cameras],
        "camera_trouble": bench.lookout.source.trouble if bench.lookout else bench.trouble,
        "terrain": terrain.pieces(bench),
        "drawn": terrain.drawn(bench),
    }


def _usual_path(draft: Draft) -> Path:
    taken = [path.stem for path in draft.folder.glob("*.toml")]
    return draft.path or draft.folder / f"{fresh_id(draft.table.name or 'my table', taken)}.toml"


def _camera_view(bench: Bench) -> Json | None:
    lookout = bench.lookout
    if lookout is None:
        return None
    return {
        "source": lookout.name,
        "live": lookout.source.live,
        "size": lookout.frame and lookout.frame.image.shape[1::-1],
        "turns": lookout.turns,
        "ended": lookout.ended,
        "height": bench.draft.table.camera.height,
        "lens": lookout.camera and lookout.camera.position.round(1).tolist(),
    }


def _full(name: str) -> Path:
    try:
        return typed_path(name).resolve()
    except (OSError, RuntimeError):
        raise BadInput(f"{name[:200]}: this is not a path; check it") from None


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError as error:
        raise BadInput(f"{path}: cannot save it ({error.strerror}); pick another name") from None
