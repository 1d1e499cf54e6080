"""A video file, every frame of it."""

from pathlib import Path

import cv2

from table.board.errors import BadInput
from table.vision.sources.frame import MOST_PIXELS, Frame

_USUAL_RATE = 30.0
# FFmpeg obligingly draws a text file as a film of a terminal.
_TEXT = cv2.VideoWriter.fourcc(*"ansi")


class Video:
    live = False
    trouble = None

    def __init__(self, path: Path) -> None:
        # An absolute path cannot be mistaken for one of FFmpeg's protocols.
        self._capture = capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        width = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH))
        height = int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        if width * height > MOST_PIXELS:
            self.close()
            raise BadInput(
                f"{path}: {width} x {height} is over the limit of "
                f"{MOST_PIXELS // 10**6} million pixels; save it smaller"
            )
        rate = capture.get(cv2.CAP_PROP_FPS)
        self._rate = rate if 0.01 <= rate <= 1000 else _USUAL_RATE
        self._count = 0
        self._first = None if capture.get(cv2.CAP_PROP_FOURCC) == _TEXT else self._decode()
        if self._first is None:
            self.close()
            raise BadInput(
                f"{path}: cannot read this as a video or a picture; "
                "use MP4 or AVI, or JPEG or PNG pictures"
            )
        self.description = f"{path}: {width} x {height} at {self._rate:.3g} frames a second"

    def read(self) -> Frame | None:
        first, self._first = self._first, None
        return first or self._decode()

    def close(self) -> None:
        self._capture.release()

    def _decode(self) -> Frame | None:
        decoded, image = self._capture.read()
        if not decoded:
            return None
        self._count += 1
        return Frame(image, (self._count - 1) / self._rate)
