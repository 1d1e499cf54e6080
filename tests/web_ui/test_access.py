"""Who may see and do what. Other devices are played by calling the application in process."""

from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from websockets.exceptions import InvalidStatus

from table.rules.game import Game
from tests.game.harness import SKIRMISH, GameHarness
from web_ui import limits
from web_ui.access import Tokens
from web_ui.app import build_app
from web_ui.current import CurrentGame

TABLE, PHONE = "192.168.1.20:8420", "192.168.1.31"
UNDO = {"do": "undo"}


@pytest.fixture
def current(tmp_path, monkeypatch):
    monkeypatch.setattr(Game, "secrets", lambda game, state, side: (f"{side}'s hand",))
    with GameHarness(tmp_path, SKIRMISH) as harness:
        current = CurrentGame()
        current.show(harness.live)
        yield current


def device(current, address=PHONE, side=None, watching=False):
    token = current.tokens.for_watching() if watching else None
    token = current.tokens.for_side(current.live.view().game, side) if side else token
    headers = {"Host": TABLE} | ({"Authorization": f"Bearer {token}"} if token else {})
    return TestClient(build_app(current, lan=True), headers=headers, client=(address, 5000))


def test_another_device_needs_a_token(current):
    with device(current) as phone:
        for path in ("state", "log", "state?token=guess", "state?token=é", "camera.jpg"):
            assert phone.get(f"/api/{path}").status_code == 401
        assert phone.get("/api/state", headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 401
        assert phone.post("/api/actions", json=UNDO).status_code == 401
        with pytest.raises(WebSocketDisconnect), phone.websocket_connect("/api/live") as socket:
            socket.receive_text()


@pytest.mark.parametrize("address", [PHONE, "127.0.0.1"])
def test_a_watcher_can_change_nothing(current, address):
    watcher = device(current, address, watching=True)
    assert watcher.get("/api/state").json()["secrets"] == []
    assert watcher.post("/api/actions", json=UNDO).status_code == 403
    assert watcher.post("/api/aim", json={"model": "mage"}).status_code == 403
    assert watcher.put("/api/sharing", json={"picture": True}).status_code == 403


def test_secrets_need_their_sides_token_even_on_this_computer(current):
    for side, secrets in {None: [], "red": ["red's hand"], "blue": ["blue's hand"]}.items():
        with device(current, "127.0.0.1", side) as screen:
            assert screen.get("/api/state").json()["secrets"] == secrets
            with screen.websocket_connect("/api/live") as socket:
                assert socket.receive_json()["secrets"] == secrets


def test_watchers_see_the_board_picture_only_once_the_host_shares_it(current):
    watcher = device(current, watching=True)
    assert watcher.get("/api/board.jpg").status_code == 403
    assert (
        device(current, side="red").put("/api/sharing", json={"picture": True}).status_code == 403
    )
    device(current, "127.0.0.1").put("/api/sharing", json={"picture": True})
    assert watcher.get("/api/board.jpg").is_success
    assert watcher.get("/api/camera.jpg").status_code == 403


def test_tokens_outlive_a_restart_and_belong_to_one_side_game_and_computer(tmp_path, monkeypatch):
    token = Tokens().for_side("monday", "red")
    assert Tokens().seat(token, "monday", ["blue", "red"]).side == "red"
    assert Tokens().seat(token, "tuesday", ["blue", "red"]) is None
    monkeypatch.setenv("SMART_TABLE_HOME", str(tmp_path))
    assert Tokens().seat(token, "monday", ["blue", "red"]) is None


def test_on_the_network_a_strange_name_is_still_refused(current):
    answer = device(current, side="red").get("/api/state", headers={"Host": "elsewhere.example"})
    assert answer.status_code == 403


def test_a_flood_from_one_device_is_refused_and_others_carry_on(current, monkeypatch):
    monkeypatch.setattr(limits, "REMOTE_RATE", 1)
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: 0.0))
    app = build_app(current, lan=True)
    flood, other = (TestClient(app, f"http://{TABLE}", client=(a, 1)) for a in (PHONE, "10.0.0.2"))
    assert any(flood.get("/light.css").status_code == 429 for _ in range(200))
    assert other.get("/light.css").status_code == 200


def test_a_page_from_another_site_gets_nothing(host):
    table = host()
    for headers in (
        {"Host": "elsewhere.example"},
        {"Host": "localhost.elsewhere.example"},
        {"Host": TABLE},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert table.http.get("/api/state", headers=headers).status_code == 403
        assert table.http.post("/api/actions", json=UNDO, headers=headers).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        table.socket(origin="http://elsewhere.example")
    assert table.http.post("/api/actions", json=UNDO, headers={"Origin": table.url}).is_success


def test_aiming_a_step_that_another_side_keeps_secret_is_refused(current, monkeypatch):
    monkeypatch.setattr(Game, "keeper", lambda game, state, step: "red")
    aim = {"step": {"do": "cast", "model": "mage", "spell": "blast", "cell": [8, 2]}}
    for side, status in (("red", 200), ("blue", 400)):
        with device(current, side=side) as phone:
            assert phone.post("/api/aim", json=aim).status_code == status
