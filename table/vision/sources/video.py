"""A video file, every frame of it."""

from functools import partial
from pathlib import Path

import cv2

from calibration.camera import Array
from table.board.errors import BadInput
from table.vision.sources.frame import MOST_PIXELS, Frame
from table.vision.sources.headers import picture_size
from table.vision.sources.pictures import decode_picture

_USUAL_RATE = 30.0
_SAME_LEVELS = 4
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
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
        self._count, self._good = 0, b""
        self._first = None if capture.get(cv2.CAP_PROP_FOURCC) == _TEXT else self._decode()
        if self._first is None:
            self.close()
            raise BadInput(
                f"{path}: cannot read this as a video or a picture; "
                "use MP4 or AVI, or JPEG or PNG pictures"
            )
        self.description = f"{path}: {width} x {height} at {self._rate:.3g} frames a second"
        self._size = self._first.size
        if capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
            self._read_packed(path, self._first.image)

    def read(self) -> Frame | None:
        first, self._first = self._first, None
        return first or self._decode()

    def close(self) -> None:
        self._capture.release()

    def _read_packed(self, path: Path, first: Array) -> None:
        """Each frame of MJPEG stands alone, so those that nobody looks at need no decoding."""
        packets = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
        read, packet = packets.read()
        image = self._unpacked(packet.tobytes(), 1) if read else None
        # It is otherwise if the video is interlaced, or is to be turned.
        if image is not None and cv2.absdiff(image, first).mean() < _SAME_LEVELS:
            self._capture, packets, self._good = packets, self._capture, packet.tobytes()
        packets.release()

    def _unpacked(self, data: bytes, shrink: int) -> Array | None:
        image = decode_picture(data, shrink) if picture_size(data) == self._size else None
        sides = tuple(-(-side // shrink) for side in self._size)
        return image if image is not None and image.shape[1::-1] == sides else None

    def _unpack(self, data: bytes, shrink: int) -> Array:
        """A damaged frame repeats the last good one."""
        if (image := self._unpacked(data, shrink)) is None:
            return self._unpack(self._good, shrink)
        self._good = data
        return image

    def _decode(self) -> Frame | None:
        decoded, image = self._capture.read()
        if not decoded:
            return None
        self._count += 1
        time = (self._count - 1) / self._rate
        if self._good:
            return Frame(partial(self._unpack, image.tobytes()), time, self._size)
        return Frame(image, time)
