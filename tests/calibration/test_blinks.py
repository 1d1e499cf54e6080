import math
from collections import deque

import cv2
import numpy as np
import pytest

from calibration.blinks import find_lights
from calibration.camera import CalibrationError

SPOTS = np.array([(20.3 + 11 * (n % 16), 20.6 + 19 * (n // 16)) for n in range(64)])


class Room:
    """Lights behind a camera that lags unevenly, blends frames, flickers and clips."""

    def __init__(self, lag=0, power=1.0, dim=None, spots=SPOTS):
        self.chance = np.random.default_rng(1)
        self.levels = np.zeros(len(spots))
        self.pipe = deque([self.levels] * (lag + 2), maxlen=lag + 2)
        y, x = np.mgrid[:110, :210]
        away = (x - spots[:, 0, None, None]) ** 2 + (y - spots[:, 1, None, None]) ** 2
        self.glows = (power * (np.exp(-away / 6) + 0.1 * np.exp(-away / 150))).astype("f4")
        for index, share in (dim or {}).items():
            self.glows[index] *= share
        self.ambient = cv2.GaussianBlur(self.chance.uniform(0, 200, x.shape), (0, 0), 1) + x / 5

    def show(self, colours):
        self.levels = colours[:, 0].astype("f4")

    def grab(self):
        if self.chance.random() > 0.1 or len(self.pipe) == 2:
            self.pipe.append(self.levels)
        light = np.tensordot((self.pipe[0] + self.pipe[1]) / 2, self.glows, 1)
        room = self.ambient * self.chance.uniform(0.9, 1.1)
        return np.clip(room + light + self.chance.normal(0, 2, room.shape), 0, 255).astype("u1")


@pytest.mark.parametrize(("lag", "power"), [(0, 1), (9, 1), (2, 0.15), (2, 5)])
def test_lights_are_found_through_lag_flicker_and_glow(lag, power):
    room = Room(lag, power)
    found = find_lights(len(SPOTS), room.show, room.grab)
    assert None not in found
    assert max(map(math.dist, found, SPOTS)) < 1.5
    assert not room.levels.any()


def test_a_dead_light_and_a_mere_reflection_are_hidden():
    room = Room(dim={3: 0, 40: 0.07})
    found = find_lights(len(SPOTS), room.show, room.grab)
    assert [index for index, pixel in enumerate(found) if pixel is None] == [3, 40]


def test_a_single_light():
    room = Room(lag=3, spots=SPOTS[:1])
    assert math.dist(find_lights(1, room.show, room.grab)[0], SPOTS[0]) < 1


def test_lights_with_no_power_are_reported_and_left_off():
    room = Room(power=0)
    with pytest.raises(CalibrationError, match="power"):
        find_lights(len(SPOTS), room.show, room.grab)
    assert not room.levels.any()
