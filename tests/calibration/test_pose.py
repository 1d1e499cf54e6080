"""Cameras are made up, their pixels are worked out by OpenCV, and the solver must find them."""

import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.markers import marker_corners
from calibration.pose import Rig, follow, solve_from_anchors, solve_from_corners

SIZE, HEIGHT = (1920, 1080), 1250
SQUARES = [marker_corners(50, (x, y)) for x in (-40, 940) for y in (35, 450, 865)]
GRID = np.mgrid[0:901:150, 0:901:150].reshape(2, -1).T
cameras = st.tuples(st.floats(0, 30), st.floats(-180, 180), st.booleans())


def pixels(points, z, tilt, roll, mirrored, k1=0.0):
    lean, spin = (cv2.Rodrigues(np.radians(v))[0] for v in ([180.0 + tilt, 0, 0], [0, 0.0, roll]))
    turn = spin @ lean.T
    eye = np.array([450, 450, 0]) + turn[2] * HEIGHT / turn[2, 2]
    matrix = np.array([[1300, 0, 959.5], [0, 1300, 539.5], [0, 0, 1]])
    solid = np.column_stack([points, np.full(len(points), z)]).astype(float)
    seen = cv2.projectPoints(solid, turn, -turn @ eye, matrix, np.array([k1, 0, 0, 0]))[0]
    return seen.reshape(-1, 2) * (-1, 1) + (1919, 0) if mirrored else seen.reshape(-1, 2)


def worst_miss(camera, z, *pose):
    return np.linalg.norm(camera.cut(pixels(GRID, z, *pose), z) - GRID, axis=1).max()


@settings(max_examples=12)
@given(cameras, st.floats(-0.12, 0.08), st.floats(0.98, 1.02))
def test_anchors_give_the_pose_and_the_lens_at_any_tilt(pose, k1, tape):
    seen = [pixels(square, 0, *pose, k1) for square in SQUARES]
    camera = solve_from_anchors(Rig(SIZE, HEIGHT * tape), SQUARES, seen)
    assert camera.mirrored == pose[2]
    assert worst_miss(camera, 0, *pose, k1) < 1
    assert worst_miss(camera, 76, *pose, k1) < 2


@settings(max_examples=12)
@given(cameras)
def test_corners_give_the_pose_and_a_knock_is_followed(pose):
    corners = np.array([(0, 0), (900, 0), (900, 900), (0, 900)])
    camera = solve_from_corners(Rig(SIZE, HEIGHT), (900, 900), pixels(corners, 0, *pose))
    assert worst_miss(camera, 0, *pose) < 1
    knocked = pose[0] + 1, pose[1] + 2, pose[2]
    assert worst_miss(follow(camera, corners, pixels(corners, 0, *knocked)), 0, *knocked) < 1
