"""Square bases in ranks. The rear ones hardly show, but the whole block says where each is."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from calibration.camera import Array
from table.vision.geometry.figure import Place

_FEWEST = 5
_NEIGHBOURS = 0.7, 1.25
_SLOPPIEST = 0.22
_PITCH = 1.015
"""Each as a share of a base's side."""


def blocks(places: Sequence[Place], side: float) -> Iterator[dict[int, Place]]:
    """Those of some rough places that stand edge to edge, by their numbers, each set on a grid."""
    if len(places) < _FEWEST:
        return
    points = np.array([complex(*place.at) for place in places]) / side
    labels = connected_components(np.abs(np.subtract.outer(points, points)) < 1.6)[1]
    for label in np.flatnonzero(np.bincount(labels) >= _FEWEST):
        members = np.flatnonzero(labels == label).tolist()
        if fitted := _on_a_grid(points[members]):
            grid, angle = fitted
            yield {
                number: Place((at.real, at.imag), places[members[0]].z, angle)
                for number, at in zip(members, (grid * side).tolist(), strict=True)
            }


def _on_a_grid(points: Array) -> tuple[Array, float] | None:
    steps = np.subtract.outer(points, points)
    steps = steps[(np.abs(steps) > _NEIGHBOURS[0]) & (np.abs(steps) < _NEIGHBOURS[1])]
    if len(steps) < 2 * (len(points) - 1):  # too few touch for them all to hang together
        return None
    pitch = np.exp(0.25j * np.angle((steps**4).sum()))
    turned = (points - points.mean()) / pitch
    across, along = (
        np.angle(np.exp(2j * np.pi * part).sum()) for part in (turned.real, turned.imag)
    )
    cells = np.round(turned - complex(across, along) / (2 * np.pi))
    if len(set(cells.tolist())) < len(cells):
        return None
    cells -= cells.mean()
    pitch = np.vdot(cells, points) / np.vdot(cells, cells)
    pitch *= _PITCH / abs(pitch)
    grid = points.mean() + pitch * cells
    tidy = np.sqrt(np.mean(np.abs(grid - points) ** 2)) < _SLOPPIEST
    return (grid, math.degrees(np.angle(pitch))) if tidy else None
