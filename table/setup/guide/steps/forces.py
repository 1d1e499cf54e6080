"""Step 5, first half: each side's force, from the game's stock or the library."""

import re
from collections.abc import Sequence

from table.board.errors import BadInput
from table.board.fields import Json, Name
from table.board.naming import slug
from table.board.table_file import BoardEntry
from table.rules.engine.words import counted
from table.setup.guide import stock, views
from table.setup.guide.add_models import (
    require_side,
    self_contained,
    set_force,
    sides,
    suit_grid,
    unplaced,
)
from table.setup.guide.library import FORCES
from table.setup.guide.notes import Notes
from table.setup.guide.session import Edit, GuideSession


class PickForce(Edit):
    """Give a side one of the game's own forces, a saved one, or with no `id` none at all."""

    side: Name
    id: Name | None = None
    saved: bool = False

    def apply(self, session: GuideSession) -> None:
        require_side(session, self.side)
        draft = session.draft
        if self.id is None:
            set_force(session, self.side, [], None)
            return
        ask_to_replace(session, self.side)
        if self.saved:
            force = next((one for one in FORCES.entries() if one.id == self.id), None)
            if force is None:
                raise BadInput("That force is no longer in the library.")
            draft.pictures.load_from(FORCES.folder, force.model)
            set_force(session, self.side, force.model, force.cell)
        else:
            # With no camera to see them put down, they stand as the game deploys them.
            board = None if session.guide_camera else draft.table.board
            models = _stock(session, self.side, self.id, board)
            set_force(session, self.side, models, stock.game_of(draft.table).first.cell)
            draft.note(forces=draft.notes.forces | {self.side: self.id})


class SaveForce(Edit):
    """Keep a side's models in the library."""

    side: Name
    name: Name

    def apply(self, session: GuideSession) -> None:
        draft = session.draft
        entries = self_contained(draft, draft.entries("model"))
        models = [
            {key: value for key, value in unplaced(entry).items() if key != "side"}
            | {"id": model.id.removeprefix(f"{slug(self.side)}-")}
            | ({"unit": _without_side(str(entry["unit"]), self.side)} if "unit" in entry else {})
            for model, entry in zip(draft.table.model, entries, strict=True)
            if model.side == self.side
        ]
        if not models:
            raise BadInput("This side has no models yet. Add some, and then save the force.")
        force = {"id": f"{draft.table.rules}: {self.name.casefold()}"[:120], "name": self.name}
        draft.pictures.save_to(FORCES.folder, models)
        grid = {"cell": cell} if (cell := draft.table.board.cell) else {}
        FORCES.keep(force | {"rules": draft.table.rules} | grid | {"model": models})


class ForgetForce(Edit):
    """Remove a force from the library."""

    id: Name

    def apply(self, session: GuideSession) -> None:
        FORCES.forget(self.id)


EDITS: dict[str, type[Edit]] = {
    "force": PickForce,
    "save-force": SaveForce,
    "forget-force": ForgetForce,
}


def ask_to_replace(session: GuideSession, side: str) -> None:
    """Unless the side has no models, or a stock force that nobody has touched."""
    draft = session.draft
    written = zip(draft.table.model, draft.entries("model"), strict=True)
    own = [entry for model, entry in written if model.side == side]
    if own and not is_stock(session, side, own):
        session.ask(f"This takes the place of {side}'s {counted(len(own), 'model')}.")


def is_stock(session: GuideSession, side: str, models: Sequence[Json]) -> bool:
    """Whether these are the side's models just as it picked them."""
    table, name = session.draft.table, session.draft.notes.forces.get(side)
    written_for, blank = stock.game_of(table).first.cell, {"id": "", "side": "", "unit": ""}
    known = any(one.id == name for one in stock.game_of(table).starters.force)
    for board in (table.board, None) if known else ():
        picked = _stock(session, side, str(name), board)
        for model in picked:
            suit_grid(model, written_for, table.board.cell, Notes())
        same = [model | blank for model in picked] == [model | blank for model in models]
        if same and _ranks(picked) == _ranks(models):
            return True
    return False


def _ranks(models: Sequence[Json]) -> list[int]:
    """Which of them are one unit, whatever it is called."""
    units = [model.get("unit") for model in models]
    return list(map(units.index, units))


def _without_side(unit: str, side: str) -> str:
    """A unit is called after its side if the other side has one like it."""
    return re.sub(rf"(?i)^{re.escape(side)}[ -](?=\S)", "", unit)


def _stock(session: GuideSession, side: str, name: str, board: BoardEntry | None) -> list[Json]:
    second = bool(sides(session).index(side) % 2)
    return stock.force(stock.game_of(session.draft.table), name, second, board)


def available_forces(session: GuideSession) -> list[views.ForceChoice]:
    rules = session.draft.table.rules
    saved = [(force.id, force.name, True) for force in FORCES.entries() if force.rules == rules]
    own = [(one.id, one.name, False) for one in stock.game_of(session.draft.table).starters.force]
    return [views.ForceChoice(id=key, name=name, saved=kept) for key, name, kept in saved + own]
