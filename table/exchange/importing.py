"""What a roster or a map adds to a table file, for the command and the set-up guide alike."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import compress, count
from pathlib import Path

from table.board.errors import BadInput
from table.board.fields import Json, fold, suggest
from table.board.lengths import INCH, show_length
from table.board.naming import slug, tidy
from table.board.pieces import USUAL_BASE
from table.board.reading import Document
from table.board.saving import replace_file
from table.board.shapes import Base
from table.board.stock_terrain import map_wall_height
from table.board.table_file import BoardEntry
from table.exchange.maps.backgrounds import Background
from table.exchange.maps.reading import Map, read_map
from table.exchange.maps.walls import WallBuilder
from table.exchange.rosters.army_forge import is_army_forge, read_army_forge
from table.exchange.rosters.battlescribe import read_battlescribe
from table.exchange.rosters.model_entries import ModelDefaults, is_called, model_entries
from table.exchange.rosters.roster import Roster, build_roster
from table.exchange.rosters.stat_sources import StatSources, default_sources
from table.exchange.unpacking import WANTED, unpack
from table.rules.engine.keys import GameTable
from table.rules.engine.words import counted
from table.rules.open.force_entries import drop_profiles_of, share_profiles
from table.rules.open.keys import OpenTable
from table.rules.starter import reserved_profiles

_SIDES = ("red", "blue", "green", "yellow", "purple", "orange")


@dataclass(frozen=True)
class ImportTarget:
    """The table file that a roster or a map is imported into."""

    data: Json
    """As it is written."""
    table: GameTable


@dataclass(frozen=True)
class ImportResult:
    """What an import adds, the table file with that added, and remarks for the player."""

    added: Json
    """`model` and `terrain`, and for a map `board`. No model needs a profile."""
    data: Json
    """The whole of the target's file, with those in it."""
    remarks: list[str]


@dataclass(frozen=True)
class RosterOptions:
    """The player's choices for importing a roster."""

    side: str | None = None
    base: Base = USUAL_BASE
    bases: Mapping[str, Base] = field(default_factory=dict)
    replace: bool = False
    """Take the side's present models out."""
    sources: StatSources = field(default_factory=default_sources)


@dataclass(frozen=True)
class MapOptions:
    """The player's choices for importing a map."""

    cell: float | None = None
    height: float | None = None
    """Of its walls. Left out, no model sees over them."""
    grid: bool | None = None
    picture: str | None = None
    """Where the picture is kept."""


def read_export(
    data: bytes, name: str, split_blocks: bool = False, counts: Mapping[str, int] | None = None
) -> Roster | Map:
    """`counts` are the player's own numbers of miniatures, for the units of a roster."""
    tree = unpack(data, name)
    roster = tree.get("roster", tree if "forces" in tree else None)
    if isinstance(roster, dict):
        return build_roster(read_battlescribe(roster, name, split_blocks), name, counts or {})
    if is_army_forge(tree):
        return build_roster(read_army_forge(tree, name), name, counts or {})
    if tree.keys() & {"resolution", "line_of_sight"}:
        return read_map(tree, name)
    if tree.keys() & {"catalogue", "gameSystem"}:
        raise BadInput(f"{name}: this is a game's data, not a list; build a roster and export that")
    raise BadInput(f"{name}: this is neither a roster nor a map; {WANTED}")


def import_roster(
    roster: Roster, how: RosterOptions, target: ImportTarget | None = None
) -> ImportResult:
    for words in how.bases:
        if not any(is_called(miniature, words) for miniature in roster.miniatures):
            names = {miniature.name for miniature in roster.miniatures}
            raise BadInput(f'no model in the roster is called "{words}"; {suggest(words, names)}')
    written = target.data.get("model", []) if target else []
    sides = {fold(entry["side"]): entry["side"] for entry in reversed(written)}
    side = how.side or next((it for it in _SIDES if it not in sides), f"side {len(sides) + 1}")
    side = sides.get(fold(side), side)
    replaced = [how.replace and fold(entry["side"]) == fold(side) for entry in written]
    kept = [entry for entry, goes in zip(written, replaced, strict=True) if not goes]
    defaults = ModelDefaults(str(side), how.base, how.bases, others=kept, sources=how.sources)
    made = model_entries(roster, suited_to(target.table, defaults) if target else defaults)
    remarks = list(roster_remarks(roster, side, made.remarks))
    if any(replaced):
        remarks.append(f"They take the place of {counted(sum(replaced), 'model')}.")
    elif len(sides) > 1 and not how.side:
        remarks.append("That is a side of its own; `--side red --replace` would take red's place.")
    # The order of the sides in the file is their order of play.
    at = replaced.index(True) if any(replaced) else len(kept)
    models = deepcopy(made.models)
    data = (target.data if target else {}) | {"model": [*kept[:at], *models, *kept[at:]]}
    if target is None or target.table.rules == "open":
        drop_profiles_of(data, compress(written, replaced))
        share_profiles(data, models, reserved_profiles(target.table, target.data) if target else ())
    return ImportResult({"model": made.models, "terrain": []}, data, remarks)


