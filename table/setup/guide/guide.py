"""The set-up guide's entry point: it takes the page's edits, and gives the page its views."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

import cv2

from calibration.sheets import Paper
from table.board.errors import BadInput
from table.board.fields import Frozen, Json, PathName, Section
from table.board.naming import fresh_id
from table.board.reading import Document, typed_path
from table.devices.led_colours import side_colours
from table.game.views.view import SideView
from table.setup.guide import home, views
from table.setup.guide.add_models import sides
from table.setup.guide.camera import MARGIN
from table.setup.guide.draft import TableDraft
from table.setup.guide.home import GameChoice
from table.setup.guide.library import TABLES
from table.setup.guide.rematch import remembered_paints
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps import (
    anchors,
    board,
    devices,
    forces,
    markers,
    models,
    scenarios,
    terrain,
)
from table.setup.printing import table_pdf

T = TypeVar("T")
GuideStep: TypeAlias = Literal["board", "print", "anchors", "terrain", "models", "devices", "play"]

_VIEWS: dict[GuideStep, Callable[[GuideSession], Frozen]] = {
    "board": board.view,
    "print": markers.view,
    "anchors": anchors.view,
    "terrain": terrain.view,
    "models": models.view,
    "devices": devices.view,
    "play": scenarios.view,
}


class _Undo(Edit):
    """Take back the latest change to the draft."""

    def apply(self, session: GuideSession) -> None:
        session.taps = session.arrival = session.scenario = None
        source = session.draft.table.camera.source
        session.draft.undo()
        if session.draft.table.camera.source != source:
            session.watch(session.draft.table.camera.source)


class _Save(Edit):
    """Save the draft to `path`, or to its usual place."""

    path: PathName | None = None

    def apply(self, session: GuideSession) -> None:
        path = _full(self.path) if self.path else _usual_path(session.draft)
        if path != session.draft.path:
            path = path if path.suffix.lower() == ".toml" else Path(f"{path}.toml")
            if path != session.draft.path and _exists(path):
                raise BadInput(
                    f"{path}: it exists already, and is left as it is; pick another name"
                )
        session.draft.save(path)
        with contextlib.suppress(BadInput):  # The first page says why it is not listed.
            TABLES.keep({"id": str(path)})


class _OpenTable(Section):
    """Open a table file or a saved game. With neither, begin a new table."""

    path: PathName | None = None
    saved: PathName | None = None
    rematch: bool = False


class _StartPlaying(Section):
    """Leave the guide, and play on the draft's table."""

    no_camera: bool = False


EDITS = board.EDITS | anchors.EDITS | terrain.EDITS | forces.EDITS | models.EDITS | devices.EDITS
EDITS |= scenarios.EDITS | {"undo": _Undo, "save": _Save}


