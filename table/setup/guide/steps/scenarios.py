"""The game and its scenario: its options, and its spots, such as where treasure lies."""

import math
from collections.abc import Iterable
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Bool

from table.board.errors import BadInput
from table.board.fields import Json, Name, Place, Point, fold
from table.board.lengths import INCH
from table.board.naming import fresh_id, tidy
from table.board.reading import Document
from table.rules.engine.keys import GameTable
from table.rules.engine.words import capital, listed, spoken
from table.rules.games import DEFAULT_GAME, game_from, game_type
from table.rules.open.keys import OpenTable
from table.rules.open.rulebook.loading import names_a_file, stock_rulebooks
from table.rules.starter import games_with_starters, rulebook_about, starters
from table.setup.guide import flattening, stock, views
from table.setup.guide.draft import FIRST_GAME
from table.setup.guide.session import Edit, GuideSession

_SHARES = (0.5, 0.25, 0.75)
_CLEAR = 3 * INCH
"""A new objective is put this far from the others, if it can be."""
_A_CELL = {"board": {"size": [36 * INCH] * 2, "cell": INCH}}
_A_PIECE = {
    "terrain": [{"id": "it", "kind": "ruins", "outline": [[0, 0], [9, 0], [0, 9]], "at": [9, 9]}]
}


class PickScenario(Edit):
    """Use one of the game's scenarios."""

    id: Name
    terrain: bool = False
    """Take its terrain too, in place of what another scenario laid out."""

    def apply(self, session: GuideSession) -> None:
        draft = session.draft
        game, board = stock.game_of(draft.table), draft.table.board
        scene, scenes = stock.scene(game, self.id, board), stock.scenes(draft.table, board)
        terrain = scene.pop("terrain")
        own = (stock.scene(game, one.id, board) for one in game.starters.scenario)
        replaced = {key: None for one in own for key in one if key != "terrain"}
        if lost := players_keys(session, replaced):
            session.ask(f"The scenario takes the place of this table's own {listed(lost)}.")
        with draft.editing() as data:
            if switched := _switched(session):
                scene["options"] = scene.get("options", {}) | switched
            data |= replaced | scene
            if self.terrain:
                laid = [piece for one in scenes for piece in one["terrain"]]
                data["terrain"] = _with_terrain(draft.entries("terrain"), laid, terrain)
                flattening.suit(draft, data)
        draft.note(scenario=self.id)


class SetOption(Edit):
    """Turn one of the game's options on or off."""

    key: Name
    on: bool

    def apply(self, session: GuideSession) -> None:
        with session.draft.editing() as data:
            data.setdefault("options", {})[self.key] = self.on


class MoveSpot(Edit):
    """Move one of the scenario's spots, such as a treasure."""

    id: Name
    at: Place

    def apply(self, session: GuideSession) -> None:
        with session.draft.editing() as data:
            for section in stock.spot_sections(session.draft.table.rules):
                for spot in (one for one in data.get(section, ()) if str(one["id"]) == self.id):
                    spot |= {"at": tidy(self.at), "cell": None}


class AddObjective(Edit):
    """Add an objective near the middle of the board, to be dragged to its place."""

    def apply(self, session: GuideSession) -> None:
        table = session.draft.table
        if not isinstance(table, OpenTable):
            raise BadInput(f"{capital(table.rules)} has no objectives. Pick Open first.")
        ids, taken = [fold(one.id) for one in table.objective], table.objective
        key = next(one for n in count(1) if (one := f"objective-{n}") not in ids)
        width, depth = table.board.size
        spots = [(width * x, depth * y) for y in _SHARES for x in _SHARES]

        def room(at: Point) -> float:
            gaps = (math.dist(at, table.spot_of(one)) for one in taken)
            return min((_CLEAR, *gaps))

        with session.draft.editing() as data:
            data.setdefault("objective", []).append({"id": key, "at": tidy(max(spots, key=room))})


class RemoveObjective(Edit):
    """Take an objective off the table."""

    id: Name

    def apply(self, session: GuideSession) -> None:
        kept = [one for one in session.draft.entries("objective") if str(one["id"]) != self.id]
        with session.draft.editing() as data:
            data["objective"] = kept or None


EDITS: dict[str, type[Edit]] = {
    "scenario": PickScenario,
    "option": SetOption,
    "move-spot": MoveSpot,
    "add-objective": AddObjective,
    "remove-objective": RemoveObjective,
}


def recentre(data: Json, old: Point, new: Point) -> None:
    """Keep the spots about the middle of a board that changes size, and on it."""
    for spot in stock.spots(data, str(fold(data.get("rules", DEFAULT_GAME)))):
        sides = zip(stock.place_of(spot), old, new, strict=True)
        spot["at"] = tidy([now / 2 + (at - was / 2) * min(now / was, 1) for at, was, now in sides])


