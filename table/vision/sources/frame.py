"""What every source of pictures gives."""

from collections.abc import Callable
from typing import Protocol

from calibration.camera import Array

MOST_PIXELS = 64_000_000
"""Twice an 8K frame."""


class Frame:
    def __init__(self, image: Array | Callable[[], Array], time: float | None = None) -> None:
        """An `image` that is a function is decoded only if it is looked at."""
        self._image = image
        self.time = time
        """Seconds. None is a still, taken some seconds after the one before."""

    @property
    def image(self) -> Array:
        """Blue, green and red, a byte each."""
        image = self._image
        self._image = pixels = image() if callable(image) else image
        return pixels


class Source(Protocol):
    @property
    def live(self) -> bool:
        """A live source drops frames to stay current, and never ends."""

    @property
    def description(self) -> str:
        """What was opened, and for a camera what it granted."""

    @property
    def trouble(self) -> str | None:
        """What is wrong now, and its mend."""

    def read(self) -> Frame | None:
        """The next frame. None at the end of a file, or when a live source has nothing new."""

    def close(self) -> None: ...
