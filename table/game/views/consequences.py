"""What a correction would do to the rest of the game, for the player who is about to make it."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from table.board.fields import Frozen
from table.game.referee.corrections import Correction
from table.game.referee.rewriting import Fate, Replayed, fate_of
from table.game.referee.unit_wording import record_of
from table.game.referee.wording import SECRET, changed_floors
from table.rules.engine.words import capital
from table.rules.game import Game


class Consequence(Frozen):
    """A later ruling that would change, drop out, or stand against the rules."""

    number: int
    fate: Fate | Literal["unknown"]
    """Unknown, if to say would tell of another side's secrets."""
    was: str
    now: str = ""
    """Its new words or, if it drops out, why."""


class Consequences(Frozen):
    """What would come of a correction."""

    refused: str | None = None
    text: str = ""
    """Why it is refused; or else the corrected ruling's new words, if it is not struck out."""
    later: tuple[Consequence, ...] = ()
    floors: str = ""
    """Who would be on another floor than now, in words."""


def consequences(
    game: Game[Any], correction: Correction, side: str | None, text_of: Callable[[int], str]
) -> Consequences:
    """`text_of` gives a ruling's words as `side` may read them. Raises `Refusal`."""
    result = correction.work_out(game)
    later = []
    for told in result.others:
        number = told[0].play.told_in
        if any(_turns_on_a_secret(game, one, side) for one in told):
            later.append(Consequence(number=number, fate="unknown", was=text_of(number)))
        elif fate := fate_of(told):
            now = _words(
                told if fate == "drops" else [one for one in told if one.now.ok], side, game
            )
            later.append(Consequence(number=number, fate=fate, was=text_of(number), now=now))
    text = "" if correction.faces is None else _words(result.own, side, game)
    floors = changed_floors(game, result.plays[-1].was.state, result.state).strip()
    return Consequences(text=text, later=tuple(later), floors=floors)


def _turns_on_a_secret(game: Game[Any], one: Replayed, side: str | None) -> bool:
    """Whether another side would play it from a different hand, such as with one token less."""
    keeper = one.now.ok and game.keeper(one.now.state, one.play.step)
    if not keeper or keeper == side:
        return False
    was, now = (game.secrets(state, keeper) for state in one.states)
    return was != now


def _words(told: Sequence[Replayed], side: str | None, game: Game[Any]) -> str:
    if all(one.play.carried and one.now.ok for one in told):
        return record_of(game, [one.play for one in told], [one.now for one in told]).text
    readable = (one.now.text if one.now.secret in (None, side) else capital(SECRET) for one in told)
    return " ".join(readable)
