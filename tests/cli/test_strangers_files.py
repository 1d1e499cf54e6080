"""A table file or a saved game may come from anybody. It must not reach the player's own files."""

import io
import json
import os
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

from table.board.errors import BadInput
from table.board.reading import parse_toml
from table.game.referee.referee import start_journal
from table.game.storage.journal import Journal
from table.game.storage.saved_games import note_table
from table.rules.games import load_game, restore_game
from tests import needs
from tests.cli.in_process import invoke, run_here
from tests.command import assert_refused, run
from tests.exchange.brokering import Mosquitto
from tests.serving import Serving, wait_for
from web_ui.access import Tokens

OPEN = 'rules = "open"\n'
BOARD = "[board]\nsize = [600, 600]\n"
LIGHT = "[[light]]\ndriver = '{}'\nport = '{{}}'\ncount = 3\n"
DEVICES = ["[dice]\nports = ['{}']\n", LIGHT.format("hub"), LIGHT.format("adalight")]
CORNERS = "[camera]\ncorners = [[40, 440], [440, 440], [440, 40], [40, 40]]\n"
SECRET = "the key is under the mat"


@pytest.fixture
def table(tmp_path):
    """In a folder of its own, beside the player's private files."""
    (tmp_path / "notes.txt").write_text(SECRET)
    photograph(tmp_path / "photo.jpg")
    (tmp_path / "swapped").mkdir()
    return tmp_path / "swapped/table.toml"


def photograph(path):
    cv2.imwrite(str(path), np.random.default_rng(0).integers(0, 255, (480, 480, 3), np.uint8))


def spy(table):
    return f"spy:///no-port?file={table.parent.parent / 'notes.txt'}"


def notes(table):
    return (table.parent.parent / "notes.txt").read_text()


def saved_game(path, text, table_file):
    """As a stranger could make it, with any table file inside, and any path for that."""
    path.with_suffix(".toml").write_text(OPEN + BOARD)
    record = load_game(path.with_suffix(".toml")).record()
    path.with_suffix(".toml").unlink()
    record["table"] |= parse_toml(text, "").data
    with Journal(path) as journal:
        start_journal(journal, restore_game(record))
        note_table(journal, table_file)
    return path


def fetch(game, route, token=None):
    headers = {"authorization": f"Bearer {token}"} if token else {}
    return game.http.get(f"/api/{route}", headers=headers).raise_for_status()


def agree(game, shared=True):
    paths = [picture["path"] for picture in game.get("state")["outside_pictures"]]
    body = {"paths": paths, "shared": shared}
    game.http.put("/api/outside-pictures", json=body).raise_for_status()
    return paths


def test_a_port_that_would_empty_a_file_is_refused(table):
    table.write_text(OPEN + BOARD + DEVICES[0].format(spy(table)))
    assert_refused(run_here("dice", table), table, "line 5", "ports", "reaches a device")
    assert notes(table) == SECRET


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("command", ["dice", "lights", "judge"])
def test_every_kind_of_port_is_checked_however_it_is_spelt(table, device, command):
    for port in (spy(table), f" SPY{spy(table)[3:]}", "new://x", r"\\host\pipe\x", "alt:////h/x"):
        table.write_text(OPEN + BOARD + device.format(port))
        with pytest.raises(BadInput, match="reaches a device"):
            invoke(command, table)
    assert notes(table) == SECRET


@pytest.mark.parametrize(
    "port",
    ["COM5", r"\\.\COM12", "/dev/ttyACM0", "socket://hub:23", "RFC2217://hub:7", "hwgrep://a"],
)
def test_ports_that_reach_a_device_are_taken(table, port):
    table.write_text(OPEN + BOARD + DEVICES[0].format(port))
    assert load_game(table).table.dice.ports == (port,)


@pytest.mark.parametrize(
    "source",
    ["1", "browser", "browser:2", "192.168.1.7:8080", "tcp://pi:8555", "http://cam/video?listen"],
)
def test_cameras_are_taken(table, source):
    table.write_text(f"{OPEN}{BOARD}{CORNERS}source = '{source}'")
    assert load_game(table).table.camera.source == source


