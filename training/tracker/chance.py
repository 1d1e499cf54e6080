"""Random numbers and colours for the drawn scenes. Colours are linear light."""

import colorsys
import math
import random

import numpy as np

between = random.uniform


def chance(share):
    return random.random() < share


def spread(low, high):
    """Evenly spread over the logarithm."""
    return math.exp(between(math.log(low), math.log(high)))


def pick(**weights):
    return random.choices(list(weights), list(weights.values()))[0]


def hsv(hue, saturation, value):
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1]) ** 2.2


def any_colour():
    kind = pick(vivid=5, grey=2, earth=2, dark=1, pale=1)
    if kind == "vivid":
        return hsv(between(0, 1), between(0.4, 0.95), between(0.3, 0.9))
    if kind == "earth":
        return earth()
    low, high = {"grey": (0.2, 0.8), "dark": (0.07, 0.22), "pale": (0.75, 0.95)}[kind]
    return hsv(between(0, 1), between(0, 0.15), between(low, high))


def earth():
    """Grass, soil, sand, stone or snow."""
    kind = pick(grass=3, soil=3, stone=3, snow=0.5)
    if kind == "grass":
        return hsv(between(0.17, 0.33), between(0.3, 0.75), between(0.25, 0.7))
    if kind == "soil":
        return hsv(between(0.04, 0.13), between(0.2, 0.65), between(0.2, 0.85))
    value = between(0.15, 0.7) if kind == "stone" else between(0.8, 0.95)
    return hsv(between(0, 1), between(0, 0.14), value)


def near(colour, by=0.3):
    return np.minimum(colour * np.exp(np.random.normal(0, by) + np.random.normal(0, by / 3, 3)), 1)
