"""Measuring a lens from a camera, a video or a folder of pictures."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from calibration.boards import Board
from calibration.lens import MOST_VIEWS, LensSurvey, ViewVerdict
from calibration.lens_file import LensFile
from table.board.saving import replace_file
from table.vision.sources import Frame, Source

_LOOK_EVERY = 0.2
"""Seconds of film."""
_NAG_EVERY = 5.0


def measure_lens(source: Source, board: Board, tell: Callable[[str], None]) -> LensFile:
    """Reads until a file ends, a camera has seen enough, or Ctrl+C. Raises CalibrationError."""
    survey = LensSurvey(board)
    looked = told = -_NAG_EVERY
    stills, trouble = 0, None
    with contextlib.suppress(KeyboardInterrupt):
        while not (survey.enough if source.live else len(survey.views) >= MOST_VIEWS):
            frame = source.read()
            if frame is None and not source.live:
                break
            if frame is None:
                if source.trouble and source.trouble != trouble:
                    tell(source.trouble)
                trouble = source.trouble
            elif frame.time is None:
                stills += 1
                tell(f"Picture {stills}: {_news(survey, frame, survey.add(frame.image))}")
            elif frame.time - looked >= _LOOK_EVERY:
                looked, verdict = frame.time, survey.add(frame.image, filmed=True)
                if verdict is ViewVerdict.USED or looked - told >= _NAG_EVERY:
                    told = looked
                    tell(f"View {_news(survey, frame, verdict)}")
    lens = survey.solve()
    if survey.rough:
        tell(
            "This lens is rough, and may track worse than none: it needs more views, "
            f"most of all at the {survey.barest} of the frame."
        )
    return lens


def save_lens(path: Path, lens: LensFile) -> None:
    replace_file(path, f"{lens.model_dump_json(indent=2)}\n".encode())


def _news(survey: LensSurvey, frame: Frame, verdict: ViewVerdict) -> str:
    if verdict is not ViewVerdict.USED:
        return f"skipped, as {verdict}."
    advice = "" if frame.time is None or survey.enough else f" Now try the {survey.barest}."
    return f"used ({len(survey.views)} so far, {survey.coverage:.0%} of the frame covered).{advice}"
