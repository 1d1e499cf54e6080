import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.dice.adverts import read_advert
from firmware_bridge.dice.capture import Message, read_message
from firmware_bridge.dice.pixels import Pixel
from firmware_bridge.dice.plain import RawThrow, read_line
from firmware_bridge.firmware.hub.wire import pack, unpack
from firmware_bridge.lines import Lines


@pytest.mark.parametrize(
    ("line", "roll"),
    [
        (b"d20 17", RawThrow(("COM5",), 20, 17)),
        (b" D6\t4  red-1 ", RawThrow(("red-1", "COM5"), 6, 4)),
        ("d10 0 кубик".encode(), RawThrow(("кубик", "COM5"), 10, 10)),
    ],
)
def test_plain_lines(line, roll):
    assert read_line(line, "COM5") == roll


@pytest.mark.parametrize(
    "line",
    [
        b"d6 7",
        b"d6 0",
        b"d1 1",
        b"d6",
        b"0 17",
        b"d6 4d6 5",
        b"d6 4 ad6 5 a",
        b"d6 4 \xff",
        b"d6 -1",
    ],
)
def test_a_damaged_plain_line_is_no_roll(line):
    assert read_line(line, "COM5") is None


@given(st.binary(max_size=80))
def test_any_bytes_are_safe_to_parse(data):
    roll = read_line(b"d6 " + data, "port")
    assert roll is None or 1 <= roll.value <= 6
    assert unpack(data) == []
    Pixel("AA").spot(read_advert("AA", -50, data))
    read_message(data.decode("latin-1"))


@given(st.lists(st.sampled_from([b"\n", b"\r\n", b"d6 1", b"x" * 250]) | st.binary(max_size=9)))
def test_lines_do_not_depend_on_where_the_stream_is_cut(pieces):
    lines = Lines()
    assert [line for piece in pieces for line in lines.feed(piece)] == Lines().feed(
        b"".join(pieces)
    )


def test_an_endless_line_takes_no_memory_and_is_dropped_whole():
    lines = Lines()
    tracemalloc.start()
    for _ in range(500):
        lines.feed(b" " * 4000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 500_000
    assert lines.feed(b"d6 1\nd6 2\n") == [b"d6 2"]


@given(st.binary(max_size=20), st.integers(1, 24), st.integers(1, 255))
def test_a_hub_message_outlives_noise_before_it_but_not_a_changed_byte(noise, at, change):
    line = bytearray(pack("event", "0badcafe", 7))
    assert unpack(noise + bytes(line)) == ["event", "0badcafe", "7"]
    line[at] ^= change
    assert unpack(bytes(line)) == []


def test_a_captured_message_reads_back():
    message = Message("godice", "AA:BB", b"S\x40\0\0")
    assert read_message(str(message)) == message
