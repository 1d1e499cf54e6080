"""Ordinary dice, read by the camera."""

from table.vision.dice.reading import read_dice
from table.vision.dice.seen import (
    FACE_SIZE,
    FEWEST_PIXELS_A_DIE,
    KINDS,
    PIXELS_NEEDED,
    KnownFace,
    SeenDie,
)
from table.vision.dice.tray import TrayDie, TrayWatcher

__all__ = [
    "FACE_SIZE",
    "FEWEST_PIXELS_A_DIE",
    "KINDS",
    "PIXELS_NEEDED",
    "KnownFace",
    "SeenDie",
    "TrayDie",
    "TrayWatcher",
    "read_dice",
]
