"""The printed sheets: markers at their true size, a plan of the anchors, and the lens board."""

from calibration.sheets.document import Paper, PrintJob, make_pdf, pdf_canvas, reads_mirrored
from calibration.sheets.marker_cards import MarkerCard

__all__ = ["MarkerCard", "Paper", "PrintJob", "make_pdf", "pdf_canvas", "reads_mirrored"]
