"""One browser's pictures, as a live source.

A page sends few pictures while nothing changes, and says so instead. The tracker only takes a move
for finished when later frames show it at rest, so the last picture is then given again and again.
"""

import math
import threading
import time
from dataclasses import dataclass
from functools import cached_property

from calibration.camera import Array
from table.board.table_file import TableFile
from table.vision.geometry.pose import CameraPose
from table.vision.sources.browser.framing import Framing, framing, is_turned
from table.vision.sources.frame import Frame
from table.vision.sources.live import PATIENCE
from table.vision.sources.pictures import decode_picture

SILENCE = 5.0
"""Seconds after which a page that says nothing has stopped."""

TRAY = 99
"""The number of the browser that watches the dice tray. Those of the board count from 1."""

_BETWEEN_REPEATS = 0.1
_STILL_FOR = 1.5
"""Seconds for which a page's word that nothing moves is believed."""
_MISSED_FOR = 60.0
"""A phone that joined by itself may leave too, and the screens should not ask for it all night."""


@dataclass
class _Picture:
    """What a page last sent. One that is overtaken before it is read is never decoded."""

    jpeg: bytes
    size: tuple[int, int]
    still: bool
    given: float | None = None
    """When it was last given as a frame."""

    @cached_property
    def image(self) -> Array | None:
        return decode_picture(self.jpeg)


class BrowserCamera:
    """Safe to feed from one thread while another reads it."""

    live = True

    def __init__(self, number: int, spare: bool = False) -> None:
        """A `spare` one is there in case a further phone joins."""
        self.number, self.spare = number, spare
        self.place = number - 1
        """Among all of the table's cameras, from 0."""
        self.playing: TableFile | None = None
        """The table that it is tracking. There is none in the guide."""
        self.of_tray = Framing(text="Starting to watch the dice tray.")
        """What its page is told if it watches the tray. Whoever reads it keeps this up."""
        self.opened = time.monotonic()
        self.closed = False
        self._aim: tuple[TableFile, CameraPose | None] | None = None
        self._picture: _Picture | None = None
        self._heard = -math.inf
        self._arrived = threading.Condition()

    @property
    def description(self) -> str:
        job = "the tray's camera" if self.watches_tray else f"camera {self.place + 1}"
        name, size = f"a browser as {job}", self._size
        return f"{name}: {size[0]} x {size[1]}" if size else name

    @property
    def watches_tray(self) -> bool:
        return self.number == TRAY

    @property
    def sending(self) -> bool:
        return time.monotonic() - self._heard < SILENCE

    @property
    def connected(self) -> bool:
        """Whether more frames will come. A busy phone may give none for some seconds."""
        return self.sending and self._picture is not None and not self._turned

    @property
    def in_use(self) -> bool:
        return not self.spare or time.monotonic() - self._heard < _MISSED_FOR

    @property
    def trouble(self) -> str | None:
        name = f"Camera {self.place + 1}" if self.place else "The camera"
        name = "The tray's camera" if self.watches_tray else name
        if self.sending:
            return f"{name} has been turned; turn the phone back." if self._turned else None
        if self._heard == -math.inf:
            return None if self.spare else f"{name} has not joined; scan its code with a phone."
        mend = "wake the phone, keep its camera page in front, and check its Wi-Fi"
        return f"{name} has stopped; {mend}." if self.in_use else None

    @property
    def wants_picture(self) -> bool:
        """Whether a page's word that nothing has changed is not enough."""
        return self._picture is None

    @property
    def framing(self) -> Framing:
        if self.watches_tray:
            return self.of_tray
        table, pose = self._aim or (None, None)
        return framing(table, pose, self._size, self.place == 0, self._turned)

    def aim(self, table: TableFile, pose: CameraPose | None) -> None:
        """Whoever reads it says where it finds the board, for the page to show."""
        self._aim = table, pose

    def receive(self, jpeg: bytes, size: tuple[int, int], still: bool) -> None:
        """It takes the place of one that has not been read. `still` if nothing moves in it."""
        with self._arrived:
            self._picture, self._heard = _Picture(jpeg, size, still), time.monotonic()
            self._arrived.notify()

    def unchanged(self) -> None:
        self._heard = time.monotonic()

    def forget(self) -> None:
        """Its picture is of no more use."""
        with self._arrived:
            self._picture = None

    def read(self, patience: float | None = None) -> Frame | None:
        wait = PATIENCE if patience is None else patience
        with self._arrived:
            self._arrived.wait_for(lambda: self._until_due() <= 0, min(wait, self._until_due()))
            picture = self._picture
            if picture is None or self._until_due() > 0:
                return None
            picture.given = time.monotonic()
        if picture.image is None:
            self.forget()
            return None
        return Frame(picture.image, picture.given)

    def close(self) -> None:
        self.closed = True
        self.forget()

    @property
    def _size(self) -> tuple[int, int] | None:
        picture = self._picture
        return picture.size if picture else None

    @property
    def _turned(self) -> bool:
        return bool(self.playing and not self.place and is_turned(self.playing, self._size))

    def _until_due(self) -> float:
        """Seconds until there is a frame to give, if no other picture comes."""
        picture, now = self._picture, time.monotonic()
        if picture is None or self._turned:
            return math.inf
        if picture.given is None:
            return 0.0
        at_rest = picture.still and now - self._heard < _STILL_FOR
        return picture.given + _BETWEEN_REPEATS - now if at_rest else math.inf
