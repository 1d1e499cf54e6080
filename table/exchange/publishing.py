"""A table's side of a hall: its spectator's view and its rulings, published to a broker."""

import contextlib
import json
import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from paho.mqtt.client import MQTT_ERR_QUEUE_SIZE, MQTTMessage, MQTTMessageInfo
from paho.mqtt.packettypes import PacketTypes

from table.board.errors import BadInput
from table.board.reading import read_bytes
from table.exchange.backgrounds import background_from
from table.exchange.broker import KEPT_SECONDS, LARGEST_MESSAGE, Broker, Line, kept
from table.exchange.bulletin import bulletin_of
from table.exchange.following import Follower
from table.game.live import LiveTable
from table.game.view import View

log = logging.getLogger(__name__)

ONLINE, OFFLINE = b"online", b"offline"
PICTURE_SIDE = 1280

_LARGEST_PICTURE_FILE = 50_000_000
_RULINGS_AT_A_TIME = 50
_RENEWAL_SECONDS = KEPT_SECONDS / 12


class Publisher(Follower):
    """While the broker is away or slow nothing piles up: the journal is the queue."""

    pause = 0.2

    def __init__(
        self, live: LiveTable, broker: Broker, name: str, say: Callable[[str], None]
    ) -> None:
        super().__init__(live)
        self._topic = partial(broker.topic, name)
        self._line = Line(broker, say, self._start_afresh, self._heard)
        will = kept(PacketTypes.WILLMESSAGE)
        self._line.client.will_set(self._topic("status"), OFFLINE, 1, True, will)
        self._ruled = live.view().number
        self._greeted_at: float | None = None
        self._view: View | None = None
        self._state = b""
        self._picture: Path | None = None
        self._unsent: MQTTMessageInfo | None = None
        self._line.open()

    def tell(self) -> None:
        if not self._line.up:
            return
        if self._greeted_at is None or time.monotonic() - self._greeted_at > _RENEWAL_SECONDS:
            self._greet()
        elif self._is_behind():
            self.changed.set()
            return
        elif self.live.background() != self._picture:
            self._send_picture()
        view = self.live.view()
        if view is not self._view and (state := bulletin_of(view)) != self._state:
            self._state = state
            self._unsent = self._retain("state", state, qos=0)
        self._view = view
        self._send_rulings()

    def take_leave(self) -> None:
        """The state stays, so that the hall can still show how the game ended."""
        try:
            if self._line.up:
                self._unsent = None
                self.tell()
                goodbye = self._retain("status", OFFLINE)
                with contextlib.suppress(RuntimeError, ValueError):
                    goodbye.wait_for_publish(1.0)
        finally:
            self._line.close()

    def _start_afresh(self) -> None:
        """A broker that has restarted may have forgotten everything."""
        self._greeted_at = None
        self.changed.set()

    def _heard(self, message: MQTTMessage) -> None:
        """The will of an earlier line can be read out after this one has said that it is here."""
        if message.payload == OFFLINE and not message.retain:
            self._start_afresh()

    def _greet(self) -> None:
        self._greeted_at, self._view, self._state = time.monotonic(), None, b""
        self._line.client.subscribe(self._topic("status"))
        self._send_picture()
        self._retain("status", ONLINE)

    def _is_behind(self) -> bool:
        last = self._unsent
        return last is not None and not last.rc and not last.is_published()

    def _send_picture(self) -> None:
        """The map, and never what the camera sees. With none, it clears an earlier game's."""
        self._picture, data = self.live.background(), b""
        try:
            if self._picture:
                whole = read_bytes(self._picture, _LARGEST_PICTURE_FILE)
                data = background_from(whole, PICTURE_SIDE, largest=0).data
        except BadInput as error:
            log.warning("The hall gets no picture of the map: %s", error)
        self._retain("picture", data if len(data) <= LARGEST_MESSAGE else b"", qos=0)

    def _send_rulings(self) -> None:
        rulings = self.live.log(None, self._ruled, _RULINGS_AT_A_TIME)
        for ruling in rulings:
            sent = self._line.client.publish(self._topic("ruling"), json.dumps(ruling), qos=1)
            if sent.rc == MQTT_ERR_QUEUE_SIZE:
                break
            self._ruled = ruling["number"]
        if rulings:
            self.changed.set()

    def _retain(self, subject: str, payload: bytes, qos: int = 1) -> MQTTMessageInfo:
        return self._line.client.publish(self._topic(subject), payload, qos, True, kept())
