"""Playing a stretch of a game again with one ruling changed, to find what else that changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from table.board.fields import Json
from table.game.storage.entries import Play
from table.game.storage.history import dropped, rulings_on
from table.rules.game import Game
from table.rules.outcomes import Ruling
from table.rules.state import State

Fate = Literal["changes", "drops", "illegal"]


@dataclass(frozen=True)
class Replayed:
    """One play as it was ruled on, and as it is ruled on now."""

    play: Play
    """With its new faces, and lenient if it now has to be."""
    was: Ruling[Any]
    now: Ruling[Any]
    """A refusal if the play drops out."""
    states: tuple[State, State]
    """Just before it: as that was, and as it is now."""

    @property
    def outcome_differs(self) -> bool:
        return _outcome(self.was) != _outcome(self.now)

    @property
    def fate(self) -> Fate | None:
        if not self.now.ok:
            return "drops"
        if set(self.now.waived) - set(self.was.waived):
            return "illegal"
        return "changes" if self.outcome_differs or self.was.text != self.now.text else None


@dataclass(frozen=True)
class Rewrite:
    """All the plays from some state on, replayed with those of one ruling changed."""

    ruling: int
    """The entry that first told of that one."""
    plays: tuple[Replayed, ...]

    @property
    def own(self) -> list[Replayed]:
        return [one for one in self.plays if one.play.ruling == self.ruling]

    @property
    def others(self) -> list[list[Replayed]]:
        """The rest, in order, by the ruling that tells of them."""
        rest = (one for one in self.plays if one.play.ruling != self.ruling)
        return [list(told) for _, told in groupby(rest, lambda one: one.play.told_in)]

    @property
    def affected(self) -> list[list[Replayed]]:
        return [told for told in self.others if fate_of(told)]

    @property
    def state(self) -> State:
        state: State = self.plays[-1].now.state
        return state


def rewrite(
    game: Game[Any],
    state: State,
    plays: Sequence[Play],
    ruling: int,
    faces: Sequence[int] | None,
    keys: Json | None = None,
) -> Rewrite:
    """Give the plays of `ruling` other faces and `keys` or, with no faces, leave them out."""
    replayed, old = [], state
    for played, was in zip(plays, rulings_on(game, state, plays), strict=True):
        if played.ruling == ruling and faces is None:
            play, now = played, dropped(played, state, "It is struck out.")
        elif played.ruling == ruling:
            wanted = played.updated(faces=tuple(faces or ()), step=played.step | (keys or {}))
            play, now = _let_stand(game, state, wanted)
        else:
            play, now = _let_stand(game, state, played)
        replayed.append(Replayed(play, was, now, (old, state)))
        old, state = was.state, now.state
    return Rewrite(ruling, tuple(replayed))


def fate_of(told: Sequence[Replayed]) -> Fate | None:
    """Of a ruling, which may tell of several plays."""
    fates = {one.fate for one in told}
    if fates == {"drops"}:
        return "drops"
    return "illegal" if "illegal" in fates else "changes" if any(fates) else None


def _let_stand(game: Game[Any], state: State, play: Play) -> tuple[Play, Ruling[Any]]:
    """What the players did stands if it possibly can, even against the rules."""
    [ruling] = rulings_on(game, state, [play])
    if ruling.ok or play.lenient:
        return play, ruling
    return _let_stand(game, state, play.updated(lenient=True))


def _outcome(ruling: Ruling[Any]) -> object:
    return ruling.ok, ruling.facts, ruling.upshots, ruling.rolls
