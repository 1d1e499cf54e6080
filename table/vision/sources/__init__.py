"""Where frames come from: a webcam, a browser, a stream, a video, or one or more pictures."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import cv2

from table.board.errors import BadInput
from table.vision.sources.browser.camera import TRAY
from table.vision.sources.browser.pool import BrowserPool
from table.vision.sources.frame import Frame, Source
from table.vision.sources.live import Live
from table.vision.sources.pictures import SUFFIXES, Pictures, pictures_in, read_picture
from table.vision.sources.streams import Stream, is_stream
from table.vision.sources.video import Video
from table.vision.sources.webcams import USUAL_SIZE, Webcam, list_cameras

__all__ = [
    "Frame",
    "Source",
    "is_browser",
    "is_live",
    "list_cameras",
    "open_source",
    "open_sources",
    "read_picture",
]

MOST_CAMERAS = 8

_WEBCAM = re.compile(r"(?:/dev/video)?(\d{1,3})(?:@(\d{3,4})[x×](\d{3,4}))?", re.IGNORECASE)
_BROWSER = re.compile(r"\s*browser(?::([0-9]{1,9}))?\s*", re.IGNORECASE)


def is_browser(text: str) -> bool:
    return bool(_BROWSER.fullmatch(text))


def is_live(text: str) -> bool:
    """Whether it names a camera, and not a file."""
    return is_browser(text) or bool(_WEBCAM.fullmatch(text.strip())) or is_stream(text)


def open_source(text: str, *, for_tray: bool = False) -> Source:
    """Open a camera number (`0`, or `0@3840x2160` with a size), `browser`, a URL or a path."""
    _hush_opencv()
    if browser := _BROWSER.fullmatch(text):
        if for_tray:
            return BrowserPool.current().open(TRAY)
        number = int(browser[1]) if browser[1] else None
        if number is not None and not 1 <= number <= MOST_CAMERAS:
            raise BadInput(f"{text}: browsers are numbered from 1 to {MOST_CAMERAS}")
        return BrowserPool.current().open(number)
    if webcam := _WEBCAM.fullmatch(text.strip()):
        size = (int(webcam[2]), int(webcam[3])) if webcam[2] else USUAL_SIZE
        return Live(Webcam(int(webcam[1]), size))
    if is_stream(text):
        return Live(Stream(text.strip()))
    path = Path(os.path.expanduser(text))  # noqa: PTH111 - pathlib raises on an unknown user
    if text and os.path.isdir(path):  # noqa: PTH112 - pathlib raises on an overlong name
        return Pictures(path, pictures_in(path))
    if not os.path.isfile(path):  # noqa: PTH113
        raise BadInput(
            f"{text[:200] or 'the source'}: there is no such file or folder; "
            "give a camera number such as 0, `browser`, a stream's URL, a video or a folder"
        )
    return Pictures(path, [path]) if path.suffix.lower() in SUFFIXES else Video(path)


@contextmanager
def open_sources(texts: Sequence[str]) -> Iterator[list[Source]]:
    """One table's cameras, which must be all live, all videos or all pictures."""
    if len(texts) > MOST_CAMERAS:
        raise BadInput(f"{len(texts)} cameras are over the limit of {MOST_CAMERAS}; give fewer")
    # Each plain `browser` is one more phone.
    if twice := next((t for t in texts if texts.count(t) > 1 and not is_browser(t)), None):
        raise BadInput(f"{twice[:200]}: this source is given twice; give each camera once")
    with ExitStack() as stack:
        sources = [stack.enter_context(closing(open_source(text))) for text in texts]
        for source in sources:
            if type(source) is not type(sources[0]) and not (source.live and sources[0].live):
                raise BadInput(
                    f"{source.description}: this cannot be matched with {sources[0].description}; "
                    "give all live cameras, all videos or all folders of pictures"
                )
        yield sources


def _hush_opencv() -> None:
    """OpenCV and FFmpeg print complaints of their own, beside the one message that helps."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(getattr(cv2.utils, "logging", cv2), "setLogLevel")(0)  # noqa: B009 - it moved in 4.13
