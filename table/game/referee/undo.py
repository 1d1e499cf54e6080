"""Undo, redo, and cancelling a step that is waiting for dice."""

from table.game.referee.referee import Referee
from table.game.storage.entries import Entry, Waiting

SECRET = "something that only one side knows."


def can_undo(referee: Referee) -> bool:
    return _own_wait(referee) is not None or _undo_target(referee) is not None


def _own_wait(referee: Referee) -> Waiting | None:
    """The wait, if a player has put anything into it."""
    waiting = referee.cursor.waiting
    return waiting if waiting and (waiting.begun or not waiting.play.due) else None


def _undo_target(referee: Referee) -> tuple[int, int] | None:
    """The entry to undo, and the one to go back to."""
    number, change = referee.cursor.head, referee.position.change
    while change.chained and change.parent:
        number, change = change.parent, referee.history.change(change.parent)
    return None if change.parent is None else (number, change.parent)


def undo(referee: Referee) -> Entry:
    if _own_wait(referee):
        return cancel(referee, "undo")
    target = _undo_target(referee)
    if target is None:
        return referee.refuse("undo", "nothing-to-undo", "There is nothing to undo.")
    text = f"Undone: {public_text(referee, target[0])}"
    return referee.announce(
        "undo", text, head=target[1], undone=referee.last.number + 1, waiting=None
    )


def redo(referee: Referee) -> Entry:
    undone = referee.cursor.undone
    if undone is None:
        return referee.refuse("redo", "nothing-to-redo", "There is nothing to redo.")
    before = referee.journal.entry(undone - 1).cursor
    text = referee.journal.entry(undone).ruling.text.replace("Undone", "Redone", 1)
    return referee.announce("redo", text, head=before.head, undone=before.undone, waiting=None)


def cancel(referee: Referee, do: str = "cancel") -> Entry:
    waiting = referee.cursor.waiting
    if waiting is None:
        return referee.refuse(do, "not-asked", "There is nothing to cancel.")
    rolled = ", and the dice rolled for it do not count" if waiting.begun else ""
    return referee.announce(do, f"The {waiting.play.step.do} is called off{rolled}.", waiting=None)


def public_text(referee: Referee, number: int) -> str:
    entry = referee.journal.entry(number)
    return SECRET if entry.secret else entry.ruling.text
