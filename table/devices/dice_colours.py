"""Whose an ordinary die is, by its colour."""

import colorsys
import math
from collections.abc import Mapping, Sequence

from table.board.tray import DICE_COLOURS
from table.devices.led_colours import to_rgb

_FURTHEST = 0.5
_CLEARLY_NEARER = 0.6
"""A die is a side's only if it is this much nearer to that side's colours than to any other's."""


def owner_of(rgb: Sequence[int], colours: Mapping[str, Sequence[str]]) -> str | None:
    """None if it is of nobody's colour, or could be either of two sides'."""
    here = _place(rgb)
    distances = sorted(
        (min(math.dist(here, _place(to_rgb(DICE_COLOURS.get(one, one)))) for one in own), side)
        for side, own in colours.items()
        if own
    )
    if not distances or distances[0][0] > _FURTHEST:
        return None
    (nearest, side), *others = distances
    return None if others and nearest > _CLEARLY_NEARER * others[0][0] else side


def _place(rgb: Sequence[int]) -> tuple[float, float, float]:
    """Brightness goes with the lamp, so it counts only between white, grey and black."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(level / 255 for level in rgb))
    # The hue of something nearly black is only noise.
    vivid = saturation * min(1, value / 0.35)
    angle = math.tau * hue
    return vivid * math.cos(angle), vivid * math.sin(angle), value * (1 - vivid)
