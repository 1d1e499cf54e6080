import re

import cv2
import numpy as np

from web_ui import invitations

_HALVES = {" ": (0, 0), "▀": (255, 0), "▄": (0, 255), "█": (255, 255)}


def scan(printed):
    lines = re.sub(r"\x1b\[[\d;]*m", "", printed).splitlines()
    squares = np.uint8([[_HALVES[c][half] for c in line] for line in lines for half in (0, 1)])
    return cv2.QRCodeDetectorAruco().detectAndDecode(squares.repeat(8, 0).repeat(8, 1))[0]


def test_each_qr_code_scans_as_its_link_and_no_token_is_saved_with_the_game(host, monkeypatch):
    monkeypatch.setattr(invitations, "lan_addresses", lambda: ["192.168.1.20"])
    table = host()
    said = list(invitations.invitations(table.server.current, 8420, lan=True))
    for line, code, side in zip(said[::2], said[1::2], (None, "red", "blue"), strict=True):
        page, token = "player" if side else "spectator", table.token(side)
        assert scan(code) == line.split()[-1] == f"http://192.168.1.20:8420/{page}?token={token}"
        table.http.post("/api/actions", json={"do": "undo"}, params={"token": token})
        assert token.encode() not in table.harness.path.read_bytes()
