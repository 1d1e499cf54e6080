"""Still pictures: one, or a folder of them."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from calibration.camera import Array
from table.board.errors import BadInput
from table.board.reading import read_bytes
from table.vision.sources.frame import MOST_PIXELS, Frame
from table.vision.sources.headers import picture_size

LARGEST_FILE = 200_000_000
SUFFIXES = frozenset({".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".webp"})
_SHRUNK = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}
_KINDS = "JPEG, PNG, BMP or WebP"


def decode_picture(data: bytes, shrink: int = 1) -> Array | None:
    """In colour, or None if it is damaged. Check its `picture_size` against a limit first."""
    try:
        return cv2.imdecode(np.frombuffer(data, np.uint8), _SHRUNK[shrink])
    except cv2.error:
        return None


def read_picture(path: Path) -> Array:
    """A picture in colour, turned as its EXIF data says."""
    data = read_bytes(path, LARGEST_FILE)
    size = picture_size(data)
    if size and size[0] * size[1] > MOST_PIXELS:
        raise BadInput(
            f"{path}: {size[0]} x {size[1]} is over the limit of "
            f"{MOST_PIXELS // 10**6} million pixels; save it smaller"
        )
    # `imread` cannot open a path with accents on Windows.
    image = decode_picture(data) if size else None
    if image is None:
        raise BadInput(f"{path}: this picture is damaged, or is not {_KINDS}; save it again")
    return image


def pictures_in(folder: Path) -> list[Path]:
    """A folder's pictures as a person would order them: 2.jpg before 10.jpg."""
    try:
        paths = [
            path
            for path in folder.iterdir()
            if path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()
        ]
    except OSError as error:
        raise BadInput(f"{folder}: cannot read this folder ({error.strerror})") from None
    if not paths:
        raise BadInput(f"{folder}: there are no pictures in this folder; they must be {_KINDS}")
    return sorted(paths, key=_natural)


def _natural(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"(\d+)", unicodedata.normalize("NFKC", path.stem).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


class Pictures:
    live = False
    trouble = None

    def __init__(self, name: Path, paths: Sequence[Path]) -> None:
        self.description = f"{name}: {len(paths)} picture{'s' * (len(paths) != 1)}"
        self._paths = iter(paths)

    def read(self) -> Frame | None:
        path = next(self._paths, None)
        return None if path is None else Frame(read_picture(path))

    def close(self) -> None:
        self._paths = iter(())
