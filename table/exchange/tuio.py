"""TUIO 1.1: the pieces as `/tuio/2Dobj` objects, in OSC bundles over UDP."""

import logging
import math
import socket
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg

from table.board.errors import BadInput
from table.board.fields import Point
from table.board.hardware import split_address
from table.board.sightings import Look, TerrainSighting
from table.board.table_file import TableFile
from table.exchange.subscriber import TableSubscriber
from table.game.live_table import LiveTable
from table.game.views.view import GameView, TerrainView

log = logging.getLogger(__name__)

PORT = 3333
FIRST_MODEL, FIRST_TERRAIN = 10_000, 20_000
"""The class ids of pieces with no marker, which are beyond any dictionary's."""

_PROFILE = "/tuio/2Dobj"
_PACKET = 1472
"""What one Ethernet frame carries."""
_FEWEST_IN_A_BUNDLE = 8
_REPEAT_SECONDS = 0.9
_REPEATED = -1


@dataclass(frozen=True)
class TuioObject:
    """A piece in TUIO's terms: 0 to 1 from the far left corner, and radians clockwise."""

    class_id: int
    x: float
    y: float
    angle: float


class TuioMapper:
    """Turns one table's pieces into TUIO objects."""

    def __init__(self, table: TableFile) -> None:
        self._size = table.board.size
        self._models = {
            model.id: model.marker.id if model.marker else FIRST_MODEL + index
            for index, model in enumerate(table.model)
        }
        self._terrain = {
            piece.id: piece.marker.id if piece.marker else FIRST_TERRAIN + index
            for index, piece in enumerate(table.terrain)
            if not piece.drawn
        }

    def seen_in(self, look: Look) -> list[TuioObject]:
        models = [self._thing(self._models[m.id], m.at, m.angle or 0.0) for m in look.models]
        return models + self._scenery(look.terrain)

    def shown_in(self, view: GameView) -> list[TuioObject]:
        """A model that the game has brought in is numbered after those of the file."""
        models = [
            self._thing(self._models.get(model.id, FIRST_MODEL + index), model.at, model.angle)
            for index, model in enumerate(view.models)
            if model.on_table and model.at
        ]
        return models + self._scenery(view.terrain)

    def _scenery(self, pieces: Iterable[TerrainSighting | TerrainView]) -> list[TuioObject]:
        real = (piece for piece in pieces if piece.id in self._terrain)
        return [self._thing(self._terrain[piece.id], piece.at, piece.angle) for piece in real]

    def _thing(self, class_id: int, at: Point, angle: float) -> TuioObject:
        x, y = (
            min(max(along / side, 0.0), 1.0) for along, side in zip(at, self._size, strict=True)
        )
        return TuioObject(class_id, x, 1 - y, math.radians(-angle % 360))


def find_client(address: str) -> tuple[str, int]:
    """`host`, `host:port` or a bare port."""
    try:
        return split_address(f"127.0.0.1:{address}" if address.isdecimal() else address, PORT)
    except ValueError:
        raise BadInput(f"--tuio: give a host and port, such as localhost:{PORT}") from None


class TuioSender:
    """Sends TUIO bundles. Pieces are reported once they have settled, so every speed is 0."""

    def __init__(self, client: tuple[str, int]) -> None:
        self._client = client
        self._socket: socket.socket | None = None
        self._address: tuple[object, ...] = ()
        self._source = ""
        self._sessions: dict[int, int] = {}
        self._session_ids, self._frames = count(), count(1)
        self._last: Sequence[TuioObject] | None = None
        self._sent_at = 0.0
        self._failing = False

    def send(self, things: Sequence[TuioObject]) -> None:
        """Unchanged things are sent again each second, for a lost packet or a late client."""
        repeated = things == self._last
        if repeated and time.monotonic() - self._sent_at < _REPEAT_SECONDS:
            return
        self._last, self._sent_at = things, time.monotonic()
        old = self._sessions
        ids = (thing.class_id for thing in things)
        self._sessions = {key: old[key] if key in old else next(self._session_ids) for key in ids}
        try:
            link, address = self._link()
            for bundle in self._bundles(things, _REPEATED if repeated else next(self._frames)):
                link.sendto(bundle, address)
            self._failing = False
        except (OSError, UnicodeError) as error:
            if not self._failing:
                log.warning("TUIO cannot be sent to %s: %s", self._client[0], error)
            self._failing = True

    def close(self) -> None:
        """Clients are told that everything has gone."""
        if self._socket:
            self.send([])
            self._socket.close()

    def _link(self) -> tuple[socket.socket, tuple[object, ...]]:
        if self._socket is None:
            found = socket.getaddrinfo(*self._client, type=socket.SOCK_DGRAM)
            # Most clients listen on IPv4 alone, even at "localhost".
            family, *_, self._address = min(found, key=lambda one: one[0] != socket.AF_INET)
            # The socket that sends is not connected, or a client's absence would raise errors.
            with socket.socket(family, socket.SOCK_DGRAM) as probe:
                probe.connect(self._address)
                self._source = f"smart-table@{probe.getsockname()[0]}"
            self._socket = socket.socket(family, socket.SOCK_DGRAM)
        return self._socket, self._address

    def _bundles(self, things: Sequence[TuioObject], frame: int) -> Iterator[bytes]:
        """Each is whole by itself: source, alive, some of the sets, and fseq."""
        head = [_message("source", self._source), _message("alive", *self._sessions.values())]
        tail = _message("fseq", frame)
        sets = [
            _message("set", self._sessions[t.class_id], t.class_id, t.x, t.y, t.angle, *[0.0] * 5)
            for t in things
        ]
        room = _PACKET - len(_bundle([*head, tail]))
        each = max(room // (sets[0].size + 4), _FEWEST_IN_A_BUNDLE) if sets else 1
        for start in range(0, len(sets) or 1, each):
            yield _bundle([*head, *sets[start : start + each], tail])


class TuioPublisher(TableSubscriber):
    """Sends a live table's pieces to a TUIO client, where the rules have them."""

    pause = 0.03

    def __init__(self, live: LiveTable, client: tuple[str, int]) -> None:
        super().__init__(live)
        self._sender = TuioSender(client)

    def send_update(self) -> None:
        self._sender.send(TuioMapper(self.live.table).shown_in(self.live.view(offers=False)))

    def finish(self) -> None:
        self._sender.close()


def _message(*arguments: str | int | float) -> OscMessage:
    return build_msg(_PROFILE, list(arguments))


def _bundle(messages: Iterable[OscMessage]) -> bytes:
    builder = OscBundleBuilder(IMMEDIATELY)
    for message in messages:
        builder.add_content(message)
    return builder.build().dgram
