"""The dice in the virtual table's tray."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from table.board.fields import Point
from table.virtual.drawing.dice import DIE_SIDE, IVORY, DieMarks, die
from table.virtual.drawing.solids import Colour, Face

_TRIES = 40


@dataclass(frozen=True)
class VirtualDie:
    """A die, and the face that it is to show. Any but a d6 has numerals."""

    value: int
    sides: int = 6
    colour: Colour = IVORY
    marks: DieMarks = "pips"


class VirtualTray:
    """Where each die lies. `stand` draws one by its key, or with no faces takes it away."""

    def __init__(
        self,
        at: Point,
        size: Point,
        chance: np.random.Generator,
        stand: Callable[[object, list[Face], Point, float], None],
    ) -> None:
        self._middle, self._room = at, np.array(size) / 2 - DIE_SIDE
        self._chance, self._stand = chance, stand
        self._lying: list[tuple[object, VirtualDie, Point]] = []

    @property
    def dice(self) -> list[VirtualDie]:
        """In the order in which they were thrown."""
        return [one for _, one, _ in self._lying]

    @property
    def places(self) -> list[Point]:
        return [at for *_, at in self._lying]

    def throw(self, dice: Sequence[VirtualDie], picked: Collection[int] | None = None) -> None:
        """Picks up those dice, or all, and leaves these lying elsewhere in the tray."""
        taken = self.places
        for _ in dice:
            tries = self._middle + self._room * self._chance.uniform(-1, 1, (_TRIES, 2))
            x, y = tries[
                shapely.distance(shapely.points(tries), shapely.MultiPoint(taken)).argmax()
            ]
            taken.append((x, y))
        places = taken[len(self._lying) :]
        for index in sorted(range(len(self._lying)) if picked is None else picked, reverse=True):
            key, _, at = self._lying.pop(index)
            self._stand(key, [], at, 0)
        for one, at in zip(dice, places, strict=True):
            self._lying.append((object(), one, at))
            self.slide(-1, (0, 0))

    def slide(self, index: int, by: Point) -> None:
        """Pushes one of the dice, which turns and keeps its face."""
        key, one, (x, y) = self._lying[index]
        at = x + by[0], y + by[1]
        self._lying[index] = key, one, at
        faces = die(one.value, one.sides, one.colour, one.marks)
        self._stand(key, faces, at, self._chance.uniform(0, 360))
