"""Striking out a ruling, or giving it other dice, when later rulings have been built on it."""

from collections.abc import Sequence

from table.game.referee.referee import HIDDEN_DICE, Referee
from table.game.referee.undo import SECRET, public_text
from table.game.referee.wording import short_list
from table.game.storage.entries import Entry, Play
from table.game.storage.history import play_again
from table.game.storage.log import RulingRecord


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
    text = f"Overruled, and struck out: {public_text(referee, number)}"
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
                text = f"Corrected: {SECRET if ruling.secret else ruling.text}"
        elif play.ruling == number:
            advice = "give every die that it needs, or undo it and roll again"
            return referee.refuse(do, "wrong-dice", f"Those dice do not fit that ruling: {advice}.")
        else:
            dropped.append(play.step.do)
    if dropped:
        text += f" A later {short_list(dropped)} can no longer be played, and is dropped."
    record = RulingRecord(do=do, ok=True, text=text, amends=number)
    return referee.record_state(record, state, kept, basis=basis)


def _plays_since(referee: Referee, number: int) -> tuple[int, list[Play]] | None:
    """An entry from before a ruling, and all the plays from there to now."""
    since: list[Play] = []
    for basis, plays in referee.history.backwards(referee.cursor.head):
        since[:0] = plays
        if any(play.ruling == number for play in plays):
            return basis, since
        if basis < number:
            break
    return None