def view(session: GuideSession) -> views.ScenarioView:
    table, data = session.draft.table, session.draft.data
    rules, scenarios = table.rules, stock.game_of(table).starters.scenario
    options = data.get("options", {})
    return views.ScenarioView(
        games=[
            views.RulesChoice(id=one, about=game_type(one).about)
            for one in sorted(games_with_starters(), key=lambda one: one != FIRST_GAME)
        ],
        game=views.RulesSummary(
            size=scenarios[0].size,
            grid_optional=accepts(rules, "cell") and not needs_grid(table),
            terrain=accepts(rules, "terrain"),
            heights=accepts(rules, "heights"),
            options=[
                views.RuleSwitch(key=key, about=about, on=options.get(key) is True)
                for key, about in _switches(rules).items()
            ],
        ),
        rulebook=_rulebook(session),
        scenario=session.draft.notes.scenario,
        scenarios=[
            views.ScenarioChoice(
                id=one.id,
                name=one.name,
                about=one.about,
                terrain=bool(one.terrain),
                rules=bool(one.sections or one.spot),
            )
            for one in scenarios
        ],
        spots=spot_views(session),
    )


def _rulebook(session: GuideSession) -> views.RulebookView | None:
    table = session.draft.table
    if not isinstance(table, OpenTable):
        return None
    name = table.rulebook
    is_file = bool(name and names_a_file(name))
    return views.RulebookView(
        choices=[views.RulesChoice(id=it, about=rulebook_about(it)) for it in stock_rulebooks()],
        stock=str(fold(name)) if name and not is_file else None,
        file=str((session.draft.folder / name).resolve()) if name and is_file else None,
    )


def spot_views(session: GuideSession) -> list[views.ScenarioSpot]:
    table = session.draft.table
    if isinstance(table, OpenTable):
        spots = [(one.id, one.title, table.spot_of(one)) for one in table.objective]
    else:
        written = stock.spots(session.draft.data, table.rules)
        spots = [
            (str(it["id"]), capital(spoken(str(it["id"]))), stock.place_of(it)) for it in written
        ]
    return [views.ScenarioSpot(id=key, name=name, at=at) for key, name, at in spots]


def needs_grid(table: GameTable) -> bool:
    """A rulebook with a scale has lengths such as 30 ft, which only a grid makes sense of."""
    if isinstance(table, OpenTable):
        return bool(table.play.scale and table.board.cell)
    return bool(starters(table.rules).scenario[0].cell)


def has_grid(rules: str) -> bool:
    """Whether the game needs a grid, or can be played on one."""
    return bool(starters(rules).scenario[0].cell) or accepts(rules, "cell")


def players_keys(session: GuideSession, keys: Iterable[str]) -> list[str]:
    """Those of these that the draft has, and not as a scenario gave them. Switches do not count."""
    table, data = session.draft.table, session.draft.data

    def unswitched(key: str, value: Any) -> Any:
        switches = _switches(table.rules)
        return {k: v for k, v in value.items() if k not in switches} if key == "options" else value

    scenes = stock.scenes(table, table.board)
    return [
        key
        for key in keys
        if (value := key in data and unswitched(key, data[key])) not in (False, {}, [])
        and all(key not in one or value != unswitched(key, one[key]) for one in scenes)
    ]


def _switched(session: GuideSession) -> Json:
    """The options that the players have turned on or off."""
    draft, rules = session.draft, session.draft.table.rules
    game = stock.game_of(draft.table)
    # The notes may be of a rulebook that the file no longer names.
    name = next(
        (it for it in game.starters.scenario if it.id == draft.notes.scenario), game.first
    ).id
    usual = stock.scene(game, name, draft.table.board).get("options", {})
    options = draft.data.get("options", {})
    return {k: v for k, v in options.items() if k in _switches(rules) and v != usual.get(k, False)}


def _with_terrain(terrain: list[Json], laid: list[Json], new: list[Json]) -> list[Json]:
    """The players' pieces, and the `new` ones in place of any that are still as `laid`."""
    kept = [piece for piece in terrain if piece not in laid]
    for piece in new:
        same = (one for one in kept if one["id"] == piece["id"])
        # A piece that they have moved is there already.
        if not any(one["outline"] == piece["outline"] for one in same):
            kept.append(piece | {"id": fresh_id(piece["id"], [str(one["id"]) for one in kept])})
    return kept


@cache
def _switches(rules: str) -> dict[str, str]:
    """The options that are on or off, each with what its comment says of it."""
    options = tomlkit.parse(starters(rules).scenario[0].sections).get("options")
    return {
        key.key: capital(item.trivia.comment.lstrip("# ") or spoken(key.key))
        for key, item in (options.value.body if options else ())
        if key and isinstance(item, Bool)
    }


@cache
def accepts(rules: str, what: str) -> bool:
    """Found by asking the game, so that a new one needs no word here."""
    if what == "heights":
        return starters(rules).heights == "true"
    first = starters(rules).scenario[0]
    board = {"size": list(first.size)} | ({"cell": first.cell} if first.cell else {})
    data = {"rules": rules, "board": board} | (_A_CELL if what == "cell" else _A_PIECE)
    try:
        game_from(Document(rules, data), Path())
    except BadInput:
        return False
    return True
