"""Read on loopback by a decoder that knows only the OSC and TUIO specifications."""

import math
import socket
import struct
from contextlib import closing

import pytest

from table.board.errors import BadInput
from table.exchange.tuio import TuioObject, TuioPublisher, TuioSender, find_client
from tests.game.harness import OPEN, GameHarness

SCOUT, TROLL, TOWER, FENCE = 10_000, 10_001, 20_000, 10


def osc_string(data):
    end = data.index(0)
    return data[:end].decode("ascii"), data[end // 4 * 4 + 4 :]


def osc_message(data):
    address, data = osc_string(data)
    tags, data = osc_string(data)
    assert address == "/tuio/2Dobj"
    values = []
    for tag in tags[1:]:
        value, data = (
            osc_string(data) if tag == "s" else (*struct.unpack(f">{tag}", data[:4]), data[4:])
        )
        values.append(value)
    assert not data
    return tags, *values


class Client:
    def __init__(self):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(60)
        self.address = self.socket.getsockname()
        self.objects, self.frames, self.largest = {}, [], 0

    def read(self):
        """Applies one bundle."""
        data = self.socket.recv(65536)
        self.largest = max(self.largest, len(data))
        assert data[:16] == b"#bundle\0" + (1).to_bytes(8)
        messages, data = [], data[16:]
        while data:
            end = 4 + int.from_bytes(data[:4])
            messages.append(osc_message(data[4:end]))
            data = data[end:]
        source, (tags, word, *alive), *sets, fseq = messages
        assert source == (",ss", "source", "smart-table@127.0.0.1")
        assert (tags, word, fseq[:2]) == (",s" + "i" * len(alive), "alive", (",si", "fseq"))
        for tags, word, session, *values in sets:
            assert (tags, word, values[4:]) == (",siiffffffff", "set", [0] * 5)
            self.objects[session] = values[:4]
        self.objects = {key: value for key, value in self.objects.items() if key in alive}
        self.frames.append(fseq[2])

    def until(self, wanted):
        for _ in range(60):
            self.read()
            if wanted(things := {i: (s, *rest) for s, (i, *rest) in self.objects.items()}):
                return things
        raise AssertionError(self.objects)


@pytest.fixture
def client():
    with (listening := Client()).socket:
        yield listening


def test_a_client_follows_places_angles_and_stays(tmp_path, client):
    with GameHarness(tmp_path, OPEN, camera=False) as table:
        with TuioPublisher(table.live, client.address):
            first = client.until(bool)
            assert first.keys() == {SCOUT, TROLL, TOWER, FENCE}
            assert first[SCOUT][1:] == (1 / 8, 7 / 8, 0)
            table.do("place-terrain", terrain="fence", to=[600, 200], angle=30)
            fence = client.until(lambda things: things[FENCE][3])[FENCE]
            assert fence == pytest.approx((first[FENCE][0], 3 / 4, 3 / 4, math.radians(330)))
            table.do("remove", model="troll")
            client.until(lambda things: TROLL not in things)
            table.do("undo")
            back = client.until(lambda things: TROLL in things)
            assert back[TROLL][0] not in [session for session, *_ in first.values()]
            client.until(lambda _: client.frames[-1] == -1)
        client.until(lambda things: not things)
    assert [frame for frame in client.frames if frame > 0] == [1, 2, 3, 4, 5]


def test_an_army_is_sent_in_packets_that_each_stand_alone(client):
    with closing(TuioSender(client.address)) as sender:
        sender.send([TuioObject(n, 0.5, 0.5, 0.0) for n in range(100)])
        client.until(lambda things: len(things) == 100)
    assert len(client.frames) > 1
    assert client.largest <= 1472


def test_a_clients_address():
    assert find_client("localhost") == ("localhost", 3333)
    assert find_client("4000") == ("127.0.0.1", 4000)
    assert find_client("[::1]:9") == ("::1", 9)
    for wrong in ("", "udp://a", "a:0", "99999"):
        with pytest.raises(BadInput, match="--tuio"):
            find_client(wrong)
