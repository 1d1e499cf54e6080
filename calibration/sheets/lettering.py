"""Writes a line in any of the common scripts, with fonts that travel inside the PDF."""

import io
import lzma
import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby

from bidi import get_display  # type: ignore[import-untyped]
from reportlab.lib.abag import ABag
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

FONTS_IN_USE = threading.Lock()
"""ReportLab's fonts are shared by the whole process, and change as they are used."""

_FONTS = (
    "DejaVuSans.ttf",
    "NotoSansThai-Regular.ttf",
    "NotoSansDevanagari-Regular.ttf",
    "NotoSansBengali-Regular.ttf",
    "NotoSansTamil-Regular.ttf",
    "wqy-microhei.ttc",
)
_LEFTWARD = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""The letters and marks of Hebrew, Arabic and the other scripts that run from right to left."""


def write(
    canvas: Canvas, text: str, x: float, y: float, size: float, room: float, centred: bool = False
) -> None:
    """One line, made smaller if it would be wider than `room`."""
    runs = [(font, *_shaped(run, font, size)) for font, run in _runs(text)]
    whole = sum(width for _, _, width in runs)
    shrink = min(1, room / (whole or 1))
    canvas.saveState()
    canvas.translate(x - centred * shrink * whole / 2, y)
    canvas.scale(shrink, shrink)
    for font, run, width in runs:
        canvas.setFont(font, size)
        canvas.drawString(0, 0, run)
        canvas.translate(width, 0)
    canvas.restoreState()


@cache
def _font(name: str) -> ttfonts.TTFont:
    data = lzma.decompress(files(__package__).joinpath("fonts", f"{name}.xz").read_bytes())
    font = ttfonts.TTFont(name, io.BytesIO(data))
    pdfmetrics.registerFont(font)
    return font


def _font_for(letter: str) -> str:
    having = (name for name in _FONTS if _font(name).face.charToGlyph.get(ord(letter)))
    return next(having, _FONTS[0])


def _runs(text: str) -> Iterator[tuple[str, str]]:
    """Stretches of one font and one direction, from left to right. Each is in reading order."""
    letters: list[str] = []
    for sign in get_display(text):
        accent = letters and unicodedata.combining(sign)
        letters.append(letters.pop() + sign if accent else sign)
    styled = groupby(letters, key=lambda one: (_font_for(one[0]), bool(_LEFTWARD.match(one))))
    for (font, leftward), run in styled:
        yield font, "".join(reversed(list(run)) if leftward else run)


def _shaped(run: str, font: str, size: float) -> tuple[str, float]:
    """Joined, and with its width. Text that needs no joining stays as typed, to be searchable."""
    width = pdfmetrics.stringWidth(run, font, size)
    if _LEFTWARD.match(run) or any(unicodedata.category(mark)[0] == "M" for mark in run):
        width, (_, run) = ttfonts.shapeFragWord([width, (ABag(fontName=font, fontSize=size), run)])
    return run, width
