"""The guide's edits in random orders, with restarts: nothing placed is lost or moved unasked."""

import random
from contextlib import suppress

import numpy as np
import pytest

from table.board.errors import BadInput
from table.board.stock_terrain import Crate, Ruin, Tree
from table.rules.games import GAMES
from table.rules.open.rulebook.loading import read_stock_rulebook
from table.setup.guide.confirming import NeedsConfirming
from tests.exchange.exports import MUSKETEERS, WATCH, as_json, plan
from tests.fuzz.mutating import LONGER
from tests.setup.host import LENS, PIECES
from tests.setup.kitchen import MODELS, TABLE

MAP = as_json(plan([(0, 6), (7, 6)], [(8, 6), (22, 6)], doors=[[(7, 6), (8, 6)]], size=(22, 16)))
SIZES = [(457.2, 304.8), (609.6, 609.6), (914.4, 914.4), (1117.6, 762)]


class Fumbler:
    """Edits at random, and keeps its own record of where it put each thing.

    Each edit returns the names of the things that it was meant to move, add or remove.
    """

    slack = 0.11
    """Millimetres: a table file has them to a tenth."""

    def __init__(self, host, seed):
        self.host, self.random = host, random.Random(seed)
        self.placed, self.history, self.done = {}, [], []
        self.begin()

    def begin(self):
        self.host.do("open")

    def edits(self):
        often = [self.add_piece, self.add_model, self.resize, self.undo, self.restart]
        seldom = [self.rename, self.remove, self.lift, self.grid, self.game, self.scenario]
        seldom += [self.force, self.army_list, self.map, self.option, self.save, self.lights]
        seldom += [self.change_unit, self.split_unit, self.hold_piece, self.remove_map]
        return [self.add_piece, self.add_model] * 4 + often * 3 + seldom

    def places(self):
        """Where the guide has everything, or None if it cannot be told just now."""
        view = self.host.view()
        places = {p["sketch"]["id"]: p["sketch"]["outline"] for p in view["terrain"]}
        return places | {model["id"]: [model["at"]] for model in view["models"] if model["at"]}

    def fumble(self, times):
        for _ in range(times):
            edit, state = self.random.choice(self.edits()), self.random.random()
            before, table, placed = self.host.session.draft.data, self.host.table, dict(self.placed)
            self.done.append(edit.__name__)
            try:
                self.check(edit(random.Random(state), sure=False) or ())
            except BadInput as refusal:
                assert self.host.session.draft.data == before, (refusal, self.done)
                if isinstance(refusal, NeedsConfirming) and self.random.random() < 0.6:
                    with suppress(BadInput):
                        meant = edit(random.Random(state), sure=True) or ()
                        self.check([*meant, *self.agreed_to(str(refusal), table)])
            changed = self.host.session.draft.data != before
            if changed and not edit.__name__.startswith(("undo", "restart", "save")):
                self.history.append(placed)

    def agreed_to(self, question, table):
        """The things that a question names, or of whose kind it speaks."""
        things = [*table.terrain, *table.model]
        named = [
            one for one in things if (one.name or one.id) in question or " more would" in question
        ]
        named += [model for model in table.model if f"of {model.side}'s" in question]
        if "no terrain" in question:
            named += table.terrain
        if "removes all" in question or "They need placing again" in question:
            named += table.model
        return [one.id for one in named if one.id in self.placed]

    def check(self, meant):
        table, places = self.host.table, self.places()
        there = {piece.id for piece in table.terrain}
        there |= {model.id for model in table.model if table.deployed_at(model)}
        for name in meant:
            self.placed.pop(name, None)
            if name in there and places:
                self.placed[name] = places[name]
        assert self.placed.keys() <= there, self.done
        for name, points in self.placed.items() if places else ():
            moved = np.abs(np.subtract(places[name], points)).max()
            assert moved < self.slack, (name, self.done)

    def spot(self, chance):
        return [round(chance.uniform(0.1, 0.9) * side) for side in self.host.table.board.size]

    def add_piece(self, chance, sure):
        name, (x, y) = chance.choice(list(PIECES)), self.spot(chance)
        outline = [(x - 20, y - 15), (x + 25, y - 15), (x, y + 20)]
        piece = {"name": name, "kind": "ruins", "height": 20, "at": (x, y), "outline": outline}
        known = name in [one.id for one in self.host.table.terrain]
        self.host.do("keep-piece", piece=piece | {"id": name if known else None}, sure=sure)
        return [name]

    def add_model(self, chance, sure):
        name = chance.choice(list(MODELS))
        if name not in [model.id for model in self.host.table.model]:
            self.host.do("keep-model", name=name, side=MODELS[name].side)
            return None
        self.host.do("place-model", id=name, at=self.place_for(name, chance), sure=sure)
        return [name]

    def place_for(self, name, chance):
        return self.spot(chance)

    def rename(self, chance, sure):
        pieces = [piece["sketch"] for piece in self.host.view()["terrain"]]
        for piece in [one for one in pieces if one["id"] in self.placed][:1]:
            self.host.do("keep-piece", piece=piece | {"name": f"{piece['id']} {chance.random()}"})

    def change_unit(self, chance, sure):
        for model in self.some_model(chance):
            side, name = chance.choice(["red", "blue"]), chance.choice([None, "Guard"])
            self.host.do("keep-model", id=model, unit=True, side=side, name=name, sure=sure)

    def split_unit(self, chance, sure):
        for model in self.some_model(chance):
            self.host.do("split-unit", id=model)

    def some_model(self, chance):
        models = [model.id for model in self.host.table.model if model.id in self.placed]
        return chance.sample(models, min(len(models), 1))

    def hold_piece(self, chance, sure):
        self.host.do("hold-piece", piece=None)

    def remove_map(self, chance, sure):
        self.host.do("remove-map")

    def remove(self, chance, sure):
        name = chance.choice([*PIECES, *MODELS])
        self.host.do("remove-piece" if name in PIECES else "remove-model", id=name)
        return [name]

    def lift(self, chance, sure):
        name = chance.choice(list(MODELS))
        self.host.do("place-model", id=name, at=None)
        return [name]

    def resize(self, chance, sure):
        width, depth = chance.choice(self.sizes())
        keys = chance.choice([{"size": [width, depth]}] * 3 + [{"width": width}, {"depth": depth}])
        self.host.do("board", **keys, sure=sure)

    def sizes(self):
        return SIZES

    def grid(self, chance, sure):
        self.host.do("board", cell=chance.choice([None, 25.4, 38.1]), sure=sure)

    def game(self, chance, sure):
        self.host.do("game", rules=chance.choice(list(GAMES)), sure=sure)

    def scenario(self, chance, sure):
        scenario = chance.choice(self.host.view()["scenarios"])
        self.host.do("scenario", id=scenario["id"], terrain=scenario["terrain"], sure=sure)

    def force(self, chance, sure):
        force = chance.choice(self.host.view("models")["forces"])
        self.host.do("force", side=chance.choice(["red", "blue"]), id=force["id"], sure=sure)

    def army_list(self, chance, sure):
        self.host.import_list(as_json(WATCH), chance.choice(["red", "blue"]), sure=sure)

    def map(self, chance, sure):
        self.host.import_map(MAP, chance.choice([25.4, 38.1]), sure)

    def option(self, chance, sure):
        for option in self.host.view()["game"]["options"][:1]:
            self.host.do("option", key=option["key"], on=not option["on"])

    def lights(self, chance, sure):
        self.host.do("add-device", kind="adalight", where="COM5", layout="edge")

    def save(self, chance, sure):
        before = self.host.table
        self.host.do("save")
        assert self.host.table.model_dump() == before.model_dump(), self.done

    def undo(self, chance, sure):
        assert self.host.view()["file"]["can_undo"] == bool(self.history), self.done
        self.host.do("undo")
        self.placed = self.history.pop() if self.history else self.placed

    def restart(self, chance, sure):
        before = self.host.table
        self.host.restart(killed=chance.random() < 0.5)
        self.history.clear()
        assert self.host.table.model_dump() == before.model_dump(), self.done


