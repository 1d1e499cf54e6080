"""Tables and a hall, with a real broker between them."""

import json
import logging
import signal
import subprocess
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from table.board.errors import BadInput
from table.exchange.mqtt import hall as halls
from table.exchange.mqtt.broker import LARGEST_MESSAGE, PASSWORD_VARIABLE, find_broker
from table.exchange.mqtt.hall import Hall
from table.exchange.mqtt.messages import HallState, encode_state
from table.exchange.mqtt.publisher import HallPublisher
from table.game.views.view import CameraView
from table.rules.games import GAMES
from table.rules.starter import starter_file
from tests import needs
from tests.exchange.brokering import Mosquitto
from tests.exchange.exports import picture
from tests.exchange.test_fuzzed import VALUES, slots
from tests.game.as_json import log_json
from tests.game.harness import OPEN, SKIRMISH, GameHarness
from tests.serving import wait_for


def unheard(_):
    pass


def shown(hall):
    return {name: json.loads(told) for name, told in hall.tables().items()}


def online(hall):
    return {name for name, table in shown(hall).items() if table["online"]}


@pytest.fixture
def table(tmp_path):
    (tmp_path / "map.png").write_bytes(picture(3000, 1500))
    with GameHarness(
        tmp_path, OPEN.replace("[board]", '[board]\npicture = "map.png"'), False
    ) as it:
        yield it


@pytest.fixture
def mosquitto(tmp_path):
    with Mosquitto(tmp_path) as it:
        yield it


def test_the_topics_and_what_is_retained(mosquitto, table):
    with mosquitto.client() as early, HallPublisher(table.live, mosquitto.broker, "a/+/#", unheard):
        wait_for(lambda: early.heard)
        ruling = table.do("wound", model="troll")
        [told] = wait_for(lambda: [m for m in early.heard if m.topic.endswith("ruling")])
        assert (told.topic, json.loads(told.payload)) == (
            "smart-table/v1/a%2F%2B%2F%23/ruling",
            ruling,
        )
    with mosquitto.client() as late, Hall(mosquitto.broker, unheard) as hall:
        wait_for(lambda: len(late.heard) == 3 and hall.picture("a/+/#") and shown(hall))
        kept = {message.topic.rpartition("/")[2]: message.payload for message in late.heard}
        assert (kept["status"], kept["picture"]) == (b"offline", hall.picture("a/+/#"))
        assert json.loads(kept["state"])["rulings"][-1]["text"] == ruling["text"]
        late.publish("smart-table/v1/a%2F%2B%2F%23/state", b"", retain=True)
        wait_for(lambda: not shown(hall))


def test_a_bulletin_holds_nothing_private(table):
    private = {
        "secrets": ("PRIVATE",),
        "troubles": ("PRIVATE",),
        "camera": CameraView(text="rtsp://me:PRIVATE@camera"),
        "board": table.view.board.model_copy(update={"picture": "/home/PRIVATE.png"}),
    }
    assert b"PRIVATE" not in encode_state(table.view.model_copy(update=private))
    with pytest.raises(AssertionError):
        encode_state(table.live.view("red"))


@pytest.mark.parametrize("rules", GAMES)
def test_any_game_is_published_with_what_a_spectator_reads_and_no_secret(
    tmp_path, mosquitto, rules
):
    with (
        GameHarness(tmp_path, starter_file(rules), camera=False) as table,
        mosquitto.client() as client,
    ):
        with HallPublisher(table.live, mosquitto.broker, "one", unheard):
            wait_for(lambda: client.heard)
            for do in ("begin", *["die"] * 6):
                table.do(do)
        wait_for(lambda: client.heard[-1].payload == b"offline")
        secrets = [*table.live.view("red").secrets, *table.live.view("blue").secrets]
        told = {
            kind: [m.payload for m in client.heard if m.topic.endswith(kind)]
            for kind in ("state", "ruling")
        }
        assert list(map(json.loads, told["ruling"])) == log_json(table.live)
        assert json.loads(told["state"][-1])["number"] == table.view.number
    assert secrets or rules != "duel"
    heard = b"".join(message.payload for message in client.heard).decode(errors="replace")
    assert [secret for secret in secrets if secret.partition(":")[0] in heard] == []


def test_a_map_too_large_to_send_is_left_out(table):
    cave = table.view.terrain[0].model_copy(update={"outline": ((123.4, 567.8),) * 500})
    told = json.loads(encode_state(table.view.model_copy(update={"terrain": (cave,) * 150})))
    assert (told["terrain"], len(told["models"])) == ([], 2)


def test_a_frozen_broker_holds_nothing_up_and_misses_no_ruling(mosquitto, table):
    needs.posix()
    with (
        mosquitto.client("+/+/+/ruling") as client,
        Hall(mosquitto.broker, unheard) as hall,
        HallPublisher(table.live, mosquitto.broker, "one", unheard),
    ):
        wait_for(lambda: online(hall))
        mosquitto.process.send_signal(signal.SIGSTOP)
        numbers = [table.do("look", model="scout")["number"] for _ in range(60)]
        mosquitto.process.send_signal(signal.SIGCONT)
        wait_for(lambda: len(client.heard) >= len(numbers))
        assert [json.loads(message.payload)["number"] for message in client.heard] == numbers


