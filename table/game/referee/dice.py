"""Where a die reaches the referee: thrown, tapped in or rolled on a screen."""

from table.board.errors import BadInput
from table.game.referee.referee import Referee, roll_die
from table.game.storage.entries import Entry
from table.game.storage.log import RulingRecord
from table.rules.outcomes import Die, RollRequest


def wanted_dice(referee: Referee) -> dict[int, Die]:
    """The dice not rolled yet, by their place in the request."""
    waiting = referee.cursor.waiting
    if waiting is None or not isinstance(waiting.request, RollRequest):
        return {}
    dice = enumerate(waiting.request.dice)
    return {slot: die for slot, die in dice if waiting.filled[slot] is None}


def receive_throw(
    referee: Referee, sides: int, value: int, side: str | None, name: str = ""
) -> Entry:
    """A real die came to rest. One that belongs to a side rolls only for that side."""
    for slot, die in wanted_dice(referee).items():
        if die.sides == sides and (side is None or die.side in (None, side)):
            return referee.roll(slot, value)
    text = f"A d{sides} shows {value}. No such roll was asked for, so it decides nothing."
    record = RulingRecord(do="die", ok=True, text=text, die=name, sides=sides, value=value)
    return referee.write(record)


def enter_face(referee: Referee, value: int | None, slot: int | None) -> Entry:
    """A player enters a face for a wanted die, the first by default; with no face, rolls it."""
    wanted = wanted_dice(referee)
    slot = min(wanted, default=None) if slot is None else slot
    if slot is None or slot not in wanted:
        return referee.refuse("die", "not-asked", "The table is not waiting for that die.")
    sides = wanted[slot].sides
    if value == 0 and sides == 10:
        value = 10
    if value is not None and not 1 <= value <= sides:
        raise BadInput(f"value: a d{sides} has no face {value}; give 1 to {sides}")
    return referee.roll(slot, value or roll_die(sides))