class FilmedFumbler(Fumbler):
    """With a camera, its record is of pixels."""

    slack = 1.5
    anchored = True

    def begin(self):
        self.host.film(self.anchored, self.random.choice(self.sizes()[:3]))
        self.host.restart()

    def edits(self):
        return [*super().edits(), *[self.survey] * 4]

    def sizes(self):
        return [*(np.multiply(TABLE.board.size, k).tolist() for k in (1, 1.5, 0.8)), (914.4, 914.4)]

    def places(self):
        return self.host.drawn_at() if self.host.session.camera else None

    def survey(self, chance, sure):
        slip = [[chance.uniform(-4, 4) for _ in "xy"] for _ in range(4)]
        self.host.survey(chance.randrange(4), slip, LENS * chance.uniform(0.8, 1.2), sure=sure)

    def add_piece(self, chance, sure):
        name = chance.choice(list(PIECES))
        if self.host.session.camera and name not in [one.id for one in self.host.table.terrain]:
            self.host.trace(name)
            return [name]
        return None

    def place_for(self, name, chance):
        if self.host.session.camera is None:
            raise BadInput("There is no picture of the board to tap.")
        return self.host.tapped([MODELS[name].at])[0]


class UnanchoredFumbler(FilmedFumbler):
    anchored = False


