"""Waiting for one miniature to be put down."""

import math
from pathlib import Path

from calibration.camera import Array
from table.board.pieces import ModelEntry
from table.board.sightings import ModelSighting
from table.board.table_file import TableFile
from table.vision.sources import Frame
from table.vision.tracker import Tracker

_STILL_MM = 2.0


class ArrivalDetector:
    """A tracker that knows of one model only, so it takes the next new miniature for that one."""

    def __init__(self, table: TableFile, folder: Path, model: ModelEntry, before: Array) -> None:
        self.model = model.id
        sought = model.model_copy(update={"at": None, "cell": None})
        self._tracker = Tracker(table.as_seen().model_copy(update={"model": (sought,)}), folder)
        self._seen, self._last = before, self._sighting(before)

    def look(self, image: Array, live: bool) -> ModelSighting | None:
        """Where it stands. A live camera has to see it there twice, since a hand may hold it."""
        if image is self._seen:
            return None
        last, now = self._last, self._sighting(image)
        self._seen, self._last = image, now
        still = last and now and math.dist(last.at, now.at) < _STILL_MM
        return now if still or not live else None

    def _sighting(self, image: Array) -> ModelSighting | None:
        look = self._tracker.look(Frame(image))
        return next((model for model in look.models if model.seen and look.steady), None)
