"""A game with the real firmware's dice and three kinds of light, as its players meet them."""

import signal
import socket

import pytest

from tests.firmware_bridge.emulated import PIXEL, EmulatedHub
from tests.game.harness import SKIRMISH
from tests.serving import Serving, wait_for
from tests.wires import PATIENCE, Pty, until

DIE = "AA:00:00:00:00:01"
RING = 'rings = [{ model = "archer", count = 4, diameter = 80 }]'
DARK = ["000000"] * 4


def throw(hub, *faces):
    hub.air("notify", DIE, *(f"030{state}0{face - 1}" for face in faces for state in (3, 1)))


@pytest.mark.parametrize("stop", ["SIGINT", "SIGHUP"])
def test_an_evening(tmp_path, stop):
    with (
        Pty(tmp_path, "hub") as usb,
        Pty(tmp_path, "strip") as strip,
        EmulatedHub(usb, tmp_path) as hub,
        socket.socket(type=socket.SOCK_DGRAM) as wled,
    ):
        wled.bind(("127.0.0.1", 0))
        wled.settimeout(PATIENCE)
        ways = {
            "hub": f"port = '{usb.name}'",
            "adalight": f"port = '{strip.name}'",
            "ddp": f"address = '127.0.0.1:{wled.getsockname()[1]}'",
        }
        lights = "".join(f"[[light]]\ndriver = '{d}'\n{way}\n{RING}\n" for d, way in ways.items())
        (table := tmp_path / "table.toml").write_text(SKIRMISH + lights, "utf-8")
        hub.air("appear", DIE, PIXEL)
        with Serving("play", table, "--no-camera") as game:
            if stop == "SIGINT":
                roll_dice(game, hub)
                unplug(game, strip)
            until(lambda: hub.did("leds") and hub.did("leds")[-1][1] != "".join(DARK))
            until(lambda: strip.frames() and strip.frames()[-1] != DARK)
            until(lambda: any(wled.recv(99)[10:]))
            game.process.send_signal(getattr(signal, stop))
            game.process.wait(PATIENCE)
        assert strip.frames()[-1] == DARK
        until(lambda: not any(wled.recv(99)[10:]))
        until(lambda: hub.did("leds")[-1][1] == "".join(DARK))


def device(game, name):
    return next((d for d in game.get("state")["devices"] if d["name"] == name), {})


def roll_dice(game, hub):
    def blinks():
        return [order for order in hub.did("written") if order.startswith("1d")]

    wait_for(lambda: device(game, "Red Six").get("ok"))
    assert (device(game, "Red Six")["battery"], device(game, "Red Six")["signal"]) == (64, -58)
    throw(hub, 2)
    [unasked] = wait_for(lambda: game.get("state")["rulings"])
    assert "decides nothing" in unasked["text"]
    assert not blinks()
    game.do("cast", model="mage", spell="blast", cell=[8, 2])
    until(blinks)
    throw(hub, 6, 6, 5)
    [cast] = wait_for(lambda: game.get("log", after=unasked["number"]))
    assert [roll["face"] for roll in cast["rolls"]] == [6, 6, 5]


def unplug(game, strip):
    strip.unplug()
    wait_for(lambda: "plug" in device(game, strip.name)["text"])
    assert game.do("move", model="mage", cell=[3, 2])["ok"]
    strip.heard = b""
    strip.plug()
    wait_for(lambda: device(game, strip.name)["ok"])
