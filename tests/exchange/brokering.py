"""A real Mosquitto on loopback, and a plain client to listen and speak to it."""

import getpass
import socket
import subprocess
from contextlib import contextmanager

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from table.exchange.mqtt.broker import find_broker
from tests import needs
from tests.serving import wait_for

OPEN_DOOR = "allow_anonymous true"


class Mosquitto:
    """It keeps nothing on disk, so a restart forgets every retained message."""

    def __init__(self, folder, *settings):
        self._program = needs.program("mosquitto", "/usr/sbin/mosquitto")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self._settings = folder / "mosquitto.conf"
        lines = f"user {getpass.getuser()}", f"listener {self.port} 127.0.0.1"
        self._settings.write_text("\n".join([*lines, *(settings or [OPEN_DOOR]), ""]))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def broker(self):
        return find_broker(self.address)

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen([self._program, "-c", self._settings], **quiet)
        wait_for(self._listens)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _listens(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    @contextmanager
    def client(self, topics="#"):
        """Its `heard` is every message since it subscribed."""
        client, ready = Client(CallbackAPIVersion.VERSION2), []
        client.heard = []
        client.on_connect = lambda *_: client.subscribe(topics, qos=1)
        client.on_subscribe = lambda *_: ready.append(True)
        client.on_message = lambda _client, _data, message: client.heard.append(message)
        client.connect("127.0.0.1", self.port)
        client.loop_start()
        try:
            wait_for(lambda: ready)
            yield client
        finally:
            client.disconnect()
            client.loop_stop()
