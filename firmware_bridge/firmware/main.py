"""MicroPython runs this file at power-up."""

from hub.board import run  # type: ignore[import-not-found]

run()
