"""The printed sheets: markers at their true size, a plan of the anchors, and the lens board."""

from calibration.sheets.document import Paper, PrintJob, make_pdf, pdf_canvas, reads_mirrored
from calibration.sheets.marker_cards import Card

__all__ = ["Card", "Paper", "PrintJob", "make_pdf", "pdf_canvas", "reads_mirrored"]
