"""The tray's own camera in the guide. It reads dice just as the game will, from the draft."""

from contextlib import ExitStack

from table.board.tray import TrayEntry
from table.game.tray.worker import TrayWorker


class TrayCamera:
    """It stays open through every step, so that its phone keeps its job."""

    def __init__(self) -> None:
        self.allowed = True
        self.worker: TrayWorker | None = None
        self._running = ExitStack()

    def follow(self, tray: TrayEntry | None) -> None:
        worker = self.worker
        if worker and tray and (worker.tray.camera, worker.tray.area) == (tray.camera, tray.area):
            worker.tray = tray
            return
        self.close()
        if tray and tray.camera and self.allowed:
            self.worker = TrayWorker(tray)
            self._running.enter_context(self.worker.running())

    def close(self) -> None:
        self.worker = None
        self._running.close()
