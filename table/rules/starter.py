"""Writing a ready table file from a game's stock forces and scenarios."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from typing import Literal, TypeVar

from table.board.errors import BadInput
from table.board.fields import Cell, Frozen, Json, Name, Place, Point, Section, Size, fold, suggest
from table.board.lengths import INCH
from table.board.reading import Document
from table.board.shapes import placed, rectangle
from table.board.stock_terrain import Ruin, StockPiece, Tree
from table.board.table_file import VERSION, BoardEntry
from table.rules.engine.keys import GameTable
from table.rules.engine.rule_data import read_stock
from table.rules.engine.words import capital, spoken
from table.rules.games import DEFAULT_GAME, GAMES, game_type
from table.rules.open.keys import OpenTable
from table.rules.open.rulebook.keys import SECTIONS
from table.rules.open.rulebook.loading import read_stock_rulebook, stock_rulebooks

RULEBOOK_GAME = "open"
SIDES = ("red", "blue")
MIRRORED_MARKERS = (8, 9, 17, 47)
"""These still decode in a mirrored picture, so they could not show that it is mirrored."""
PACE = 2 * INCH
"""Between the places of a force, on a board with no cells."""
_ANCHOR, _ANCHOR_INSET, _ANCHOR_OUTSET = 50, 40, 45
_FIRST_TAG, _TAG = 10, 30
_CAMERA_HEIGHT = 1.5
"""Of the board's longer side: about what a common webcam needs to see it all."""

_ON_ANCHORS = """\
# Anchors tell the camera where the board is. Fix them flat beside it, each centred on
# its `at`, with its top edge facing away from you."""
_ON_TERRAIN = """\
# Give each piece the outline and height of your own. With its marker stuck on top, at the
# middle, the camera finds it; until then it stands at its `at`."""
_ON_STOCK = """\
# The set-up guide fits a ruin or a tree to your own with a few taps. Its marker goes where
# `smart-table print` shows."""
_ON_HEIGHTS = '\nheights = "true"  # sight, distance and falls are ruled in three dimensions'
_ON_RULEBOOK = "  # a stock rulebook's name, or the path of your own, ending in .toml"
_ON_PROFILES = "# A model starts from its profile's stats and weapons."
_STAT_READ = re.compile(r"\b(?:model|target|weapon)\.(\w+)")
_ON_MODELS = "# Give a model its own `base` and `height` if your miniature differs."


class _Listed(Section):
    """A stock force or scenario, as it is listed for players to choose from."""

    id: Name
    name: Name
    about: str


class StarterModel(Frozen, extra="allow"):
    """A model of a stock force. Its other keys go into the table file as they are."""

    id: Name | None = None
    profile: Name | None = None
    unit: Name | None = None
    place: Cell


class StarterTerrain(Frozen, extra="allow"):
    """A rectangle or a stock piece. Its other keys go into the table file as they are."""

    id: Name
    size: tuple[Size, Size] = (INCH, INCH)
    stock: StockPiece | None = None
    at: Place


class StarterEntry(Frozen, extra="allow"):
    """An entry of the game's own, such as a treasure. Its other keys go in as they are."""

    section: Name
    at: Place


class Force(_Listed):
    """A stock army for one side."""

    models: tuple[StarterModel, ...]


class Scenario(_Listed):
    """A stock board, with its terrain."""

    size: tuple[Size, Size]
    cell: Size | None = None
    terrain: tuple[StarterTerrain, ...] = ()
    spot: tuple[StarterEntry, ...] = ()
    sections: str = ""
    """More of the table file, word for word."""
    sideways: bool = False
    """True if the forces face each other along a grid's rows, from the left and the right."""
    forces: tuple[Name, ...] = ()
    """Those that suit it best."""


class Starters(Section):
    """A game's `starters.toml`, or a stock rulebook's."""

    heights: Literal["true"] | None = None
    """For a game whose new tables have true heights."""
    profile: tuple[Json, ...] = ()
    """Those that the forces use, where the game's rule data lacks them."""
    force: tuple[Force, ...]
    scenario: tuple[Scenario, ...]


ListedT = TypeVar("ListedT", bound=_Listed)


def games_with_starters() -> list[str]:
    return [rules for rules in GAMES if game_type(rules).starters]


@cache
def starters(rules: str, rulebook: str | None = None) -> Starters:
    """`rulebook` is a stock one, which has forces and scenarios of its own."""
    if rulebook:
        return read_stock(f"{RULEBOOK_GAME}/rulebook_starters/{rulebook}.toml").check(Starters)
    if not (name := game_type(rules).starters):
        raise BadInput(f'the game "{rules}" has no stock scenarios; write its table file by hand')
    return read_stock(name).check(Starters)


def rulebook_about(name: str) -> str:
    """From a stock rulebook's first line."""
    return capital(read_stock_rulebook(name).text.partition("\n")[0].partition(": ")[2])


