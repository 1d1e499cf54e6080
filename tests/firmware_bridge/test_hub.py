"""The firmware's core against the host's side, over a wire that misbehaves, in simulated time."""

import random

from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.dice.registry import DiceRegistry
from firmware_bridge.firmware.hub import core, wire
from firmware_bridge.hub import HubLeds, HubProtocol
from firmware_bridge.lines import Lines
from table.devices.dice_owners import DiceOwners
from table.devices.trial import NO_TABLE
from table.virtual.hub import VirtualDice
from tests.wires import mangle

STEP_MS = 20


class Bench:
    def __init__(self, damage=0.0):
        self.random = random.Random(5)
        self.damage = damage
        self.plugged = True
        self.now = 0.0
        self.frame = bytes(1500)
        self.rolls, self.shown, self.sent = [], [], b""
        self.reset_hub()
        self.start_host()

    def reset_hub(self):
        self.dice, self._lines = VirtualDice(), Lines()
        self._from_hub = bytearray(b"\xff\0ESP-ROM:esp32s3\r\nrst:0x1 (POWERON)")
        self.hub = core.Hub(self._from_hub.extend, self._light, self.dice)

    def start_host(self):
        registry = DiceRegistry(
            DiceOwners(NO_TABLE), lambda roll: self.rolls.append((roll.sides, roll.value))
        )
        self.host = HubProtocol(registry, HubLeds(lambda: self.frame, 4))
        self.plug()
        self.run(3)

    def plug(self):
        self.plugged = True
        self.host.opened(self.now)
        self.host.interrupted()

    def run(self, seconds):
        for _ in range(round(seconds * 1000 / STEP_MS)):
            self.now += STEP_MS / 1000
            self.sent = self.host.say(self.now) if self.plugged else b""
            for piece in self._carry(self.sent):
                for line in self._lines.feed(piece):
                    self.hub.hear(line)
            self.hub.tick(STEP_MS)
            for piece in self._carry(bytes(self._from_hub)):
                self.host.hear(piece, self.now)
            self._from_hub.clear()

    @property
    def trouble(self):
        return self.host.trouble(self.now)

    def _light(self, pin, data):
        self.shown.append(bytes(data))

    def _carry(self, data):
        return mangle(data, self.random, self.damage) if self.plugged else ()


def test_ten_thousand_rolls_over_a_bad_wire_with_twenty_unplugs():
    bench, thrown = Bench(damage=0.03), []
    painted = {bench.frame}
    for number in range(10_000):
        sides = bench.random.choice([6, 6, 10, 20])
        thrown.append((sides, bench.random.randint(1, sides)))
        bench.dice.roll(*thrown[-1], "die")
        if number % 500 == 400:
            bench.plugged = False
        if number % 500 == 450:
            bench.plug()
        if number % 50 == 0:
            bench.frame = bench.frame[150:] + bench.random.randbytes(150)
            painted.add(bench.frame)
        bench.run(0.1)
    bench.run(10)
    assert bench.rolls == thrown
    assert bench.trouble is None
    assert set(bench.shown) <= painted
    assert bench.shown[-1] == bench.frame


def test_a_reset_is_reported_and_the_hub_rejoins():
    bench = Bench()
    bench.dice.roll(6, 1, "die")
    bench.run(1)
    bench.plugged = False
    bench.dice.roll(6, 2, "die")
    bench.run(1)
    bench.reset_hub()
    bench.plug()
    bench.run(1)
    assert "restarted" in bench.trouble
    bench.dice.roll(6, 3, "die")
    bench.run(40)
    assert bench.rolls == [(6, 1), (6, 3)]
    assert bench.trouble is None


def test_more_rolls_than_the_hub_can_keep_are_reported():
    bench = Bench()
    bench.dice.roll(6, 1, "die")
    bench.run(1)
    bench.plugged = False
    for _ in range(core.MOST_EVENTS):
        bench.dice.roll(6, 2, "die")
    bench.run(5)
    bench.plug()
    bench.run(5)
    assert "more rolls than it could keep" in bench.trouble
    assert bench.rolls == [(6, 1)] + [(6, 2)] * (core.MOST_EVENTS // 2)


def test_a_new_program_gets_none_of_the_last_ones_rolls():
    bench = Bench()
    bench.plugged = False
    bench.dice.roll(6, 2, "die")
    bench.run(1)
    bench.start_host()
    assert (bench.rolls, bench.trouble) == ([], None)


def test_the_hub_blanks_its_leds_when_the_host_goes_quiet_and_lights_them_when_it_is_back():
    bench = Bench()
    bench.frame = b"\1" * 1500
    bench.run(10)
    assert bench.shown[-1] == bench.frame
    bench.plugged = False
    bench.run(4)
    assert bench.shown[-1] == bytes(1500)
    bench.plugged = True
    bench.run(2)
    assert bench.shown[-1] == bench.frame


def test_only_the_leds_that_changed_are_sent():
    bench = Bench()
    bench.frame = bytes(1499) + b"\1"
    for _ in range(10_000 // STEP_MS):
        bench.run(STEP_MS / 1000)
        if b"@leds" in bench.sent:
            break
    assert bench.sent.count(b"@leds") == 1
    assert bench.shown[-1] == bench.frame


def test_silence_and_another_version_are_named():
    talk = HubProtocol(None, HubLeds(bytes, 4))
    talk.opened(0)
    assert "no hub answers" in talk.trouble(6)
    talk.hear(wire.pack("hub", 2, "new", "words"), 6)
    assert "protocol 2" in talk.trouble(6)


def test_nothing_is_written_to_a_device_until_it_proves_a_hub():
    talk = HubProtocol(None)
    talk.hear(b"d6 4\n", 0)
    assert talk.say(0) + talk.closing_bytes() == b""
    talk.hear(wire.pack("hub", 1, "run", "-", 1), 1)
    assert wire.unpack(talk.say(1))[0] == "hello"


VERBS = st.sampled_from(
    ["hello", "got", "leds", "show", "link", "write", "hub", "event", "seen", "shown"]
)
WORDS = st.sampled_from(["1", "-1", "99999999999", "-", "zz", "ff", "AAAA", "data", "pixels", "é"])


@given(st.lists(st.tuples(VERBS, st.lists(WORDS, max_size=7)), max_size=8))
def test_nonsense_with_a_good_checksum_harms_neither_end(messages):
    bench = Bench()
    for verb, words in messages:
        bench.hub.hear(wire.pack(verb, *words))
        bench.host.hear(wire.pack(verb, *words), bench.now)
    bench.run(3)
    bench.dice.roll(6, 4, "die")
    bench.run(1)
    assert bench.rolls == [(6, 4)]
