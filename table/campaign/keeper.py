"""The one door to a campaign's file: starting one, and carrying out what a player asks."""

import secrets
from pathlib import Path

from pydantic import Field

from table.board.errors import BadInput
from table.board.fields import Json, Name, PathName, Section, suggest
from table.board.reading import Document, typed_path
from table.board.saving import replace_file
from table.campaign import aftermath, fielding, levelling, mustering, store, vault
from table.campaign.book import book_data, read_book
from table.campaign.orders import Order
from table.campaign.state import Campaign
from table.campaign.store import Saved
from table.game.referee import roll_die
from table.rules.warband.keys import Face, Options

ORDERS: dict[str, type[Order]] = {
    "found": mustering.Found,
    "disband": mustering.Disband,
    "hire": mustering.Hire,
    "dismiss": mustering.Dismiss,
    "rename": mustering.Rename,
    "promote": mustering.Promote,
    "train": levelling.Train,
    "improve": levelling.Improve,
    "learn": levelling.Learn,
    "give": vault.Give,
    "put-away": vault.PutAway,
    "sell": vault.Sell,
    "trade": vault.Trade,
    "finish": aftermath.Finish,
    "call-off": aftermath.CallOff,
}
NAME_FILES = ("field", "count")
"""The requests that may name a file on this computer."""


class Starting(Section):
    name: Name
    options: Options = Field(default_factory=Options)
    house_rules: PathName | None = None


class _Fielding(Section):
    bands: tuple[Name, ...] = Field(max_length=mustering.MOST_BANDS)
    battlefield: PathName


class _Counting(Section):
    game: PathName


class _Rolling(Section):
    face: Face | None = None


def start(keys: Json, path: Path | None = None) -> Saved:
    """With no `path`, in the data folder."""
    starting = Document("The campaign", keys).check(Starting)
    data = book_data(typed_path(starting.house_rules) if starting.house_rules else None)
    read_book(data, starting.house_rules or "the stock")
    campaign = Campaign(name=starting.name, options=starting.options)
    saved = Saved(path or store.new_path(starting.name), data, campaign)
    store.create(saved)
    return saved


def carry_out(
    path: Path, do: str, keys: Json, seen: int | None = None, roll: aftermath.Roll = roll_die
) -> Saved:
    request = Document("The request", keys)

    def change(saved: Saved) -> Saved:
        campaign, book = saved.campaign, saved.book
        match do:
            case "undo":
                return saved.undone()
            case "field":
                return _field(saved, request.check(_Fielding))
            case "count":
                battle = aftermath.read_battle(typed_path(request.check(_Counting).game))
                return saved.then(aftermath.count_game(campaign, book, battle))
            case "roll":
                face = request.check(_Rolling).face
                return saved.then(aftermath.roll_for_task(campaign, book, face, roll))
        if do not in ORDERS:
            raise BadInput(f'A campaign cannot "{do[:40]}"; {suggest(do, ORDERS)}')
        return saved.then(request.check(ORDERS[do]).apply(campaign, book))

    return store.change(path, change, seen)


def _field(saved: Saved, wanted: _Fielding) -> Saved:
    battlefield = str(typed_path(wanted.battlefield))
    campaign, text = fielding.field(saved, wanted.bands, battlefield, secrets.token_hex(8))
    replace_file(fielding.table_path(saved), text.encode())
    return saved.then(campaign)
