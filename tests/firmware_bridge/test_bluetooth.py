"""The real bleak, against a stand-in for BlueZ on a private bus."""

import sys
import tempfile

import pytest

from firmware_bridge.dice import godice, pixels
from tests import needs
from tests.devices.tables import running, table, texts
from tests.firmware_bridge.vectors import message
from tests.wires import until

PIXEL, GODIE, STRANGER = (f"AA:00:00:00:00:0{number}" for number in (1, 2, 3))


@pytest.fixture
def bus(monkeypatch):
    if sys.platform != "linux":
        needs.missing("needs Linux, where bleak talks to BlueZ")
    from tests.firmware_bridge.bluez import private_bus

    # A socket's path has to be short, which pytest's own folders are not.
    with tempfile.TemporaryDirectory() as folder, private_bus(folder) as address:
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", address)
        yield address


def test_dice_connect_roll_blink_and_rejoin(bus):
    from tests.firmware_bridge.bluez import BlueZ

    bluez, throws = BlueZ(bus), []
    made = {pixels.LEGACY_MAKER: bytes.fromhex("1471050350")}
    bluez.add_die(PIXEL, "Lucky", pixels.LEGACY, made, {b"\1": message("pixels-01")})
    bluez.add_die(GODIE, "GoDice_1", godice.GATT, {}, {b"\3": message("godice-20")})
    bluez.add_die(STRANGER, "GoDice_2", godice.GATT, {}, {})
    dice = [{"address": "lucky", "name": "left-d20"}, {"address": GODIE, "side": "blue"}]
    ours = table(die=dice, dice={"listed_only": True})
    with bluez:
        with running(ours, throws, bluetooth=True) as hardware:

            def batteries():
                return {(die.battery, die.signal) for die in hardware.status()[1:] if die.ok}

            until(lambda: batteries() == {(87, -61), (83, -61)})
            hardware.want([(6, "blue")])
            until(lambda: bytes.fromhex("100219190072b20100") in bluez.written)
            bluez.notify(PIXEL, b"\3\2\0", b"\3\1\0", b"\3\3\0", b"\3\1\x10")
            until(lambda: throws)
            bluez.drop(GODIE)
            until(lambda: bluez.written.count(b"\3") == 2)
            bluez.notify(GODIE, b"R", message("godice-04"))
            until(lambda: len(throws) == 2)
            assert (bluez.connected(), bluez.connections) == ({PIXEL, GODIE}, 3)
        until(lambda: not bluez.connected())
    assert [(throw.die, throw.value, throw.side) for throw in throws] == [
        ("left-d20", 17, None),
        ("GoDice_1", 3, "blue"),
    ]


def test_a_computer_with_no_bluetooth_says_so(bus):
    with running(table(), bluetooth=True) as hardware:
        until(lambda: "Bluetooth is not available" in texts(hardware))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "bleak", None)
    with running(table(), bluetooth=True) as hardware:
        until(lambda: "--extra bluetooth" in texts(hardware))
