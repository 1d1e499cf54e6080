"""Measures how wide each kind of die must be in the picture, on scenes that were not learnt from.

uv run --with numba python training/dice/pixels.py

The dice are plain, with clear marks, and the camera is within 15 degrees of overhead.
"""

import math
import random

import cv2
import makes
import numpy as np
from luck import between
from marks import Atlas
from scenes import View, draw_things, lay

from table.vision.dice import KINDS, read_dice
from table.vision.dice.networks import EMBLEM, NUMERAL_0, PIP_1

SCENES = 12
PIP_WIDTHS = (12, 15, 18, 21, 25)
NUMERAL_WIDTHS = (20, 25, 30, 35, 40, 50, 60, 70)


def plain_die(atlas: Atlas, sides: int, pips: bool) -> makes.Make:
    while True:
        make = makes.pip_die(atlas) if pips else makes.numeral_die(atlas, sides)
        look = make.material
        bold = np.abs(np.subtract(look.ink, look.body)).mean() > 100
        patterned = look.ornament or look.border or look.clear or look.veins
        if bold and not patterned and all(mark.label != EMBLEM for mark in make.marks):
            return make


def shares(atlas: Atlas, sides: int, pips: bool, width: int) -> np.ndarray:
    """Of the dice: right, sure, and sure but wrong."""
    span, results = width / (0.8 if sides == 6 else 1), []
    size = round(5.4 * span)
    for _ in range(SCENES):
        view = View(2 * size, 2 * span, math.radians(between(0, 15)), between(0, math.tau), 1)
        places = (np.array(list(np.ndindex(3, 3))) - 1) * 1.25
        dice = [lay(plain_die(atlas, sides, pips), at, 1, between(0, math.tau)) for at in places]
        image, truth = draw_things(atlas, view, dice, size, busy=False, softest=1.0)
        seen = read_dice(image, [sides])
        for true in truth:
            value = true["label"] - PIP_1 + 1 if pips else true["label"] - NUMERAL_0 or 10
            die = next((die for die in seen if math.dist(die.at, true["face"]) < span / 2), None)
            right = die is not None and (die.sides, die.value) == (sides, value)
            sure = die is not None and die.sure
            results.append((right, sure, sure and not right))
    return np.mean(results, axis=0)


def main() -> None:
    cv2.setNumThreads(1)
    random.seed(-1)
    atlas = Atlas()
    for sides, pips in [(6, True), *((sides, False) for sides in KINDS)]:
        for width in PIP_WIDTHS if pips else NUMERAL_WIDTHS:
            right, sure, wrong = shares(atlas, sides, pips, width)
            name = "pips" if pips else f"d{sides}"
            print(
                f"{name}, {width} px: {right:.0%} right, {sure:.0%} sure, {wrong:.0%} sure, wrong"
            )


if __name__ == "__main__":
    main()
