"""Bluetooth on the hub: it scans, connects to the dice that the host names, and relays them."""

import bluetooth  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from .core import News, Sighting

    Event = tuple[Any, ...]

MOST_DICE = 4
STEP_MS = 4000

# The `bluetooth` module does not export its event numbers.
_SCANNED, _CONNECTED, _DISCONNECTED = 5, 7, 8
_SERVICE, _SERVICES_DONE = 9, 10
_CHARACTERISTIC, _CHARACTERISTICS_DONE = 11, 12
_DESCRIPTOR, _DESCRIPTORS_DONE = 13, 14
_WRITTEN, _NOTIFIED, _MTU_AGREED = 17, 18, 21
_RESULTS = (_SERVICE, _CHARACTERISTIC, _DESCRIPTOR)

_CONNECTABLE, _SCAN_RESPONSE = 0, 4
_NO_ADDRESS = 255
_MOST_SIGHTINGS = 48
_MTU = 128
_SCAN_US = 30_000
_SUBSCRIPTION = 0x2902


class DieConnection:
    """The hub's Bluetooth connection to one die."""

    def __init__(self, kind: str, address: str) -> None:
        self.kind = kind
        self.address = address
        self.connection: int | None = None
        self.outlet: int | None = None
        """The handle to write to, once the die is ready."""


class Radio:
    """The hub's Bluetooth radio, and its connections to dice."""

    def __init__(self) -> None:
        self._events: list[tuple[int, Event]] = []
        self._seen: dict[bytes, list[Any]] = {}
        self._news: list[News] = []
        self._dice: dict[int, DieConnection] = {}
        self._joining: tuple[DieConnection, Generator[int, Event, None]] | None = None
        self._found: list[Event] = []
        self._awaited = self._waited = 0
        self._scanning = False
        self._ble = bluetooth.BLE()
        self._ble.active(True)
        self._ble.config(mtu=_MTU)
        self._ble.irq(self._interrupt)

    def link(self, kind: str, address: str, address_type: int, uuids: list[str]) -> None:
        """Connects one die at a time. The host asks again whenever it sees the die."""
        if self._joining or len(self._dice) >= MOST_DICE or self._die_at(address):
            return
        die = DieConnection(kind, address)
        self._joining = (die, self._join(die, address_type, *map(bluetooth.UUID, uuids)))
        self._advance(None)

    def write(self, address: str, data: bytes) -> None:
        die = self._die_at(address)
        if die and die.outlet is not None:
            _attempt(self._ble.gattc_write, die.connection, die.outlet, data, 0)

    def hang_up(self) -> None:
        self._give_up()
        for connection in list(self._dice):
            _attempt(self._ble.gap_disconnect, connection)
            self._lose(connection)

    def news(self, elapsed: int) -> "list[News]":
        while self._events:
            self._handle(*self._events.pop(0))
        self._waited += elapsed
        if self._joining and self._waited > STEP_MS:
            self._give_up()
        if not self._joining and not self._scanning:
            self._scanning = _attempt(self._ble.gap_scan, 0, _SCAN_US, _SCAN_US, True)
        news, self._news = self._news, []
        return news

    def sightings(self) -> "list[Sighting]":
        seen, self._seen = self._seen, {}
        return [
            (address.hex(":").upper(), address_type, signal, advert + response)
            for address, (address_type, signal, advert, response) in seen.items()
        ]

    def _interrupt(self, event: int, data: "Event") -> None:
        if event == _SCANNED:
            self._note(*data)
        else:
            self._events.append((event, tuple(_copy(part) for part in data or ())))

    def _note(self, address_type: int, address: bytes, form: int, signal: int, data: bytes) -> None:
        address = bytes(address)
        entry = self._seen.get(address)
        if entry and form == _SCAN_RESPONSE:
            entry[3] = bytes(data)
        elif not entry and form == _CONNECTABLE and len(self._seen) < _MOST_SIGHTINGS:
            self._seen[address] = [address_type, signal, bytes(data), b""]

    def _handle(self, event: int, data: "Event") -> None:
        if event == _NOTIFIED:
            die = self._dice.get(data[0])
            if die:
                self._news.append(("data", die.kind, die.address, data[2]))
        elif event == _DISCONNECTED:
            if self._joining and (data[1] == _NO_ADDRESS or data[0] == self._joining[0].connection):
                self._joining = None
            if data[1] != _NO_ADDRESS:
                self._lose(data[0])
        elif event == _CONNECTED:
            if self._joining and data[2].hex(":").upper() == self._joining[0].address:
                self._advance(data)
            else:
                _attempt(self._ble.gap_disconnect, data[0])  # It came after we had given up.
        elif self._joining and data and data[0] == self._joining[0].connection:
            if event in _RESULTS:
                self._found.append(data)
            elif event == self._awaited:
                self._advance(data)

    def _join(
        self, die: DieConnection, address_type: int, service: object, notify: object, write: object
    ) -> "Generator[int, Event, None]":
        """Each step yields the event that ends it."""
        ble = self._ble
        self._scanning = False
        ble.gap_scan(None)
        ble.gap_connect(address_type, bytes.fromhex(die.address.replace(":", "")), STEP_MS // 2)
        die.connection = connection = (yield _CONNECTED)[0]
        self._dice[connection] = die
        # A Pixels die names itself in 108 bytes. Asking fails if the die has asked first.
        if _attempt(ble.gattc_exchange_mtu, connection):
            yield _MTU_AGREED
        self._found = []
        ble.gattc_discover_services(connection)
        yield _SERVICES_DONE
        _, start, end, _ = self._find(service)
        self._found = []
        ble.gattc_discover_characteristics(connection, start, end)
        yield _CHARACTERISTICS_DONE
        inlet, outlet = self._find(notify)[2], self._find(write)[2]
        self._found = []
        ble.gattc_discover_descriptors(connection, inlet, end)
        yield _DESCRIPTORS_DONE
        ble.gattc_write(connection, self._find(bluetooth.UUID(_SUBSCRIPTION))[1], b"\x01\x00", 1)
        if (yield _WRITTEN)[2]:
            raise OSError("the die refused to notify")
        die.outlet = outlet
        self._news.append(("up", die.kind, die.address, b""))

    def _advance(self, data: "Any") -> None:
        try:
            if self._joining:
                self._awaited, self._waited = self._joining[1].send(data), 0
        except StopIteration:
            self._joining = None
        except (OSError, ValueError):
            self._give_up()

    def _find(self, uuid: object) -> "Event":
        for found in self._found:
            if found[-1] == uuid:
                return found
        raise OSError("this is not a die")

    def _give_up(self) -> None:
        if self._joining:
            connection, self._joining = self._joining[0].connection, None
            if connection is None:
                _attempt(self._ble.gap_connect, None)
            else:
                _attempt(self._ble.gap_disconnect, connection)
                self._lose(connection)

    def _lose(self, connection: int) -> None:
        die = self._dice.pop(connection, None)
        if die:
            self._news.append(("down", die.kind, die.address, b""))

    def _die_at(self, address: str) -> DieConnection | None:
        for die in self._dice.values():
            if die.address == address:
                return die
        return None


def _copy(part: "Any") -> object:
    """What an interrupt is handed is overwritten once it returns."""
    if isinstance(part, int):
        return part
    return bluetooth.UUID(part) if isinstance(part, bluetooth.UUID) else bytes(part)


def _attempt(call: "Any", *arguments: object) -> bool:
    """For a call that fails when the radio is busy or the die has just gone."""
    try:
        call(*arguments)
    except OSError:
        return False
    return True
