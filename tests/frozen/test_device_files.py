"""Files as the first release wrote them. Add new samples; never edit these."""

from pathlib import Path

from calibration.camera import Lens
from calibration.lens_file import read_lens
from table.board.reading import read_toml
from table.board.table_file import TableFile
from table.devices.captures import read_capture, replay
from table.devices.trial import NO_TABLE

HERE = Path(__file__).parent


def test_a_dice_capture():
    throws, warnings = [], []
    replay(read_capture(HERE / "capture-1.txt", warnings.append), NO_TABLE, throws.append)
    assert [(throw.sides, throw.value) for throw in throws] == [(6, 6), (6, 2), (20, 17)]
    assert warnings == []


def test_a_lens():
    distortion = (0.08, -0.21, 0.0005, -0.001, 0.1)
    assert read_lens(HERE / "lens-1.json") == Lens(
        (1920, 1080), 1402.5, 1398.25, 955.0, 544.5, distortion
    )


def test_mapped_lights():
    [light] = read_toml(HERE / "mapped-lights-1.toml").check(TableFile).light
    assert light.points == ((10.5, 20.0), (), (130.2, 20.4), (190.0, -8.5))
