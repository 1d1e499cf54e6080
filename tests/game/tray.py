"""A live table whose tray reports hand-made throws."""

import cv2
import numpy as np

from table.vision.dice import FACE_SIZE, SeenDie
from table.vision.dice.arrivals import Arrival
from table.vision.dice.tray import TrayDie, TrayThrow
from tests.game.harness import OPEN

TRAY = "\n[tray]\nat = [-200, 400]\nsize = [200, 200]\n"
WITH_TRAY = OPEN + TRAY
WHITE, RED, BLUE = (225, 230, 235), (30, 25, 150), (170, 80, 30)


def die(value, sides=6, sure=True, arrival=Arrival.THROWN, colour=WHITE):
    face = np.full((FACE_SIZE, FACE_SIZE, 3), colour, np.uint8)
    cv2.putText(face, str(value), (18, 66), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (20, 20, 20), 4)
    seen = SeenDie(value, sides, (0, 0), sure, 40, colour, face)
    return TrayDie(seen, arrival, cv2.imencode(".jpg", face)[1].tobytes())


def throw(table, *dice, picked_up=0):
    """A number is a d6 that was plainly thrown and read."""
    dice = tuple(die(one) if isinstance(one, int) else one for one in dice)
    table.live.receive_tray_throw(TrayThrow(dice, picked_up))
    assert table.view.troubles == ()


def learnt(table):
    return [(face.sides, face.value) for face in table.live.tray.known.faces]
