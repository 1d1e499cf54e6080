"""Adding models to the draft, whether from a stock force, the library or a roster."""

from collections.abc import Sequence

from table.board.errors import BadInput
from table.board.fields import Json, Point, fold
from table.board.lengths import parse_length
from table.board.naming import fresh_id, slug, tidy
from table.board.table_file import BoardEntry
from table.rules.starter import SIDES
from table.setup.guide.session import GuideSession

PLACE_KEYS = ("at", "cell", "angle", "under")


def set_force(session: GuideSession, side: str, models: Sequence[Json]) -> None:
    """Make these `[[model]]` entries a side's whole force. Each gets an id of its own."""
    require_side(session, side)
    written = zip(session.draft.table.model, session.draft.entries("model"), strict=True)
    others = [entry for model, entry in written if model.side != side]
    taken = {str(entry["id"]) for entry in others}
    prefix = f"{side} " if any(slug(str(one.get("id"))) in taken for one in models) else ""
    force = []
    for model in models:
        own = {"id": fresh_id(f"{prefix}{model.get('id', 'model')}", taken), "side": side}
        force.append(own | model | own)
        taken.add(own["id"])
    with session.draft.editing() as data:
        data["model"] = in_order_of_play(session, others + force)


def sides(session: GuideSession) -> list[str]:
    """The draft's own; or red and blue, as long as it has no others."""
    own = list(dict.fromkeys(model.side for model in session.draft.table.model))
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


def refit(model: Json, at: Point | None, old: BoardEntry, new: BoardEntry) -> Json:
    """Change an entry, which stands `at` on the old board, to suit the new one."""
    if at is None or not (at[0] <= new.size[0] and at[1] <= new.size[1]):
        model |= dict.fromkeys(PLACE_KEYS)
    elif "cell" in model and old != new:
        model |= {"cell": None, "at": tidy(at)}
    # On a grid a move is a number of steps, and elsewhere a length.
    if (move := model.get("stats", {}).get("move")) and bool(old.cell) != bool(new.cell):
        length = parse_length(move) * (old.cell or 1)
        steps = max(round(length / new.cell), 1) if new.cell else tidy(length)
        model["stats"] = model["stats"] | {"move": steps}
    return model
