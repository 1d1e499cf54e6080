"""The exact odds of an action: every way that its stages can fall, with like ways merged.

It follows one target at a time. A `_Way` holds that target's health and those results that a later
formula still reads, and nothing else, so that sixty dice make a few hundred ways.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate
from operator import add, mul
from typing import TypeAlias

from table.rules.open.play.aiming import Engagement, Target
from table.rules.open.play.chances import Spread, spread_of
from table.rules.open.play.modifiers import Counted
from table.rules.open.play.pools import (
    Pool,
    Results,
    RollResult,
    Slot,
    apply_effect,
    pools_of,
    whole_count,
)
from table.rules.open.rulebook.formulas import Formula
from table.rules.open.rulebook.keys import Stage

_Numbers: TypeAlias = tuple[int, ...]
_Way: TypeAlias = tuple[_Numbers, _Numbers]
"""The results that are kept, and the health of each of the target's models."""
_Ways: TypeAlias = dict[_Way, float]
_Roll: TypeAlias = tuple[tuple[_Numbers, int, float], ...]
"""For each way that one roll falls: what it adds to the results, its effect, and its chance."""


@dataclass(frozen=True)
class Outlook:
    """The means, over all targets."""

    damage: float
    kills: float
    healed: float


def outlook(
    engagement: Engagement, stages: Sequence[Stage], counted: Mapping[str, Counted]
) -> Outlook:
    pools = [pool for stage in stages for pool in pools_of(engagement, stages, stage)]
    damage = kills = healed = 0.0
    for target in engagement.targets:
        chain = _Chain(engagement, target, pools, counted)
        for (_, health), chance in chain.follow().items():
            changes = [after - before for before, after in zip(chain.health, health, strict=True)]
            damage -= chance * sum(min(0, change) for change in changes)
            healed += chance * sum(max(0, change) for change in changes)
            kills += chance * health.count(0)
    return Outlook(damage + 0.0, kills, healed)


