"""The hall: the latest state of every table. Anybody may have sent it, so none is trusted."""

import json
import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, unquote

from paho.mqtt.client import MQTTMessage
from pydantic import ValidationError

from table.exchange.mqtt.broker import LARGEST_MESSAGE, Broker, BrokerConnection, is_table_name
from table.exchange.mqtt.messages import HallState
from table.exchange.mqtt.publisher import ONLINE, PICTURE_SIDE
from table.vision.sources.headers import picture_size

MOST_TABLES = 200

_SUBJECTS = ("status", "state", "picture")


@dataclass
class _Table:
    """The latest messages from one table."""

    online: bool = False
    unread: bytes | None = None
    """Only the newest state is ever parsed, however fast they come."""
    view: str | None = None
    picture: bytes = b""
    told: str | None = None


class Hall:
    """Subscribes to every table on a broker. A context manager, safe to call from any thread."""

    def __init__(self, broker: Broker, say: Callable[[str], None]) -> None:
        self._broker, self._say = broker, say
        self._tables: dict[str, _Table] = {}
        self._lock, self._reading = threading.Lock(), threading.Lock()
        self._warned: set[str] = set()
        self._connection = BrokerConnection(broker, say, self._connection_changed, self._on_message)

    def __enter__(self) -> Self:
        self._connection.open()
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    @property
    def trouble(self) -> str | None:
        return None if self._connection.up else self._connection.news

    def tables(self) -> dict[str, str]:
        """JSON for each table that has a state: the very same string until the table changes."""
        with self._reading:
            self._read_states()
        with self._lock:
            return {name: _told(table) for name, table in self._tables.items() if table.view}

    def picture(self, name: str) -> bytes | None:
        table = self._tables.get(name)
        return table.picture if table else None

    def _read_states(self) -> None:
        with self._lock:
            unread = [(table, table.unread) for table in self._tables.values() if table.unread]
            for table, _ in unread:
                table.unread = None
        for table, state in unread:
            try:
                view = HallState.model_validate_json(state).model_dump_json()
            except ValidationError:
                self._warn("A state that cannot be read was ignored.")
                continue
            if len(view) > 2 * LARGEST_MESSAGE:
                continue
            with self._lock:
                table.view, table.told = view, None

    def _connection_changed(self) -> None:
        """Each table is away until it is heard of again."""
        with self._lock:
            for table in self._tables.values():
                table.online, table.told = False, None
        if self._connection.up:
            self._connection.client.subscribe(
                [(f"{self._broker.every_table}/{s}", 0) for s in _SUBJECTS]
            )

    def _on_message(self, message: MQTTMessage) -> None:
        *_, level, subject = message.topic.split("/")
        name, payload = unquote(level), bytes(message.payload)
        # One table has one spelling, and a name that can be shown.
        if not is_table_name(name) or quote(name, safe="") != level:
            self._warn("A table whose name is not properly encoded was ignored.")
        elif len(payload) > LARGEST_MESSAGE:
            self._warn(f"A message of over {LARGEST_MESSAGE / 1e6:g} MB was ignored.")
        elif not self._take(name, subject, payload):
            self._warn(f"The hall is full at {MOST_TABLES} tables; the rest are ignored.")

    def _take(self, name: str, subject: str, payload: bytes) -> bool:
        with self._lock:
            if not payload and (subject == "state" or name not in self._tables):
                self._tables.pop(name, None)
                return True
            if name not in self._tables and not self._make_room():
                return False
            table = self._tables.setdefault(name, _Table())
            if subject == "state":
                table.unread = payload
            elif subject == "status":
                table.online, table.told = payload == ONLINE, None
            elif subject == "picture":
                table.picture, table.told = payload if _is_small_jpeg(payload) else b"", None
        return True

    def _make_room(self) -> bool:
        if len(self._tables) >= MOST_TABLES:
            gone = next((name for name, table in self._tables.items() if not table.online), "")
            self._tables.pop(gone, None)
        return len(self._tables) < MOST_TABLES

    def _warn(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self._say(warning)


def _told(table: _Table) -> str:
    if table.told is None:
        picture = zlib.crc32(table.picture) if table.picture else None
        head = json.dumps({"online": table.online, "picture": picture})
        table.told = f'{head[:-1]}, "view": {table.view}}}'
    return table.told


def _is_small_jpeg(data: bytes) -> bool:
    size = picture_size(data) if data.startswith(b"\xff\xd8") else None
    return size is not None and max(size) <= PICTURE_SIDE
