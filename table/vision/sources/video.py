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
        self._count, self._packed = 0, False
        self._first = None if capture.get(cv2.CAP_PROP_FOURCC) == _TEXT else self._decode()
        if self._first is None:
            self.close()
            raise BadInput(
                f"{path}: cannot read this as a video or a picture; "
                "use MP4 or AVI, or JPEG or PNG pictures"
            )
        self.description = f"{path}: {width} x {height} at {self._rate:.3g} frames a second"
        self._good = self._first.image
        if capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
            self._read_packed(path)

    def read(self) -> Frame | None:
        first, self._first = self._first, None
        return first or self._decode()

    def close(self) -> None:
        self._capture.release()

    def _read_packed(self, path: Path) -> None:
        """Each frame of MJPEG stands alone, so those that nobody looks at need no decoding."""
        packets = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
        read, packet = packets.read()
        image = self._unpacked(packet) if read else None
        # It is otherwise if the video is interlaced, or is to be turned.
        if image is not None and cv2.absdiff(image, self._good).mean() < _SAME_LEVELS:
            self._capture, packets, self._packed = packets, self._capture, True
        packets.release()

    def _unpacked(self, packet: Array) -> Array | None:
        data = packet.tobytes()
        image = decode_picture(data) if picture_size(data) == self._good.shape[1::-1] else None
        return image if image is not None and image.shape == self._good.shape else None

    def _unpack(self, packet: Array) -> Array:
        """A damaged frame repeats the last good one."""
        if (image := self._unpacked(packet)) is not None:
            self._good = image
        return self._good

    def _decode(self) -> Frame | None:
        decoded, image = self._capture.read()
        if not decoded:
            return None
        self._count += 1
        return Frame(
            partial(self._unpack, image) if self._packed else image, (self._count - 1) / self._rate
        )
