import json
import signal
import subprocess

import cv2
import pytest

from table.board.errors import BadInput
from table.virtual.tabletop import Tabletop
from tests.cli.in_process import invoke
from tests.command import COMMAND
from tests.firmware_bridge.vectors import message
from tests.vision.test_pips import TABLE as WITH_A_TRAY
from tests.wires import PATIENCE, Pty

CAPTURE = f"""# two dice at once
pixels AA:01 {message("pixels-04").hex()}
pixels AA:01 030305
godice bb:02 52
pixels AA:01 030105
pixels AA:01 030105
godice BB:02 {message("godice-14").hex()}
pixels AA:01 03010
"""
TABLE = """rules = "open"
[board]
size = [900, 900]
[[die]]
address = "BB-02"
shell = "D10"
side = "blue"
"""


def rolls(*arguments):
    return [json.loads(line) for line in invoke("dice", "--json", *arguments).stdout.splitlines()]


def test_it_prints_rolls_until_stopped_and_the_recording_replays_them(tmp_path):
    capture = tmp_path / "capture.txt"
    with Pty(tmp_path) as pty:
        command = [*COMMAND, "dice", "--json", "--port", pty.name, "--record", capture]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as dice:
            try:
                assert b"listening" in dice.stderr.readline()
                pty.write(b"boot \xff noise\r\nd20 17\r\nd6 7\nd10 0 red-1\n")
                heard = [json.loads(dice.stdout.readline()) for _ in range(2)]
                dice.send_signal(signal.SIGINT)
                assert dice.wait(PATIENCE) == 0
            finally:
                dice.kill()
        assert pty.read() == b""
    assert heard == [
        {"die": pty.name, "sides": 20, "value": 17},
        {"die": "red-1", "sides": 10, "value": 10},
    ]
    assert rolls("--replay", capture) == heard


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_replay_takes_shells_and_sides_from_the_table_file(tmp_path, encoding):
    (table := tmp_path / "table.toml").write_text(TABLE, encoding)
    (capture := tmp_path / "capture.txt").write_text(CAPTURE, encoding, newline="\r\n")
    assert rolls(table, "--replay", capture) == [
        {"die": "Red Six", "sides": 6, "value": 6},
        {"die": "bb:02", "sides": 10, "value": 10, "side": "blue"},
    ]
    assert "line 8: skipped" in invoke("dice", "--replay", capture).stderr


def test_a_picture_gives_a_line_for_each_pip_die(tmp_path):
    top = Tabletop(WITH_A_TRAY, size=(720, 420))
    top.throw([2, 5, 6])
    (picture := tmp_path / "бросок.JPG").write_bytes(cv2.imencode(".jpg", top.draw())[1])
    dice = rolls("--picture", picture)
    assert sorted((die["sides"], die["value"]) for die in dice) == [(6, 2), (6, 5), (6, 6)]
    assert all(220 < die["at"][0] < 500 and 90 < die["at"][1] < 330 for die in dice)


def test_a_picture_of_numerals_is_read_as_the_kind_that_was_named(tmp_path):
    top = Tabletop(WITH_A_TRAY, size=(2160, 1260))
    top.throw([17], sides=20)
    cv2.imwrite(str(picture := tmp_path / "throw.png"), top.draw()[240:1020, 630:1620])
    [die] = rolls("--picture", picture, "--sides", "20")
    assert (die["die"], die["sides"], die["value"]) == ("d20-1", 20, 17)


@pytest.mark.parametrize(
    ("text", "options", "mend"),
    [
        ("", [], "say where the dice are"),
        ("", ["--port", "gone"], "no such port"),
        ("", ["--replay", "gone"], "no such file"),
        ("", ["--replay", "file"], "no messages"),
        ("", ["--replay", "file", "--bluetooth"], "leave out"),
        ("", ["--picture", "gone"], "gone"),
        (TABLE, ["--picture", "file"], "picture"),
        ("", ["--picture", "file", "--sides", "7"], "6, 8, 10, 12 or 20"),
        ("", ["--sides", "20"], "add --picture"),
        ("version 2\n", ["--replay", "file"], "update Smart Table"),
        (TABLE, ["--replay", "file"], "line 1: this is not a capture"),
        (TABLE, ["--port", "loop://", "--record", "file"], "not a capture"),
    ],
)
def test_bad_input(tmp_path, monkeypatch, text, options, mend):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_text(text)
    with pytest.raises(BadInput, match=mend):
        invoke("dice", *options)
    assert (tmp_path / "file").read_text() == text
