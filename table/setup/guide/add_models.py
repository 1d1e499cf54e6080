"""Adding models to the draft, whether from a stock force, the library or a roster."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from statistics import mode

from table.board.errors import BadInput
from table.board.fields import Json, fold
from table.board.lengths import parse_length
from table.board.naming import fresh_id, slug, tidy
from table.board.pieces import ModelEntry, cells_covered
from table.board.table_file import TableFile
from table.rules.engine.keys import LARGEST_STAT, GameTable, Profile
from table.rules.open.force_entries import (
    drop_profiles_of,
    keep_units_apart,
    names_in_use,
    share_profiles,
    with_profile_inside,
)
from table.rules.open.keys import OpenProfile, OpenTable
from table.rules.open.rulebook.amounts import Millimetres, parse_amount
from table.rules.starter import SIDES, reserved_profiles
from table.setup.guide import flattening, stock
from table.setup.guide.draft import TableDraft
from table.setup.guide.notes import Notes
from table.setup.guide.session import GuideSession

PLACE_KEYS = ("at", "cell", "angle", "under", "z")

_RANGES = {"range", "long_range", "reach", "radius", "length", "width"}


def set_force(
    session: GuideSession, side: str, models: Sequence[Json], cell: float | None
) -> list[str]:
    """Make these `[[model]]` entries a side's whole force, and return the ids that they get.

    Their moves are written for a grid of `cell`.
    """
    require_side(session, side)
    draft = session.draft
    written = zip(draft.table.model, draft.entries("model"), strict=True)
    others = [entry for model, entry in written if model.side != side]
    gone = [entry for entry in draft.entries("model") if entry not in others]
    terrain, profiles = (
        {one.id for one in its} for its in (draft.table.terrain, draft.table.profile)
    )
    notes = draft.notes.about(terrain, {str(entry["id"]) for entry in others}, profiles)
    taken = {slug(str(name)) for name in names_in_use(others)}
    prefix = f"{side} " if any(slug(str(one.get("id"))) in taken for one in models) else ""
    force = []
    for model in models:
        own = {"id": fresh_id(f"{prefix}{model.get('id', 'model')}", taken), "side": side}
        force.append(own | deepcopy(model) | own)
        taken.add(own["id"])
        notes = suit_grid(force[-1], cell, draft.table.board.cell, notes)
    with draft.editing() as data:
        data["model"] = in_order_of_play(session, others + force)
        draft.notes = notes.updated(forces={k: v for k, v in notes.forces.items() if k != side})
        if isinstance(draft.table, OpenTable):
            keep_units_apart(force, others)
            drop_profiles_of(data, gone)
            give_profiles(draft, data, force)
        flattening.suit(draft, data)
    return [entry["id"] for entry in force]


def profiles_for(table: GameTable) -> list[Profile]:
    """The table's own, and then those of its rulebook's stock forces."""
    own, game = {fold(one.id) for one in table.profile}, stock.game_of(table)
    spare = [one for one in game.starters.profile if one["id"] not in own] if game.rulebook else []
    sizes = ({key: one[key] for key in ("id", "base", "height") if key in one} for one in spare)
    return [*table.profile, *map(Profile.model_validate, sizes)]


def usual_profile(table: GameTable) -> str | None:
    """A new model is not given the weapons of somebody's army list."""
    if (game := stock.game_of(table)).rulebook:
        return mode(model.profile for model in game.starters.force[0].models)
    plain = (one for one in table.profile if not (isinstance(one, OpenProfile) and one.weapons))
    return next((one.id for one in plain), None)


def give_profiles(draft: TableDraft, data: Json, models: Sequence[Json]) -> None:
    """Add to an open table the stock profiles that these models name, and those they can share."""
    game, cell = stock.game_of(draft.table), data["board"].get("cell")
    known = {fold(one.id) for one in draft.table.profile}
    wanted = {fold(model.get("profile")) for model in models} - known
    for profile in deepcopy(game.starters.profile):
        if profile["id"] in wanted:
            data["profile"] = [*(data.get("profile") or ()), profile]
            draft.notes = suit_grid(
                profile, game.first.cell, cell and parse_length(cell), draft.notes
            )
    share_profiles(data, models, reserved_profiles(draft.table, draft.data))
    moves = draft.notes.moves
    shared = {m["profile"]: moves[m["id"]] for m in models if m.get("profile") and m["id"] in moves}
    draft.note(moves=shared | moves)


def set_listed_force(session: GuideSession, side: str, lists: Mapping[str, Sequence[Json]]) -> None:
    """Make an army list a side's force. `lists` has its entries in each game, with no grid."""
    draft = session.draft
    ids = set_force(session, side, lists[draft.table.rules], None)
    cards = {
        key: {rules: card_of(models[index]) for rules, models in lists.items()}
        for index, key in enumerate(ids)
    }
    draft.note(cards=draft.notes.cards | cards, listed=(*draft.notes.listed, *ids))
    with draft.editing() as data:
        cover_cells(data, draft.table, draft.notes)


