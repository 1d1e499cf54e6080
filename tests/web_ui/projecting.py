"""A projector that throws askew on an 800 mm board, and a camera that photographs its light."""

import cv2
import numpy as np

from calibration.camera import Camera, Lens

BOARD = (800, 800)
CAMERA = Camera(
    Lens((1280, 960), 1150, 1150, 639.5, 479.5, (-0.08, 0, 0, 0, 0)),
    rotation=(3.0, 0.05, 0.0),
    translation=(-400.0, 390.0, 1100.0),
)
SCREEN_CORNERS = np.array([(0.2, 0.95), (0.83, 0.9), (0.78, 0.08), (0.26, 0.05)])


def photograph(thrown):
    """What the camera sees of a picture on the projector's screen, on a dull mat in a lit room."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * BOARD
    pixels = SCREEN_CORNERS * thrown.shape[1::-1] - 0.5
    to_screen = cv2.getPerspectiveTransform(np.float32(corners), np.float32(pixels))
    rays = np.stack(np.meshgrid(np.arange(4, 1280, 8), np.arange(4, 960, 8)), -1) - 0.5
    places = CAMERA.cut(rays).reshape(rays.shape)
    lookup = cv2.resize(np.float32(cv2.perspectiveTransform(places, to_screen)), (1280, 960))
    light = cv2.remap(thrown, lookup, None, cv2.INTER_LINEAR)
    noise = np.random.default_rng(1).normal(0, 3, light.shape)
    return np.uint8(cv2.GaussianBlur(light, (0, 0), 1.0) * (0.3, 0.45, 0.35) + 60 + noise)
