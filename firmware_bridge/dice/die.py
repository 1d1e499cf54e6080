"""What every make of Bluetooth die has in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, TypeAlias

Rgb: TypeAlias = tuple[int, int, int]


class Gatt(NamedTuple):
    """The UUIDs through which a die talks."""

    service: str
    notify: str
    write: str


@dataclass(frozen=True)
class Advert:
    """A Bluetooth advertisement."""

    address: str
    signal: int | None = None
    name: str = ""
    services: tuple[str, ...] = ()
    maker_data: Mapping[int, bytes] = field(default_factory=dict)
    service_data: Mapping[str, bytes] = field(default_factory=dict)


class BluetoothDie(ABC):
    """One die's side of its maker's protocol. Each make of die has a subclass."""

    kind: ClassVar[str]

    def __init__(self, address: str) -> None:
        self.address = address
        self.name = ""
        self.battery: int | None = None
        self.signal: int | None = None
        self.charging = False
        self.cocked = False

    @property
    def names(self) -> tuple[str, ...]:
        """All that it goes by, the friendliest first."""
        return (self.name, self.address) if self.name else (self.address,)

    @property
    @abstractmethod
    def sides(self) -> int | None:
        """None until it has said what it is."""

    @staticmethod
    @abstractmethod
    def recognise(advert: Advert) -> Gatt | None:
        """How to talk to the advertiser, if it is a die of this make."""

    def spot(self, advert: Advert) -> None:
        self.name = self.name or printable(advert.name)
        self.signal = advert.signal

    @abstractmethod
    def hear(self, message: bytes) -> int | None:
        """The value, from 1 to `sides`, if this message ends a throw that counts."""

    @abstractmethod
    def lose_track(self) -> None:
        """Some of its messages were missed."""

    @abstractmethod
    def questions(self) -> list[bytes]:
        """What to ask it now and then."""

    @abstractmethod
    def blink(self, colour: Rgb) -> bytes: ...


def printable(name: str) -> str:
    return "".join(filter(str.isprintable, name)).strip()


def value_of(face: int, sides: int) -> int:
    """A d10's 0 is ten, and a tens die's 00 is a hundred."""
    return face or sides