class FindingFumbler(FilmedFumbler):
    """It takes what the camera proposes."""

    def edits(self):
        found = [self.keep_proposed, self.add_found, self.toggle_miniature, self.resize]
        return [*found * 2, self.survey, self.change_unit, self.split_unit, self.undo, self.restart]

    def sizes(self):
        return super().sizes()[:3]

    def resize(self, chance, sure):
        self.host.do("board", size=chance.choice(self.sizes()), sure=sure)

    def keep_proposed(self, chance, sure):
        for piece in self.host.searched("terrain")["proposed_pieces"]:
            return (
                self.added("keep-proposed")
                if piece["sure"]
                else self.added("keep-piece", piece=piece["sketch"])
            )
        return None

    def add_found(self, chance, sure):
        self.host.searched("models")
        at = self.place_for(chance.choice(list(MODELS)), chance)
        return self.added("add-found", at=chance.choice([at, None]), sure=sure)

    def toggle_miniature(self, chance, sure):
        self.host.searched("models")
        name = chance.choice(list(MODELS))
        at, pixel = self.place_for(name, chance), self.host.truly_at(name)
        under = [key for key, on in self.placed.items() if np.abs(on - pixel).max() < 10]
        for model in self.some_model(chance):
            return [*under, *self.added("toggle-miniature", id=model, at=at, sure=sure)]
        return None

    def added(self, what, **keys):
        self.host.do(what, **keys)
        return list(self.places().keys() - self.placed.keys())


class RuinFumbler(Fumbler):
    """It lays stock pieces, and turns true heights on and off."""

    def edits(self):
        return [*super().edits(), *[self.heights, self.game] * 4]

    def add_piece(self, chance, sure):
        name, at = chance.choice(list(PIECES)), self.spot(chance)
        stock = chance.choice([Ruin(storeys=3), Ruin(shape="U", mirrored=True), Tree(), Crate()])
        piece = {"name": name, "at": at, "angle": chance.randrange(360)} | stock.written()
        piece |= {"height": 0, "parts": (), "stock": stock.model_dump()}
        known = name in [one.id for one in self.host.table.terrain]
        self.host.do("keep-piece", piece=piece | {"id": name if known else None}, sure=sure)
        return [name]

    def heights(self, chance, sure):
        self.host.do("heights", on=not self.host.table.true_heights, sure=sure)


