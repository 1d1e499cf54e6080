"""Pixels dice, in all four generations of their firmware. Numbers are little-endian."""

import struct
from dataclasses import dataclass
from enum import IntEnum

from firmware_bridge.dice.die import Advert, BluetoothDie, Gatt, Rgb, printable, value_of

LEGACY = Gatt(*(f"6e40000{part}-b5a3-f393-e0a9-e50e24dcca9e" for part in (1, 1, 2)))
CURRENT = Gatt(*(f"a6b9000{part}-7a5a-43f2-a962-350c8edc9b5b" for part in (1, 2, 3)))
LEGACY_MAKER, MAKER = 0xFFFF, 0x0D39
DEVICE_INFORMATION = "0000180a-0000-1000-8000-00805f9b34fb"

WHO_ARE_YOU = b"\x01"
ASK_BATTERY = b"\x21"
ASK_SIGNAL = b"\x23\x01\x00\x00"
I_AM_A_DIE, ROLL_STATE, BLINK, BATTERY, SIGNAL = 0x02, 0x03, 0x1D, 0x22, 0x24

SHAPES = (None, "d4", "d6", "d8", "d10", "d00", "d12", "d20", "d6pipped", "d6fudge")
"""By type code."""

# A fudge die's minus, blank and plus make a d3.
SIDES = {"d00": 100, "d6pipped": 6, "d6fudge": 3} | {f"d{n}": n for n in (4, 6, 8, 10, 12, 20)}
_FUDGE = (3, 1, 2, 2, 1, 3)

_SHAPE_BY_LEDS = {6: "d6", 8: "d8", 10: "d10", 12: "d12", 20: "d20", 21: "d6pipped"}
_OLD_FACES = {"d6": (1, 5, 4, 3, 2, 6), "d4": (1, 1, 3, 2, 1, 4)}
_LAST_BUILD_WITH_OLD_FACES = 1_704_150_000
_SECOND_GENERATION = 1_716_382_800
_LEGACY_IDENTITY = struct.Struct("<xBxB4xI2xIBxBB")
_CHUNKS = 6
_CHARGING = 2


class RollState(IntEnum):
    """What a Pixels die says that it is doing."""

    UNKNOWN, ROLLED, HANDLING, ROLLING, CROOKED, ON_FACE = range(6)


@dataclass(frozen=True)
class Identity:
    """What a Pixels die says that it is."""

    id: int
    shape: str
    leds: int
    built: int
    """Its firmware's build time, in Unix seconds."""

    def face(self, index: int) -> int | None:
        """The number printed on a face."""
        if self.built <= _LAST_BUILD_WITH_OLD_FACES and self.shape in _OLD_FACES:
            return _OLD_FACES[self.shape][index] if index < 6 else None
        faces = {
            "d10": range(10),
            "d00": range(0, 100, 10),
            "d6fudge": _FUDGE,
        }.get(self.shape) or range(1, SIDES[self.shape] + 1)
        return faces[index] if index < len(faces) else None


class Pixel(BluetoothDie):
    """One Pixels die."""

    kind = "pixels"

    def __init__(self, address: str) -> None:
        super().__init__(address)
        self.identity: Identity | None = None
        self.state = RollState.UNKNOWN
        self._introduced = False

    @property
    def names(self) -> tuple[str, ...]:
        return (*super().names, f"{self.identity.id:08x}") if self.identity else super().names

    @property
    def sides(self) -> int | None:
        return SIDES[self.identity.shape] if self.identity else None

    @staticmethod
    def recognise(advert: Advert) -> Gatt | None:
        if MAKER in advert.maker_data or CURRENT.service in advert.services:
            return CURRENT
        # Any gadget may have the legacy service or the legacy company id, but only a die has both.
        legacy = len(advert.maker_data.get(LEGACY_MAKER, b"")) == 5
        return LEGACY if legacy and LEGACY.service in advert.services else None

    def spot(self, advert: Advert) -> None:
        super().spot(advert)
        made = advert.maker_data.get(MAKER) or advert.maker_data.get(LEGACY_MAKER, b"")
        served = advert.service_data.get(DEVICE_INFORMATION, b"")
        if len(made) >= 5 and len(served) >= 8:
            pixel, built = struct.unpack_from("<II", served)
            self._identify(pixel, made[1] >> 4, made[0], built)
            self.battery, self.charging = min(100, made[4] & 0x7F), made[4] > 0x7F

    def hear(self, message: bytes) -> int | None:
        try:
            if message[0] == ROLL_STATE:
                return self._roll(RollState(message[1]), message[2])
            if message[0] == I_AM_A_DIE:
                self._introduce(message)
            elif message[0] == BATTERY:
                self._charge(message[1], message[2])
            elif message[0] == SIGNAL:
                (self.signal,) = struct.unpack("<xb", message)
        except (IndexError, ValueError, struct.error):
            pass  # Cut short or damaged, so it says nothing.
        return None

    def lose_track(self) -> None:
        self.state, self._introduced = RollState.UNKNOWN, False

    def questions(self) -> list[bytes]:
        return [ASK_BATTERY if self._introduced else WHO_ARE_YOU, ASK_SIGNAL]

    def blink(self, colour: Rgb, count: int = 2, milliseconds: int = 1000) -> bytes:
        # The last byte is a loop count, but early firmware reads a 1 there as "for ever".
        loops = not self.identity or self.identity.built >= _SECOND_GENERATION
        rgb, every_face, fade = int.from_bytes(colour), 0xFFFF_FFFF, 0
        return struct.pack("<BBHIIBB", BLINK, count, milliseconds, rgb, every_face, fade, loops)

    def _roll(self, state: RollState, index: int) -> int | None:
        """Only coming to rest straight from rolling counts: a nudge rests after handling."""
        die = self.identity
        if die and state == RollState.CROOKED and die.leds == 6 and die.built < _SECOND_GENERATION:
            state = RollState.ROLLED  # These call themselves crooked when they lie flat.
        thrown = self.state == RollState.ROLLING and state == RollState.ROLLED
        self.state, self.cocked = state, state == RollState.CROOKED
        face = die.face(index) if die and thrown else None
        return value_of(face, SIDES[die.shape]) if die and face is not None else None

    def _introduce(self, message: bytes) -> None:
        name = b""
        if len(message) == _LEGACY_IDENTITY.size:
            leds, shape, pixel, built, state, battery, power = _LEGACY_IDENTITY.unpack(message)
        else:
            version, die, _, name, _, status = _chunks(message)
            (built,) = struct.unpack_from("<2xI", version)
            pixel, shape, leds = struct.unpack_from("<IxBB", die)
            battery, power, state = struct.unpack_from("<BBB", status)
        self.state = RollState(state)
        self.name = printable(name.partition(b"\0")[0].decode(errors="ignore")) or self.name
        self._identify(pixel, shape, leds, built)
        self._charge(battery, power)
        self._introduced = True

    def _identify(self, pixel: int, code: int, leds: int, built: int) -> None:
        shape = (SHAPES[code] or _SHAPE_BY_LEDS.get(leds)) if code < len(SHAPES) else None
        self.identity = Identity(pixel, shape, leds, built) if shape else None

    def _charge(self, percent: int, state: int) -> None:
        self.battery, self.charging = min(100, percent), state == _CHARGING


def _chunks(message: bytes) -> list[bytes]:
    """Each chunk begins with its own size, which later firmware may increase."""
    chunks, at = [], 1
    for _ in range(_CHUNKS):
        end = at + message[at]
        if not at < end <= len(message):
            raise ValueError("a chunk runs past the message")
        chunks.append(message[at + 1 : end])
        at = end
    return chunks
