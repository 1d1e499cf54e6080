"""Opening webcams and network streams."""

import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

import cv2

from table.board.errors import BadInput

USUAL_SIZE = (1920, 1080)
STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "udp", "tcp", "srt")
LINUX_CAMERAS = Path("/sys/class/video4linux")

_MOST_CAMERAS = 6
_STREAM_WAIT_MS = 5000
_V4L_MANUAL, _V4L_AUTOMATIC = 1, 3
_BACKENDS = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}
_BACKEND = _BACKENDS.get(sys.platform, cv2.CAP_ANY)
_PERMISSIONS = {
    "darwin": "allow your terminal in System Settings > Privacy & Security > Camera",
    "win32": "allow desktop apps in Settings > Privacy & security > Camera",
}


def list_cameras() -> list[tuple[str, str]]:
    """The cameras that are plugged in: what to give as the source, and a description."""
    if _BACKEND == cv2.CAP_V4L2:
        return [(str(index), name) for index, name in _linux_cameras().items()]
    sizes = {index: _probe(index) for index in range(_MOST_CAMERAS)}
    return [
        (str(index), f"camera {index}, {size[0]} x {size[1]}")
        for index, size in sizes.items()
        if size
    ]


class Webcam:
    mend = "check its cable and its lens cover, and close other programs that use it"

    def __init__(self, index: int, size: tuple[int, int] = USUAL_SIZE) -> None:
        self.name = f"camera {index}"
        self._index = index
        self._size = size
        self._make = _linux_cameras().get(index)
        self._opened = False

    def open(self) -> cv2.VideoCapture:
        for index in self._numbers():
            capture = cv2.VideoCapture(index, _BACKEND)
            if capture.isOpened():
                self._index, self._opened = index, True
                self._ask_for_video(capture)
                return capture
        permit = _PERMISSIONS.get(sys.platform, "check that you are in the `video` group")
        device = Path(f"/dev/video{self._index}")
        if device.exists() and not os.access(device, os.R_OK | os.W_OK):
            raise BadInput(f"{self.name}: permission is denied; {permit}")
        raise BadInput(
            f"{self.name}: cannot open it; plug it in, close other programs that use it, "
            f"and {permit}. `smart-table doctor` lists the cameras"
        )

    def lock(self, capture: cv2.VideoCapture) -> str:
        held = ["focus"] if capture.set(cv2.CAP_PROP_AUTOFOCUS, 0) else []
        if _hold_exposure(capture):
            held.append("exposure")
        return f", {' and '.join(held) or 'nothing'} locked"

    def _numbers(self) -> list[int]:
        """The numbers that this camera may have now: plugged in again, it can get a new one."""
        if self._make:
            same = [index for index, make in _linux_cameras().items() if make == self._make]
            return sorted(same, key=lambda index: index != self._index)
        # Without names, look only upwards: lower numbers are cameras that were there all along.
        return list(range(self._index, self._index + (3 if self._opened else 1)))

    def _ask_for_video(self, capture: cv2.VideoCapture) -> None:
        # Uncompressed, USB carries 1080p at about 5 frames a second. V4L2 wants the format
        # before the size, and DirectShow after it.
        compressed = cv2.VideoWriter.fourcc(*"MJPG")
        capture.set(cv2.CAP_PROP_FOURCC, compressed)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        capture.set(cv2.CAP_PROP_FPS, 30)
        capture.set(cv2.CAP_PROP_FOURCC, compressed)
        # A camera remembers its locks, so let it find today's focus and light first.
        capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        _free_exposure(capture)


class Stream:
    mend = "check that the camera or phone is on, and on this network"

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            raise BadInput("the stream's address is not a URL; check its brackets") from None
        # Names are shown on every screen, so they leave out any password.
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        if parts.scheme not in STREAM_SCHEMES:
            raise BadInput(f"{self.name}: a stream begins with one of {', '.join(STREAM_SCHEMES)}")
        self._url = parts.geturl()

    def open(self) -> cv2.VideoCapture:
        waits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _STREAM_WAIT_MS]
        waits += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, _STREAM_WAIT_MS]
        capture = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, waits)
        if not capture.isOpened():
            raise BadInput(f"{self.name}: no video comes from this address; {self.mend}")
        return capture

    def lock(self, capture: cv2.VideoCapture) -> str:
        return ""


def _hold_exposure(capture: cv2.VideoCapture) -> bool:
    """Some drivers jump to a stale value when set to manual; those are set free again."""
    before = _brightness(capture)
    exposure = capture.get(cv2.CAP_PROP_EXPOSURE)
    if not capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _V4L_MANUAL if _BACKEND == cv2.CAP_V4L2 else 0):
        return False
    capture.set(cv2.CAP_PROP_EXPOSURE, exposure)
    if abs(_brightness(capture) - before) <= 0.2 * before:
        return True
    _free_exposure(capture)
    return False


def _free_exposure(capture: cv2.VideoCapture) -> None:
    capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _V4L_AUTOMATIC if _BACKEND == cv2.CAP_V4L2 else 1)


def _brightness(capture: cv2.VideoCapture) -> float:
    for _ in range(5):  # frames that the driver had already taken
        capture.grab()
    decoded, image = capture.read()
    return float(image[::8, ::8].mean()) if decoded else 0.0


def _linux_cameras() -> dict[int, str]:
    """Names by number. A webcam has further nodes for metadata, and a Pi has codecs."""
    cameras = {}
    for node in LINUX_CAMERAS.glob("video[0-9]*"):
        try:
            name = (node / "name").read_text("utf-8", "replace").strip()
            first = (node / "index").read_text("ascii").strip() == "0"
        except OSError:
            continue
        if first and not name.startswith(("bcm2835-", "pispbe", "rpivid", "rpi-hevc")):
            cameras[int(node.name.removeprefix("video"))] = name
    return dict(sorted(cameras.items()))


def _probe(index: int) -> tuple[int, int] | None:
    capture = cv2.VideoCapture(index, _BACKEND)
    size = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    opened = capture.isOpened()
    capture.release()
    return size if opened else None
