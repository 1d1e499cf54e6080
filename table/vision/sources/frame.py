"""What every source of pictures gives."""

from collections.abc import Callable
from typing import Protocol

import cv2

from calibration.camera import Array

MOST_PIXELS = 64_000_000
"""Twice an 8K frame."""


class Frame:
    """One picture from a source."""

    def __init__(
        self,
        image: Array | Callable[[int], Array],
        time: float | None = None,
        size: tuple[int, int] | None = None,
    ) -> None:
        """An `image` that is a function is decoded only if it is looked at, and needs its `size`.

        It is told by how much to shrink the picture: 1, 2, 4 or 8 times.
        """
        self._image, self._size = image, size
        self.time = time
        """Seconds. None is a still, taken some seconds after the one before."""

    @property
    def image(self) -> Array:
        """Blue, green and red, a byte each."""
        image = self._image
        self._image = pixels = image(1) if callable(image) else image
        return pixels

    @property
    def size(self) -> tuple[int, int]:
        return self._size or (self.image.shape[1], self.image.shape[0])

    def thumbnail(self, shrink: int) -> Array:
        """The picture with its sides divided by 1, 2, 4 or 8, and rounded up."""
        small = self._image(shrink) if callable(self._image) else self._image
        width, height = (-(-side // shrink) for side in self.size)
        while small.shape[1] >= 2 * width:  # halving is far quicker than any other averaging
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.resize(small, (width, height))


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
