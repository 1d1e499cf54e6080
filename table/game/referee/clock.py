"""The chess clock. It only shows the time: no rule reads it, and Undo gives no time back."""

from table.board.errors import BadInput
from table.game.referee.referee import Referee, on_the_clock
from table.game.storage.entries import Clock, Entry
from table.game.storage.log import RulingRecord


def set_clock(referee: Referee, minutes: int | None, on: bool | None) -> Entry:
    """New `minutes` keep the time that each side has spent."""
    clock = referee.clock
    if minutes is None and on is None:
        raise BadInput("the clock needs `minutes` for each side, or `on` to start or pause it")
    if minutes == 0:
        return referee.announce("clock", "The clock is put away.", clock=None)
    said = []
    if minutes:
        clock = clock.updated(seconds=60 * minutes) if clock else Clock(seconds=60 * minutes)
        said.append(f"Each side has {minutes} minute{'s' * (minutes > 1)} on the clock, in all.")
    if clock is None:
        return referee.refuse("clock", "no-clock", "There is no clock. Set its minutes first.")
    if on is not None:
        clock = clock.updated(running=on)
        said.append("The clock is running." if on else "The clock is paused.")
    return referee.announce("clock", " ".join(said), clock=clock)


def save_clock(referee: Referee) -> None:
    """Every entry saves the clock. As the table closes, this saves the time since the last."""
    if on_the_clock(referee.cursor, referee.position):
        record = RulingRecord(do="clock", ok=True, text="The clock stops with the table.")
        referee.write(record, listed=False)
