"""The far ends of real ports, for tests of dice and lights."""

import os
import select
import time
from pathlib import Path

import pytest

from tests import needs

PATIENCE = 60


def until(condition):
    """Waits for a condition, and gives its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


class Pty:
    """A serial device. Its name is a link, which outlasts unplugging as a real port's does."""

    def __init__(self, folder, name="port"):
        needs.posix()
        self.name = str(folder / name)
        self.heard = b""
        self.plug()

    def plug(self):
        import tty

        self.device, self._host = os.openpty()
        tty.setraw(self._host)
        Path(self.name).symlink_to(os.ttyname(self._host))

    def unplug(self):
        Path(self.name).unlink()
        os.close(self.device)
        os.close(self._host)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()

    def write(self, data):
        os.write(self.device, data)

    def read(self):
        while select.select([self.device], [], [], 0)[0]:
            self.heard += os.read(self.device, 65536)
        return self.heard

    def frames(self):
        return adalight_frames(self.read())


def mangle(data, random, damage):
    """Splits bytes into pieces, and corrupts or drops a few bytes of that share of them."""
    while data:
        cut = random.randint(1, 80)
        piece, data = bytearray(data[:cut]), data[cut:]
        if random.random() < damage:
            at = random.randrange(len(piece))
            piece[at : at + random.randint(1, 4)] = random.choice([b"", b"\n", random.randbytes(1)])
        yield bytes(piece)


def adalight_frames(stream):
    """The frames that a controller would show, each a list of "rrggbb"."""
    frames, at = [], 0
    while (at := stream.find(b"Ada", at)) >= 0 and len(stream) >= at + 6:
        high, low, check = stream[at + 3 : at + 6]
        end = at + 6 + 3 * (high * 256 + low + 1)
        if check != high ^ low ^ 0x55 or end > len(stream):
            at += 1
            continue
        frames.append(stream[at + 6 : end].hex(" ", 3).split())
        at = end
    return frames


@pytest.fixture
def pty(tmp_path):
    with Pty(tmp_path) as pty:
        yield pty
