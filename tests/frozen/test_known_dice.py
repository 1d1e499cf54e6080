from pathlib import Path

import pytest

from table.game.storage.folders import data_folder
from table.game.tray.known_dice import VERSION, KnownDice
from table.vision.dice import FACE_SIZE

SAMPLE = Path(__file__).with_name(f"known-dice-{VERSION}.json").read_text()


def stored(text):
    (path := data_folder() / "known-dice.json").write_text(text)
    return path


def test_the_faces_that_were_learnt_are_kept_and_another_table_sees_a_change():
    stored(SAMPLE)
    one, other = KnownDice(), KnownDice()
    faces = other.for_reader()
    assert [(face.sides, face.value) for face in faces] == [(6, 6), (20, 17), (6, None)]
    assert all(face.face.shape == (FACE_SIZE, FACE_SIZE, 3) for face in faces)
    assert one.forget(lambda face: face.sides == 20) == 1
    assert other.for_reader() == faces[::2]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"version": 99, "dice": {}}', "a newer Smart Table"),
        (SAMPLE[:500], "damaged"),
        (SAMPLE.replace('"picture":"/9j/', '"picture":"'), "damaged"),
        (SAMPLE.replace('"value":17', '"value":21'), "damaged"),
        ("[]", "damaged"),
        ("", "damaged"),
    ],
    ids=range(6),
)
def test_a_newer_or_damaged_file_is_named_and_left_alone(text, words):
    stored(SAMPLE)
    lessons = KnownDice().faces
    path, known = stored(text), KnownDice()
    known.learn(lessons)
    assert (known.faces, path.read_text()) == (lessons, text)
    assert known.trouble.startswith(f"{path}: ")
    assert words in known.trouble
