from table.devices.hardware import Throw
from table.virtual.hub import VirtualHub
from tests.devices.tables import RING, glow, running, table
from tests.wires import PATIENCE, until


def test_rolls_and_lights_go_through_the_port():
    throws = []
    with VirtualHub() as hub:
        light = {"driver": hub.driver, "port": hub.url, "rings": [RING]}
        dice = [{"address": "red-die", "side": "red"}]
        with running(table(light=[light], die=dice), throws) as hardware:
            assert hub.wait_until_connected(PATIENCE)
            rolls = [(6, 6), (6, 6), (20, 17), (10, 10), (4, 1), (8, 8), (12, 3)]
            for sides, value in rolls:
                hub.roll(sides, value, "red-die")
            hardware.show([glow("active")], {})
            until(lambda: hub.colours() == ["#ffffff"] * 4 and len(throws) == len(rolls))
        until(lambda: hub.colours() == ["#000000"] * 4)
    assert throws == [Throw(die="red-die", sides=n, value=value, side="red") for n, value in rolls]
