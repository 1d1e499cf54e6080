"""Ordinary pip dice, read by the camera."""

from table.vision.pips.reading import PipDie, read_pips
from table.vision.pips.tray import TrayWatcher

__all__ = ["PipDie", "TrayWatcher", "read_pips"]