def nearest_rulebook(table: GameTable) -> str | None:
    """The stock rulebook whose forces best suit this table's: the one that reads the same stats."""
    if not (isinstance(table, OpenTable) and table.rulebook):
        return None
    if (name := str(fold(table.rulebook))) in stock_rulebooks():
        return name
    read = set(_STAT_READ.findall(table.model_dump_json(include=set(SECTIONS))))

    def likeness(name: str) -> tuple[int, bool]:
        book = read_stock_rulebook(name)
        same_scale = bool(table.play.scale) == ("scale" in book.data["play"])
        return len(read.intersection(_STAT_READ.findall(book.text))), same_scale

    return max(stock_rulebooks(), key=likeness)


def reserved_profiles(table: GameTable, data: Json) -> set[str]:
    """The ids that a new profile must not take: the stock forces', and those that are included."""
    stock = (
        one["id"] for name in stock_rulebooks() for one in starters(RULEBOOK_GAME, name).profile
    )
    own = {fold(str(one["id"])) for one in data.get("profile") or ()}
    return {*stock, *(str(fold(one.id)) for one in table.profile if fold(one.id) not in own)}


def starter_file(
    rules: str = DEFAULT_GAME,
    scenario: str | None = None,
    forces: Sequence[str] = (),
    size: Sequence[str | float] | None = None,
    *,
    rulebook: str | None = None,
    rulebook_path: str | None = None,
) -> str:
    """The text of a table file. What is left out is the first that the game lists.

    `rulebook` is a stock one. With `rulebook_path`, the file names that in its place.
    """
    rules = str(fold(rules))
    stock = starters(rules, rulebook)
    if len(forces) > len(SIDES):
        raise BadInput(f"a new table has {len(SIDES)} forces; add more in the file itself")
    setting = _picked(stock.scenario, scenario, "scenario") if scenario else stock.scenario[0]
    chosen = [_picked(stock.force, name, "force") for name in forces]
    suited = [_picked(stock.force, name, "force") for name in setting.forces] or stock.force
    chosen += [force for force in suited if force not in chosen] + [suited[0]] * 2
    keys = {"size": list(size or setting.size), "cell": setting.cell}
    board = Document("the board", keys).check(BoardEntry)
    parts = [
        _head(rules, rulebook_path or rulebook, stock, setting, board),
        *filter(None, [setting.sections.strip()]),
        *_anchors(board),
        *_terrain(setting, board),
        *_spots(setting, board),
        *_profiles(stock, chosen[: len(SIDES)]),
        *_models(chosen[: len(SIDES)], board, sideways=setting.sideways),
    ]
    return "\n\n".join(parts) + "\n"


def _picked(entries: Sequence[ListedT], name: str, what: str) -> ListedT:
    for entry in entries:
        if fold(name) in (entry.id, fold(entry.name)):
            return entry
    known = [entry.id for entry in entries]
    raise BadInput(f'there is no {what} "{name[:40]}"; {suggest(name, known)}')


def _head(
    rules: str, rulebook: str | None, stock: Starters, setting: Scenario, board: BoardEntry
) -> str:
    cell = f"\ncell = {_toml(board.cell)}" if board.cell else ""
    turns = _toml(game_type(rules).table_type.model_fields["turns"].default)
    # A rulebook says for itself whether there are turns.
    play = f"turns = {turns}  # false lets any model act at any time"
    play = f"rulebook = {_toml(rulebook)}{_ON_RULEBOOK}" if rulebook else play
    heights = _ON_HEIGHTS if stock.heights else ""
    height = round(max(board.size) * _CAMERA_HEIGHT / 50) * 50
    return f"""\
# {setting.name}. {setting.about}
# A bare length is millimetres; "36in", "3ft" and "2.5cm" work too, in quotes.
# Seen from above, [0, 0] is the board's near-left corner: x runs right and y runs away.

version = {VERSION}
rules = {_toml(rules)}
name = {_toml(setting.name)}
{play}{heights}

[board]
size = {_toml(board.size)}{cell}
unit = "in"  # or "mm": how rulings say lengths

[camera]
height = {height}  # from the board to the lens: measure yours"""


def _anchors(board: BoardEntry) -> Iterator[str]:
    width, depth = board.size
    left, right = -_ANCHOR_OUTSET, width + _ANCHOR_OUTSET
    near, far = _ANCHOR_INSET, depth - _ANCHOR_INSET
    yield _ON_ANCHORS
    for marker, at in enumerate([(left, near), (right, near), (right, far), (left, far)]):
        yield _entry("anchor", {"marker": marker, "size": _ANCHOR, "at": at})


