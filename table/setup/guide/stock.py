"""What the guide lays out by itself on a board of any size: scenarios, forces and LEDs."""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from calibration.surveying import board_corners
from table.board.errors import BadInput
from table.board.fields import Json, Point
from table.board.lengths import parse_length
from table.board.naming import tidy
from table.board.pieces import TerrainEntry
from table.board.reading import Document, parse_toml
from table.board.table_file import BoardEntry, TableFile
from table.rules.engine.keys import GameTable
from table.rules.games import game_from
from table.rules.open.rulebook.loading import stock_rulebooks
from table.rules.starter import (
    RULEBOOK_GAME,
    SIDES,
    Scenario,
    Starters,
    games_with_starters,
    nearest_rulebook,
    starter_file,
    starters,
)
from table.setup.guide.flattening import flat

_MAP_ID = re.compile(r"(wall|object|door)-\d+(-\d+)?$")
_RING_OF_A_CELL = 0.9
_NOT_A_SCENARIOS = ("turns", "rulebook", "profile")


class StockGame(NamedTuple):
    """A game, or the open table with a stock rulebook: whatever has forces and scenarios."""

    rules: str
    rulebook: str | None = None

    @property
    def starters(self) -> Starters:
        return starters(self.rules, self.rulebook)

    @property
    def first(self) -> Scenario:
        """Its usual scenario, for whose grid its forces are written."""
        return self.starters.scenario[0]


def games_of(rules: str) -> list[StockGame]:
    """The game itself, and then with each stock rulebook that it takes."""
    books = [None, *(stock_rulebooks() if rules == RULEBOOK_GAME else ())]
    return [StockGame(rules, one) for one in books] if rules in games_with_starters() else []


def game_of(table: GameTable) -> StockGame:
    return StockGame(table.rules, nearest_rulebook(table))


def own_keys(data: Json) -> list[str]:
    """Those that a game adds to the table file."""
    return [key for key in data if key not in TableFile.model_fields]


@cache
def spot_sections(rules: str) -> tuple[str, ...]:
    """The keys under which a game lists places of its own, such as its treasure's."""
    scenarios = (one for game in games_of(rules) for one in game.starters.scenario)
    return tuple(dict.fromkeys(spot.section for one in scenarios for spot in one.spot))


def spots(data: Json, rules: str) -> Iterator[Json]:
    for section in spot_sections(rules):
        yield from (spot for spot in data.get(section) or () if "at" in spot)


def place_of(entry: Json) -> Point:
    return parse_length(entry["at"][0]), parse_length(entry["at"][1])


def scene(game: StockGame, scenario: str, board: BoardEntry) -> Json:
    """A scenario's terrain and the game's own keys, about the middle of this board."""
    whole = deepcopy(_starter(game, scenario))
    written_for = Document(game.rules, whole["board"]).check(BoardEntry)
    keys = {key: whole[key] for key in own_keys(whole) if key not in _NOT_A_SCENARIOS}
    terrain = [
        {key: value for key, value in piece.items() if key != "marker"}
        for piece in whole.get("terrain", [])
    ]
    shrink = [min(now / was, 1) for was, now in zip(written_for.size, board.size, strict=True)]
    for entry in (*terrain, *spots(keys, game.rules)):
        axes = zip(place_of(entry), _middle(written_for), _middle(board), shrink, strict=True)
        entry["at"] = tidy([now + (at - was) * share for at, was, now, share in axes], 2)
    return keys | {"terrain": terrain}


def scenes(table: GameTable, board: BoardEntry) -> list[Json]:
    """Each of its game's scenarios, by any rulebook, as this table would have it on that board."""
    games = games_of(table.rules)
    laid = [scene(game, one.id, board) for game in games for one in game.starters.scenario]
    if table.true_heights:
        return laid
    return [one | {"terrain": list(map(flat, one["terrain"]))} for one in laid]


def force(game: StockGame, name: str, second: bool, board: BoardEntry | None) -> list[Json]:
    """A stock force's entries: deployed on `board`, if there is one and it has room."""
    return deepcopy(_force(game, name, second, board))


def is_of_map(piece: TerrainEntry) -> bool:
    """Whether an import made it. A river that was traced on the mat is `drawn` too."""
    name = piece.name or ""
    named = name in ("wall", "object") or name.endswith(" door")
    return piece.drawn and piece.kind == "wall" and named and bool(_MAP_ID.search(piece.id))


def edge_strips(board: BoardEntry, leds: int) -> list[Json]:
    """One strip, from the near-left corner along the near edge and on round the board."""
    corners = board_corners(board.size)
    width, depth = board.size
    round_trip = 2 * (width + depth)
    turns = (0, width, width + depth, 2 * width + depth, round_trip)
    firsts = [round(leds * along / round_trip) for along in turns]
    strips = []
    for side, (first, end) in enumerate(pairwise(firsts)):
        if count := end - first:
            start, run = corners[side], corners[(side + 1) % 4] - corners[side]
            ends = [tidy((start + run * share / count).tolist()) for share in (0.5, count - 0.5)]
            strips.append({"first": ends[0], "last": ends[1], "count": count})
    return strips


def cell_rings(board: BoardEntry, leds: int) -> Json | None:
    """A ring of this many LEDs in every cell."""
    if (grid := board.grid) is None:
        return None
    rings = {"count": leds, "diameter": tidy(_RING_OF_A_CELL * grid.cell)}
    return {"columns": grid.columns, "rows": grid.rows} | rings


@cache
def _starter(game: StockGame, scenario: str) -> Json:
    return parse_toml(starter_file(game.rules, scenario, rulebook=game.rulebook), scenario).data


def _middle(board: BoardEntry) -> Point:
    if grid := board.grid:
        return grid.columns // 2 * grid.cell, grid.rows // 2 * grid.cell
    return board.size[0] / 2, board.size[1] / 2


@lru_cache(maxsize=64)
def _force(game: StockGame, name: str, second: bool, board: BoardEntry | None) -> list[Json]:
    try:
        size = board.size if board else None
        text = starter_file(game.rules, None, [name] * 2, size, rulebook=game.rulebook)
    except BadInput:
        if board is None:
            raise
        return _force(game, name, second, None)
    document = parse_toml(text, game.rules)
    stock, edge = game_from(document, Path()).table, SIDES[second]
    entries = []
    for model, entry in zip(stock.model, document.data["model"], strict=True):
        if model.side == edge:
            named = (key for key in ("id", "unit") if key in entry)
            keys: Json = {key: entry[key].removeprefix(f"{edge}-") for key in named}
            if board is None or not model.cell or board.cell != stock.board.cell:
                keys |= {"cell": None, "at": board and tidy(stock.deployed_at(model), 2)}
            entries.append({key: v for key, v in (entry | keys).items() if v is not None})
    return entries
