"""The game and its scenario: its options, and its spots, such as where treasure lies."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import tomlkit
from tomlkit.items import Bool

from table.board.errors import BadInput
from table.board.fields import Json, Name, Place, Point, Word, fold
from table.board.lengths import INCH, parse_length
from table.board.naming import tidy
from table.board.reading import Document, parse_toml
from table.board.table_file import BoardEntry, TableFile
from table.rules.engine.words import capital, spoken
from table.rules.games import DEFAULT_GAME, game_from, game_type
from table.rules.starter import games_with_starters, starter_file, starters
from table.setup.guide import views
from table.setup.guide.draft import FIRST_GAME
from table.setup.guide.session import Edit, GuideSession

_A_CELL = {"board": {"size": [36 * INCH] * 2, "cell": INCH}}
_A_PIECE = {
    "terrain": [{"id": "it", "kind": "ruins", "outline": [[0, 0], [9, 0], [0, 9]], "at": [9, 9]}]
}


class PickGame(Edit):
    """Change to another game. The models of the game before are removed."""

    rules: Word

    def apply(self, session: GuideSession) -> None:
        if self.rules == session.draft.table.rules:
            return
        first = starters(self.rules).scenario[0]
        with session.draft.editing() as data:
            # Another game has other keys, profiles and stats.
            data |= dict.fromkeys(_own_keys(data)) | {"rules": self.rules, "model": None}
            if not _accepts(self.rules, "terrain"):
                data["terrain"] = None
            board = data["board"]
            board["cell"] = first.cell and (board.get("cell") or tidy(first.cell))
            if not (session.measured or session.draft.path or session.camera):
                board["size"] = tidy(first.size)
            _set_scene(data, first.id)
        session.scenario = first.id


class PickScenario(Edit):
    """Use one of the game's scenarios."""

    id: Name
    terrain: bool = False
    """Take its terrain too, in place of the draft's."""

    def apply(self, session: GuideSession) -> None:
        table = session.draft.table
        with session.draft.editing() as data:
            _set_scene(data, self.id)
            if self.terrain:
                text = starter_file(table.rules, self.id, size=table.board.size)
                terrain = parse_toml(text, self.id).data.get("terrain", [])
                data["terrain"] = [piece | {"marker": None} for piece in terrain]
                data["board"]["picture"] = None
        session.scenario = self.id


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
            for spot in _spots(data):
                spot |= {"at": tidy(self.at)} if str(spot["id"]) == self.id else {}


EDITS: dict[str, type[Edit]] = {
    "game": PickGame,
    "scenario": PickScenario,
    "option": SetOption,
    "move-spot": MoveSpot,
}


def recentre(data: Json, old: Point, new: Point) -> None:
    """Keep the spots about the middle of a board that changes size, and on it."""
    for spot in _spots(data):
        sides = zip(_place(spot), old, new, strict=True)
        spot["at"] = tidy([now / 2 + (at - was / 2) * min(now / was, 1) for at, was, now in sides])


def view(session: GuideSession) -> views.ScenarioView:
    rules, data = session.draft.table.rules, session.draft.data
    scenarios = starters(rules).scenario
    options = data.get("options", {})
    return views.ScenarioView(
        games=[
            views.RulesChoice(id=one, about=game_type(one).about)
            for one in sorted(games_with_starters(), key=lambda one: one != FIRST_GAME)
        ],
        game=views.RulesSummary(
            size=scenarios[0].size,
            grid_optional=not scenarios[0].cell and _accepts(rules, "cell"),
            terrain=_accepts(rules, "terrain"),
            options=[
                views.RuleSwitch(key=key, about=about, on=options.get(key) is True)
                for key, about in _switches(rules).items()
            ],
        ),
        scenario=session.scenario,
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
        spots=[
            views.ScenarioSpot(
                id=str(spot["id"]), name=capital(spoken(str(spot["id"]))), at=_place(spot)
            )
            for spot in _spots(data)
        ],
    )


def _set_scene(data: Json, scenario: str) -> None:
    """Take a scenario's own keys, in place of any other's."""
    rules = _rules(data)
    for other in starters(rules).scenario:
        data |= dict.fromkeys(tomlkit.parse(other.sections))
        data |= dict.fromkeys(spot.section for spot in other.spot)
    scene = parse_toml(starter_file(rules, scenario), scenario).data
    own = {key: scene[key] for key in _own_keys(scene) if key != "turns"}
    sizes = (Document(rules, one["board"]).check(BoardEntry).size for one in (scene, data))
    recentre(own | {"rules": rules}, *sizes)
    data |= own


def _rules(data: Json) -> str:
    return str(fold(data.get("rules", DEFAULT_GAME)))


def _own_keys(data: Json) -> list[str]:
    """Those that a game adds to the table file."""
    return [key for key in data if key not in TableFile.model_fields]


def _spots(data: Json) -> Iterator[Json]:
    scenarios = starters(_rules(data)).scenario
    for section in dict.fromkeys(spot.section for one in scenarios for spot in one.spot):
        yield from (spot for spot in data.get(section) or () if "at" in spot)


def _place(spot: Json) -> Point:
    return parse_length(spot["at"][0]), parse_length(spot["at"][1])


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
def _accepts(rules: str, what: str) -> bool:
    """Found by asking the game, so that a new one needs no word here."""
    first = starters(rules).scenario[0]
    board = {"size": list(first.size)} | ({"cell": first.cell} if first.cell else {})
    data = {"rules": rules, "board": board} | (_A_CELL if what == "cell" else _A_PIECE)
    try:
        game_from(Document(rules, data), Path())
    except BadInput:
        return False
    return True
