import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.dice import pixels
from firmware_bridge.dice.die import Advert
from firmware_bridge.dice.pixels import Identity, Pixel, RollState
from tests.firmware_bridge.vectors import each, message

STATES = ["unknown", "rolled", "handling", "rolling", "crooked", "onFace"]
LEDS = {"d4": 6, "d6": 6, "d6pipped": 21}


def die_given(given):
    die = Pixel("AA")
    die.identity = Identity(1, given["die"], LEDS.get(given["die"], 20), given["build_timestamp"])
    return die


def assert_identity(die, expect):
    keys = ("pixel_id", "die", "led_count", "build_timestamp")
    assert die.identity == Identity(*(expect[key] for key in keys))
    assert die.identity.face(expect["face_index"]) == expect["face"]
    assert die.battery == expect["battery"]


@each("pixels", "i_am_a_die")
def test_an_introduction_names_the_die_and_is_no_roll(vector):
    die, expect = Pixel("AA"), vector["expect"]
    die.state = RollState.ROLLING
    assert die.hear(bytes.fromhex(vector["hex"])) is None
    assert_identity(die, expect)
    assert STATES[die.state] == expect["state"]
    assert die.name == expect.get("name", "")
    assert die.charging == (expect["battery_state"] == "charging")


@each("pixels", "roll_state")
def test_roll_states(vector):
    die, expect = die_given(vector["given"]), vector["expect"]
    die.state = RollState.ROLLING
    value = die.hear(bytes.fromhex(vector["hex"]))
    face = expect["fudge"] + 2 if "fudge" in expect else expect["face"]
    assert STATES[die.state] == expect["state"]
    assert die.identity.face(expect["face_index"]) == face
    assert value == ((face or die.sides) if expect["state"] == "rolled" else None)


@each("pixels", "battery")
def test_battery(vector):
    die = Pixel("AA")
    die.hear(bytes.fromhex(vector["hex"]))
    assert (die.battery, die.charging) == (
        vector["expect"]["battery"],
        vector["expect"]["charging"],
    )


@each("pixels", "advertisement")
def test_advertisements(vector):
    advert = Advert(
        "AA",
        services=(vector["service_uuid"],),
        maker_data={vector["company_id"]: bytes.fromhex(vector["manufacturer_hex"])},
        service_data={pixels.DEVICE_INFORMATION: bytes.fromhex(vector["service_data_hex"])},
    )
    die = Pixel("AA")
    die.spot(advert)
    assert Pixel.recognise(advert).service == vector["service_uuid"]
    assert_identity(die, vector["expect"])
    assert die.charging == vector["expect"]["charging"]


def test_another_gadget_with_the_legacy_service_is_no_die():
    assert Pixel.recognise(Advert("AA", name="scales", services=(pixels.LEGACY.service,))) is None


def test_commands():
    assert Pixel("AA").blink((255, 0, 51), 3, 1500) == message("pixels-27")
    assert Pixel("AA").questions()[0] == message("pixels-28")


def test_early_firmware_is_not_told_to_blink_for_ever():
    assert die_given({"die": "d6", "build_timestamp": 1700205060}).blink((1, 2, 3))[-1] == 0


@each("pixels", "sequence")
def test_what_counts(vector):
    die = die_given(vector["given"])
    values = [die.hear(bytes.fromhex(digits)) for digits in vector["hex"]]
    assert list(filter(None, values)) == vector["expect"]["rolls"]


@each("pixels", "malformed")
def test_a_damaged_message_changes_nothing(vector):
    die = die_given({"die": "d6", "build_timestamp": 1736549040})
    die.state = RollState.ROLLING
    before = dict(vars(die))
    assert die.hear(bytes.fromhex(vector["hex"])) is None
    assert vars(die) == before


@pytest.mark.parametrize("name", ["pixels-01", "pixels-04"])
def test_an_introduction_cut_by_a_small_mtu_is_not_believed(name):
    die = Pixel("AA")
    die.hear(message(name)[:20])
    assert die.sides is None


@given(st.lists(st.tuples(st.sampled_from([b"", b"\2", b"\3", b"\x24"]), st.binary(max_size=30))))
def test_any_bytes_give_a_possible_value_or_none(messages):
    die = Pixel("AA")
    die.hear(message("pixels-02"))
    for kind, rest in messages:
        die.hear(b"\3\3\0")
        value = die.hear(kind + rest)
        assert value is None or 1 <= value <= die.sides
