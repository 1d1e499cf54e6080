"""A warband's sheet, to print. Everything here is in millimetres."""

import io
from collections import Counter
from collections.abc import Sequence

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from calibration.sheets import Paper, pdf_canvas
from calibration.sheets.lettering import write
from table.campaign import hiring
from table.campaign.rule_data import describe_possession, possession_name, stats_with_items
from table.campaign.state import Band, Member
from table.campaign.store import SavedCampaign
from table.campaign.view import COLUMNS, in_rank, member_notes, spells_shown, stats_shown
from table.rules.engine.keys import named
from table.rules.engine.words import capital, counted
from table.rules.warband.keys import WarbandBook

_EDGE = 14.0
_NAME, _STAT = 46.0, 12.5
_BOX, _BOXES_A_ROW = 3.6, 14
_MOST_BOXES = 42
_QUIET = 0.35


def sheet_pdf(saved: SavedCampaign, band: Band, paper: Paper = Paper.A4) -> bytes:
    file = io.BytesIO()
    with pdf_canvas(file, band.name, paper) as canvas:
        _draw(_Pen(canvas, paper), saved, band)
    return file.getvalue()


class _Pen:
    """Writes lines down a page, and starts another page when it is full."""

    def __init__(self, canvas: Canvas, paper: Paper) -> None:
        self.canvas, self.width = canvas, paper.size[0] - 2 * _EDGE
        self._top = self.y = paper.size[1] - _EDGE
        canvas.scale(mm, mm)

    def down(self, height: float, keep: float = 0.0) -> None:
        """To the next line, with `keep` more of the page free below it."""
        if self.y - height - keep < _EDGE:
            self.canvas.showPage()
            self.canvas.scale(mm, mm)
            self.y = self._top
        self.y -= height

    def text(self, words: str, x: float, size: float, room: float = 0, grey: float = 0) -> None:
        self.canvas.setFillGray(grey)
        write(self.canvas, words, _EDGE + x, self.y, size, room or self.width - x)

    def rule(self, weight: float) -> None:
        self.canvas.setLineWidth(weight)
        self.canvas.line(_EDGE, self.y, _EDGE + self.width, self.y)

    def heading(self, words: str, columns: Sequence[tuple[str, float]] = ()) -> None:
        self.down(10, keep=12)
        self.text(words, 0, 4.2)
        for label, x in columns:
            self.text(label, x, 2.6, grey=_QUIET)
        self.down(1.8)
        self.rule(0.35)


def _draw(pen: _Pen, saved: SavedCampaign, band: Band) -> None:
    book, played = saved.book, saved.campaign.games_played(band)
    pen.down(7)
    pen.text(band.name, 0, 8)
    pen.down(6)
    pen.text(f"{saved.campaign.name}, after {counted(played, 'game')}", 0, 3.4, grey=_QUIET)
    pen.down(6)
    unspent = f" ({band.levels_due} more to spend)" * (band.levels_due > 0)
    facts = f"School of {band.school}", f"level {band.level}{unspent}"
    pen.text(" · ".join((*facts, f"{band.experience} experience", f"{band.gold} gold")), 0, 3.6)
    columns = [(capital(name), _NAME + index * _STAT) for index, name in enumerate(COLUMNS)]
    pen.heading("Warband", [*columns, ("Wounds", _NAME + len(COLUMNS) * _STAT)])
    for member in in_rank(band):
        _draw_member(pen, book, member)
    pen.heading("Spells", [("Needs", _NAME)])
    for spell in spells_shown(book, band.spells):
        pen.down(5)
        pen.text(spell.name, 0, 3.2, _NAME - 2)
        pen.text(str(spell.needs), _NAME, 3.2)
        pen.text(spell.told, _NAME + _STAT, 3)
    pen.down(5)
    pen.text(f"An apprentice rolls at {book.house.apprentice:+}.", 0, 2.8, grey=_QUIET)
    if band.vault:
        pen.heading("Vault")
    for thing, number in Counter(band.vault).items():
        pen.down(5)
        pen.text(
            possession_name(book, thing) + f" × {number}" * (number > 1), 0, 3.2, _NAME + _STAT - 2
        )
        pen.text(describe_possession(book, thing), _NAME + _STAT, 3)
    if band.fallen:
        pen.heading("The fallen")
    for name in band.fallen:
        pen.down(5)
        pen.text(name, 0, 3.2)


def _draw_member(pen: _Pen, book: WarbandBook, member: Member) -> None:
    stats = stats_with_items(book, member)
    shown, boxes = stats_shown(stats), min(int(stats["health"]), _MOST_BOXES)
    pen.down(5.4, keep=12)
    pen.text(member.name, 0, 3.6, _NAME - 2)
    for index, name in enumerate(COLUMNS):
        pen.text(shown[name], _NAME + index * _STAT, 3.4, _STAT - 1)
    pen.canvas.setLineWidth(0.15)
    for box in range(boxes):
        row, column = divmod(box, _BOXES_A_ROW)
        x = _EDGE + _NAME + len(COLUMNS) * _STAT + column * (_BOX + 0.7)
        pen.canvas.rect(x, pen.y - 0.6 - row * (_BOX + 0.4), _BOX, _BOX)
    weapon = [f"Weapon {shown['weapon']}"] if "weapon" in shown else []
    profile = hiring.title(named(book.profile, member.profile))
    notes = [profile] * (not member.name.startswith(profile)) + weapon + member_notes(member)
    notes += [possession_name(book, thing) for thing in member.carries]
    lines = [notes[start : start + 3] for start in range(0, len(notes), 3)]
    for line in lines + [[]] * (-(-boxes // _BOXES_A_ROW) - 1 - len(lines)):
        pen.down(4)
        pen.text(" · ".join(line), 0, 2.7, _NAME + len(COLUMNS) * _STAT - 2, _QUIET)
    pen.down(1.8)
    pen.rule(0.1)
