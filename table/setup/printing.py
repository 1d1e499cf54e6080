"""Everything that a table file needs printed."""

from calibration.camera import CalibrationError
from calibration.sheets import MarkerCard, Paper, PrintJob, make_pdf, reads_mirrored
from table.board.errors import BadInput
from table.board.pieces import ModelEntry, Tag
from table.board.shapes import base_radius, base_shape, placed, to_board
from table.board.table_file import TableFile

_LONGEST_TAB = 150.0


def table_pdf(table: TableFile, paper: Paper = Paper.A4) -> bytes:
    """Its anchors, terrain tags and base tabs, a plan of the anchors, and the lens board."""
    anchors = [
        MarkerCard(
            one.marker, one.size, f"Anchor {one.marker}", one.at, one.angle, keeps_label=True
        )
        for one in table.anchor
    ]
    tags = [
        MarkerCard(piece.marker.id, piece.marker.size, piece.name or piece.id)
        for piece in table.terrain
        if piece.marker
    ]
    tabs = [_tab(model, model.marker) for model in table.model if model.marker]
    title = f"Markers for {table.name}" if table.name else "Markers"
    job = PrintJob(title, table.markers.dictionary, table.board.size, anchors, tags + tabs)
    try:
        return make_pdf(job, paper)
    except CalibrationError as error:
        raise BadInput(str(error)) from None


def mirrorable_anchors(table: TableFile) -> list[int]:
    """Anchors that a mirrored camera would misread, rather than miss."""
    markers = (anchor.marker for anchor in table.anchor)
    return [marker for marker in markers if reads_mirrored(table.markers.dictionary, marker)]


def _tab(model: ModelEntry, tag: Tag) -> MarkerCard:
    """With the outline of the base to glue on, where the tag lies clear of it."""
    label = f"{model.name} ({model.id})" if model.name else model.id
    x, y = to_board(tag.at, (0, 0), -tag.angle)
    base = base_shape(model.base, (0, 0)).exterior.coords
    outline = placed(((point[0], point[1]) for point in base), (-x, -y), -tag.angle)
    clear = all(max(map(abs, corner)) > tag.size / 2 for corner in outline)
    fits = max(abs(x), abs(y)) + tag.size + 2 * base_radius(model.base) < _LONGEST_TAB
    return MarkerCard(tag.id, tag.size, label, base=outline if clear and fits else ())
