"""Starts the firmware in MicroPython's unix port, with stand-ins for what only a board has.

The test appends JSON lines to the file `air`, and reads what the board did from the file `log`.
"""

import sys
import time

import bluetooth
import machine

WRAP = 1 << 11


class Clock:
    """Wraps every two seconds. The radio's interrupts come between two looks at it."""

    @staticmethod
    def ticks_ms():
        bluetooth.BLE().interrupt()
        return time.ticks_ms() % WRAP

    @staticmethod
    def ticks_diff(late, early):
        return (late - early) % WRAP


class Interpreter:
    key = 3

    @classmethod
    def kbd_intr(cls, key):
        if key != cls.key:
            cls.key = key
            machine.log("kbd_intr", key)


sys.modules["time"] = Clock
sys.modules["micropython"] = Interpreter
print("ESP-ROM:esp32s3-20210327\r\nd6 is not a roll", end="")
__import__("main")
