"""The tray's picture for the screens, on which a die that was missed or misread stands out."""

from collections.abc import Sequence

import cv2
import numpy as np

from table.vision.dice import SeenDie
from table.vision.dice.seen import Image

_LONGER_SIDE = 720
_SURE, _UNSURE, _EDGE = (255, 255, 255), (87, 182, 227), (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def marked(view: Image, dice: Sequence[SeenDie]) -> Image:
    zoom = _LONGER_SIDE / max(view.shape)
    size = [max(1, round(side * zoom)) for side in view.shape[1::-1]]
    picture = cv2.resize(view, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    for die in dice:
        x, y, radius = (round(length * zoom) for length in (*die.at, 0.75 * die.side))
        label, colour = (str(die.value), _SURE) if die.sure else ("?", _UNSURE)
        (width, height), _ = cv2.getTextSize(label, _FONT, 1, 2)
        left = min(x + radius // 2, size[0] - width - 4)
        foot = max(y - radius // 2, height + 4)
        cv2.circle(picture, (x, y), radius, colour, 2, cv2.LINE_AA)
        cv2.rectangle(
            picture, (left - 3, foot + 4), (left + width + 3, foot - height - 4), _EDGE, -1
        )
        cv2.putText(picture, label, (left, foot), _FONT, 1, colour, 2, cv2.LINE_AA)
    return np.asarray(picture, np.uint8)
