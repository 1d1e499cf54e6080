"""Finding where a projector's picture falls on the board, from markers that it throws."""

import cv2
import numpy as np

from calibration.camera import Array, CalibrationError, Camera
from calibration.markers import MarkerReader, marker_corners
from calibration.surveying import board_corners

PATTERN_SIZE = (1920, 1080)

# Ids from the far end of a big dictionary, which no table's own markers are likely to have.
_DICTIONARY = "DICT_5X5_1000"
_FIRST_ID = 900
_COLUMNS, _ROWS = 9, 5
_MARKER_PIXELS = 140
_FEWEST_MARKERS = 6
_TOLERANCE_MM = 3.0
# Beyond this share of its size past the board's edge, light may be falling on the floor.
_RIM = 0.1


def _centres() -> dict[int, tuple[int, int]]:
    across, down = PATTERN_SIZE[0] / _COLUMNS, PATTERN_SIZE[1] / _ROWS
    return {
        _FIRST_ID + row * _COLUMNS + column: (int((column + 0.5) * across), int((row + 0.5) * down))
        for row in range(_ROWS)
        for column in range(_COLUMNS)
    }


def pattern() -> Array:
    """The grey picture to throw, stretched over the projector's whole screen."""
    dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, _DICTIONARY))
    picture = np.full(PATTERN_SIZE[::-1], 255, np.uint8)
    half = _MARKER_PIXELS // 2
    for marker, (x, y) in _centres().items():
        image = cv2.aruco.generateImageMarker(dictionary, marker, _MARKER_PIXELS)
        picture[y - half : y + half, x - half : x + half] = image
    return picture


def corners_on_screen(image: Array, camera: Camera, size: tuple[float, float]) -> Array:
    """Where the board's corners (4 x 2) lie on the projector's screen, as fractions of it.

    `image` is the camera's picture of `pattern`. The corners start at the origin and run
    counter-clockwise; the screen's y runs down.
    """
    on_board, on_screen = _thrown_corners(image, camera, size)
    if len(on_board) >= 4 * _FEWEST_MARKERS:
        # Markers that fall on terrain or models are out of line with the rest, and are dropped.
        to_board, agreeing = cv2.findHomography(on_screen, on_board, cv2.RANSAC, _TOLERANCE_MM)
        if to_board is not None and agreeing.sum() >= 4 * _FEWEST_MARKERS:
            corners = board_corners(size)[None]
            return np.asarray(cv2.perspectiveTransform(corners, np.linalg.inv(to_board))[0])
    raise CalibrationError(
        f"The camera sees too few of the projector's markers on the flat ({len(on_board) // 4}). "
        "Dim the room, focus the projector, clear some of the board and try again."
    )


def _thrown_corners(image: Array, camera: Camera, size: tuple[float, float]) -> tuple[Array, Array]:
    centres = _centres()
    reader = MarkerReader(_DICTIONARY, centres)
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    # A mirror in the projector's path flips its picture, as a mirrored feed does.
    found = max((reader.read(grey, mirrored, centres) for mirrored in (False, True)), key=len)
    on_board, on_screen = [], []
    for marker, pixels in found.items():
        places = camera.cut(pixels)
        if (np.abs(places / size - 0.5) < 0.5 + _RIM).all():
            on_board.append(places)
            on_screen.append(marker_corners(_MARKER_PIXELS) * (1, -1) + centres[marker])
    return np.reshape(on_board, (-1, 2)), np.reshape(on_screen, (-1, 2)) / PATTERN_SIZE
