"""Enough of BlueZ for the real bleak, on a private bus."""

import asyncio
import contextlib
import subprocess
import threading

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from tests import needs
from tests.wires import PATIENCE

ADAPTER = "/org/bluez/hci0"


@contextlib.contextmanager
def private_bus(folder):
    program = needs.program("dbus-daemon")
    command = [program, "--session", "--nofork", "--print-address", f"--address=unix:dir={folder}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            yield daemon.stdout.readline().strip()
        finally:
            daemon.kill()


def _variants(**properties):
    kinds = {str: "s", bool: "b", list: "as", bytes: "ay"}
    return {
        name: value if isinstance(value, Variant) else Variant(kinds[type(value)], value)
        for name, value in properties.items()
    }


class BlueZ:
    def __init__(self, address):
        self.written = []
        self.connections = 0
        self._address = address
        self._answers = {}
        self._objects = {}
        self._scanning = False
        self._add(ADAPTER, "Adapter1", Address="00:00:00:00:00:01", Powered=True, Roles=["central"])

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._loop.run_until_complete(self._connect())
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._bus.disconnect)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(PATIENCE)
        self._loop.close()

    def add_die(self, address, name, gatt, maker_data, answers):
        path = self._path(address)
        made = {maker: Variant("ay", data) for maker, data in maker_data.items()}
        self._add(
            path,
            "Device1",
            Address=address,
            Name=name,
            Alias=name,
            Adapter=Variant("o", ADAPTER),
            UUIDs=[gatt.service],
            ManufacturerData=Variant("a{qv}", made),
            Connected=False,
            ServicesResolved=False,
            Paired=False,
        )
        service = f"{path}/service000a"
        self._add(service, "GattService1", UUID=gatt.service, Device=Variant("o", path))
        for part, uuid, flag in (
            ("char000b", gatt.notify, "notify"),
            ("char000d", gatt.write, "write-without-response"),
        ):
            self._add(
                f"{service}/{part}",
                "GattCharacteristic1",
                UUID=uuid,
                Service=Variant("o", service),
                Flags=[flag],
                Value=b"",
                Notifying=False,
            )
        self._answers[f"{service}/char000d"] = (address, answers)

    def notify(self, address, *messages):
        for message in messages:
            self._loop.call_soon_threadsafe(self._notify, address, message)

    def drop(self, address):
        self._loop.call_soon_threadsafe(self._link, self._path(address), False)

    def connected(self):
        devices = self._all("Device1").values()
        return {device["Address"].value for device in devices if device["Connected"].value}

    async def _connect(self):
        self._bus = await MessageBus(self._address).connect()
        self._bus.add_message_handler(self._answer)
        await self._bus.request_name("org.bluez")
        self._advertise()

    def _answer(self, call):
        if call.message_type != MessageType.METHOD_CALL:
            return None
        match call.member:
            case "GetManagedObjects":
                return Message.new_method_return(call, "a{oa{sa{sv}}}", [self._objects])
            case "StartDiscovery" | "StopDiscovery":
                self._scanning = call.member == "StartDiscovery"
            case "Connect" if self._scanning:
                return Message.new_error(call, "org.bluez.Error.InProgress", "In Progress")
            case "Connect" | "Disconnect":
                self._link(call.path, call.member == "Connect")
            case "StartNotify":
                self._change(call.path, Notifying=True)
            case "WriteValue":
                address, answers = self._answers[call.path]
                self.written.append(order := bytes(call.body[0]))
                if order in answers:
                    self._notify(address, answers[order])
        return Message.new_method_return(call)

    def _advertise(self):
        for path, device in self._all("Device1").items():
            if self._scanning and not device["Connected"].value:
                self._change(path, RSSI=Variant("n", -61))
        self._loop.call_later(0.05, self._advertise)

    def _link(self, path, on):
        self.connections += on
        self._change(f"{path}/service000a/char000b", Notifying=False)
        self._change(path, Connected=on, ServicesResolved=on)

    def _notify(self, address, message):
        path = f"{self._path(address)}/service000a/char000b"
        if self._all("GattCharacteristic1")[path]["Notifying"].value:
            self._change(path, Value=message)

    def _change(self, path, **properties):
        ((interface, held),) = self._objects[path].items()
        held.update(changed := _variants(**properties))
        signal = ("org.freedesktop.DBus.Properties", "PropertiesChanged", "sa{sv}as")
        self._bus.send(Message.new_signal(path, *signal, [interface, changed, []]))

    def _add(self, path, interface, **properties):
        self._objects[path] = {f"org.bluez.{interface}": _variants(**properties)}

    def _all(self, interface):
        name = f"org.bluez.{interface}"
        return {path: held[name] for path, held in self._objects.items() if name in held}

    def _path(self, address):
        return f"{ADAPTER}/dev_{address.replace(':', '_')}"
