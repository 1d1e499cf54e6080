"""Writes a line in any of the common scripts, with fonts that travel inside the PDF."""

import io
import lzma
import threading
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import groupby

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


def write(
    canvas: Canvas, text: str, x: float, y: float, size: float, room: float, centred: bool = False
) -> None:
    """One line, made smaller if it would be wider than `room`."""
    runs = [(font, _shaped(run, font, size)) for font, run in _runs(text)]
    widths = [_width(run, font, size) for font, run in runs]
    shrink = min(1, room / (sum(widths) or 1))
    canvas.saveState()
    canvas.translate(x - centred * shrink * sum(widths) / 2, y)
    canvas.scale(shrink, shrink)
    for (font, run), width in zip(runs, widths, strict=True):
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


def _directions(text: str) -> set[str]:
    return {unicodedata.bidirectional(letter) for letter in text}


def _runs_leftward(text: str) -> bool:
    return bool(_directions(text) & {"R", "AL"})


def _runs(text: str) -> list[tuple[str, str]]:
    """Stretches of one font and one direction, from left to right."""
    leftward = _runs_leftward(text) and "L" not in _directions(text)
    letters: list[tuple[tuple[str, bool], str]] = []
    for letter in text:
        style = _font_for(letter), _runs_leftward(letter) or (leftward and letter == " ")
        accent = letters and unicodedata.combining(letter)
        letters.append((letters[-1][0] if accent else style, letter))
    runs = [
        (font, "".join(letter for _, letter in run))
        for (font, _), run in groupby(letters, key=lambda styled: styled[0])
    ]
    return runs[::-1] if leftward else runs


def _shaped(run: str, font: str, size: float) -> str:
    """Joins and reorders letters. Text that needs neither stays as typed, so it can be searched."""
    needs_it = _runs_leftward(run) or any(unicodedata.category(mark)[0] == "M" for mark in run)
    return ttfonts.shapeStr(run, font, size) if needs_it else run


def _width(run: str, font: str, size: float) -> float:
    if shapes := getattr(run, "__shapeData__", None):
        return float(sum(shape.x_advance for shape in shapes)) * size / 1000
    return pdfmetrics.stringWidth(run, font, size)
