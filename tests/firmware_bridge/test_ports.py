import errno
from types import SimpleNamespace

import pytest
import serial
from serial.tools import list_ports

from firmware_bridge.ports import Port, PortError
from tests.wires import Pty


def test_a_denied_port_names_its_mend(monkeypatch):
    def denied(*_, **__):
        raise serial.SerialException(errno.EACCES, "could not open port: Permission denied")

    monkeypatch.setattr(serial, "serial_for_url", denied)
    with pytest.raises(PortError, match="usermod -aG dialout"):
        Port("ttyACM0").open(1)


def test_a_port_follows_its_device_to_a_new_name_and_leaves_a_stranger_alone(tmp_path, monkeypatch):
    plugged = {}
    monkeypatch.setattr(
        list_ports,
        "comports",
        lambda: [
            SimpleNamespace(device=name, vid=0x303A, pid=0x4001, serial_number=number)
            for name, number in plugged.items()
        ],
    )
    with Pty(tmp_path, "old") as old, Pty(tmp_path, "new") as new:
        port = Port(old.name)
        plugged[old.name] = "ours"
        port.open(1).close()
        plugged[old.name] = "a printer"
        with pytest.raises(PortError, match="unplugged"):
            port.open(1)
        plugged[new.name] = "ours"
        with port.open(1) as opened:
            assert opened.name == new.name
