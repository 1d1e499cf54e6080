"""A stage's rolls for one target and one attacker. Rolling and the odds both go by these."""

import math
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from table.rules.open.play.aiming import Attack, Engagement, Target
from table.rules.open.rulebook.amounts import PLACES, Amount
from table.rules.open.rulebook.formulas import Formula, Throw
from table.rules.open.rulebook.keys import Effect, Stage, names_read
from table.rules.state import Model

Slot: TypeAlias = tuple[str, int | None, str]
"""Where a result is kept: its stage's key, its target's number or None if shared, and its name."""
Results: TypeAlias = Mapping[Slot, int]


class RollResult(NamedTuple):
    """How one roll came out."""

    value: int
    success: bool
    critical: bool

    @property
    def results(self) -> dict[str, int]:
        return {
            "count": 1,
            "successes": int(self.success),
            "failures": int(not self.success),
            "criticals": int(self.critical),
            "total": self.value,
        }


class Terms(NamedTuple):
    """What a pool's rolls are judged by."""

    add: float
    need: float | None
    critical: float
    fumble: float
    advantage: float

    def judge(self, natural: float) -> RollResult:
        value = math.floor(round(natural + self.add, PLACES))
        if self.fumble and natural <= self.fumble:
            return RollResult(value, False, False)
        critical = bool(self.critical) and natural >= self.critical
        return RollResult(value, critical or self.need is None or value >= self.need, critical)

    def kept(self, naturals: Sequence[float]) -> float:
        return max(naturals) if self.advantage > 0 else min(naturals)


@dataclass(frozen=True, eq=False)
class Pool:
    """The rolls of one stage, for one target, by one model."""

    attack: Attack
    stage: Stage
    model: Model
    target: Target | None
    number: int | None
    """Of its target. None if all share it."""
    slots: Mapping[str, Slot]
    """The earlier results that its formulas read, by their names there."""

    def slot(self, result: str) -> Slot:
        return self.stage.key, self.number, result

    def reader(self, results: Results, **own: float) -> Callable[[str], Amount]:
        def read(name: str) -> Amount:
            if name in self.slots:
                return results.get(self.slots[name], 0)
            return own[name] if name in own else self.attack.read(self.model, self.target, name)

        return read

    def reckon(
        self, formula: Formula, results: Results, throw: Throw | None = None, **own: float
    ) -> float:
        return self.attack.calculator.value(formula, self.reader(results, **own), throw)

    def terms(self, results: Results) -> Terms:
        stage = self.stage
        return Terms(
            self.reckon(stage.add, results),
            self.reckon(stage.need, results) if stage.need else None,
            *(self.reckon(one, results) for one in (stage.critical, stage.fumble, stage.advantage)),
        )

    def is_rerolled(self, results: Results, terms: Terms, natural: float) -> bool:
        failed = not terms.judge(natural).success
        return bool(self.reckon(self.stage.reroll, results, natural=natural, failed=failed))

    def victims(self, targets: Sequence[Target]) -> list[tuple[Model, ...]]:
        """Each lot of models on which one of its successes has the stage's effect."""
        if self.stage.effect == "backfire":
            return [(self.model,)]
        own = targets if self.number is None else [targets[self.number]]
        return [target.models for target in own] if self.stage.effect else []


def whole_count(count: float) -> int:
    return max(0, math.floor(count))


def pools_of(engagement: Engagement, stages: Sequence[Stage], stage: Stage) -> Iterator[Pool]:
    """Target by target, and then attacker by attacker."""
    attack, targets = engagement.attack, engagement.targets
    shared = {one.key: one.per == "action" for one in stages}
    names = (name.partition(".") for name in names_read([stage]))
    reads = [(key, result) for key, dot, result in names if dot and key in shared]
    each: Sequence[tuple[int | None, Target | None]] = list(enumerate(targets))
    if shared[stage.key]:
        each = [(None, targets[0] if targets else None)]
    for number, target in each:
        slots: dict[str, Slot] = {
            f"{key}.{result}": (key, None if shared[key] else number or 0, result)
            for key, result in reads
        }
        for model in engagement.attackers[: None if stage.per == "attacker" else 1]:
            yield Pool(attack, stage, model, target, number, slots)


def apply_effect(
    health: MutableMapping[str, int],
    effect: Effect | None,
    amount: int,
    order: Sequence[Model],
    full: Callable[[Model], int],
) -> None:
    """One success, on the first of those models that lives."""
    for model in order:
        if amount <= 0:
            return
        if left := health[model.id]:
            if effect == "heal":
                health[model.id] = max(left, min(left + amount, full(model)))
            else:
                health[model.id] = max(0, left - amount)
            amount = amount - left if effect == "carry" else 0
