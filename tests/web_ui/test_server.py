import socket

import pytest

from table.board.errors import BadInput
from tests.game.harness import SKIRMISH, GameHarness
from tests.web_ui.hosting import client, serving, socket_to, view_when
from web_ui import server as server_module
from web_ui.server import Server


def test_a_port_in_use_is_bad_input_only_if_it_was_asked_for(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(BadInput, match=f"port {port}.*--http-port"):
            Server(port, lan=False)
        monkeypatch.setattr(server_module, "DEFAULT_PORT", port)
        with Server(None, lan=False) as server:
            assert not server.url.endswith(f":{port}")


def test_it_can_start_with_no_table_and_be_given_one(tmp_path):
    said = []
    with serving() as server, client(server.url) as http, socket_to(server.url) as early:
        server.announce(said.append)
        assert (http.get("/").status_code, http.get("/api/state").status_code) == (200, 409)
        with GameHarness(tmp_path, SKIRMISH, camera=False) as harness:
            server.show(harness.live)
            assert len(view_when(early)["models"]) == 4
    assert server.url in said[0]
    assert [line.partition(":")[0] for line in said[1:]] == [
        "To watch",
        "To play red",
        "To play blue",
    ]