class RulebookFumbler(Fumbler):
    """It plays by rulebooks, and no edit loses a model's unit, stats or weapons."""

    def begin(self):
        (self.host.folder / "mine.toml").write_text(read_stock_rulebook("squads").text, "utf-8")
        self.host.do("open")
        self.rulebook(self.random, sure=False)
        self.army_list(self.random, sure=False)
        self.host.restart()

    def edits(self):
        own = [self.rulebook, self.force, self.army_list, self.grid, self.game, self.change_unit]
        own += [self.place_unit, self.split_unit, self.objective, self.library, self.save_elsewhere]
        return [*super().edits(), *own * 3, self.heights]

    def fumble(self, times):
        for _ in range(times):
            before = self.host.table
            super().fumble(1)
            after, edit = self.host.table, self.done[-1]
            if before.rules == after.rules == "open" and edit != "undo":
                self.compare(before, after, edit)

    def agreed_to(self, question, table):
        stock = table.model if "pick them again" in question else ()
        return [*super().agreed_to(question, table), *(one.id for one in stock)]

    def compare(self, before, after, edit):
        if edit not in ("rulebook", "save_elsewhere"):
            assert after.rulebook == before.rulebook, self.done
        if edit not in ("rulebook", "scenario", "objective"):
            assert [o.id for o in after.objective] == [o.id for o in before.objective], self.done
        if edit in ("force", "army_list", "library"):
            return
        for model in (one for one in before.model if one.id in after.entries):
            now = after.entries[model.id]
            assert [it.id for it in now.weapons] == [it.id for it in model.weapons], self.done
            assert now.stats | {"move": 0, "reach": 0} == model.stats | {"move": 0, "reach": 0}
            if edit not in ("rulebook", "change_unit", "split_unit", "add_model"):
                assert now.unit == model.unit, self.done
            if before.play.scale == after.play.scale:
                same_length = ranges(after, now) == pytest.approx(ranges(before, model))
                # A range that is written in cells stays so many cells, as a move does.
                same_cells = before.board.cell and after.board.cell and now.weapons == model.weapons
                assert same_length or same_cells, self.done

    def rulebook(self, chance, sure):
        name = chance.choice([None, "squads", "encounter", str(self.host.folder / "mine.toml")])
        if self.host.table.rules != "open":
            self.host.do("game", rules="open", sure=sure)
        else:
            self.host.do("rulebook", name=name, sure=sure)

    def army_list(self, chance, sure):
        self.host.import_list(as_json(MUSKETEERS), chance.choice(["red", "blue"]), sure=sure)

    def some_model(self, chance):
        models = [model.id for model in self.host.table.model]
        return chance.sample(models, min(len(models), 1))

    def place_unit(self, chance, sure):
        before = self.places()
        for model in self.some_model(chance):
            self.host.do("place-model", id=model, at=self.spot(chance), unit=True, sure=sure)
            return [model, *self.places().keys() - before.keys()]
        return None

    def objective(self, chance, sure):
        spots = [spot["id"] for spot in self.host.view()["spots"]]
        if not spots or chance.random() < 0.4:
            self.host.do("add-objective")
        else:
            self.host.do("move-spot", id=chance.choice(spots), at=self.spot(chance))

    def library(self, chance, sure):
        self.host.do("save-force", side=chance.choice(["red", "blue"]), name="Kept")
        kept = f"{self.host.table.rules}: kept"
        self.host.do("force", side=chance.choice(["red", "blue"]), id=kept, saved=True, sure=sure)

    def save_elsewhere(self, chance, sure):
        path = self.host.folder / f"table-{len(self.done)}.toml"
        self.host.do("save", path=str(path))

    heights = RuinFumbler.heights


def ranges(table, model):
    """In millimetres, or by the rulebook's scale."""
    scale = table.scale if table.has_rulebook else 1
    return [weapon.stats.get("range", 0) * scale for weapon in model.weapons]


def cases(kind, quick, long, edits):
    yield from (pytest.param(kind, seed, edits) for seed in range(quick))
    for seed in range(quick, quick + long * LONGER):
        yield pytest.param(kind, seed, 2 * edits, marks=pytest.mark.gate)


@pytest.mark.parametrize(
    ("kind", "seed", "edits"),
    [
        *cases(Fumbler, 2, 8, 40),
        *cases(RuinFumbler, 0, 4, 30),
        *cases(RulebookFumbler, 1, 4, 25),
        *cases(UnanchoredFumbler, 1, 2, 20),
        *cases(FilmedFumbler, 0, 1, 12),
        *cases(FindingFumbler, 0, 1, 8),
    ],
)
def test_nothing_placed_is_lost_or_moved_unasked(host, kind, seed, edits):
    kind(host, seed).fumble(edits)
