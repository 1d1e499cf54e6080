"""Dice through the computer's own Bluetooth, with bleak, which is an optional extra."""

import asyncio
import contextlib
import logging
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from firmware_bridge.device import Device
from firmware_bridge.dice.capture import Message
from firmware_bridge.dice.die import Advert, Gatt
from firmware_bridge.dice.registry import DiceRegistry

if TYPE_CHECKING:
    from bleak import BleakClient, BleakScanner
    from bleak.backends.device import BLEDevice
    from bleak.backends.scanner import AdvertisementData

NO_BLEAK = (
    "Bluetooth dice need an extra package; "
    "run `uv sync --no-dev --extra bluetooth`, or `pip install bleak`, "
    "and start again"
)

_LOOK_EVERY = 0.05
_RESCAN_EVERY = 10.0
_TRY_AGAIN_AFTER = 3.0
_PATIENCE = 10.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Advertiser:
    """A die that is advertising, and can be connected to."""

    device: "BLEDevice"
    kind: str
    gatt: Gatt


class Bluetooth(Device):
    """Finds dice with the computer's own radio, connects to them, and relays their messages."""

    def __init__(self, registry: DiceRegistry) -> None:
        super().__init__("Bluetooth")
        self._registry = registry
        self._advertisers: dict[str, _Advertiser] = {}
        self._linked: dict[str, tuple[BleakClient, Gatt]] = {}
        self._failed_at: dict[str, float] = {}

    def _keep_running(self) -> None:
        # bleak wants one event loop for all its life.
        with asyncio.Runner() as self._runner:
            super()._keep_running()

    def _run(self) -> None:
        try:
            from bleak import BleakScanner
            from bleak.exc import BleakError
        except ImportError:
            self._fault = NO_BLEAK
            self._stopping.wait()
            return
        self._errors = (BleakError, OSError, EOFError)
        try:
            self._runner.run(self._serve(BleakScanner))
        except self._errors as error:
            reason = error.args[0] if isinstance(error, BleakError) and error.args else error
            self._fault = (
                f"Bluetooth is not available ({reason}); turn it on, and let this program use it"
            )
            self._stopping.wait(_TRY_AGAIN_AFTER)

    async def _serve(self, scanner: "type[BleakScanner]") -> None:
        try:
            while not self._stopping.is_set():
                # BlueZ refuses to connect while it scans or connects, so these take turns.
                async with scanner(self._spot):
                    self._fault = None
                    await self._tend(until=time.monotonic() + _RESCAN_EVERY)
                while self._advertisers and not self._stopping.is_set():
                    await self._link(self._advertisers.popitem()[1])
        finally:
            for client, _ in list(self._linked.values()):
                await self._hang_up(client)

    async def _tend(self, until: float) -> None:
        while time.monotonic() < until and not self._advertisers and not self._stopping.is_set():
            for address, order in self._registry.orders(self, time.monotonic()):
                with contextlib.suppress(KeyError, *self._errors):  # The die has just gone.
                    client, gatt = self._linked[address]
                    write = client.write_gatt_char(gatt.write, order, response=False)
                    await asyncio.wait_for(write, _PATIENCE)
            await asyncio.sleep(_LOOK_EVERY)

    def _spot(self, device: "BLEDevice", data: "AdvertisementData") -> None:
        address, name = device.address, data.local_name or device.name or ""
        services = tuple(data.service_uuids)
        die = self._registry.spot(
            Advert(address, data.rssi, name, services, data.manufacturer_data, data.service_data)
        )
        now = time.monotonic()
        self._failed_at = {k: at for k, at in self._failed_at.items() if now < at + _PATIENCE}
        if die and address not in self._linked and address not in self._failed_at:
            self._advertisers[address] = _Advertiser(device, *die)

    async def _link(self, advertiser: _Advertiser) -> None:
        from bleak import BleakClient

        address = advertiser.device.address

        def hear(_: object, data: bytearray) -> None:
            self._registry.hear(Message(advertiser.kind, address, bytes(data)), self)

        client = BleakClient(advertiser.device, self._forget, timeout=_PATIENCE)
        try:
            await client.connect()
            self._linked[address] = (client, advertiser.gatt)
            await asyncio.wait_for(client.start_notify(advertiser.gatt.notify, hear), _PATIENCE)
        except self._errors as error:
            log.info("the die at %s did not connect: %r", address, error)
            self._failed_at[address] = time.monotonic()
            await self._hang_up(client)
        else:
            self._registry.join(advertiser.kind, address, self)

    async def _hang_up(self, client: "BleakClient") -> None:
        with contextlib.suppress(*self._errors):
            await asyncio.wait_for(client.disconnect(), _PATIENCE)
        self._forget(client)

    def _forget(self, client: "BleakClient") -> None:
        for address, (linked, _) in list(self._linked.items()):
            if linked is client:
                del self._linked[address]
                self._registry.part(self, address)
