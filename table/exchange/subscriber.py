"""Following a live table from another thread, so that the game never waits for the follower."""

import logging
import threading
from abc import ABC, abstractmethod
from contextlib import ExitStack
from typing import ClassVar, Self

from table.game.live_table import LiveTable

log = logging.getLogger(__name__)

_SECONDS_TO_FINISH = 2.0


class TableSubscriber(ABC):
    """A context manager that calls `send_update` after each change, and once a second."""

    pause: ClassVar[float]
    """Seconds from one call to the next, at least. Changes in between are told as one."""

    def __init__(self, live: LiveTable) -> None:
        self.live = live
        self.changed = threading.Event()
        self._stop = threading.Event()
        self._listening = ExitStack()
        self._thread = threading.Thread(target=self._follow, name=type(self).__name__, daemon=True)

    def __enter__(self) -> Self:
        self._listening.enter_context(self.live.listening(self.changed.set))
        self.changed.set()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._listening.close()
        self._stop.set()
        self.changed.set()
        self._thread.join(_SECONDS_TO_FINISH)

    @abstractmethod
    def send_update(self) -> None: ...

    @abstractmethod
    def finish(self) -> None: ...

    def _follow(self) -> None:
        last_fault = None
        while not self._stop.wait(self.pause):
            self.changed.wait(1.0)
            self.changed.clear()
            try:
                self.send_update()
            except Exception as error:
                if repr(error) != last_fault:
                    log.exception("%s failed, and keeps trying", self._thread.name)
                last_fault = repr(error)
        try:
            self.finish()
        except Exception:
            log.exception("%s could not finish", self._thread.name)