def suited_to(table: GameTable, defaults: ModelDefaults) -> ModelDefaults:
    cell = table.board.cell
    defaults = replace(defaults, rules=table.rules, cell=cell)
    if not isinstance(table, OpenTable):
        return defaults
    scaled_cell = cell if table.play.scale else None
    return replace(defaults, has_rulebook=table.has_rulebook, scaled_cell=scaled_cell)


def roster_remarks(roster: Roster, side: str, on_stats: Sequence[str]) -> Iterator[str]:
    title = " ".join(
        filter(None, [roster.name or "The roster", roster.game and f"({roster.game})"])
    )
    points = roster.points
    cost = f", for {tidy(roster.costs[points], 2)} {points}" if points else ""
    units = sum(unit.count > 0 for unit in roster.units)
    yield (
        f"{title} has {counted(roster.forces, 'force')}, {counted(units, 'unit')} and "
        f"{counted(len(roster.miniatures), 'miniature')}{cost}. They play as {side}."
    )
    paid = sum(miniature.costs[points] for miniature in roster.miniatures) if points else 0
    if points and (rest := tidy(roster.costs[points] - paid, 2)):
        yield f"Of that, {rest} {points} belong to no miniature, so they are on no card."
    if bare := sum(miniature.profile is None for miniature in roster.miniatures):
        yield f"The roster gives no stats for {counted(bare, 'miniature')}."
    yield from on_stats
    yield from roster.remarks


def import_map(plan: Map, how: MapOptions, target: ImportTarget | None = None) -> ImportResult:
    old = target.table.board if target else None
    cell = how.cell or (old and old.cell) or INCH
    board = {"size": tidy([side * cell for side in plan.size], 2), "cell": tidy(cell, 3)}
    try:
        Document("the board", board).check(BoardEntry)
    except BadInput as error:
        size = f"{plan.size[0]:g} by {plan.size[1]:g} cells of {show_length(cell, 'mm')}"
        advice = "give another cell size, or export a part of the map"
        raise BadInput(f"{plan.name}: {size} do not make a board ({error}); {advice}") from None
    if not _wants_grid(how, target):
        del board["cell"]
    if how.picture:
        board["picture"] = how.picture
    pieces = (
        zip(target.data.get("terrain", []), target.table.terrain, strict=True) if target else ()
    )
    kept = [entry for entry, piece in pieces if not piece.drawn]
    height = how.height or map_wall_height(bool(target and target.table.true_heights))
    walls = WallBuilder(plan, cell, height, {str(entry["id"]) for entry in kept})
    added = {"model": [], "terrain": walls.terrain, "board": board}
    remarks = [*walls.remarks(), *plan.remarks]
    if target is None:
        return ImportResult(added, added, remarks)
    own = {key: v for key, v in target.data["board"].items() if key not in ("cell", "picture")}
    data = deepcopy(target.data) | {"board": own | board, "terrain": [*kept, *walls.terrain]}
    remarks += _refit(target, data, Document("the board", board).check(BoardEntry), len(kept))
    if how.grid is None and "cell" not in board and target.table.rules == "open":
        remarks.append("The models' moves are lengths. To play on the map's grid, add --grid.")
    return ImportResult(added, data, remarks)


def _wants_grid(how: MapOptions, target: ImportTarget | None) -> bool:
    if how.grid is not None or target is None or target.table.board.cell:
        return how.grid is not False
    # A grid would round moves that were written as lengths, so the player has to ask for it.
    return target.table.rules == "open" and not any("move" in m.stats for m in target.table.model)


def _refit(target: ImportTarget, data: Json, board: BoardEntry, kept: int) -> Iterator[str]:
    """Takes from `data` the places that the new board does not have, and says what else to do."""
    table, grid = target.table, board.grid
    if gone := len(table.terrain) - kept:
        yield f"It takes the place of the map before, which had {counted(gone, 'piece')}."
    if kept:
        yield f"The table keeps its own {counted(kept, 'terrain piece')}."
    if (board.size, board.cell) == (table.board.size, table.board.cell):
        return
    width, depth = (show_length(side, table.board.unit) for side in board.size)
    yield f"The board is now {width} by {depth}, with {'a' if grid else 'no'} grid."
    if table.anchor:
        yield "Lay the map's near-left corner on the old board's, and keep the anchors in view."
    if table.camera.corners:
        yield "`corners` under [camera] are still the old board's; set them again."
    homeless = set()
    for index, model in enumerate(table.model):
        no_cell = model.cell and not (grid and grid.holds(model.cell, model.cells))
        if no_cell or (model.at and not all(0 <= model.at[n] <= board.size[n] for n in (0, 1))):
            homeless.add(index)
    if homeless:
        data["model"] = [
            {
                k: v
                for k, v in entry.items()
                if index not in homeless or k not in ("at", "cell", "z")
            }
            for index, entry in enumerate(data["model"])
        ]
        yield f"{counted(len(homeless), 'model')} stood off the map, and will be placed in play."


def picture_path(picture: Background, name: str, folder: Path) -> Path:
    """Named after the map, and never the name of another picture."""
    stem = slug(Path(name).stem)
    paths = (folder / f"{stem}{f'-{n}' * (n > 1)}{picture.suffix}" for n in count(1))
    return next(path for path in paths if not path.exists() or _holds(path, picture.data))


def keep_picture(picture: Background, path: Path) -> None:
    if not path.exists():
        replace_file(path, picture.data)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False
