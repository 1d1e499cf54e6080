"""The running table: the one door through which the camera, the dice and the screens come."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from table.board.errors import BadInput
from table.board.fields import Json
from table.board.glow import Glow
from table.board.sightings import Look
from table.board.table_file import TableFile
from table.devices.hardware import Hardware, Throw
from table.devices.led_layout import places_of
from table.game.camera.chores import chores
from table.game.camera.worker import CameraWorker
from table.game.referee import dice, undo
from table.game.referee.dispatch import Dispatcher
from table.game.referee.referee import Referee
from table.game.storage.journal import Journal, SaveFailed
from table.game.views.build import RULINGS_SHOWN, asked, drawing_of, view_of
from table.game.views.glows import chore_glows, state_glows
from table.game.views.preview import Preview, SharedPreview, preview
from table.game.views.view import CameraView, Chore, GameView
from table.rules.outcomes import Drawing
from table.vision.pips import TrayDie
from table.vision.sources import Source

log = logging.getLogger(__name__)

CAMERA_NOTE = "camera"


class LiveTable:
    """Safe to call from any thread. Its calls can wait on the disk: keep them off an event loop."""

    def __init__(
        self,
        journal: Journal,
        table: TableFile,
        folder: Path,
        *,
        source: Source | None = None,
        dice_ports: Sequence[str] = (),
        bluetooth: bool = False,
    ) -> None:
        """`table` describes the camera and devices as they are today; the game is the journal's."""
        self.folder = folder
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], None]] = []
        self._running = ExitStack()
        self._referee = Referee(journal)
        memory = journal.note(CAMERA_NOTE)
        self.camera_worker = CameraWorker(table, folder, source, memory, self) if source else None
        self._dispatcher = Dispatcher(self._referee, self.camera_worker)
        self._hardware = Hardware(
            table,
            on_throw=self.throw,
            on_change=self.refresh,
            dice_ports=dice_ports,
            bluetooth=bluetooth,
        )
        self._aim = SharedPreview()
        self._trouble: str | None = None
        self._drawing = Drawing()
        self._glows: tuple[Glow, ...] = ()
        self._views: dict[str | None, GameView] = {}
        self._position_view: GameView | None = None

    def __enter__(self) -> Self:
        with self._transaction():
            pass
        self._running.enter_context(self._hardware)
        self._show()
        if self.camera_worker:
            self._running.enter_context(self.camera_worker)
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    # What players do.

    def act(
        self, action: Json, side: str | None = None, key: str | None = None, seen: int | None = None
    ) -> Json:
        """Rule on an action and save it. Raises `BadInput` if it is malformed or cannot be saved.

        An action sent again with the same `key` gets its first answer and is not applied twice.
        `seen` is the number of the view it was tapped on; if the game has moved on, it is refused.
        """
        with self._lock:
            side = side or self._dispatcher.scripted_side(action)
            entry = self._referee.journal.answer(key) if key else None
            if entry is None:
                with self._transaction():
                    entry = self._dispatcher.dispatch(action, side, seen)
                    if key:
                        self._referee.journal.add_answer(key, entry.number)
        if entry.secret in (None, side):
            return entry.ruling
        told = {name: entry.ruling[name] for name in ("number", "do", "ok")}
        return told | {"text": f"Only {entry.secret} may read this ruling."}

    def aim(self, step: Json | None, model: str | None = None, side: str | None = None) -> Preview:
        """Show what a step would do, or what a model reaches and sees, on the screens and lights.

        Nothing is saved. It is shown until the next ruling, or a call with neither.
        """
        with self._lock:
            if step and (why := self._dispatcher.secret_refusal(side, step)):
                raise BadInput(why)
            game, state = self._referee.game, self._referee.state
            aim, shown = preview(game, state, step, model)
            # Even the shape of a secret step would tell the room what it is.
            self._aim = SharedPreview() if step and game.keeper(state, step) else aim
            self._show()
        return shown

    def offer_change(self, record: Json) -> None:
        """Ask the players whether to take an edited table file into the game, if it differs."""
        with self._lock:
            self._dispatcher.offer_change(record)
        self.refresh()

    # What the camera and the dice report. Nobody waits on these, so faults go to the screens.

    def throw(self, throw: Throw) -> None:
        with self._reporting_faults("A die"), self._transaction():
            dice.receive_throw(self._referee, throw.sides, throw.value, throw.side, throw.die)

    def throw_in_tray(self, dice: Sequence[TrayDie]) -> None:
        with self._reporting_faults("The dice in the tray"), self._transaction():
            self._dispatcher.tray.add(dice)

    def see(self, look: Look) -> None:
        with self._reporting_faults("What the camera saw"), self._transaction():
            self._dispatcher.see(look)

    def remember(self, memory: bytes) -> None:
        with self._reporting_faults("What the camera learnt"):
            self.write_note(CAMERA_NOTE, memory)

    def refresh(self) -> None:
        """Something that the screens show has changed."""
        self._views = {}
        for listener in list(self._listeners):
            listener()

    # What the screens read.

    @contextmanager
    def listening(self, listener: Callable[[], None]) -> Iterator[None]:
        """Call `listener`, from any thread, whenever the view changes. It must not block."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def view(self, side: str | None = None) -> GameView:
        """The game now, as `side` may see it. With no side, it holds no secret."""
        with self._lock:
            views = self._views
            if side not in views:
                views[side] = self._build_view(side)
            return views[side]

    def log(self, side: str | None = None, after: int = 0, limit: int = -1) -> list[Json]:
        with self._lock:
            return self._referee.journal.rulings(side, after, limit)

    def close_up(self, question: str) -> bytes | None:
        """The JPEG that goes with a question."""
        with self._lock:
            return self._dispatcher.close_up(question)

    @property
    def table(self) -> TableFile:
        """The table file as the game has it now."""
        return self._referee.game.table

    def portrait(self, model: str) -> Path | None:
        name = next((entry.portrait for entry in self.table.model if entry.id == model), None)
        return self.folder / name if name else None

    def background(self) -> Path | None:
        name = self.table.board.picture
        return self.folder / name if name else None

    def note(self, name: str) -> bytes | None:
        with self._lock:
            return self._referee.journal.note(name)

    def write_note(self, name: str, data: bytes) -> None:
        with self._lock, self._referee.journal.transaction():
            self._referee.journal.write_note(name, data)

    @property
    def journal_path(self) -> Path:
        """For replays, which open their own reader."""
        return self._referee.journal.path

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._lock:
            number = self._referee.last.number
            try:
                with self._referee.transaction():
                    yield
                    self._dispatcher.follow_up()
            except BaseException as error:
                self._dispatcher.forget_unsaved()
                if isinstance(error, SaveFailed):
                    self._trouble = str(error)
                    self.refresh()
                raise
            if self._referee.last.number != number:
                self._aim, self._trouble = SharedPreview(), None
            self._show()

    @contextmanager
    def _reporting_faults(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.exception("%s could not be dealt with", what)
            known = isinstance(error, BadInput)
            self._trouble = str(error) if known else f"{what} could not be dealt with: {error!r}."
            self.refresh()

    def _chores(self) -> tuple[Chore, ...]:
        referee = self._referee
        watching = self.camera_worker and referee.cursor.tracking
        return chores(referee.game.table, referee.state, self._dispatcher.seen) if watching else ()

    def _show(self) -> None:
        """Light the board at once; the screens' views are made only when somebody asks."""
        referee, aim = self._referee, self._aim
        game, state, waiting = referee.game, referee.state, referee.cursor.waiting
        if aim.drawing:
            self._drawing = aim.drawing
        elif waiting:
            self._drawing = waiting.request.drawing
        else:
            self._drawing = drawing_of(referee.journal.latest_rulings(1))
        self._glows = (
            *state_glows(game, state, self._drawing, aim.side),
            *aim.glows,
            *chore_glows(game, state, self._chores()),
        )
        self._hardware.show(self._glows, places_of(state))
        self._hardware.want([(d.sides, d.side) for d in dice.wanted_dice(referee).values()])
        if self.camera_worker:
            leds = [(x, y) for x, y, _ in self._hardware.leds()]
            self.camera_worker.follow(state, leds, self._dispatcher.seen.models)
        self.refresh()

    def _build_view(self, side: str | None) -> GameView:
        referee = self._referee
        game, state, journal = referee.game, referee.state, referee.journal
        if self._position_view is None or self._position_view.number != referee.last.number:
            self._position_view = view_of(journal, referee.position, referee.last.number, lit=False)
        shown: Json = {
            "drawing": self._drawing,
            "glows": self._glows,
            "offers": game.offers(state, side),
            "asked": asked(referee.cursor.waiting),
            "questions": self._dispatcher.questions(),
            "chores": self._chores(),
            "can_undo": undo.can_undo(referee),
            "can_redo": referee.cursor.undone is not None,
            "advisory": referee.cursor.advisory,
            "camera": self.camera_worker.view(referee.cursor.tracking)
            if self.camera_worker
            else CameraView(),
            "devices": tuple(self._hardware.status()),
            "leds": tuple(self._hardware.leds()),
            "troubles": (self._trouble,) if self._trouble else (),
        }
        if side:
            shown["viewer"], shown["secrets"] = side, game.secrets(state, side)
            shown["rulings"] = tuple(journal.latest_rulings(RULINGS_SHOWN, side))
        return self._position_view.model_copy(update=shown)
