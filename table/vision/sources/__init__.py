"""Where frames come from: a webcam, a stream, a video, a picture or a folder of pictures."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import cv2

from table.board.errors import BadInput
from table.vision.sources.feeds import USUAL_SIZE, Stream, Webcam, list_cameras
from table.vision.sources.frame import Frame, Source
from table.vision.sources.live import Live
from table.vision.sources.pictures import SUFFIXES, Pictures, pictures_in, read_picture
from table.vision.sources.video import Video

__all__ = ["Frame", "Source", "list_cameras", "open_source", "open_sources", "read_picture"]

MOST_CAMERAS = 8

_WEBCAM = re.compile(r"(?:/dev/video)?(\d{1,3})(?:@(\d{3,4})[x×](\d{3,4}))?", re.IGNORECASE)


def open_source(text: str) -> Source:
    """Open a camera number (`0`, or `0@3840x2160` to ask for a size), a URL or a path."""
    _hush_opencv()
    if webcam := _WEBCAM.fullmatch(text.strip()):
        size = (int(webcam[2]), int(webcam[3])) if webcam[2] else USUAL_SIZE
        return Live(Webcam(int(webcam[1]), size))
    if "://" in text:
        return Live(Stream(text.strip()))
    path = Path(os.path.expanduser(text))  # noqa: PTH111 - pathlib raises on an unknown user
    if text and os.path.isdir(path):  # noqa: PTH112 - pathlib raises on an overlong name
        return Pictures(path, pictures_in(path))
    if not os.path.isfile(path):  # noqa: PTH113
        raise BadInput(
            f"{text[:200] or 'the source'}: there is no such file or folder; "
            "give a camera number such as 0, a stream's URL, a video or a folder of pictures"
        )
    return Pictures(path, [path]) if path.suffix.lower() in SUFFIXES else Video(path)


@contextmanager
def open_sources(texts: Sequence[str]) -> Iterator[list[Source]]:
    """One table's cameras, which must be all live, all videos or all pictures."""
    if len(texts) > MOST_CAMERAS:
        raise BadInput(f"{len(texts)} cameras are over the limit of {MOST_CAMERAS}; give fewer")
    if twice := next((text for text in texts if texts.count(text) > 1), None):
        raise BadInput(f"{twice[:200]}: this source is given twice; give each camera once")
    with ExitStack() as stack:
        sources = [stack.enter_context(closing(open_source(text))) for text in texts]
        for source in sources:
            if type(source) is not type(sources[0]):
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
