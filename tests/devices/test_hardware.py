import socket
import threading

from table.devices.hardware import Hardware, Throw
from tests.devices.tables import RING, all_well, glow, running, table, texts
from tests.wires import PATIENCE, until

DARK = ["000000"] * 4


def adalight(pty, **keys):
    return {"driver": "adalight", "port": pty.name, "rings": [RING], **keys}


def lit(frame):
    return [colour != "000000" for colour in frame]


def test_dice_and_lights_share_one_port(pty):
    throws = []
    dice = [{"address": "RED-1", "side": "red"}]
    with running(table(light=[adalight(pty)], die=dice), throws, dice_ports=[pty.name]) as hardware:
        hardware.show([glow("zone", (150, 100), 80, "red")], {})
        until(lambda: [True, False, False, False] in map(lit, pty.frames()))
        pty.write(b"Ada\r\nd6 4 red-1\r\nd6 9\nd2")
        pty.write(b"0 17\n")
        until(lambda: len(throws) == 2)
    assert throws == [
        Throw(die="red-1", sides=6, value=4, side="red"),
        Throw(die=pty.name, sides=20, value=17),
    ]
    until(lambda: pty.frames()[-1] == DARK)


def test_an_unplugged_device_is_reported_and_rejoins(pty):
    throws = []
    with running(table(light=[adalight(pty)]), throws) as hardware:
        hardware.show([glow("area")], {})
        until(pty.frames)
        pty.write(b"d6 3\nd20 1")
        until(lambda: throws)
        pty.unplug()
        until(lambda: "plug" in texts(hardware))
        pty.heard = b""
        pty.plug()
        assert all(lit(until(pty.frames)[0]))
        assert pty.heard.startswith(bytes(3 * 4 + 3))
        pty.write(b"7\nd6 5\n")
        until(lambda: len(throws) == 2 and all_well(hardware))
    assert [throw.value for throw in throws] == [3, 5]


def test_a_device_that_stops_reading_is_reported_and_still_heard(pty):
    throws = []
    light = adalight(pty, count=8000, baud=12_000_000)
    with running(table(light=[light]), throws) as hardware:
        until(lambda: "stopped reading" in texts(hardware))
        hardware.show([glow("area")], {})
        pty.write(b"d6 2\n")
        until(lambda: throws)
        until(lambda: any(any(lit(frame)) for frame in pty.frames()) and all_well(hardware))
        reading = threading.Thread(target=until, args=[lambda: not any(lit(pty.frames()[-1]))])
        reading.start()
    reading.join()


def test_a_port_in_use_says_so(pty):
    with running(table(), dice_ports=[pty.name]) as first:
        until(lambda: all_well(first))
        with running(table(), dice_ports=[pty.name]) as second:
            until(lambda: "another program" in texts(second))


def test_a_caller_that_raises_does_not_stop_the_dice(pty):
    throws, changed = [], threading.Event()

    def take(throw):
        throws.append(throw)
        raise RuntimeError

    with Hardware(table(), on_throw=take, on_change=changed.set, dice_ports=[pty.name]) as hardware:
        until(lambda: all_well(hardware) and changed.is_set())
        pty.write(b"d6 6\nd6 6\n")
        until(lambda: len(throws) == 2)


def test_ddp_splits_a_long_frame_and_ends_dark():
    with socket.socket(type=socket.SOCK_DGRAM) as wled:
        wled.bind(("127.0.0.1", 0))
        wled.settimeout(PATIENCE)
        address = f"127.0.0.1:{wled.getsockname()[1]}"
        light = {"driver": "ddp", "address": address, "rings": [RING], "count": 500}
        hardware = running(table(light=[light]))
        hardware.show([glow("active")], {})
        with hardware:
            first, second = wled.recv(2000), wled.recv(2000)
        assert first == bytes.fromhex("40010b010000000005a0") + b"\xff" * 12 + bytes(1428)
        assert second == bytes.fromhex("41020b01000005a0003c") + bytes(60)
        until(lambda: wled.recv(2000)[10:] == bytes(1440))


def test_the_preview_follows_a_model_and_leaves_out_what_is_not_on_the_board():
    ring = {"model": "mage", "count": 2, "diameter": 40}
    hardware = running(table(light=[{"driver": "adalight", "port": "loop://", "rings": [ring]}]))
    assert hardware.leds() == []
    hardware.show([glow("active", (300, 200), 25)], {"model:mage": ((300, 200), 90)})
    assert hardware.leds() == [(300, 220, "#ffffff"), (300, 180, "#ffffff")]