class Guide:
    """The set-up guide, safe to call from any thread.

    Its calls can wait on a camera: keep them off an event loop.
    """

    def __init__(
        self, start_game: Callable[[GameChoice], None], camera: str | None, no_camera: bool
    ) -> None:
        """`camera` and `no_camera` are the command line's, which come before a file's."""
        self._start_game, self._camera, self._no_camera = start_game, camera, no_camera
        self._session: GuideSession | None = None
        self._playing = False
        self._lock = threading.RLock()

    def close(self) -> Path | None:
        """A new table that has been worked on is saved first. Returns where."""
        with self._lock:
            session, self._session = self._session, None
            if session is None:
                return None
            session.close()
            table = session.draft.table
            if session.draft.path or not (table.locates_board or table.terrain or table.model):
                return None
            _Save().apply(session)
            return session.draft.path

    def view(self, step: GuideStep) -> Json:
        """For the page: a `HomeView` under "home", or a `DraftOverview` with the step's keys."""
        with self._lock:
            session = self._session
            if session is None:
                return {"home": home.view().model_dump()}
            if step != "models":
                session.arrival = None
            if step != "devices":
                session.stop_trial()
            session.examine()
            models.notice_arrival(session)
            return _overview(session).model_dump() | _VIEWS[step](session).model_dump()

    def do(self, what: str, keys: Json) -> None:
        """One of `EDITS`; or "open", "close" or "play"."""
        request = Document("The guide", keys)
        with self._lock:
            if self._playing:
                raise BadInput("The game has begun. Reload the page.")
            if what == "open":
                self._open(request.check(_OpenTable))
            elif what == "close":
                self.close()
            elif what == "play":
                self._play(request.check(_StartPlaying).no_camera)
            elif what in EDITS:
                self.change(request.check(EDITS[what]).apply)
            else:
                raise BadInput(f'The guide cannot "{what[:40]}". Reload the page.')

    def change(self, edit: Callable[[GuideSession], T]) -> T:
        """The door for any change to the open table, such as an import."""
        with self._lock:
            session = self._open_session()
            session.examine()
            return edit(session)

    def picture(self, of: Literal["camera", "board"]) -> bytes | None:
        """The newest picture as a JPEG: whole, or the board's from straight above."""
        with self._lock:
            session = self._session
            if session is None or session.guide_camera is None:
                return None
            session.guide_camera.read_newest()
            guide_camera, size = session.guide_camera, session.draft.table.board.size
            whole = guide_camera.frame.image if guide_camera.frame else None
            image = guide_camera.board_picture(size) if of == "board" else whole
        return None if image is None else cv2.imencode(".jpg", image)[1].tobytes()

    def portrait(self, name: str) -> bytes | None:
        session = self._session
        return session.draft.pictures.get(name) if session else None

    def pdf(self, paper: Paper) -> bytes:
        with self._lock:
            table = markers.to_print(self._open_session())
        return table_pdf(table, paper)

    def _open_session(self) -> GuideSession:
        if self._session is None:
            raise BadInput("No table is open in the guide. Reload the page.")
        return self._session

    def _open(self, opening: _OpenTable) -> None:
        path, saved = (_full(name) if name else None for name in (opening.path, opening.saved))
        if saved and not (path and _exists(path)):
            self.close()
            self._start_game(GameChoice(None, saved, False, self._camera, self._no_camera))
            self._playing = True
            return
        session = GuideSession(TableDraft(path), resumed=saved, again=opening.rematch)
        if path and opening.rematch and remembered_paints(path, session.draft.table):
            session.known = session.draft.entries("model")
        self.close()
        self._session = session
        if not self._no_camera:
            self._find_camera(session)
        # With a camera, the anchors may lie elsewhere tonight, so the players check them first.
        if (saved or opening.rematch) and not (session.guide_camera or session.trouble):
            self._play()

    def _find_camera(self, session: GuideSession) -> None:
        board.FindCameras().apply(session)
        table = session.draft.table
        if session.draft.path:
            named = self._camera or table.camera.source
            session.watch(
                (named or "0") if table.locates_board else None if session.game_kind else named
            )
        elif source := self._camera or next((source for source, _ in session.cameras), None):
            try:
                board.PickCamera(source=source).apply(session)
            except BadInput as error:
                session.trouble = str(error)

    def _play(self, no_camera: bool = False) -> None:
        session = self._open_session()
        draft = session.draft
        if draft.unsaved:
            _Save().apply(session)
        source = session.guide_camera.name if session.guide_camera else None
        camera = source if draft.table.locates_board and not no_camera else None
        rematch = session.game_kind == "rematch" and camera is not None
        # A webcam or a port cannot be opened twice.
        session.close()
        try:
            self._start_game(
                GameChoice(draft.path, session.resumed, rematch, camera, camera is None)
            )
        except BadInput:
            session.watch(source)
            raise
        self._session, self._playing = None, True


def _overview(session: GuideSession) -> views.DraftOverview:
    draft, table, camera = session.draft, session.draft.table, session.guide_camera
    colours = side_colours(sides(session))
    return views.DraftOverview(
        file=views.DraftFile(
            path=str(_usual_path(draft)),
            exists=bool(draft.path),
            unsaved=draft.unsaved,
            can_undo=draft.can_undo,
        ),
        evening=session.game_kind,
        name=table.name,
        rules=table.rules,
        board=views.DraftBoard(**dict(table.board), margin=MARGIN * max(table.board.size)),
        camera=_camera_view(session),
        cameras=[views.CameraChoice(source=source, name=name) for source, name in session.cameras],
        camera_trouble=camera.source.trouble if camera else session.trouble,
        sides=[SideView(id=side, colour=colour) for side, colour in colours.items()],
        terrain=terrain.pieces(session),
        drawn=terrain.drawn(session),
        models=models.model_views(session),
    )


def _usual_path(draft: TableDraft) -> Path:
    taken = [path.stem for path in draft.folder.glob("*.toml")]
    return draft.path or draft.folder / f"{fresh_id(draft.table.name or 'my table', taken)}.toml"


def _camera_view(session: GuideSession) -> views.DraftCamera | None:
    camera = session.guide_camera
    if camera is None:
        return None
    return views.DraftCamera(
        source=camera.name,
        live=camera.source.live,
        size=camera.frame.image.shape[1::-1] if camera.frame else None,
        turns=camera.turns,
        ended=camera.ended,
        height=session.draft.table.camera.height,
        lens=camera.camera.position.round(1).tolist() if camera.camera else None,
    )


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
