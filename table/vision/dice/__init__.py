"""Ordinary pip dice, read by the camera."""

from table.vision.dice.reading import PipDie, read_pips
from table.vision.dice.tray import TrayDie, TrayWatcher

__all__ = ["PipDie", "TrayDie", "TrayWatcher", "read_pips"]
