"""The open table's rulebook: a stock one, the players' own file, or none."""

from table.board.errors import BadInput
from table.board.fields import Json, PathName, fold
from table.board.naming import fresh_id
from table.board.saving import replace_text
from table.rules.engine.words import capital, counted
from table.rules.open.force_entries import drop_profiles_of
from table.rules.open.keys import OpenTable
from table.rules.open.rulebook.loading import read_stock_rulebook, stock_rulebooks
from table.setup.guide import stock
from table.setup.guide.changes import Layout
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps.games import count_moves_in_steps, stock_sides, suit_board
from table.setup.guide.steps.scenarios import players_keys
from table.setup.guide.steps.units import ListedUnit, units_of, write_unit, writes_units
from table.setup.rulebook_files import bare_table, find_rulebook


class PickRulebook(Edit):
    """Play by a stock rulebook, by a file, or with null by none."""

    name: PathName | None

    def apply(self, session: GuideSession) -> None:
        draft, old = session.draft, _open_table(session)
        name = self.name and find_rulebook(self.name, draft.folder)
        new, units = bare_table(name, draft.folder, "This table"), units_of(old)
        game, picked = stock.game_of(new), stock_sides(session)
        if game == stock.game_of(old):
            with draft.editing() as data:
                data["rulebook"] = name
        else:
            own_objectives = players_keys(session, ["objective"])
            count_moves_in_steps(session)
            before = Layout.of(session)
            with draft.editing() as data:
                losses, scene = suit_board(session, before, data, game, picked)
                losses += _clear_scenario(data, before) if name and old.rulebook else []
                data |= {"rulebook": name} | ({} if own_objectives else {"objective": None} | scene)
                # A rulebook says for itself whether there are turns.
                data |= {"turns": None} if name and data.get("turns") is False else {}
                session.ask(*losses, *_sort_models(data, old, new, picked))
            draft.note(scenario=game.first.id if not own_objectives else None, forces={})
        if writes_units(draft.table) != writes_units(old) or not old.has_rulebook:
            _suit_units(session, units)


class CopyRulebook(Edit):
    """Play by a copy of the stock rulebook, which the players can change."""

    def apply(self, session: GuideSession) -> None:
        draft, name = session.draft, str(fold(_open_table(session).rulebook))
        if name not in stock_rulebooks():
            raise BadInput("Pick a stock rulebook first, and then copy it.")
        taken = [path.stem.casefold() for path in draft.folder.iterdir()]
        path = draft.folder / f"{fresh_id(f'my {name} rules', taken)}.toml"
        replace_text(path, read_stock_rulebook(name).text)
        with draft.editing() as data:
            data["rulebook"] = path.name


EDITS: dict[str, type[Edit]] = {"rulebook": PickRulebook, "copy-rulebook": CopyRulebook}


def _open_table(session: GuideSession) -> OpenTable:
    table = session.draft.table
    if not isinstance(table, OpenTable):
        raise BadInput(f"{capital(table.rules)} takes no rulebook. Pick Open first.")
    return table


def _clear_scenario(data: Json, before: Layout) -> list[str]:
    """Take out the terrain that a scenario laid, unless the players have changed it."""
    table = before.table
    laid = [piece for one in stock.scenes(table, table.board) for piece in one["terrain"]]
    gone = {piece["id"] for piece in before.data.get("terrain", ()) if piece in laid}
    data["terrain"] = [it for it in data.get("terrain") or () if it["id"] not in gone] or None
    return [f"This removes the scenario's {counted(len(gone), 'piece')} of terrain."] * bool(gone)


def _sort_models(data: Json, old: OpenTable, new: OpenTable, picked: set[str]) -> list[str]:
    """Take the stock forces out of `data`, and say what the players should know of the rest."""
    written = list(zip(old.model, data.get("model") or (), strict=True))
    data["model"] = [entry for model, entry in written if model.side not in picked] or None
    drop_profiles_of(data, [entry for _, entry in written])
    losses = ["The stock forces go with the rulebook, so pick them again."] * bool(picked)
    armed = any(model.weapons for model in old.model if model.side not in picked)
    if armed and old.play.scale != new.play.scale:
        losses.append(
            "Lengths are then to another scale. The models keep their weapons as they are "
            "written, so check their ranges in the table file."
        )
    return losses


def _suit_units(session: GuideSession, units: list[ListedUnit]) -> None:
    """Those that were only named alike act together if the rulebook has units, and else alone."""
    table = session.draft.table
    with session.draft.editing() as data:
        models = data.get("model", [])
        for unit in units:
            ids = [model.id for model in unit.models]
            if writes_units(table) and not unit.written:
                write_unit(models, ids, unit.name)
            elif not writes_units(table) and unit.stem:
                for key in ids:
                    write_unit(models, [key], unit.name)