class _Chain:
    """The pools that bear on one target, in order."""

    def __init__(
        self,
        engagement: Engagement,
        target: Target,
        pools: Sequence[Pool],
        counted: Mapping[str, Counted],
    ) -> None:
        self._scene, self._calculator = engagement.attack.scene, engagement.attack.calculator
        self._target, self._counted = target, counted
        self.health = tuple(int(self._scene.sheet(one).stats["health"]) for one in target.models)
        self._calculator.spend(len(pools))
        self._links: list[tuple[Pool, frozenset[Slot]]] = []
        """Each with the results that are read after it."""
        read: frozenset[Slot] = frozenset()
        for pool in reversed(pools):
            if self._strikes(pool) or any(slot == pool.slot(slot[2]) for slot in read):
                self._links.append((pool, read))
                read |= frozenset(pool.slots.values())
        self._links.reverse()
        self._slots = sorted(read, key=str)
        self._nothing = (0,) * len(self._slots)
        self._most_rolls = Counter[str]()
        self._struck = cache(self._after_effect)
        self._repeats: dict[tuple[_Roll, _Numbers, Pool | None], list[_Ways]] = {}

    def _strikes(self, pool: Pool) -> bool:
        if pool.stage.effect == "backfire":
            return any(model.id == pool.model.id for model in self._target.models)
        return bool(pool.stage.effect) and (pool.number is None or pool.target is self._target)

    def follow(self) -> _Ways:
        ways: _Ways = {(tuple(map(self._head_start, self._slots)), self.health): 1.0}
        for pool, read_later in self._links:
            ways = self._through(pool, ways, tuple(slot in read_later for slot in self._slots))
        for stage, most in self._most_rolls.items():
            if stage in self._counted:
                self._counted[stage].require_within(most, stage)
        return ways

    def _head_start(self, slot: Slot) -> int:
        """A stage that the players count rolls only failures, of which these are successes."""
        stage = next((pool.stage for pool, _ in self._links if pool.stage.key == slot[0]), None)
        if (said := self._counted.get(stage.id if stage else "")) is None:
            return 0
        given = {"successes": said.successes, "failures": -said.successes}
        return (given | {"criticals": said.criticals}).get(slot[2], 0)

    def _through(self, pool: Pool, ways: _Ways, kept: _Numbers) -> _Ways:
        stage, strikes = pool.stage, self._strikes(pool)
        of_count = self._places(pool, [stage.count])
        of_roll = self._places(pool, [f for key, f in stage.formulas().items() if key != "count"])
        counts = cache(partial(self._counts, pool, of_count))
        roll = cache(partial(self._roll, pool, of_roll, kept))
        after: _Ways = defaultdict(float)
        most = 0
        for (numbers, health), chance in ways.items():
            start = tuple(map(mul, numbers, kept))
            for count, share in counts(tuple(numbers[place] for place in of_count)).items():
                most = max(most, count)
                one = roll(tuple(numbers[place] for place in of_roll)) if count else ()
                ends = self._repeated(
                    one, health if strikes else (), pool if strikes else None, count
                )
                self._calculator.spend(1 + len(ends))
                for (more, left), part in ends.items():
                    after[tuple(map(add, start, more)), left or health] += chance * share * part
        self._most_rolls[stage.id] += most
        return after

    def _places(self, pool: Pool, formulas: Sequence[Formula]) -> list[int]:
        """Where the results that those formulas read are kept."""
        names = {name for formula in formulas for name in formula.names if name in pool.slots}
        return sorted(self._slots.index(pool.slots[name]) for name in names)

    def _results(self, places: Sequence[int], numbers: _Numbers) -> Results:
        slots = (self._slots[place] for place in places)
        pairs = zip(slots, numbers, strict=True)
        return {slot: max(0, n) if slot[2] == "failures" else n for slot, n in pairs}

    def _counts(self, pool: Pool, places: Sequence[int], numbers: _Numbers) -> dict[int, float]:
        read = pool.reader(self._results(places, numbers))
        counts: dict[int, float] = defaultdict(float)
        for count, chance in spread_of(self._calculator, pool.stage.count, read).items():
            counts[whole_count(count)] += chance
        return counts

    def _roll(self, pool: Pool, places: Sequence[int], kept: _Numbers, numbers: _Numbers) -> _Roll:
        falls: dict[tuple[_Numbers, int], float] = defaultdict(float)
        own = [
            slot[2] if keep and slot == pool.slot(slot[2]) else ""
            for slot, keep in zip(self._slots, kept, strict=True)
        ]
        strikes = self._strikes(pool)
        outcomes = _one_roll(pool, self._results(places, numbers))
        if pool.stage.id in self._counted:
            outcomes = iter([(RollResult(0, False, False), 1.0)])
        for result, chance in outcomes:
            more = tuple(result.results.get(name, 0) for name in own)
            falls[more, max(0, result.value) * (strikes and result.success)] += chance
        return tuple((more, effect, chance) for (more, effect), chance in falls.items() if chance)

    def _repeated(self, roll: _Roll, health: _Numbers, pool: Pool | None, count: int) -> _Ways:
        """Where so many such rolls lead. `pool` is theirs, if they have an effect."""
        steps = self._repeats.setdefault((roll, health, pool), [{(self._nothing, health): 1.0}])
        while len(steps) <= count:
            self._calculator.spend(3 + len(steps[-1]) * len(roll))
            after: _Ways = defaultdict(float)
            for (numbers, left), chance in steps[-1].items():
                for more, effect, share in roll:
                    struck = self._struck(pool, left, effect) if effect else left
                    after[tuple(map(add, numbers, more)), struck] += chance * share
            steps.append(after)
        return steps[count]

    def _after_effect(self, pool: Pool, health: _Numbers, amount: int) -> _Numbers:
        models, scene = self._target.models, self._scene
        self._calculator.spend(len(models))
        left = {model.id: points for model, points in zip(models, health, strict=True)}
        order = [pool.model] if pool.stage.effect == "backfire" else models
        apply_effect(left, pool.stage.effect, amount, order, lambda m: scene.sheet(m).full_health)
        return tuple(left.values())


def _one_roll(pool: Pool, results: Results) -> Iterator[tuple[RollResult, float]]:
    terms = pool.terms(results)
    naturals = spread_of(pool.attack.calculator, pool.stage.roll, pool.reader(results))
    if terms.advantage:
        naturals = _better_of_two(naturals, higher=terms.advantage > 0)
    rerolled = {natural for natural in naturals if pool.is_rerolled(results, terms, natural)}
    again = sum(naturals[natural] for natural in rerolled)
    for natural, chance in naturals.items():
        yield terms.judge(natural), chance * (again + (natural not in rerolled))


def _better_of_two(naturals: Spread, *, higher: bool) -> Spread:
    worst_first = sorted(naturals, reverse=not higher)
    no_better = accumulate(naturals[natural] for natural in worst_first)
    return {
        natural: chance**2 - (chance - naturals[natural]) ** 2
        for natural, chance in zip(worst_first, no_better, strict=True)
    }
