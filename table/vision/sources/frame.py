"""What every source of pictures gives."""

from dataclasses import dataclass
from typing import Protocol

from calibration.camera import Array

MOST_PIXELS = 64_000_000
"""Twice an 8K frame."""


@dataclass(frozen=True, eq=False)
class Frame:
    image: Array
    """Blue, green and red, a byte each."""
    time: float | None = None
    """Seconds. None is a still, taken some seconds after the one before."""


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