def _terrain(setting: Scenario, board: BoardEntry) -> Iterator[str]:
    if setting.terrain:
        yield _ON_TERRAIN + f"\n{_ON_STOCK}" * any(piece.stock for piece in setting.terrain)
    tags = (tag for tag in count(_FIRST_TAG) if tag not in MIRRORED_MARKERS)
    grid = board.grid
    x, y = (side / 2 for side in board.size)
    if grid:
        x, y = grid.columns // 2 * grid.cell, grid.rows // 2 * grid.cell
    for piece, tag in zip(setting.terrain, tags, strict=False):
        at = x + piece.at[0], y + piece.at[1]
        keys: Json = {"id": piece.id, **(piece.model_extra or {})}
        shape = (
            piece.stock.written() if piece.stock else {"outline": rectangle((0, 0), *piece.size)}
        )
        _require_on_board(board, *placed(shape["outline"], at, keys.get("angle", 0)))
        if spoken(piece.id) != piece.id:
            keys.setdefault("name", spoken(piece.id))
        parts, marker = (
            shape.pop("parts", None),
            {"id": tag, "size": _TAG} | _tag_place(piece.stock),
        )
        yield _entry("terrain", keys | shape | {"at": at, "marker": marker, "parts": parts})


def _tag_place(stock: StockPiece | None) -> Json:
    """Where no floor or canopy hides it from the camera."""
    if isinstance(stock, Tree):
        return {"at": (stock.across / 2 + _TAG, 0), "z": 0}
    return {"at": stock.tag_spot()[0], "z": 0} if isinstance(stock, Ruin) else {}


def _spots(setting: Scenario, board: BoardEntry) -> Iterator[str]:
    for spot in setting.spot:
        at = board.size[0] / 2 + spot.at[0], board.size[1] / 2 + spot.at[1]
        _require_on_board(board, at)
        yield _entry(spot.section, {**(spot.model_extra or {}), "at": at})


def _profiles(stock: Starters, forces: Sequence[Force]) -> Iterator[str]:
    used = {model.profile for force in forces for model in force.models}
    if profiles := [one for one in stock.profile if one["id"] in used]:
        yield _ON_PROFILES
        yield from (_entry("profile", one) for one in profiles)


def _models(forces: Sequence[Force], board: BoardEntry, *, sideways: bool) -> Iterator[str]:
    kinds = [Counter(one.id or one.profile for one in force.models) for force in forces]
    shared = bool(kinds[0].keys() & kinds[1].keys())
    for side, force, totals in zip(SIDES, forces, kinds, strict=True):
        yield f"# {force.name}. {force.about}\n{_ON_MODELS}"
        seen = Counter[str | None]()
        for recruit in force.models:
            kind = recruit.id or recruit.profile
            seen[kind] += 1
            name = f"{side}-" * shared + f"{kind}" + f"-{seen[kind]}" * (totals[kind] > 1)
            unit = recruit.unit and f"{side}-" * shared + recruit.unit
            keys = {"id": name, "side": side, "unit": unit, "profile": recruit.profile}
            place = _deployed(recruit.place, board, far=side != SIDES[0], sideways=sideways)
            yield _entry("model", keys | place | (recruit.model_extra or {}))


def _deployed(place: Cell, board: BoardEntry, *, far: bool, sideways: bool) -> Json:
    if grid := board.grid:
        column, row = grid.columns // 2 + place[0], place[1]
        room = column, 2 * row + 1
        if sideways:
            column, row = place[1], (grid.rows - 1) // 2 - place[0]
            room = 2 * column + 1, row
        cell = (grid.columns - 1 - column, grid.rows - 1 - row) if far else (column, row)
        _require_on_board(board, grid.centre(cell), grid.centre(room))
        return {"cell": cell}
    x, y = board.size[0] / 2 + place[0] * PACE, (place[1] + 1) * PACE
    _require_on_board(board, (x - INCH, y), (x + INCH, 2 * y + INCH))
    return {"at": (board.size[0] - x, board.size[1] - y) if far else (x, y)}


def _require_on_board(board: BoardEntry, *points: Point) -> None:
    if not all(0 <= x <= board.size[0] and 0 <= y <= board.size[1] for x, y in points):
        raise BadInput(
            "that board is too small for this scenario and its forces; give a larger size"
        )


def _entry(section: str, keys: Json) -> str:
    lines = (f"{key} = {_toml(value)}" for key, value in keys.items() if value is not None)
    return "\n".join((f"[[{section}]]", *lines))


def _toml(value: object) -> str:
    match value:
        case dict():
            return f"{{ {', '.join(f'{key} = {_toml(item)}' for key, item in value.items())} }}"
        case [{"outline": _} | {"damage": _}, *_]:
            return "".join(("[\n", *(f"  {_toml(part)},\n" for part in value), "]"))
        case list() | tuple():
            return f"[{', '.join(map(_toml, value))}]"
        case float():
            return f"{round(value, 2):g}"
        case _:
            return json.dumps(value, ensure_ascii=False)
