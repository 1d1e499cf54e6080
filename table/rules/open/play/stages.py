"""Rolling an action's stages, one after another."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from table.rules.engine.context import NeedsInput
from table.rules.engine.steps import BadStep
from table.rules.engine.words import capital, spoken
from table.rules.open.play.aiming import Engagement
from table.rules.open.play.modifiers import Act, Counted, adjustments
from table.rules.open.play.pools import Pool, RollResult, Slot, Terms, pools_of, whole_count
from table.rules.open.play.throwing import MOST_THROWN, Order, work_out
from table.rules.open.rulebook.checking import RESULTS
from table.rules.open.rulebook.keys import Stage, names_read
from table.rules.open.scene import OpenContext
from table.rules.outcomes import Die, RollRequest, Tally

_MOST_SHOWN = 20


@dataclass
class StageRoll:
    """One roll of a pool."""

    pool: Pool
    terms: Terms
    naturals: Sequence[float] = ()
    """Two, with advantage."""
    rerolled: float | None = None

    @property
    def natural(self) -> float:
        return self.terms.kept(self.naturals)

    @property
    def result(self) -> RollResult:
        return self.terms.judge(self.natural)

    def __str__(self) -> str:
        dropped = list(self.naturals)
        dropped.remove(self.natural)
        first = "" if self.rerolled is None else f"{self.rerolled:g}→"
        return first + f"{self.natural:g}" + "".join(f" ({one:g})" for one in dropped)


@dataclass
class StageRoller:
    """Rolls one step's stages, and says how each came out."""

    context: OpenContext
    step: Act
    engagement: Engagement
    stages: Sequence[Stage]
    counted: Mapping[str, Counted]
    results: Counter[Slot] = field(default_factory=Counter)
    rolls: list[StageRoll] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    _just_rolled: tuple[Stage, int] | None = None
    """The last stage that threw dice and rerolled none, and how many dice were rolled by then."""

    def roll_all(self) -> None:
        try:
            for stage in self.stages:
                self._roll(stage)
        except NeedsInput as needed:
            needed.request = needed.request.updated(so_far=" ".join(self.sentences))
            raise

    def totals(self, stage: Stage) -> dict[str, int]:
        """Over all targets."""
        totals = dict.fromkeys(RESULTS, 0)
        for (key, _, result), number in self.results.items():
            totals[result] += number * (key == stage.key)
        return totals

    def _roll(self, stage: Stage) -> None:
        pools = list(pools_of(self.engagement, self.stages, stage))
        why = f"for how many {spoken(stage.id)} rolls"
        orders = [
            Order(stage.count, one.reader(self.results), self._die(one, why)) for one in pools
        ]
        counts = [whole_count(count) for count in self._work_out(orders)]
        if stage.id in self.counted:
            self._take_counted(pools[0], sum(counts), self.counted[stage.id])
            return
        if sum(counts) > MOST_THROWN:
            advice = f"a stage makes at most {MOST_THROWN}; have fewer models act at once"
            raise BadStep(f'that is {sum(counts)} rolls for "{stage.id}", and {advice}')
        terms = {pool: pool.terms(self.results) for pool, n in zip(pools, counts, strict=True) if n}
        rolls = [
            StageRoll(pool, terms[pool])
            for pool, count in zip(pools, counts, strict=True)
            for _ in range(count)
        ]
        before = self.context.dice_rolled
        self._first_throw(stage, rolls)
        again = [one for one in rolls if one.pool.is_rerolled(self.results, one.terms, one.natural)]
        for roll in again:
            roll.rerolled = roll.natural
        self._throw(again, "again ")
        if has_dice := self.context.dice_rolled > before:
            self._just_rolled = None if again else (stage, self.context.dice_rolled)
        for roll in rolls:
            self.results.update({roll.pool.slot(k): n for k, n in roll.result.results.items()})
        self.rolls += rolls
        if rolls and (has_dice or stage.is_a_test):
            self.sentences.append(self._describe(stage, rolls, has_dice))

    def _first_throw(self, stage: Stage, rolls: Sequence[StageRoll]) -> None:
        """Until its first die is given, the players may adjust the stage or count it."""
        before = self.context.dice_rolled
        try:
            self._throw(rolls)
        except NeedsInput as needed:
            if isinstance(needed.request, RollRequest) and self.context.dice_rolled == before:
                earlier, then = self._just_rolled or (None, 0)
                options = adjustments(self.step, stage, earlier if then == before else None)
                tally = self._tally(stage, len(rolls))
                needed.request = needed.request.updated(adjustments=tuple(options), tally=tally)
            raise

    def _tally(self, stage: Stage, most: int) -> Tally | None:
        needs_faces = stage.effect or not stage.is_a_test or self._is_read(stage, "total")
        if needs_faces or len(self.engagement.targets) != 1:
            return None
        return Tally(stage=stage.id, most=most, criticals=self._is_read(stage, "criticals"))

    def _is_read(self, stage: Stage, result: str) -> bool:
        return f"{stage.key}.{result}" in names_read(self.stages)

    def _take_counted(self, pool: Pool, count: int, counted: Counted) -> None:
        name = pool.stage.id
        counted.require_within(count, name)
        results = count, counted.successes, count - counted.successes, counted.criticals, 0
        self.results.update(dict(zip(map(pool.slot, RESULTS), results, strict=True)))
        criticals = f", {counted.criticals} critical" * bool(counted.criticals)
        said = f"{counted.successes} of {count}{criticals}, as counted"
        self.sentences.append(f"{capital(spoken(name))}: {said}.")

    def _throw(self, rolls: Sequence[StageRoll], again: str = "") -> None:
        orders: dict[Pool, Order] = {}
        for roll in rolls:
            if (pool := roll.pool) not in orders:
                why = f"{again}for the {spoken(pool.stage.id)} roll"
                die = self._die(pool, why, _wanted(pool.stage, roll.terms))
                orders[pool] = Order(pool.stage.roll, pool.reader(self.results), die)
        times = [2 if roll.terms.advantage else 1 for roll in rolls]
        wanted = [orders[one.pool] for one, n in zip(rolls, times, strict=True) for _ in range(n)]
        naturals = iter(self._work_out(wanted))
        for roll, number in zip(rolls, times, strict=True):
            roll.naturals = [next(naturals) for _ in range(number)]

    def _work_out(self, orders: Sequence[Order]) -> list[float]:
        return work_out(self.context, self.engagement.attack.calculator, orders)

    def _die(self, pool: Pool, why: str, terms: str = "") -> Die:
        by_target = pool.stage.by == "target" and pool.target
        model = by_target.models[0] if by_target else pool.model
        if self.engagement.by_template and pool.target and pool.number is not None:
            why += f" {'of' if by_target else 'at'} {pool.target.name}"
        return Die(sides=0, why=why + terms, side=model.side, model=model.id)

    def _describe(self, stage: Stage, rolls: Sequence[StageRoll], has_dice: bool) -> str:
        """As "Hit: 2 of 3 (6, 4, 3 needing 4)"."""
        lots: dict[tuple[str, Terms], list[str]] = {}
        for roll in rolls:
            target = roll.pool.target if self.engagement.by_template else None
            whose = f"{target.name}: " if target and roll.pool.number is not None else ""
            lots.setdefault((whose, roll.terms._replace(advantage=0)), []).append(str(roll))
        working = "; ".join(whose + _listed(shown, terms) for (whose, terms), shown in lots.items())
        # "1 needing 1" would say nothing of a stage that only asks whether something is so.
        is_plain = not has_dice and all(one.terms.need == 1 >= one.natural for one in rolls)
        totals = self.totals(stage)
        came_to = str(totals["total"])
        if stage.is_a_test:
            came_to = f"{totals['successes']} of {totals['count']}"
        if totals["criticals"] and self._is_read(stage, "criticals"):
            came_to += f", {totals['criticals']} critical"
        if working != came_to and not is_plain:
            came_to += f" ({working})"
        return f"{capital(spoken(stage.id))}: {came_to}."


def _listed(shown: Sequence[str], terms: Terms) -> str:
    faces = ", ".join(shown) if len(shown) <= _MOST_SHOWN else f"{len(shown)} rolls"
    if add := terms.add:
        faces += f" {'-+'[add > 0]} {abs(add):g}" if len(shown) == 1 else f" at {add:+g}"
    return faces if terms.need is None else f"{faces} needing {terms.need:g}"


def _wanted(stage: Stage, terms: Terms) -> str:
    """What the dice themselves have to show."""
    twice = f", keeping the {'higher' if terms.advantage > 0 else 'lower'} of each two"
    advantage = twice * bool(terms.advantage)
    if terms.need is None or stage.roll.dice is None:
        return advantage
    least = max(math.ceil(math.ceil(terms.need) - terms.add), 1)
    if terms.critical:
        least = min(least, math.ceil(terms.critical))
    if terms.fumble:
        least = max(least, math.floor(terms.fumble) + 1)
    whole = (
        "" if re.fullmatch(r"1?d([4-9]|\d\d+)", stage.roll.dice.text) else f" on {stage.roll.text}"
    )
    return f", needing {least}+{whole}{advantage}"
