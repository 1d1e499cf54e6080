"""What a step changes in its action's stages: modifiers, and numbers that stand for dice."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from pydantic import BeforeValidator, Field, JsonValue

from table.board.fields import Count, Name
from table.rules.engine.steps import BadStep, find
from table.rules.engine.words import spoken
from table.rules.open.play.aiming import AimedStep
from table.rules.open.rulebook.checking import first_fault, stage_formulas
from table.rules.open.rulebook.keys import MOST_STAGES, ZERO, RulebookKeys, Stage, StageFormulas
from table.rules.outcomes import Option

T = TypeVar("T")

_ADDED = ("count", "add", "advantage")

_Modifier = Annotated[
    StageFormulas, BeforeValidator(lambda one: one if isinstance(one, dict) else {"add": one})
]


class Act(AimedStep):
    """Make one of the rulebook's actions, or ask its odds."""

    modifier: dict[Name, _Modifier] = Field(default_factory=dict, max_length=MOST_STAGES)
    successes: dict[Name, Count] = Field(default_factory=dict, max_length=MOST_STAGES)
    criticals: dict[Name, Count] = Field(default_factory=dict, max_length=MOST_STAGES)


@dataclass(frozen=True)
class Counted:
    """What the players say that a stage's rolls came to."""

    successes: int
    criticals: int

    def require_within(self, rolls: int, stage: str) -> None:
        if self.successes > rolls:
            advice = f"there are only {rolls} rolls; give {rolls} or fewer"
            raise BadStep(advice, "successes", stage)


def _by_stage(stages: Sequence[Stage], given: Mapping[str, T], key: str) -> dict[str, T]:
    known = {stage.id: stage for stage in stages}
    return {find(known, name, "stage", key).id: value for name, value in given.items()}


def modified(book: RulebookKeys, stages: Sequence[Stage], step: Act) -> tuple[Stage, ...]:
    modifiers, result = _by_stage(stages, step.modifier, "modifier"), list(stages)
    for index, stage in enumerate(stages):
        modifier = modifiers.get(stage.id)
        for key, formula, words in (
            stage_formulas(book, stages, index, modifier) if modifier else ()
        ):
            if modifier and key in modifier.model_fields_set:
                if fault := first_fault(formula.names, words):
                    raise BadStep(fault, "modifier", stage.id, key)
                own = getattr(stage, key) + formula if key in _ADDED else formula
                result[index] = result[index].updated(**{key: own})
    return tuple(result)


def counted_stages(stages: Sequence[Stage], step: Act, targets: int) -> dict[str, Counted]:
    """By the stage's id."""
    successes = _by_stage(stages, step.successes, "successes")
    criticals = _by_stage(stages, step.criticals, "criticals")
    if successes and targets != 1:
        raise BadStep("a number stands for dice only against one target; throw them", "successes")
    for stage in stages:
        if stage.id in successes and stage.effect:
            advice = "this stage has an effect, so each of its rolls counts; throw them"
            raise BadStep(advice, "successes", stage.id)
        if stage.id in criticals and criticals[stage.id] > successes.get(stage.id, -1):
            advice = "criticals are among the `successes`; give at least as many of those"
            raise BadStep(advice, "criticals", stage.id)
    return {name: Counted(number, criticals.get(name, 0)) for name, number in successes.items()}


def adjustments(step: Act, stage: Stage, just_rolled: Stage | None) -> Iterator[Option]:
    """For a stage that is about to be thrown. The one before it may still be rerolled."""
    name = spoken(stage.id)
    for by in (1, -1):
        yield _adjusted(step, stage, f"{by:+} to the {name} roll", "add", by)
    yield from _rerolls(step, stage)
    yield _adjusted(step, stage, "Roll twice, keep the higher", "advantage", 1)
    yield _adjusted(step, stage, "Roll twice, keep the lower", "advantage", -1)
    each = " for each attacker" * (stage.per == "attacker")
    yield _adjusted(step, stage, f"One more roll{each}", "count", 1)
    yield _adjusted(step, stage, f"One roll fewer{each}", "count", -1)
    if just_rolled:
        yield from _rerolls(step, just_rolled)


def _rerolls(step: Act, stage: Stage) -> Iterator[Option]:
    name, own = spoken(stage.id), stage.reroll
    choices = {f"Reroll {name} rolls of 1": "natural == 1"}
    if stage.is_a_test:
        choices[f"Reroll failed {name} rolls"] = "failed"
    for label, test in choices.items():
        if own.text != test and not own.text.endswith(f" or {test}"):
            yield _adjusted(
                step, stage, label, "reroll", test if own is ZERO else f"({own.text}) or {test}"
            )


def _adjusted(step: Act, stage: Stage, label: str, key: str, change: int | str) -> Option:
    whole: dict[str, dict[str, JsonValue]] = {
        name.casefold(): {one: getattr(modifier, one).text for one in modifier.model_fields_set}
        for name, modifier in step.modifier.items()
    }
    own = whole.setdefault(stage.id.casefold(), {})
    if isinstance(change, int) and (earlier := str(own.get(key, ""))):
        change = (
            int(earlier) + change if earlier.lstrip("+-").isdecimal() else f"({earlier}) + {change}"
        )
    own[key] = change
    return Option(
        label=label,
        value={"modifier": {name: dict(sorted(one.items())) for name, one in whole.items()}},
    )
