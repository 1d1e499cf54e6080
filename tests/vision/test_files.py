"""Pictures and videos as people save them."""

import struct

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from table.board.errors import BadInput
from table.vision.sources import open_source, read_picture
from table.vision.sources.headers import picture_size


def encoded(kind, level=100, shape=(20, 30, 3), dtype=np.uint8):
    return cv2.imencode(kind, np.full(shape, level, dtype))[1].tobytes()


def frames(path):
    return list(iter(open_source(str(path)).read, None))


def test_a_folder_is_read_in_a_persons_order_and_its_litter_is_passed_over(tmp_path):
    folder = tmp_path / "Zoë's 戦場"
    (folder / "old.jpg").mkdir(parents=True)
    names = ["img 1.webp", "IMG 2.JPG", "img 3.PNG", "img 10.jpeg", "img 11 é.bmp"]
    for number, name in enumerate(names):
        (folder / name).write_bytes(encoded("." + name.split(".")[1].lower(), 40 * number))
    for litter in ("Thumbs.db", ".DS_Store", "._IMG 2.JPG", "notes.txt"):
        (folder / litter).write_bytes(b"\0\5\26\7")
    assert [round(frame.image.mean() / 40) for frame in frames(folder)] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    "data",
    [
        encoded(".png", shape=(20, 30)),
        encoded(".png", shape=(20, 30, 4)),
        encoded(".png", 100 * 257, dtype=np.uint16),
        encoded(".jpg", shape=(20, 30)),
    ],
    ids=["grey", "alpha", "16 bits", "JPEG named .png"],
)
def test_any_depth_reads_as_plain_colour(tmp_path, data):
    (tmp_path / "a.png").write_bytes(data)
    assert np.array_equal(read_picture(tmp_path / "a.png"), np.full((20, 30, 3), 100, np.uint8))


def test_a_phones_picture_is_turned_as_its_exif_says(tmp_path):
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 6, 0)
    data = encoded(".jpg")
    turned = data[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + data[2:]
    (tmp_path / "a.jpg").write_bytes(turned)
    assert read_picture(tmp_path / "a.jpg").shape == (30, 20, 3)


NOISE = np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.jpg", b"", "damaged"),
        ("a.jpg", b"<html>", "damaged"),
        ("a.jpg", cv2.imencode(".jpg", NOISE)[1].tobytes()[:2000], "damaged"),
        ("a.png", cv2.imencode(".png", NOISE)[1].tobytes()[:2000], "damaged"),
        ("a.png", encoded(".png")[:16] + struct.pack(">II", 60000, 60000), "over the limit"),
        ("a.heic", b"\0\0\0\x18ftypheic", "JPEG"),
        ("a.txt", b"a line of text\n" * 200, "cannot read this as a video"),
        ("a.mp4", b"", "cannot read this as a video"),
    ],
    ids=["empty", "a page", "half a JPEG", "half a PNG", "huge", "HEIC", "text", "empty video"],
)
def test_a_bad_file_is_named(tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(BadInput, match=f"{name}.*{words}"):
        frames(tmp_path / name)


def test_nothing_to_read_is_refused(tmp_path):
    for source, words in ((tmp_path, "no pictures"), (tmp_path / "x", "no such"), ("", "no such")):
        with pytest.raises(BadInput, match=words):
            open_source(str(source))


def test_a_video_gives_every_frame_with_its_time(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (64, 64))
    for _ in range(3):
        video.write(NOISE)
    video.release()
    path = (tmp_path / "a.avi").rename(tmp_path / "partie à 100%.AVI")
    assert [frame.time for frame in frames(path)] == pytest.approx([0, 0.2, 0.4])


def test_a_damaged_frame_of_a_video_repeats_the_one_before(tmp_path):
    path = tmp_path / "a.avi"
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 5, (64, 64))
    for level in (40, 80, 120):
        video.write(np.full((64, 64, 3), level, np.uint8))
    video.release()
    assert [round(frame.image.mean() / 40) for frame in frames(path)] == [1, 2, 3]
    start, _, end = path.read_bytes().rpartition(b"\xff\xc0")
    path.write_bytes(start + b"\xff\xfe" + end)
    assert [round(frame.image.mean() / 40) for frame in frames(path)] == [1, 2, 2]


@given(st.sampled_from([b"\xff\xd8", b"\x89PNG", b"BM", b"RIFF1234WEBP"]), st.binary(max_size=60))
def test_no_header_breaks_the_reading_of_a_size(start, rest):
    size = picture_size(start + rest)
    assert size is None or min(size) >= 0
