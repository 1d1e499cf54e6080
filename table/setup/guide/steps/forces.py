"""Step 5, first half: each side's force, from the game's stock or the library."""

import contextlib
from collections.abc import Sequence

from table.board.errors import BadInput
from table.board.fields import Json, Name
from table.board.naming import slug
from table.board.reading import parse_toml
from table.board.table_file import BoardEntry
from table.rules.games import game_from
from table.rules.starter import SIDES, starter_file, starters
from table.setup.guide import views
from table.setup.guide.add_models import refit, require_side, set_force, sides, unplaced
from table.setup.guide.library import FORCES
from table.setup.guide.session import Edit, GuideSession


class PickForce(Edit):
    """Give a side one of the game's own forces, a saved one, or with no `id` none at all."""

    side: Name
    id: Name | None = None
    saved: bool = False

    def apply(self, session: GuideSession) -> None:
        require_side(session, self.side)
        models = (
            [] if self.id is None else self._saved(session) if self.saved else self._stock(session)
        )
        set_force(session, self.side, models)

    def _saved(self, session: GuideSession) -> Sequence[Json]:
        force = next((one for one in FORCES.entries() if one.id == self.id), None)
        if force is None:
            raise BadInput("That force is no longer in the library.")
        session.draft.pictures.load_from(FORCES.folder, force.model)
        written_for = BoardEntry(size=session.draft.table.board.size, cell=force.cell)
        return [
            refit(dict(one), None, written_for, session.draft.table.board) for one in force.model
        ]

    def _stock(self, session: GuideSession) -> list[Json]:
        """With no camera to see them put down, they stand as the game deploys them, if they fit."""
        table, twice = session.draft.table, [str(self.id)] * 2
        text, deployed = starter_file(table.rules, forces=twice), False
        if session.guide_camera is None:
            with contextlib.suppress(BadInput):
                text, deployed = starter_file(table.rules, None, twice, table.board.size), True
        document = parse_toml(text, table.rules)
        stock = game_from(document, session.draft.folder).table
        edge = SIDES[sides(session).index(self.side) % len(SIDES)]
        return [
            refit(entry, stock.deployed_at(model) if deployed else None, stock.board, table.board)
            | {"id": model.id.removeprefix(f"{edge}-")}
            for model, entry in zip(stock.model, document.data["model"], strict=True)
            if model.side == edge
        ]


class SaveForce(Edit):
    """Keep a side's models in the library."""

    side: Name
    name: Name

    def apply(self, session: GuideSession) -> None:
        draft = session.draft
        models = [
            {key: value for key, value in unplaced(entry).items() if key != "side"}
            | {"id": model.id.removeprefix(f"{slug(self.side)}-")}
            for model, entry in zip(draft.table.model, draft.entries("model"), strict=True)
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


def available_forces(session: GuideSession) -> list[views.ForceChoice]:
    rules = session.draft.table.rules
    saved = [(force.id, force.name, True) for force in FORCES.entries() if force.rules == rules]
    stock = [(force.id, force.name, False) for force in starters(rules).force]
    return [views.ForceChoice(id=key, name=name, saved=kept) for key, name, kept in saved + stock]
