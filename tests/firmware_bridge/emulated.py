"""The real firmware files, running in the real MicroPython at the far end of a pty."""

import json
import subprocess
from pathlib import Path
from uuid import UUID

import firmware_bridge.firmware
from firmware_bridge.dice import godice, pixels
from tests import needs
from tests.firmware_bridge.vectors import message

BOARD = Path(__file__).with_name("board")
FIRMWARE = Path(firmware_bridge.firmware.__file__).parent


def _field(kind, body):
    return (bytes([len(body) + 1, kind]) + body).hex()


PIXEL = {
    "advert": _field(0xFF, bytes.fromhex("390d1583050340")) + _field(0x09, b"Red Six"),
    "response": _field(0x07, UUID(pixels.CURRENT.service).bytes[::-1]),
    "gatt": pixels.CURRENT,
    "answers": {"01": message("pixels-04").hex()},
}
GODIE = {
    "advert": _field(0x07, UUID(godice.GATT.service).bytes[::-1]),
    "response": _field(0x09, b"GoDice_1A2B_K_v04"),
    "gatt": godice.GATT,
    "answers": {"03": message("godice-20").hex()},
}
SCALES = {**GODIE, "response": _field(0x09, b"Bathroom scales")}


class EmulatedHub:
    def __init__(self, pty, folder):
        self._command = [needs.program("micropython"), "-X", "heapsize=300K", BOARD / "boot.py"]
        self._pty, self._folder = pty, folder

    def __enter__(self):
        for name in ("air", "log"):
            (self._folder / name).write_text("")
        self.process = subprocess.Popen(
            self._command,
            stdin=self._pty.device,
            stdout=self._pty.device,
            cwd=self._folder,
            env={"MICROPYPATH": f"{BOARD}:{FIRMWARE}"},
        )
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def air(self, verb, address, *details):
        with (self._folder / "air").open("a") as file:
            file.writelines(json.dumps([verb, address, detail]) + "\n" for detail in details)

    def did(self, what):
        *lines, _ = (self._folder / "log").read_text().split("\n")
        return [detail for verb, detail in map(json.loads, lines) if verb == what]
