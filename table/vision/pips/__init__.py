"""Ordinary pip dice, read by the camera."""

from table.vision.pips.reading import PipDie, read_pips
from table.vision.pips.tray import TrayDie, TrayWatcher

__all__ = ["PipDie", "TrayDie", "TrayWatcher", "read_pips"]
