"""Undo, redo, cancelling, and changing a ruling that later ones have been built on."""

from collections.abc import Sequence

from table.game.entries import Entry, Play, Waiting
from table.game.history import play_again
from table.game.referee import HIDDEN_DICE, Referee
from table.game.words import listing

_SECRET = "something that only one side knows."


def can_undo(referee: Referee) -> bool:
    return _own_wait(referee) is not None or _undo_target(referee) is not None


def _own_wait(referee: Referee) -> Waiting | None:
    """The wait, if a player has put anything into it."""
    waiting = referee.desk.waiting
    return waiting if waiting and (waiting.begun or not waiting.play.due) else None


def _undo_target(referee: Referee) -> tuple[int, int] | None:
    """The entry to undo, and the one to go back to."""
    number, change = referee.desk.head, referee.position.change
    while change.chained and change.parent:
        number, change = change.parent, referee.history.change(change.parent)
    return None if change.parent is None else (number, change.parent)


def undo(referee: Referee) -> Entry:
    if _own_wait(referee):
        return cancel(referee, "undo")
    target = _undo_target(referee)
    if target is None:
        return referee.refuse("undo", "nothing-to-undo", "There is nothing to undo.")
    text = f"Undone: {_public_text(referee, target[0])}"
    return referee.tell("undo", text, head=target[1], undone=referee.last.number + 1, waiting=None)


def redo(referee: Referee) -> Entry:
    undone = referee.desk.undone
    if undone is None:
        return referee.refuse("redo", "nothing-to-redo", "There is nothing to redo.")
    before = referee.journal.entry(undone - 1).desk
    text = referee.journal.entry(undone).ruling["text"].replace("Undone", "Redone", 1)
    return referee.tell("redo", text, head=before.head, undone=before.undone, waiting=None)


def cancel(referee: Referee, do: str = "cancel") -> Entry:
    waiting = referee.desk.waiting
    if waiting is None:
        return referee.refuse(do, "not-asked", "There is nothing to cancel.")
    rolled = ", and the dice rolled for it do not count" if waiting.begun else ""
    return referee.tell(do, f"The {waiting.play.step['do']} is called off{rolled}.", waiting=None)


def strike_out(referee: Referee, ruling: int) -> Entry:
    """Overrule a ruling that was not a refusal: the game goes on as if it had not been made."""
    return _rewrite(referee, "overrule", ruling, None)


def correct(referee: Referee, ruling: int, faces: Sequence[int]) -> Entry:
    """Give a ruling other dice."""
    return _rewrite(referee, "correct", ruling, tuple(faces))


def _rewrite(referee: Referee, do: str, number: int, faces: tuple[int, ...] | None) -> Entry:
    found = _plays_since(referee, number)
    if found is None:
        return referee.refuse(do, "not-in-play", "That ruling changed nothing that still counts.")
    basis, plays = found
    state = referee.history.position(basis).state
    kept: list[Play] = []
    dropped: list[str] = []
    text = f"Overruled, and struck out: {_public_text(referee, number)}"
    for play in plays:
        if play.ruling == number and faces is None:
            continue
        # What the players did later stands if it possibly can.
        changes = {"lenient": True} | ({"faces": faces} if play.ruling == number else {})
        play = play.model_copy(update=changes)
        ruling = play_again(referee.game, state, play)
        if play.ruling == number and ruling and any(roll.hidden for roll in ruling.rolls):
            return referee.refuse(do, "hidden-dice", HIDDEN_DICE)
        if ruling and ruling.ok:
            state = ruling.state
            kept.append(play)
            if play.ruling == number:
                text = f"Corrected: {_SECRET if ruling.secret else ruling.text}"
        elif play.ruling == number:
            mend = "give every die that it needs, or undo it and roll again"
            return referee.refuse(do, "wrong-dice", f"Those dice do not fit that ruling: {mend}.")
        else:
            dropped.append(str(play.step["do"]))
    if dropped:
        text += f" A later {listing(dropped)} can no longer be played, and is dropped."
    told = {"do": do, "ok": True, "text": text, "amends": number}
    return referee.settle(told, state, kept, basis=basis)


def _plays_since(referee: Referee, number: int) -> tuple[int, list[Play]] | None:
    """An entry from before a ruling, and all the plays from there to now."""
    since: list[Play] = []
    for basis, plays in referee.history.backwards(referee.desk.head):
        since[:0] = plays
        if any(play.ruling == number for play in plays):
            return basis, since
        if basis < number:
            break
    return None


def _public_text(referee: Referee, number: int) -> str:
    entry = referee.journal.entry(number)
    return _SECRET if entry.secret else entry.ruling["text"]
