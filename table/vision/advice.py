"""What a player could do to help a camera that has found the board."""

from collections.abc import Iterator

import numpy as np

from table.board.table_file import TableFile
from table.vision.view import View

FEWEST_PIXELS_A_BASE = 16
STEEPEST_TILT = 35


def advise(table: TableFile, view: View, dark: bool = False) -> Iterator[str]:
    camera = view.camera
    if dark:
        yield "The camera cannot make out the board. Check the light, the lens and where it points."
    corners = camera.project(np.column_stack([view.sheet.outline, np.zeros(4)]))
    if (corners < 0).any() or (corners > camera.lens.size).any():
        yield "Part of the board is out of the picture. Raise the camera, or turn it."
    smallest = min((min(np.ravel(model.base).tolist()) for model in table.model), default=25)
    pixels = smallest * camera.scale_at(np.divide(table.board.size, 2))
    if pixels < FEWEST_PIXELS_A_BASE:
        yield (
            f"The smallest base is {pixels:.0f} pixels wide and needs {FEWEST_PIXELS_A_BASE}. "
            "Lower the camera, or use a higher resolution."
        )
    if camera.tilt > STEEPEST_TILT:
        yield f"The camera is tilted by {camera.tilt:.0f} degrees. Move it further over the board."
    if table.camera.height is None and table.camera.lens is None:
        yield "Measure the height of the lens above the board, and give it as `height` in [camera]."