def self_contained(draft: TableDraft, models: Sequence[Json]) -> list[Json]:
    """The open table's profiles are its file's own, so a model that leaves takes its own along."""
    profiles = draft.entries("profile") if isinstance(draft.table, OpenTable) else []
    return [with_profile_inside(model, profiles) for model in models]


def card_of(model: Json) -> Json:
    """The keys that belong to a game, and not to the miniature."""
    return {key: value for key, value in model.items() if key not in ModelEntry.model_fields}


def sides(session: GuideSession) -> list[str]:
    return sides_of(session.draft.table)


def sides_of(table: TableFile) -> list[str]:
    """The table's own; or red and blue, as long as it has no others."""
    own = list(dict.fromkeys(model.side for model in table.model))
    if len(own) >= len(SIDES):
        return own
    spare = next(side for side in reversed(SIDES) if side not in map(fold, own))
    return list(SIDES) if {*own} <= {*SIDES} else [*own, spare]


def require_side(session: GuideSession, side: str) -> None:
    if side not in sides(session):
        raise BadInput(f'This table has no side "{side}".')


def in_order_of_play(session: GuideSession, models: Sequence[Json]) -> list[Json]:
    """The order in which a file names its sides is their order of play."""
    order = [fold(side) for side in sides(session)]
    return sorted(models, key=lambda model: order.index(fold(str(model["side"]))))


def unplaced(model: Json) -> Json:
    return {key: value for key, value in model.items() if key not in PLACE_KEYS}


def cover_cells(data: Json, table: TableFile, notes: Notes) -> None:
    """Give the models from army lists the cells that their bases cover on the grid of `data`."""
    # In a duel every squad stands in one cell.
    cell = None if fold(data.get("rules")) == "duel" else data["board"].get("cell")
    bases = {model.id: model.base for model in table.model}
    for entry in data.get("model") or ():
        if entry["id"] in notes.listed:
            entry["cells"] = cells_covered(bases[entry["id"]], cell and parse_length(cell))


def suit_grid(model: Json, old: float | None, new: float | None, notes: Notes) -> Notes:
    """Change a move that is written for squares of side `old` to suit squares of side `new`."""
    key = str(model["id"])
    # On a grid a move is a number of steps, and elsewhere a length.
    move = model.get("stats", {}).get("move")
    if old == new or not move or isinstance(move, list) or (old and has_unit(move)):
        return notes
    length = notes.moves.get(key)
    if not (old and length and _steps(length, old) == move):
        if old and new:
            return notes  # It was given in steps.
        length = parse_length(move) * (old or 1)
    model["stats"] = model["stats"] | {"move": _steps(length, new) if new else tidy(length)}
    return notes.updated(moves=notes.moves | {key: length})


def has_unit(value: object) -> bool:
    """Under a rulebook, such a length holds with a grid and without."""
    return isinstance(value, str) and isinstance(parse_amount(value), Millimetres)


def give_ranges_units(model: Json, table: TableFile, cell: float | None) -> None:
    """A bare length is cells on a grid and else millimetres, so it needs a unit to change over."""
    old = table.board.cell
    if not isinstance(table, OpenTable) or table.play.scale or bool(old) == bool(cell):
        return
    weapons = model.get("weapons", ())
    for keys in (model.get("stats", {}), *weapons, *(one.get("template", {}) for one in weapons)):
        for key in keys.keys() & _RANGES:
            if type(keys[key]) in (int, float) and keys[key]:
                keys[key] = f"{tidy(keys[key] * (old or 1), 3)}mm"


def regrid(data: Json, table: TableFile) -> list[str]:
    """For a table file whose board has gained or lost its grid. Returns remarks for the player."""
    old, new = table.board.cell, (cell := data["board"].get("cell")) and parse_length(cell)
    if bool(old) == bool(new):
        return []
    moves = Notes()
    for entry in (*data.get("profile", ()), *data.get("model", ())):
        moves = suit_grid(entry, old, new, moves)
        give_ranges_units(entry, table, new)
    for model, entry in zip(table.model, data.get("model", ()), strict=True):
        if new and model.cells == (1, 1) and (cells := cells_covered(model.base, new)):
            entry["cells"] = cells
    words = "counted in steps of one cell" if new else "lengths, and not steps"
    return [f"The models' moves are now {words}."] * bool(moves.moves)


def _steps(length: float, cell: float) -> int:
    return min(max(round(length / cell), 1), LARGEST_STAT)
