import numpy as np
import pytest

from table.board.errors import BadInput
from table.board.hardware import LightEntry
from table.devices.led_drivers import RawLights
from table.virtual.hub import VirtualHub
from tests.wires import until


def test_raw_colours_reach_the_leds_and_leaving_turns_them_off():
    with VirtualHub() as hub:
        with RawLights(LightEntry(driver=hub.driver, port=hub.url, count=2)) as lights:
            lights.show(np.array([[255, 0, 0], [0, 0, 255]], np.uint8))
            until(lambda: hub.colours() == ["#ff0000", "#0000ff"])
        until(lambda: hub.colours() == ["#000000"] * 2)


def test_a_missing_port_is_bad_input(tmp_path):
    light = LightEntry(driver="adalight", port=str(tmp_path / "gone"), count=1)
    with RawLights(light) as lights, pytest.raises(BadInput, match="no such port"):
        lights.show(np.zeros((1, 3), np.uint8))
