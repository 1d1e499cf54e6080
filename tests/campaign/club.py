"""A campaign that is read from its file for every request, and games played for it by tapping."""

from contextlib import contextmanager

import pytest

from table.board.errors import BadInput
from table.campaign import dispatch, next_game, store
from table.campaign.state import Possession
from table.campaign.view import view
from table.devices.hardware import Hardware
from table.game.live_table import LiveTable
from table.game.referee.referee import start_journal
from table.game.storage.journal import Journal
from table.game.storage.saved_games import new_game_path
from table.rules.games import load_game
from tests.game.as_json import act_json

RED, BLUE = "band-1", "band-2"


def grimoire(spell):
    return Possession(kind="grimoire", id=spell)


class Club:
    def __init__(self, names=("Cinders", "Sextons"), **keys):
        self.path = dispatch.start({"name": "Winter", **keys}).path
        schools = self.saved.book.schools
        for name, school, wizard in zip(names, schools, ("Pyra", "Mordent", "Gust"), strict=False):
            self.do("found", name=name, wizard=wizard, school=school, spells=schools[school][:5])

    @property
    def saved(self):
        return store.load(self.path)

    @property
    def view(self):
        return view(self.saved).model_dump()

    def band(self, id=RED):
        return next(band for band in self.saved.campaign.bands if band.id == id)

    def member(self, name, band=RED):
        return next(one for one in self.band(band).members if one.name == name)

    def do(self, do, pick=1, **keys):
        """`pick` is the face of any die that the table rolls for itself."""
        return dispatch.carry_out(self.path, do, keys, roll=lambda sides: min(pick, sides)).campaign

    def refuses(self, why, do, **keys):
        before = self.path.read_bytes()
        with pytest.raises(BadInput, match=why):
            self.do(do, **keys)
        assert self.path.read_bytes() == before

    def grant(self, id=RED, **changes):
        band = self.band(id).updated(**changes)
        store.change(self.path, lambda saved: saved.then(saved.campaign.with_band(band)))

    def hire(self, band, *profiles):
        for profile in profiles:
            self.do("hire", band=band, profile=profile)

    def field(self, battlefield="plaza", bands=(RED, BLUE)):
        self.do("field", bands=bands, battlefield=str(battlefield))
        return load_game(next_game.table_path(self.saved))

    @contextmanager
    def game(self):
        """Fielded, begun with red first, and counted when the block ends."""
        game = self.field()
        self.journal = new_game_path("campaign")
        with Journal(self.journal) as journal:
            start_journal(journal, game)
            with LiveTable(journal, self.path.parent, Hardware(game.table)) as live:
                evening = Evening(live)
                evening.do("begin")
                evening.do("initiative", dice=[15, 2])
                yield evening
        self.do("count", game=str(self.journal))

    def roll(self, *faces, pick=1):
        for face in faces:
            campaign = self.do("roll", pick, face=face)
        return [task.told for task in campaign.games[-1].tasks]


class Evening:
    def __init__(self, live):
        self.live = live

    def id(self, name):
        return next(model.id for model in self.live.view().models if model.name == name)

    def do(self, do, model=None, **keys):
        named = {"model": self.id(model)} if model else {}
        named |= {"target": self.id(keys["target"])} if "target" in keys else {}
        ruling = act_json(self.live, {"do": do, **keys, **named})
        assert ruling["ok"], ruling["text"]
        return ruling

    def stats(self, name):
        return self.do("look", name)["stats"]
