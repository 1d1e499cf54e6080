"""The other files and addresses that a player gives, each with a little damage."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration.camera import CalibrationError
from calibration.lens_file import read_lens
from table.campaign import store
from table.devices.captures import read_capture, replay
from table.devices.trial import NO_TABLE
from table.exchange.mqtt.broker import find_broker
from table.vision.sources import read_picture
from tests.fuzz.mutating import TIMEOUT, at_worst_a_message, damaged, mutated, seeds

pytestmark = TIMEOUT

FROZEN = Path(__file__).parents[1] / "frozen"
PICTURE = np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8)


def replay_capture(path):
    replay(read_capture(path, lambda warning: None), NO_TABLE, lambda throw: None)


def read_address(path):
    find_broker(path.read_bytes().decode(errors="replace"))


FILES = {
    "capture": (replay_capture, (FROZEN / "capture-1.txt").read_bytes()),
    "campaign": (store.load, (FROZEN / "campaign-1.campaign").read_bytes()),
    "address": (read_address, b"mqtts://table%204:secret@[::1]:8883/club"),
    **{
        kind: (read_picture, cv2.imencode(f".{kind}", PICTURE)[1].tobytes())
        for kind in ("jpg", "png", "bmp", "webp")
    },
}


@pytest.mark.parametrize("kind", FILES)
def test_damaged_bytes(kind, tmp_path):
    (read, whole), path = FILES[kind], tmp_path / f"file.{kind}"
    path.write_bytes(whole)
    read(path)
    for chance in seeds(60):
        path.write_bytes(data := damaged(whole, chance))
        with at_worst_a_message(data):
            read(path)


def test_a_lens_file_is_refused_or_holds_ordinary_numbers(tmp_path):
    whole, path = (FROZEN / "lens-1.json").read_bytes(), tmp_path / "lens.json"
    for chance in seeds(100):
        wrong = json.dumps(mutated(json.loads(whole), chance)).encode()
        path.write_bytes(chance.choice([wrong, damaged(whole, chance)]))
        try:
            lens = read_lens(path)
        except CalibrationError as error:
            assert "lens.json" in str(error)
        else:
            assert np.isfinite([lens.fx, lens.fy, lens.cx, lens.cy, *lens.distortion]).all()