@pytest.mark.parametrize(
    ("key", "said"),
    [
        ("source = 'tcp://127.0.0.1:0?listen=1'", "callers"),
        ('source = "tcp://127.0.0.1:0?x&lis\\tten"', "callers"),
        ("source = 'srt://127.0.0.1:0?mode=listener'", "callers"),
        (r"source = '\\host\share\a.mp4'", "another computer"),
        (r"lens = '\\?\UNC\host\share\lens.json'", "another computer"),
    ],
)
def test_cameras_that_would_open_the_computer_are_refused(table, key, said):
    table.write_text(OPEN + BOARD + CORNERS + key)
    with pytest.raises(BadInput, match=f"line 6, camera.*{said}"):
        invoke("judge", table)


def test_the_trays_camera_is_held_to_the_same(table):
    table.write_text(f"{OPEN}{BOARD}[tray]\ncamera = 'tcp://127.0.0.1:0?listen=1'")
    with pytest.raises(BadInput, match=r"tray, camera.*callers"):
        invoke("judge", table)


@pytest.mark.gate
def test_a_camera_is_never_one_of_ffmpegs_ways_to_read_files(table):
    for source in ("file://{}", "concat:{}"):
        source = source.format(table.parent.parent / "photo.jpg")
        table.write_text(f"{OPEN}{BOARD}{CORNERS}source = '{source}'")
        assert_refused(run("play", table, "--no-browser", "--http-port", 0), source[:5])


@pytest.mark.gate
def test_a_lens_that_is_some_other_file_is_neither_quoted_nor_recorded(table, tmp_path):
    table.write_text(f"{OPEN}{BOARD}{CORNERS}lens = '../notes.txt'")
    result = run("track", table, tmp_path / "photo.jpg", "--record", tmp_path / "recording")
    assert_refused(result, "notes.txt")
    assert SECRET not in result.stderr
    assert not any(SECRET.encode() in file.read_bytes() for file in tmp_path.glob("recording/*.*"))


@pytest.mark.parametrize(
    "private",
    [SECRET, f'"{SECRET}" = 1', f'["{SECRET}"]\n["{SECRET}"]', f'[profile."{SECRET}"]\n[other]'],
)
def test_include_repeats_nothing_of_a_file_that_is_not_rules(table, tmp_path, private):
    (tmp_path / "diary.txt").write_text(private)
    table.write_text(f'{OPEN}include = ["../diary.txt"]\n{BOARD}')
    with pytest.raises(BadInput, match=r"not TOML|no house rules") as refusal:
        invoke("judge", table)
    assert SECRET not in str(refusal.value)
    report = tmp_path / "report.txt"
    assert SECRET not in invoke("doctor", table, "--report", report).output + report.read_text()


def test_a_mistake_in_included_rules_is_still_pointed_out(table):
    table.write_text(f'{OPEN}include = ["club.toml"]\n{BOARD}')
    table.with_name("club.toml").write_text("[house]\ntuch = 5")
    with pytest.raises(BadInput, match=r'club.toml, line 2.*"touch"'):
        invoke("judge", table)


@pytest.mark.parametrize("text", [f'include = ["pipe"]\n{BOARD}', f'{BOARD}{CORNERS}lens = "pipe"'])
def test_a_pipe_is_not_waited_for(table, text):
    needs.posix()
    os.mkfifo(table.with_name("pipe"))
    table.write_text(OPEN + text)
    with pytest.raises(BadInput, match="a device or a pipe"):
        invoke("judge", table)


