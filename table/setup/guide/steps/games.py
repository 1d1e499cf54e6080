"""Changing to another game, with everything that it can take from the last."""

from collections.abc import Iterator
from copy import deepcopy

from table.board.errors import BadInput
from table.board.fields import Json, Word, fold
from table.board.lengths import parse_length
from table.board.naming import tidy
from table.board.pieces import USUAL_BASE, USUAL_HEIGHT
from table.board.reading import Document
from table.board.table_file import BoardEntry
from table.rules.engine.keys import GameModel
from table.rules.engine.words import capital, counted, listed
from table.rules.games import game_from
from table.rules.open.force_entries import keep_units_apart, with_profile_inside
from table.rules.open.keys import OpenTable
from table.rules.open.rulebook.amounts import in_cells
from table.rules.open.rulebook.loading import names_a_file
from table.setup.guide import stock
from table.setup.guide.add_models import (
    card_of,
    cover_cells,
    give_profiles,
    sides,
    suit_grid,
    unplaced,
)
from table.setup.guide.changes import Layout, refit
from table.setup.guide.draft import TableDraft, plain
from table.setup.guide.session import Edit, GuideSession
from table.setup.guide.steps import heights
from table.setup.guide.steps.forces import is_stock
from table.setup.guide.steps.scenarios import accepts, has_grid, players_keys


class PickGame(Edit):
    """Change to another game. It asks before it drops anything that the game cannot take."""

    rules: Word

    def apply(self, session: GuideSession) -> None:
        draft = session.draft
        if self.rules == draft.table.rules:
            return
        new, game = stock.StockGame(self.rules), capital(self.rules)
        own, picked = stock.own_keys(draft.data), stock_sides(session)
        lost_keys = players_keys(session, [key for key in own if not _goes_quietly(draft, key)])
        count_moves_in_steps(session)
        before = Layout.of(session)
        with draft.editing() as data:
            losses, scene = suit_board(session, before, data, new, picked)
            true_heights = _wants_true_heights(session)
            if draft.table.true_heights:
                simpler = heights.turn_off(session, data)
                losses += simpler if accepts(self.rules, "terrain") else []
            data["heights"] = None
            if true_heights and accepts(self.rules, "heights"):
                heights.turn_on(session, data)
            if data.get("terrain") and not accepts(self.rules, "terrain"):
                pieces = counted(len(data["terrain"]), "piece")
                losses.append(f"{game} has no terrain, so this removes {pieces}.")
                data["terrain"] = None
            if lost_keys:
                losses.append(f"{game} has no use for this table's own {listed(lost_keys)}.")
            if isinstance(draft.table, OpenTable):
                models = data.get("model") or ()
                data["model"] = [with_profile_inside(m, data.get("profile", ())) for m in models]
            data |= dict.fromkeys(own) | {"rules": self.rules} | scene
            losses += self._enlist(session, data, picked)
            session.ask(*losses)
        if isinstance(draft.table, OpenTable) and draft.table.model:
            with draft.editing() as data:
                for side in sides(session):
                    give_profiles(draft, data, [it for it in data["model"] if it["side"] == side])
        draft.note(scenario=new.first.id, forces={}, true_heights=true_heights)

    def _enlist(self, session: GuideSession, data: Json, picked: set[str]) -> list[str]:
        """Give `data` as much of its models as the game accepts. Says what is lost."""
        draft, game = session.draft, capital(self.rules)
        written = zip(draft.table.model, data.get("model") or (), strict=True)
        models = [(model, entry) for model, entry in written if model.side not in picked]
        cell, notes = data["board"]["cell"], draft.notes
        cards = dict(notes.cards)
        for model, entry in models:
            card = deepcopy(card_of(entry)) | {"id": model.id}
            length = notes.moves.get(model.id) or notes.moves.get(model.profile or "")
            notes = notes.updated(moves=notes.moves | ({model.id: length} if length else {}))
            suit_grid(card, cell, None, notes)
            cards[model.id] = cards.get(model.id, {}) | {draft.table.rules: card_of(card)}
        losses = [f"{game} has other forces, so pick them again."] if picked else []
        for entries, loss in self._versions(models, cards, draft.table.rules):
            for entry in entries:
                notes = suit_grid(entry, None, cell, notes)
            keep_units_apart(entries)
            data["model"] = entries or None
            cover_cells(data, draft.table, notes)
            if _is_accepted(session, data):
                draft.note(cards=cards, moves=notes.moves)
                return losses + [loss.format(game=game)] * bool(loss)
        return losses

    def _versions(
        self, models: list[tuple[GameModel, Json]], cards: dict[str, dict[str, Json]], old: str
    ) -> Iterator[tuple[list[Json], str]]:
        """The models' entries, from the fullest to none at all, each with what it loses."""

        def left(model: GameModel) -> Json:
            """Other games know a unit by its models' names."""
            return {key: one for key, one in cards[model.id][old].items() if key != "unit"}

        def entries(borrow: bool) -> list[Json]:
            return [
                _miniature(model, entry)
                | deepcopy(cards[model.id].get(self.rules, left(model) if borrow else {}))
                for model, entry in models
            ]

        strangers = [model for model, _ in models if self.rules not in cards[model.id]]
        if not any("profile" in left(model) for model in strangers):
            yield entries(borrow=True), ""
        rules = "{game} has other profiles and stats, so the models leave theirs behind."
        yield entries(borrow=False), rules if any(map(left, strangers)) else ""
        yield list(map(unplaced, entries(borrow=False))), f"{rules} They need placing again."
        yield [], f"{{game}} cannot use these models, so this removes all {len(models)}."


