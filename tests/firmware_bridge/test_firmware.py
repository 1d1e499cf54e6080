"""The real firmware in the real MicroPython, against pyserial over a pty."""

import pytest

from table.devices.dice_owners import Throw
from tests.devices.tables import RING, all_well, glow, running, table, texts
from tests.firmware_bridge.emulated import GODIE, PIXEL, SCALES, EmulatedHub
from tests.firmware_bridge.vectors import message
from tests.wires import until

RED, BLUE = "AA:00:00:00:00:01", "AA:00:00:00:00:02"


@pytest.fixture
def hub(pty, tmp_path):
    with EmulatedHub(pty, tmp_path) as hub:
        yield hub


def lights(pty, **keys):
    return [{"driver": "hub", "port": pty.name, "rings": [RING], **keys}]


def ready(hardware):
    return [status for status in hardware.status() if status.kind == "die" and status.ok]


def test_dice_and_lights_through_the_hub(pty, hub):
    throws = []
    dice = [{"address": "Red Six", "side": "red"}, {"address": BLUE.lower(), "shell": "d20"}]
    hub.air("appear", RED, {**PIXEL, "shy": True})
    hub.air("appear", BLUE, GODIE)
    hub.air("appear", "AA:00:00:00:00:03", SCALES)
    with running(table(light=lights(pty, count=500, pin=5), die=dice), throws) as hardware:
        hardware.show([glow("zone", side="red")], {})
        until(lambda: [5, "1cac00" * 4 + "000000" * 496] in hub.did("leds"))
        until(lambda: {(d.battery, d.signal) for d in ready(hardware)} == {(64, -58), (83, -58)})

        hardware.want([(6, "red"), (10, "blue")])
        until(lambda: "1d02e803005ed500ffffffff0001" in hub.did("written"))
        hub.air("notify", RED, "030305", "030105", "030200", "030501", "030305", "030105")
        hub.air("notify", BLUE, "52", message("godice-12").hex())
        until(lambda: len(throws) == 3)

        hub.air("drop", RED, None)
        until(lambda: hub.did("written").count("01") >= 2 and len(ready(hardware)) == 2)
        hub.air("notify", RED, "030300", "030100")
        until(lambda: len(throws) == 4)
        assert len(hardware.status()) == 3
        assert hub.did("kbd_intr")[0] == -1
    assert throws == [
        *[Throw(die="Red Six", sides=6, value=6, side="red")] * 2,
        Throw(die="GoDice_1A2B_K_v04", sides=20, value=20),
        Throw(die="Red Six", sides=6, value=1, side="red"),
    ]
    assert not any(order.startswith("10") for order in hub.did("written"))
    until(lambda: hub.did("leds")[-1] == [5, "000000" * 500] and hub.did("kbd_intr")[-1] == 3)
    until(lambda: len(hub.did("hung up")) >= 3)


def test_a_dice_port_finds_out_that_it_is_a_hub_and_outlives_its_reset(pty, tmp_path):
    with running(table(), dice_ports=[pty.name]) as hardware:
        with EmulatedHub(pty, tmp_path) as hub:
            hub.air("appear", RED, PIXEL)
            until(lambda: ready(hardware))
            assert hardware.status()[0].kind == "hub"
        with EmulatedHub(pty, tmp_path) as hub:
            until(lambda: "restarted" in texts(hardware) and not ready(hardware))
            hub.air("appear", RED, PIXEL)
            until(lambda: ready(hardware))


def test_noise_and_a_wrong_pin_do_not_stop_it(pty, hub):
    with open(pty.name, "wb") as port:  # noqa: PTH123
        port.write(bytes(range(256)) * 8)
    with running(table(light=lights(pty, pin=48))) as hardware:
        until(lambda: "no pin 48" in texts(hardware))
    with running(table(light=lights(pty))) as hardware:
        until(lambda: all_well(hardware) and hub.did("leds"))
    assert hub.did("reset") == []
