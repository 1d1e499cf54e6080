"""Reading a Bluetooth advertisement as the hub relays it: fields of length, type and data."""

from collections.abc import Iterator
from uuid import UUID

from firmware_bridge.dice.die import Advert

_LONG_UUIDS = (0x06, 0x07)
_NAMES = (0x08, 0x09)
_SERVICE_DATA, _MAKER_DATA = 0x16, 0xFF


def read_advert(address: str, signal: int, data: bytes) -> Advert:
    name, services, maker_data, service_data = "", [], {}, {}
    for kind, body in _fields(data):
        number = int.from_bytes(body[:2], "little")
        if kind in _NAMES:
            name = body.decode(errors="ignore")
        elif kind in _LONG_UUIDS and len(body) == 16:
            services.append(str(UUID(bytes=body[::-1])))
        elif kind == _MAKER_DATA:
            maker_data[number] = body[2:]
        elif kind == _SERVICE_DATA:
            service_data[f"0000{number:04x}-0000-1000-8000-00805f9b34fb"] = body[2:]
    return Advert(address, signal, name, tuple(services), maker_data, service_data)


def _fields(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data) and (end := at + 1 + data[at]) <= len(data):
        if data[at]:  # A zero is padding.
            yield data[at + 1], data[at + 2 : end]
        at = end
