"""Rolling what a notation asks for, and saying the arithmetic."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from table.board.fields import Count, Name
from table.rules.engine import basics
from table.rules.engine.context import RuleContext
from table.rules.engine.scene import Scene
from table.rules.engine.steps import BadStep
from table.rules.open.notation import Handful, Notation, parse_notation
from table.rules.outcomes import Die, Facts

MOST_EXPLOSIONS = 7

_READ_FROM_A_D6 = (2, 3)


class RollNotation(basics.RollDice):
    """Roll dice given in notation, perhaps against a number needed."""

    notation: Name | None = None
    need: Count | None = None


@dataclass
class _Rolled:
    """One die of the notation, which may have been thrown several times."""

    handful: Handful
    die: Die
    """Who throws it, and why."""
    faces: list[int] = field(default_factory=list)
    rerolled: int | None = None
    kept: bool = True

    @property
    def value(self) -> int:
        return sum(self.faces)

    def __str__(self) -> str:
        text = f"{self.rerolled}→" * (self.rerolled is not None) + "!".join(map(str, self.faces))
        return text if self.kept else f"({text})"


def roll(context: RuleContext[Scene[Any]], step: RollNotation) -> Facts:
    if step.notation is None and step.need is None:
        return basics.roll(context, step)
    notation = _notation(step)
    side = step.side and context.scene.side(step.side)
    dice, total = _rolled(context, notation, side)
    kept = [die for die in dice if die.kept]
    facts: Facts = {"faces": [die.value for die in dice], "total": total}
    text = f"{side or 'The table'} rolls {notation.text}"
    if notation.need is None:
        context.say(f"{text}: {_describe_sum(dice, notation.bonus, total)}.")
    elif notation.each:
        count = facts["successes"] = sum(die.value >= notation.need for die in kept)
        successes = f"{count} success{'es' * (count != 1)}"
        context.say(f"{text} needing {notation.need}+: {successes}.")
        context.say(f"The dice show {', '.join(map(str, dice))}.")
    else:
        facts["successes"] = int(total >= notation.need)
        verdict = "a success" if facts["successes"] else "a failure"
        working = _describe_sum(dice, notation.bonus, total)
        context.say(f"{text} needing a total of {notation.need}+: {working}, {verdict}.")
    return facts


def roll_total(
    context: RuleContext[Scene[Any]], notation: Notation, times: int, side: str, what: str
) -> tuple[int, str]:
    """Roll a notation so many times over, for `what`. Gives the total, and its arithmetic."""
    dice, total = _rolled(
        context, Notation(what, notation.handfuls * times, notation.bonus * times), side
    )
    return total, _describe_sum(dice, notation.bonus * times, total)


def _rolled(
    context: RuleContext[Scene[Any]], notation: Notation, side: str | None
) -> tuple[list[_Rolled], int]:
    # "Red rolls a d6 for d6" would say nothing.
    is_plain = notation.text.removeprefix("1") in (
        f"d{one.sides}" for one in notation.handfuls if one.sides not in _READ_FROM_A_D6
    )
    die = Die(sides=0, why="" if is_plain else f"for {notation.text}", side=side)
    return _rolled_together(context, [(notation, die)])[0]


def throw_together(
    context: RuleContext[Scene[Any]], throws: Sequence[tuple[Notation, Die]]
) -> list[int]:
    """The total of each notation, with all asked for at once. Its `Die` says by whom, and why."""
    return [total for _, total in _rolled_together(context, throws)]


def _rolled_together(
    context: RuleContext[Scene[Any]], throws: Sequence[tuple[Notation, Die]]
) -> list[tuple[list[_Rolled], int]]:
    lots = [
        [[_Rolled(handful, die) for _ in range(handful.count)] for handful in notation.handfuls]
        for notation, die in throws
    ]
    _throw_all(context, [die for lot in lots for handful in lot for die in handful])
    rolled = []
    for (notation, _), lot in zip(throws, lots, strict=True):
        for handful, own in zip(notation.handfuls, lot, strict=True):
            ranked = sorted(own, key=lambda die: die.value, reverse=handful.keeps == "highest")
            for die in ranked[handful.keep or len(own) :]:
                die.kept = False
        dice = [die for own in lot for die in own]
        total = sum(die.handful.sign * die.value for die in dice if die.kept) + notation.bonus
        rolled.append((dice, total))
    return rolled


def _notation(step: RollNotation) -> Notation:
    if step.notation and step.model_fields_set & {"count", "sides"}:
        raise BadStep("give `notation`, or `count` and `sides`, not both", "notation")
    try:
        return parse_notation(step.notation or f"{step.count}d{step.sides}", step.need)
    except ValueError as error:
        raise BadStep(str(error), "notation") from None


def _throw_all(context: RuleContext[Scene[Any]], dice: Sequence[_Rolled]) -> None:
    def throw(these: Sequence[_Rolled], when: str = "") -> None:
        # Hardly anybody owns a d3, so the table waits for the d6 that players really throw.
        real = [6 if (n := die.handful.sides) in _READ_FROM_A_D6 else n for die in these]
        faces = context.roll(
            [
                one.die.updated(sides=sides, why=f"{when} {one.die.why}".strip())
                for one, sides in zip(these, real, strict=True)
            ]
        )
        for die, face, sides in zip(these, faces, real, strict=True):
            die.faces.append(math.ceil(face * die.handful.sides / sides))

    throw(dice)
    again = [die for die in dice if die.value == die.handful.reroll]
    for die in again:
        die.rerolled = die.faces.pop()
    throw(again, "again")
    for _ in range(MOST_EXPLOSIONS):
        topped = [die for die in dice if die.faces[-1] == die.handful.sides]
        throw([die for die in topped if die.handful.explodes], "more")


def _describe_sum(dice: Sequence[_Rolled], bonus: int, total: int) -> str:
    parts = [f"{'-' if die.handful.sign < 0 else '+'} {die}" for die in dice]
    parts += [f"{'-' if bonus < 0 else '+'} {abs(bonus)}"] * bool(bonus)
    working = " ".join(parts).removeprefix("+ ")
    return working if working == str(total) else f"{working} = {total}"
