import socket

import pytest
from websockets.exceptions import ConnectionClosed

from tests.game.harness import SKIRMISH, GameHarness
from tests.web_ui.hosting import PATIENCE, view_when
from web_ui.current import CurrentGame
from web_ui.routes import game


def test_a_viewer_that_never_reads_holds_up_neither_the_others_nor_the_end(host, monkeypatch):
    screen = CurrentGame.screen
    # Big enough to fill the buffers on the way to a viewer at once.
    monkeypatch.setattr(CurrentGame, "screen", lambda *given: screen(*given) + " " * 4_000_000)
    table = host()
    line = socket.create_connection(("127.0.0.1", table.port))
    with table.socket(sock=line, max_queue=0, close_timeout=0), table.socket() as reader:
        for column in (3, 2) * 4:
            number = table.act("place", model="mage", cell=[column, 2])["number"]
            assert view_when(reader, lambda view, n=number: view["number"] >= n)["number"] == number
        table.stop()


def test_viewers_share_one_screen(host, monkeypatch):
    table = host()
    with table.socket() as one, table.socket() as two, table.socket() as three:
        table.act("place", model="mage", cell=[3, 2])
        for viewer in (one, two, three):
            view_when(viewer, lambda view: view["rulings"])
        made, screen = [], CurrentGame.screen
        monkeypatch.setattr(CurrentGame, "screen", lambda *given: made.append(1) or screen(*given))
        table.act("undo")
        for viewer in (one, two, three):
            view_when(viewer, lambda view: view["can_redo"])
    assert len(made) < 3


def test_a_viewer_past_the_limit_or_one_that_babbles_is_turned_away_alone(host, monkeypatch):
    monkeypatch.setattr(game, "MOST_VIEWERS", 2)
    table = host()
    with table.socket() as quiet, table.socket() as babbler:
        view_when(quiet), view_when(babbler)
        with table.socket() as extra, pytest.raises(ConnectionClosed, match="viewers"):
            extra.recv(PATIENCE)
        babbler.send("x" * 5000)
        with pytest.raises(ConnectionClosed):
            view_when(babbler, lambda view: False)
        table.act("undo")
        assert view_when(quiet, lambda view: view["rulings"])["rulings"][0]["do"] == "undo"


def test_a_sides_link_ends_with_its_game(host, tmp_path):
    table = host()
    (tmp_path / "rematch").mkdir()
    token = table.token("red")
    with (
        table.socket(f"?token={token}") as phone,
        GameHarness(tmp_path / "rematch", SKIRMISH, camera=False) as rematch,
    ):
        first = view_when(phone)["game"]
        table.server.show(rematch.live)
        with pytest.raises(ConnectionClosed):
            view_when(phone, lambda view: view["game"] != first)
        assert table.http.get("/api/state", params={"token": token}).status_code == 401