def test_an_old_will_does_not_take_a_table_out_of_the_hall(mosquitto, table):
    with (
        mosquitto.client("+/+/+/status") as client,
        HallPublisher(table.live, mosquitto.broker, "one", unheard),
    ):
        wait_for(lambda: client.heard)
        client.publish("smart-table/v1/one/status", b"offline", retain=True)
        wait_for(lambda: [m.payload for m in client.heard] == [b"online", b"offline", b"online"])


def test_rubbish_is_passed_over_and_the_hall_has_a_limit(mosquitto, table, monkeypatch):
    monkeypatch.setattr(halls, "MOST_TABLES", 4)
    state, said = encode_state(table.view), []
    sound = json.loads(state)
    rubbish = [
        b"\xff\0",
        b"[" * 100_000,
        state + b" " * LARGEST_MESSAGE,
        json.dumps(sound | {"board": {"size": [9000, 9000], "cell": 1}}),
        json.dumps(sound | {"sides": [{"id": "red", "colour": "url(x)"}]}),
    ]
    with mosquitto.client("none") as client, Hall(mosquitto.broker, said.append) as hall:

        def send(name, subject, payload):
            client.publish(f"smart-table/v1/{name}/{subject}", payload, 1, True).wait_for_publish()

        for number, payload in enumerate(rubbish):
            send(number, "state", payload)
        send("%00", "state", state)
        send("good", "picture", b"<svg onload=alert(1)>")
        send("good", "state", json.dumps(sound | {"novelty": 1}))
        assert wait_for(lambda: shown(hall)) == {
            "good": {"online": False, "picture": None, "view": sound}
        }
        for number in range(5):
            send(f"t{number}", "status", b"online")
            send(f"t{number}", "state", state)
        wait_for(lambda: any("is full" in line for line in said))
        assert online(hall) == {"t0", "t1", "t2", "t3"}


def test_any_value_in_a_state_is_refused_or_made_sound(tmp_path):
    with GameHarness(tmp_path, SKIRMISH, camera=False) as table:
        table.do("cast", model="mage", spell="blast", cell=[8, 3], dice=[1, 1, 1])
        state = encode_state(table.view)

    @given(st.integers(0, 9999), VALUES)
    def read(index, value):
        places = list(slots(tree := json.loads(state)))
        node, key = places[index % len(places)]
        node[key] = value
        try:
            once = HallState.model_validate_json(json.dumps(tree))
        except ValidationError:
            return
        assert HallState.model_validate_json(once.model_dump_json()) == once

    read()


def test_a_password_and_tls(tmp_path, table, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    key, certificate, users = (tmp_path / name for name in ("key.pem", "club.pem", "users"))
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=club"
    named = "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate
    subprocess.run([needs.program("openssl"), *making.split(), *named], check=True)
    subprocess.run(
        [needs.program("mosquitto_passwd"), "-c", "-b", users, "ann", "s3@cret"], check=True
    )
    settings = f"certfile {certificate}", f"keyfile {key}", f"password_file {users}"
    monkeypatch.setenv(PASSWORD_VARIABLE, "s3@cret")
    with Mosquitto(tmp_path, *settings) as mosquitto, ExitStack() as stack:
        said, place = [], mosquitto.address
        for address, authority, words in [
            (f"mqtts://ann@{place}", None, "not trusted"),
            (f"mqtts://ann:s3-wrong@{place}", certificate, "check the user name"),
            (f"mqtt://ann@{place}", None, "mqtts://"),
        ]:
            with Hall(find_broker(address, authority), said.append):
                wait_for(lambda: said)
            assert words in said.pop()
        hall = stack.enter_context(Hall(find_broker(f"mqtts://ann@{place}", certificate), unheard))
        monkeypatch.delenv(PASSWORD_VARIABLE)
        broker = find_broker(f"mqtts://ann:s3%40cret@{place}", certificate)
        stack.enter_context(HallPublisher(table.live, broker, "one", said.append))
        wait_for(lambda: online(hall))
        assert "s3" not in f"{broker!r} {said} {caplog.text} {hall.tables()} {table.view}"
    assert b"s3@cret" not in table.path.read_bytes()


@pytest.mark.parametrize(
    "address",
    [
        "",
        "http://a",
        "a:port",
        "a:0",
        "a/+",
        "a/#",
        "a b",
        "a..b",
        "u:pa/ss@a",
        "u:12/ss@a",
        "u:ss#@a",
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(address):
    with pytest.raises(BadInput, match="cannot be read") as refusal:
        find_broker(address)
    assert "ss@" not in str(refusal.value)


def test_an_address_gives_the_port_and_the_root_topic():
    assert str(find_broker("club.local")) == "club.local:1883"
    broker = find_broker("MQTTS://club.local/north/room/")
    assert (broker.port, broker.topic("Tisch ü", "state")) == (
        8883,
        "north/room/v1/Tisch%20%C3%BC/state",
    )
