from firmware_bridge import adalight, ddp
from firmware_bridge.frames import Frames
from tests.firmware_bridge.vectors import VECTORS, each, message
from tests.wires import adalight_frames


def colours(shown):
    return bytes.fromhex("".join(shown["rgb"]))


@each("adalight", "frame")
def test_adalight_frames(vector):
    assert adalight.encode(colours(vector["expect"]["shown"][0])).hex() == vector["hex"]


@each("adalight", "header")
def test_adalight_headers(vector):
    assert adalight.encode(bytes(3 * vector["expect"]["led_count"]))[:6].hex() == vector["hex"]


@each("adalight", "stream")
def test_these_tests_read_a_stream_as_wled_does(vector):
    shown = [frame["rgb"] for frame in vector["expect"]["shown"]]
    assert adalight_frames(bytes.fromhex(vector["hex"])) == shown


def test_a_cut_frame_is_padded_out_before_the_next():
    frame = bytes.fromhex("232b35000001")
    talk = adalight.Adalight(lambda: frame, 115_200)
    talk.say(0)
    cut = talk.say(1)[:-3]
    frame = bytes.fromhex("053114313c15")
    talk.interrupted()
    assert cut + talk.say(2) == message("adalight-11")


def test_no_colour_could_pass_for_a_change_of_baud_rate():
    sent = adalight.Adalight(lambda: bytes(range(150, 210)), 115_200).say(0)
    assert message("adalight-12") not in sent
    assert not set(sent) & set(range(0xB0, 0xB8))


def test_frames_are_paced_to_the_baud_rate_and_only_the_newest_is_sent():
    now = 0
    talk = adalight.Adalight(lambda: bytes([now // 100]) * 1440, 115_200)
    sent = b""
    for now in range(10_000):
        data = talk.say(now / 1000)
        assert not data or data[-1] == now // 100
        sent += data
    assert 0.8 < len(sent) / 115_200 < 1


def test_a_still_picture_is_refreshed_before_wled_gives_up_on_it():
    frames = Frames(lambda: b"abc")
    assert [tenth for tenth in range(12) if frames.take(tenth / 10)] == [0, 5, 10]


def test_ddp_packets():
    whole, offset, split, _ = VECTORS["ddp"]
    for vector in (whole, offset):
        (shown,) = vector["expect"]["shown"]
        packet = ddp.encode(colours(shown), vector["expect"]["sequence"], 3 * shown["start"])
        assert [packet.hex()] == vector["hex"]
    first, second = map(colours, split["expect"]["shown"])
    packets = (
        ddp.encode(first, 1),
        ddp.encode(second[:6], 2, push=False),
        ddp.encode(second[6:], 3, 6),
    )
    assert [packet.hex() for packet in packets] == split["hex"]
