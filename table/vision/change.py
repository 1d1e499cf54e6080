"""What differs between two views of the table, other than the light."""

import cv2
import numpy as np

from calibration.camera import Array
from table.vision.view import LEVELS_A_NAT, Box

_FAINTEST = 0.07 * LEVELS_A_NAT
_NOISE_MULTIPLE = 4.0
_SLIP = 0.25
"""An edge that slips by part of a pixel changes it by about this share of its contrast."""
_LIGHT_SHRINK = 4
_LIGHT_WINDOW = 15
_SMALLEST_BLOB = 10
_TONES = 8
_TONE_SAMPLES = 6000
_MOST_TONE_CHANGE = 0.3 * LEVELS_A_NAT
_OTHER_HUE = 0.5 * LEVELS_A_NAT
_HUES = np.exp(2j * np.pi * np.arange(3) / 3)
_SQUARE = np.ones((3, 3), np.uint8)


def halve(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def strongest(colours: Array) -> Array:
    """The largest of each pixel's three channels."""
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


class Change:
    """Works at half size.

    Light is the camera's new tone curve, and whatever else is common to a stretch of table
    several bases wide.
    """

    def __init__(self, now: Array, before: Array, watched: Array) -> None:
        """`watched` is a half-size mask of where change matters."""
        now, before = halve(now), halve(before)
        self._curve = tone_curve(now, before, watched)
        before = cv2.LUT(before, self._curve)
        shift = cv2.addWeighted(now, 1, before, -1, 128)
        self._light = cv2.medianBlur(halve(halve(shift)), _LIGHT_WINDOW)
        amount = strongest(cv2.absdiff(shift, cv2.resize(self._light, shift.shape[1::-1])))
        least = max(_FAINTEST, _NOISE_MULTIPLE * _usual(amount, watched))
        contrast = cv2.min(_contrast(now), _contrast(before))
        amount = cv2.addWeighted(cv2.blur(amount, (2, 2)), 1, contrast, -_SLIP, 0)
        self.mask = cv2.threshold(amount, least, 255, cv2.THRESH_BINARY)[1] & watched

    def relit(self, box: Box, before: Array) -> Array:
        """A box of the earlier view, as it would look in the light of the later."""
        light = _enlarge(self._light, box, 2 * _LIGHT_SHRINK)
        return cv2.addWeighted(cv2.LUT(box.of(before), self._curve), 1, light, 1, -128)

    def relighting(self, now: Array, before: Array, mask: Array) -> float:
        """By how many nats most of a masked crop has changed, beyond the whole table."""
        amount = strongest(cv2.absdiff(now, cv2.LUT(before, self._curve)))[mask > 0]
        return float(np.median(amount)) / LEVELS_A_NAT if amount.size else 0.0

    def share(self, box: Box) -> float:
        """How much of a box has changed."""
        part = Box(*(side // 2 for side in box)).of(self.mask)
        return cv2.countNonZero(part) / part.size if part.size else 0.0

    def within(self, box: Box) -> Array:
        """The mask at full size."""
        return _enlarge(self.mask, box, 2)

    def include(self, box: Box) -> None:
        """Count a box as changed."""
        Box(*(side // 2 for side in box)).of(self.mask)[:] = 255

    def blobs(self) -> list[Box]:
        joined = cv2.dilate(self.mask, _SQUARE, iterations=2)
        outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = [Box(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, outlines)]
        return [
            Box(*(2 * side for side in box))
            for box in boxes
            if cv2.countNonZero(box.of(self.mask)) >= _SMALLEST_BLOB
        ]


def tone_curve(now: Array, before: Array, watched: Array) -> Array:
    """A table for `cv2.LUT` that gives `before` the exposure, contrast and balance of `now`."""
    step = max(round((watched.size / _TONE_SAMPLES) ** 0.5), 1)
    chosen = watched[::step, ::step] > 0
    old, new = (picture[::step, ::step][chosen].astype(np.int16) for picture in (before, now))
    levels = np.arange(256)
    curve = np.repeat(levels[:, None], 3, axis=1)
    if len(old) < _TONES**2:
        return curve.astype(np.uint8)[None]
    # A large thing that has come or gone could be most of one tone, so it is left out.
    usual = np.median(new - old, axis=0)
    alike = np.abs(new - old - usual).max(axis=1) < _MOST_TONE_CHANGE
    old, new = (old[alike], new[alike]) if alike.mean() > 0.3 else (old, new)
    each = len(old) // _TONES
    for channel in range(3):
        order = np.argsort(old[:, channel], kind="stable")[: each * _TONES].reshape(_TONES, each)
        tones = old[order, channel]
        shifts = np.median(new[order, channel] - tones, axis=1)
        curve[:, channel] += np.interp(levels, tones.mean(axis=1), shifts).round().astype(int)
    return curve.clip(0, 255).astype(np.uint8)[None]


def sameness(now: Array, before: Array, mask: Array) -> float:
    """From 1 down to about 0: how well the fine pattern of two pictures agrees, in any light."""
    first, second = (_pattern(picture) for picture in (now, before))
    both, one, other = (
        sum(cv2.mean(a * b, mask)) for a, b in ((first, second), (first, first), (second, second))
    )
    return float(both / np.sqrt(one * other + 1e-9))


def recoloured(now: Array, before: Array, mask: Array) -> float:
    """The share of a mask that has quite another hue. Shade only deepens the same one."""
    new, old = (cv2.blur(picture, (3, 3))[mask > 0] @ _HUES for picture in (now, before))
    other = (np.abs(new - old) > _OTHER_HUE) & (np.abs(np.angle(new * old.conj())) > np.pi / 3)
    return float(other.mean()) if other.size else 0.0


def _pattern(picture: Array) -> Array:
    levels = picture.astype(np.float32)
    detail = cv2.GaussianBlur(levels, (5, 5), 1) - cv2.blur(levels, (9, 9))
    return np.asarray(detail / (np.abs(detail) + _FAINTEST))


def _usual(amount: Array, watched: Array) -> float:
    """The mean of what is not exceptional."""
    sampled = amount[::5, ::5][watched[::5, ::5] > 0]
    return float(np.minimum(sampled, np.median(sampled) * 3 + 1).mean()) if sampled.size else 0.0


def _contrast(picture: Array) -> Array:
    return cv2.morphologyEx(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, _SQUARE)


def _enlarge(small: Array, box: Box, factor: int) -> Array:
    left, top = (box.origin + 0.5) / factor - 0.5
    to_small = np.array([[1 / factor, 0, left], [0, 1 / factor, top]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(small, to_small, box.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
