"""A map's picture, made small enough for a phone."""

from dataclasses import dataclass

import cv2

from table.board.errors import BadInput
from table.vision.sources.headers import picture_size
from table.vision.sources.pictures import decode_picture

MOST_PIXELS = 300_000_000
LONGEST_SIDE = 4096
LARGEST = 8_000_000
"""Bytes."""

_SUFFIXES = {b"\x89P": ".png", b"\xff\xd8": ".jpg", b"RI": ".webp"}


@dataclass(frozen=True)
class Background:
    """An encoded picture, with its file's suffix and its size in pixels."""

    data: bytes
    suffix: str
    size: tuple[int, int]


def background_from(data: bytes, side: int = LONGEST_SIDE, largest: int = LARGEST) -> Background:
    """The picture as it is; or, if it is over `side` pixels or `largest` bytes, a smaller JPEG."""
    size = picture_size(data)
    if size and size[0] * size[1] > MOST_PIXELS:
        raise BadInput(f"it has over {MOST_PIXELS // 10**6} megapixels; export it smaller")
    image = decode_picture(data) if size else None
    if size is None or image is None:
        raise BadInput("it is damaged, or is not a PNG, JPEG or WebP")
    if max(size) <= side and len(data) <= largest and data[:2] in _SUFFIXES:
        return Background(data, _SUFFIXES[data[:2]], size)
    scale = min(side / max(size), 1)
    width, height = (max(round(length * scale), 1) for length in size)
    small = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    return Background(jpeg.tobytes(), ".jpg", (width, height))
