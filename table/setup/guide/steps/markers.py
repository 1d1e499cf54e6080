"""Step 2: the markers to print, before anybody knows where they will lie."""

from collections.abc import Iterator
from itertools import islice

from table.board.camera import DICTIONARY_SIZES
from table.board.pieces import Anchor, Tag, TerrainEntry
from table.board.shapes import rectangle
from table.board.table_file import TableFile
from table.rules.starter import MIRRORED_MARKERS
from table.setup.guide import views
from table.setup.guide.session import GuideSession

ANCHOR_IDS = range(8)
ANCHOR_SIZE = 50.0
TAG_SIZE = 30.0

_FIRST_TAG = 10
_SPARE_TAGS = 8
_BESIDE_THE_BOARD = 45.0


def to_print(session: GuideSession) -> TableFile:
    """The draft, with anchors if it has none yet, and tags for terrain that is yet to come."""
    table = session.draft.table
    square = rectangle((0, 0), TAG_SIZE, TAG_SIZE)
    spares = [
        TerrainEntry(
            id=f"Tag {marker}", kind="zone", outline=square, marker=Tag(id=marker, size=TAG_SIZE)
        )
        for marker in islice(free_markers(session), _SPARE_TAGS)
    ]
    update = {"anchor": usual_anchors(table), "terrain": (*table.terrain, *spares)}
    return table.model_copy(update=update)


def usual_anchors(table: TableFile) -> tuple[Anchor, ...]:
    """The file's own; or one by each corner, at the board's ends, where a wide picture has room."""
    if table.anchor:
        return table.anchor
    (width, depth), out = table.board.size, _BESIDE_THE_BOARD
    x, y = (-out, out) if width >= depth else (out, -out)
    places = [(x, y), (width - x, y), (width - x, depth - y), (x, depth - y)]
    return tuple(Anchor(marker=key, size=ANCHOR_SIZE, at=at) for key, at in enumerate(places))


def free_markers(session: GuideSession) -> Iterator[int]:
    taken = {*session.markers_in_use(), *MIRRORED_MARKERS}
    markers = range(_FIRST_TAG, DICTIONARY_SIZES[session.draft.table.markers.dictionary])
    return (marker for marker in markers if marker not in taken)


def view(session: GuideSession) -> views.MarkersStepView:
    return views.MarkersStepView(plan=usual_anchors(session.draft.table))
