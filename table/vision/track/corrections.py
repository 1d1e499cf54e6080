"""Taking a player's word, or a tag's, for who is where."""

import math
from collections.abc import Sequence
from dataclasses import replace

from table.vision.geometry.figure import Place
from table.vision.track.models import CERTAIN, PINNED, Absence, Track
from table.vision.track.spots import Spot

TAP = 10.0
"""How many millimetres a finger on a screen can be out."""

_TAG_UNMOVED = 1.5, 5.0
"""Millimetres and degrees."""


def put_at(
    tracks: Sequence[Track], spots: list[Spot], track: Track, place: Place, time: float
) -> None:
    """A tap is rough, so something seen beside it is the better place, unless that is corrected.

    If another model was thought to stand there, the two were mixed up.
    """
    spot = _spot_at(tracks, spots, place, max(track.figure.radius, TAP), time)
    own, worth, lead, doubt = track.spot, track.worth, track.lead, track.doubt
    if spot is own:
        spot.place = replace(spot.place, at=place.at)
    else:
        track.unlearn()
    mistaken = _pin(tracks, track, spot, time)
    if mistaken and own:
        mistaken.spot, mistaken.worth, mistaken.lead = own, worth, lead if doubt else CERTAIN
        if doubt:
            names = tuple(dict.fromkeys((mistaken.entry.id, *doubt.candidates)))
            mistaken.doubt = replace(doubt, candidates=names)
    _rule_out(tracks, track)


def take_off(tracks: Sequence[Track], track: Track, time: float) -> None:
    track.leave(Absence.TAKEN_OFF, time)
    track.left_at, track.due, track.doubt = time, None, None
    _rule_out(tracks, track)


def follow_tag(
    tracks: Sequence[Track], spots: list[Spot], track: Track, place: Place | None, time: float
) -> None:
    if place is None:
        take_off(tracks, track, time)
        return
    old = track.spot.place if track.spot else track.last
    spot = _spot_at(tracks, spots, place, 0.7 * track.figure.radius, time)
    spot.place, spot.placed = old if old and old.is_near(place, *_TAG_UNMOVED) else place, True
    _pin(tracks, track, spot, time)
    _rule_out(tracks, track)


def _spot_at(
    tracks: Sequence[Track], spots: list[Spot], place: Place, reach: float, time: float
) -> Spot:
    """The nearest within reach, one with a model first. If there is none, it is added."""
    owned = {track.spot for track in tracks}
    near = [spot for spot in spots if math.dist(spot.place.at, place.at) < reach]
    if not near:
        spots.append(Spot(place, time, placed=True))
        return spots[-1]
    return min(near, key=lambda spot: (spot not in owned, math.dist(spot.place.at, place.at)))


def _pin(tracks: Sequence[Track], track: Track, spot: Spot, time: float) -> Track | None:
    """This spot is known to be its own. Returns the other model that was thought to be there."""
    mistaken = next((other for other in tracks if other.spot is spot and other is not track), None)
    if mistaken:
        mistaken.unlearn()
        mistaken.leave(Absence.CARRIED, time)
        mistaken.last, mistaken.doubt, mistaken.rivals = track.last or mistaken.last, None, {}
    track.spot, track.worth, track.lead = spot, PINNED, CERTAIN
    track.due, track.doubt, track.rivals = None, None, {}
    spot.covered = False
    track.learn()
    return mistaken


def _rule_out(tracks: Sequence[Track], settled: Track) -> None:
    """It is accounted for, so it is no longer a candidate anywhere else."""
    for track in tracks:
        track.rivals.pop(settled, None)
        if track.doubt and settled.entry.id in track.doubt.candidates:
            names = tuple(name for name in track.doubt.candidates if name != settled.entry.id)
            track.doubt = replace(track.doubt, candidates=names)
            if len(names) < 2:
                track.doubt, track.lead = None, CERTAIN
