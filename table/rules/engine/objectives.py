"""Objectives: how a game is won, by outlasting the other sides or by outscoring them."""

from collections.abc import Mapping, Sequence

from table.board.fields import Frozen


class Result(Frozen):
    """How a game has ended. With no `winner`, it is a draw."""

    winner: str | None
    text: str


def last_side_standing(left: Sequence[str]) -> Result:
    """The result when at most one side is left."""
    if not left:
        return Result(winner=None, text="Nobody is left: it is a draw")
    return Result(winner=left[0], text=f"{left[0]} wins")


def leader(scores: Mapping[str, float]) -> str | None:
    """The side with the highest score. None at a tie."""
    best = [side for side, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None
