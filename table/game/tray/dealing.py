"""Which of the dice in the tray are a roll's, and which of its slots each fills."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from table.game.views.view import DieInTray
from table.rules.outcomes import Die
from table.vision.dice import KINDS
from table.vision.dice.arrivals import Arrival
from table.vision.dice.tray import TrayDie


@dataclass(frozen=True)
class Need:
    """One real die that a roll is waiting for. A d100 is two: a d10 for the tens, and another."""

    slot: int
    sides: int
    side: str | None
    tens: bool = False


def needs_of(wanted: Mapping[int, Die]) -> list[Need]:
    """Without the dice that no camera reads."""
    needs = []
    for slot, die in wanted.items():
        if die.sides == 100:
            needs += [Need(slot, 10, die.side, tens) for tens in (True, False)]
        elif die.sides in KINDS:
            needs.append(Need(slot, die.sides, die.side))
    return needs


def thrown_for(dice: Sequence[TrayDie], picked_up: int, needs: Sequence[Need]) -> list[bool] | None:
    """Whether each die was thrown, if the number that the roll takes leaves no real doubt."""
    wanted = Counter(need.sides for need in needs)

    def count(hows: Collection[Arrival]) -> Counter[int]:
        kinds = (die.seen.sides for die in dice if die.arrival in hows)
        return Counter(sides for sides in kinds if sides in wanted)

    plain, pushed = count({Arrival.THROWN}), count({Arrival.PUSHED})
    # A die that is thrown again often shows what it showed, or lands where another lay.
    if plain and picked_up and count(set(Arrival)) == wanted:
        return [True] * len(dice)
    # One that was hit may have rolled onto another face, and then any of these could be it.
    is_short = plain != wanted and (count({Arrival.NUDGED}) or 0 < plain.total() < picked_up)
    if pushed or (picked_up and (plain - wanted or is_short)):
        return None
    return [die.arrival is Arrival.THROWN for die in dice]


def deal(
    dice: Sequence[DieInTray], needs: Sequence[Need], coloured: Collection[str], *, any_tens: bool
) -> dict[str, Need]:
    """The need that each die meets, by its id. The earlier dice come first.

    A side's die rolls for that side, or else for one whose dice are not among the `coloured`.
    With `any_tens`, any d10 may be the tens.
    """
    dealt: dict[str, Need] = {}
    free = list(needs)
    owned = [die for die in dice if die.side]
    turns = [(die, True) for die in owned] + [(die, False) for die in owned]
    for die, only_own in turns + [(die, False) for die in dice if not die.side]:
        for need in free if die.id not in dealt else ():
            may_borrow = not only_own and (die.side is None or need.side not in coloured)
            is_its_kind = need.sides == die.sides and (any_tens or need.tens == die.tens)
            if is_its_kind and (need.side == die.side or may_borrow):
                dealt[die.id] = need
                free.remove(need)
                break
    return dealt


def faces_of(dice: Sequence[DieInTray], dealt: Mapping[str, Need]) -> dict[int, int]:
    """By slot. Both halves of a d100 must be there. Its 00 and 0 are 100."""
    parts = [(dealt[die.id], die.value) for die in dice if die.id in dealt]
    faces = {need.slot: value for need, value in parts if not need.tens}
    for need, value in parts:
        if need.tens:
            faces[need.slot] = value % 10 * 10 + faces[need.slot] % 10 or 100
    return faces