EDITS: dict[str, type[Edit]] = {"game": PickGame}


def suit_board(
    session: GuideSession, before: Layout, data: Json, game: stock.StockGame, picked: set[str]
) -> tuple[list[str], Json]:
    """Give `data` this game's grid, and its size if none was chosen.

    Returns what is lost, and the keys of its usual scenario but for the terrain.
    """
    # A file may have been edited by hand, which the notes do not know of.
    draft, usual, old = session.draft, stock.game_of(before.table).first, before.table.board
    chosen_cell = old.cell if old.cell and not _same(old.cell, usual.cell) else draft.notes.cell
    cell = (chosen_cell or game.first.cell) if has_grid(game.rules) else None
    data["board"]["cell"] = cell and tidy(cell, 3)
    if _same(old.size, usual.size) and not _is_sized(session, picked):
        data["board"]["size"] = tidy(game.first.size)
    losses = refit(session, before, data)
    draft.note(cell=chosen_cell)
    board = Document("The board", plain(data["board"])).check(BoardEntry)
    scene = stock.scene(game, game.first.id, board)
    del scene["terrain"]
    return losses, scene


def count_moves_in_steps(session: GuideSession) -> None:
    """Only a rulebook reads a move such as "30ft" on a grid, and each by its own scale."""
    table = session.draft.table
    if not (isinstance(table, OpenTable) and table.board.cell):
        return
    with session.draft.editing() as data:
        for entry in (*data.get("profile", ()), *data.get("model", ())):
            if move := entry.get("stats", {}).get("move"):
                entry["stats"]["move"] = max(round(parse_length(in_cells(move, table.scale))), 1)


def _goes_quietly(draft: TableDraft, key: str) -> bool:
    """A stock rulebook is one tap away, and a model takes its profile along."""
    if key == "rulebook":
        return not names_a_file(draft.data[key])
    used = {fold(model.profile) for model in draft.table.model}
    is_open = isinstance(draft.table, OpenTable)
    return (
        key == "profile" and is_open and all(fold(str(it["id"])) in used for it in draft.data[key])
    )


def _same(written: object, usual: object) -> bool:
    return bool(usual and tidy(written) == tidy(usual))


def _wants_true_heights(session: GuideSession) -> bool:
    """As the table has it, or had it in the last game that gave the choice."""
    table = session.draft.table
    return (
        table.true_heights if accepts(table.rules, "heights") else session.draft.notes.true_heights
    )


def stock_sides(session: GuideSession) -> set[str]:
    """Those with a stock force that nobody has touched."""
    written = list(zip(session.draft.table.model, session.draft.entries("model"), strict=True))
    return {
        side
        for side in sides(session)
        if is_stock(session, side, [entry for model, entry in written if model.side == side])
    }


def _is_sized(session: GuideSession, picked: set[str]) -> bool:
    """Whether the board's size has been given, or anything depends on it."""
    table = session.draft.table
    placed = any(table.deployed_at(one) and one.side not in picked for one in table.model)
    laid = [piece for one in stock.scenes(table, table.board) for piece in one["terrain"]]
    traced = any(piece not in laid for piece in session.draft.entries("terrain"))
    return bool(session.draft.notes.measured or table.locates_board or traced or placed)


def _miniature(model: GameModel, entry: Json) -> Json:
    """The keys that hold in any game, with the sizes that its profile gave it."""
    sizes = {"base": USUAL_BASE, "height": USUAL_HEIGHT, "cells": (1, 1)}
    given = {
        key: tidy(getattr(model, key))
        for key, usual in sizes.items()
        if key not in entry and getattr(model, key) != usual
    }
    return {key: value for key, value in entry.items() if key not in card_of(entry)} | given


def _is_accepted(session: GuideSession, data: Json) -> bool:
    try:
        game_from(Document("This table", plain(data)), session.draft.folder)
    except BadInput:
        return False
    return True
