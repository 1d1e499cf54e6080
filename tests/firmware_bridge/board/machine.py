import json
import sys

_log = open("log", "a")  # noqa: PTH123, SIM115


def log(*entry):
    _log.write(json.dumps(entry) + "\n")
    _log.flush()


class Pin:
    OUT = 3

    def __init__(self, number, mode):
        if number == 48:
            raise ValueError("invalid pin")
        self.number = number


def bitstream(pin, encoding, timing, data):
    assert (encoding, timing) == (0, (400, 850, 800, 450))
    log("leds", [pin.number, bytes(data).hex()])


def reset():
    log("reset", None)
    sys.exit(1)
