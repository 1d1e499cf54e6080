"""Reading a Universal VTT map. Places are in cells from the near-left corner of its picture."""

import binascii
import math
from dataclasses import dataclass

from table.board.errors import BadInput
from table.board.fields import Json, Point
from table.exchange.maps.backgrounds import Background, background_from
from table.exchange.unpacking import is_true, number

MOST_POINTS = 100_000
MOST_DOORS = 5000

_FARTHEST = 1e6

Line = list[Point]


@dataclass(frozen=True)
class MapDoor:
    """A door on a map."""

    ends: tuple[Point, Point]
    closed: bool


@dataclass(frozen=True)
class Map:
    """The walls, doors and picture that a map's file holds."""

    name: str
    size: Point
    walls: list[Line]
    objects: list[Line]
    """The outlines of pillars and furniture."""
    doors: list[MapDoor]
    lights: int
    picture: Background | None
    remarks: list[str]


def read_map(tree: Json, name: str) -> Map:
    reader = _MapReader(tree, name)
    portals = reader.listed(tree.get("portals"), "portals")
    if len(portals) > MOST_DOORS:
        raise reader.complaint("portals", f"there are over {MOST_DOORS}")
    doors = [reader.door(portal, f"portal {n}") for n, portal in enumerate(portals, 1)]
    walls, objects = reader.lines("line_of_sight"), reader.lines("objects_line_of_sight")
    lights = tree.get("lights")
    picture, remarks = _picture(tree.get("image"), reader.size)
    count = len(lights) if isinstance(lights, list) else 0
    return Map(name, reader.size, walls, objects, doors, count, picture, remarks)


class _MapReader:
    """Reads and checks the points of one map, and counts them against the limit."""

    def __init__(self, tree: Json, name: str) -> None:
        self._tree, self._name, self._points = tree, name, 0
        resolution = tree.get("resolution")
        keys = resolution if isinstance(resolution, dict) else {}
        self.size = self._pair(keys.get("map_size"), "resolution, map_size")
        self._origin = self._pair(keys.get("map_origin") or [0, 0], "resolution, map_origin")
        if min(self.size) < 1:
            raise self.complaint("resolution, map_size", "a map is at least 1 cell a side")

    def complaint(self, place: str, fault: str) -> BadInput:
        return BadInput(f"{self._name}, {place}: {fault}; export the map again")

    def listed(self, value: object, place: str) -> list[object]:
        if value is not None and not isinstance(value, list):
            raise self.complaint(place, "this is not a list")
        return value or []

    def lines(self, key: str) -> list[Line]:
        lines = []
        for count, line in enumerate(self.listed(self._tree.get(key), key), 1):
            place = f"{key} {count}"
            lines.append([self._point(point, place) for point in self.listed(line, place)])
        return lines

    def door(self, portal: object, place: str) -> MapDoor:
        keys = portal if isinstance(portal, dict) else {}
        closed = keys.get("closed") is None or is_true(keys["closed"])
        bounds = [self._point(end, place) for end in self.listed(keys.get("bounds"), place)]
        if len(bounds) > 1 and bounds[0] != bounds[-1]:
            return MapDoor((bounds[0], bounds[-1]), closed)
        # With no ends of its own, a door is taken to be one cell wide.
        x, y = bounds[0] if bounds else self._point(keys.get("position"), place)
        turn = number(keys.get("rotation")) or 0.0
        dx, dy = math.cos(turn) / 2, -math.sin(turn) / 2
        return MapDoor(((x - dx, y - dy), (x + dx, y + dy)), closed)

    def _point(self, value: object, place: str) -> Point:
        self._points += 1
        if self._points > MOST_POINTS:
            advice = "export a part of it, or with simpler cave walls"
            raise BadInput(f"{self._name}: its walls have over {MOST_POINTS:,} points; {advice}")
        x, y = self._pair(value, place)
        return x - self._origin[0], self.size[1] - (y - self._origin[1])

    def _pair(self, value: object, place: str) -> Point:
        pair = [value.get("x"), value.get("y")] if isinstance(value, dict) else value
        x, y = map(number, pair if isinstance(pair, list) and len(pair) == 2 else (None, None))
        if x is None or y is None or max(abs(x), abs(y)) > _FARTHEST:
            raise self.complaint(place, 'a point is missing, or is not like {"x": 3, "y": 4.5}')
        return x, y


def _picture(image: object, size: Point) -> tuple[Background | None, list[str]]:
    """The walls are worth having without it, so a bad picture is only remarked on."""
    if not image or not isinstance(image, str):
        return None, ["The map has no picture."]
    start = image.find(",", 0, 100) + 1  # After "data:image/png;base64,"
    try:
        picture = background_from(binascii.a2b_base64(image[start:] + "=="))
    except BadInput as error:
        return None, [f"Dropped the picture: {error}."]
    except ValueError:
        return None, ["Dropped the picture: it is damaged."]
    stretch = (picture.size[0] / picture.size[1]) / (size[0] / size[1])
    if abs(stretch - 1) > 0.03:
        return picture, ["The picture is not the map's shape; check that the walls lie on it."]
    return picture, []