def test_only_pictures_are_served_and_those_from_outside_only_once_the_host_agrees(table, tmp_path):
    needs.posix()
    photograph(tmp_path / "linked.jpg")
    table.with_name("link.jpg").symlink_to(tmp_path / "linked.jpg")
    table.with_name("loop.jpg").symlink_to("loop.jpg")
    for folder in (tmp_path, table.parent):
        (folder / "voice.wav").write_bytes(b"RIFF\0\0\0\0WAVE" + SECRET.encode())
    tags = Image.Exif()
    tags[0x010E], tags[0x0112] = SECRET, 6
    Image.new("RGB", (40, 20)).save(table.with_name("own.jpg"), exif=tags)
    Image.new("RGBA", (9, 9)).save(table.with_name("clear.png"))
    Image.new("P", (9, 9)).save(table.with_name("old.gif"))
    names = ["own.jpg", "clear.png", "old.gif", "link.jpg", "voice.wav", "../voice.wav", "loop.jpg"]
    models = (
        f"[[model]]\nid = {json.dumps(name[:40])}\nside = 'red'\nportrait = {json.dumps(name)}\n"
        for name in [*names, "x" * 400]
    )
    table.write_text(f'{OPEN}{BOARD}picture = "../photo.jpg"\n{"".join(models)}')

    def served(token):
        routes = {"map": "background"} | {name: f"portrait?model={name}" for name in names}
        answers = {name: fetch(game, route, token).content for name, route in routes.items()}
        assert not any(SECRET.encode() in data for data in answers.values())
        return {name: Image.open(io.BytesIO(data)) for name, data in answers.items() if data}

    own = {"own.jpg", "clear.png", "old.gif"}
    with Serving("play", table, "--no-camera") as game:
        watcher, red = Tokens().for_watching(), Tokens().for_side(game.get("state")["game"], "red")
        assert served(watcher).keys() == served(red).keys() == own
        assert (served(red)["own.jpg"].size, served(red)["clear.png"].mode) == ((20, 40), "RGBA")
        assert served(None).keys() == own | {"map", "link.jpg"}
        assert "photo.jpg" not in fetch(game, "state", watcher).text
        body = {"paths": [str(tmp_path / "photo.jpg")], "shared": True}
        assert game.http.put(f"/api/outside-pictures?token={red}", json=body).status_code == 403
        assert agree(game) == [str(tmp_path / "photo.jpg"), str(tmp_path / "linked.jpg")]
        assert served(watcher).keys() == own | {"map", "link.jpg"}
        assert fetch(game, "state", watcher).json()["board"]["picture"]
        agree(game, shared=False)
        assert served(watcher).keys() == own


@pytest.mark.gate
def test_the_hall_gets_an_outside_picture_only_once_the_host_agrees(table, tmp_path):
    table.write_text(f'{OPEN}{BOARD}picture = "../photo.jpg"')

    def pictures():
        return [one.payload for one in hall.heard if one.topic.endswith("/picture")]

    with Mosquitto(tmp_path) as broker, broker.client() as hall:
        play = "play", table, "--no-camera", "--hall", broker.address
        with Serving(*play) as game:
            wait_for(lambda: any(one.topic.endswith("/state") for one in hall.heard))
            assert pictures() == [b""]
            agree(game)
            wait_for(lambda: pictures()[-1].startswith(b"\xff\xd8"))
        with Serving(*play) as game:
            assert fetch(game, "background", Tokens().for_watching()).content


@pytest.mark.gate
def test_a_saved_games_own_table_file_is_trusted_no_further(table, tmp_path):
    shutil.copy(tmp_path / "photo.jpg", tmp_path / "camera.jpg")
    text = f"{BOARD}picture = 'photo.jpg'\n{CORNERS}source = '{tmp_path / 'camera.jpg'}'\n"
    text += "".join(device.format(spy(table)) for device in DEVICES[:2])
    text += "[[model]]\nid = 'a'\nside = 'red'"
    saved = saved_game(table.with_name("theirs.game"), text, tmp_path / "no such table.toml")
    with Serving("play", "--game", saved) as game:
        red = Tokens().for_side(game.get("state")["game"], "red")
        wait_for(lambda: fetch(game, "camera.jpg").content)
        for route in ("background", "camera.jpg", "board.jpg"):
            assert fetch(game, route, red).status_code == 204
        assert game.get("state")["devices"] == []
        assert "".join(game.said).count("reaches a device") == 2
        agree(game)
        assert fetch(game, "camera.jpg", red).content and fetch(game, "background", red).content
        agree(game, shared=False)
    assert notes(table) == SECRET
    with Serving("replay", saved) as replay:
        assert fetch(replay, "background").content
        assert not fetch(replay, "background", Tokens().for_watching()).content
