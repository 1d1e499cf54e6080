"""A rulebook's keys. They may stand in the table file too."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Annotated, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from table.board.fields import Folded, Misplaced, Name, Section, fold
from table.rules.engine.keys import MOST_STATS
from table.rules.open.notation import Notation
from table.rules.open.rulebook.amounts import formula_name, parse_amount
from table.rules.open.rulebook.formulas import Formula, parse_formula

RULEBOOK_VERSION = 1
SECTIONS = ("play", "move", "action", "score")
MOST_KINDS = 100
MOST_STAGES = 20
MOST_PHASES = 20
MOST_ROUNDS = 1000
OWNERS = ("model", "target", "weapon", "did")
"""What may stand before the dot in a formula's name, apart from a stage."""


def _identifier(name: str) -> str:
    if not f"_{name}".isidentifier():
        mended = re.sub(r"\W+", "_", name)
        raise ValueError(f'formulas use this id, so it is letters, digits and _; write "{mended}"')
    return name


def parse_size(value: object) -> float:
    """A length that may be the game's own, and so is longer than any table."""
    amount = parse_amount(value)
    if isinstance(amount, Notation) or isinstance(value, bool) or amount < 0.001:
        raise ValueError('this is a length of more than 0, such as "3in"')
    return amount


def _parse_span(value: object) -> Formula:
    if isinstance(amount := parse_amount(value), Notation) or amount < 0:
        raise ValueError('this is a length of 0 or more, such as "2in"')
    return parse_formula(value)


def _parse_dice(value: object) -> Formula:
    if not isinstance(value, str) or not isinstance(parse_amount(value), Notation):
        raise ValueError('this is dice in quotes, such as "2d6"; put the rest in `most`')
    return parse_formula(value, dice=True)


_AS_TEXT = PlainSerializer(lambda formula: formula.text, return_type=str)
Reckoned = Annotated[Formula, PlainValidator(lambda value: parse_formula(value)), _AS_TEXT]
Rolled = Annotated[Formula, PlainValidator(lambda v: parse_formula(v, dice=True)), _AS_TEXT]
_Span = Annotated[Formula, PlainValidator(_parse_span), _AS_TEXT]
_Dice = Annotated[Formula, PlainValidator(_parse_dice), _AS_TEXT]
AnySize = Annotated[float, BeforeValidator(parse_size)]
Identifier = Annotated[Name, AfterValidator(_identifier)]

ZERO, ONE, D6 = map(partial(parse_formula, dice=True), (0, 1, "d6"))
Effect = Literal["damage", "carry", "heal", "backfire"]


class InitiativeKeys(Section):
    """What each unit rolls for its place in the round."""

    roll: Rolled = ZERO
    add: Reckoned = ZERO


class PlayKeys(Section):
    """A rulebook's `[play]`: turns, threat, coherency and objectives."""

    scale: AnySize | None = None
    order: Annotated[Literal["sides", "units", "rolled"], Folded] | None = None
    phases: tuple[Name, ...] = Field((), max_length=MOST_PHASES)
    rounds: int | None = Field(None, ge=1, le=MOST_ROUNDS)
    initiative: InitiativeKeys | None = None
    threat: Reckoned | None = None
    coherency: _Span | None = None
    casualties: Annotated[Literal["last", "nearest", "farthest"], Folded] = "last"
    hold: _Span = ZERO
    control: Reckoned = ONE
    counters: tuple[Name, ...] = Field((), max_length=MOST_STATS)
    """Those that formulas read, to be offered by name."""

    @model_validator(mode="after")
    def _phases_differ(self) -> Self:
        _require_different(self.phases, "phase", "phases")
        return self


class Kind(Section):
    """What a kind of move and an action share."""

    id: Identifier
    phase: Name | None = None
    condition: Reckoned = Field(ONE, alias="if")

    @cached_property
    def key(self) -> str:
        """What follows `did.` in a formula."""
        return formula_name(self.id)


class MoveKind(Kind):
    """A rulebook's `[[move]]`."""

    roll: _Dice | None = None
    most: Reckoned | None = None
    """Left out, it is the model's `move`."""


class StageFormulas(Section):
    """The keys of a stage that a step's `modifier` may change."""

    count: Reckoned = ONE
    roll: Rolled = D6
    add: Reckoned = ZERO
    need: Reckoned | None = None
    critical: Reckoned = ZERO
    fumble: Reckoned = ZERO
    advantage: Reckoned = ZERO
    reroll: Reckoned = ZERO

    def formulas(self) -> dict[str, Formula]:
        return {key: one for key in StageFormulas.model_fields if (one := getattr(self, key))}


class Stage(StageFormulas):
    """One throw of an action, such as the roll to hit."""

    id: Identifier
    per: Annotated[Literal["target", "attacker", "action"], Folded] = "target"
    by: Annotated[Literal["attacker", "target"], Folded] = "attacker"
    effect: Annotated[Effect, Folded] | None = None

    @cached_property
    def key(self) -> str:
        """What formulas call it."""
        return formula_name(self.id)

    @property
    def is_a_test(self) -> bool:
        """Whether a roll can fail."""
        return self.need is not None or self.fumble is not ZERO

    @model_validator(mode="after")
    def _has_a_free_name(self) -> Self:
        if self.key in OWNERS:
            raise Misplaced(f'in formulas "{self.key}" means something else; pick another', "id")
        return self


def names_read(stages: Sequence[Stage]) -> set[str]:
    return {name for stage in stages for one in stage.formulas().values() for name in one.names}


class ActionKind(Kind):
    """A rulebook's `[[action]]`."""

    range: Reckoned | None = None
    any_turn: bool = False
    like: Name | None = None
    stage: tuple[Stage, ...] = Field((), max_length=MOST_STAGES)

    @model_validator(mode="after")
    def _has_one_list_of_stages(self) -> Self:
        if self.like and self.stage:
            raise Misplaced("an action has stages or `like`, not both; take one out", "like")
        _require_different([stage.id for stage in self.stage], "stage", "stage", "id")
        return self


class ScoreKind(Section):
    """A rulebook's `[[score]]`."""

    id: Name
    when: Annotated[Literal["turn", "round", "game"], Folded]
    points: Reckoned


KindT = TypeVar("KindT", bound=Kind)


class RulebookKeys(Section):
    """The sections that a rulebook and a table file share."""

    play: PlayKeys = Field(default_factory=PlayKeys)
    move: tuple[MoveKind, ...] = Field((), max_length=MOST_KINDS)
    action: tuple[ActionKind, ...] = Field((), max_length=MOST_KINDS)
    score: tuple[ScoreKind, ...] = Field((), max_length=MOST_KINDS)

    @cached_property
    def moves(self) -> Mapping[str, MoveKind]:
        return {kind.id: kind for kind in self.move}

    @cached_property
    def actions(self) -> Mapping[str, ActionKind]:
        return {kind.id: kind for kind in self.action}

    def stages_of(self, action: ActionKind) -> tuple[Stage, ...] | None:
        """None if its `like` leads nowhere, or round in a ring."""
        alike = {kind.key: kind for kind in self.action}
        while action.like:
            if formula_name(action.like) not in alike:
                return None
            action = alike.pop(formula_name(action.like))
        return action.stage

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        for key in SECTIONS[1:]:
            _require_different([entry.id for entry in getattr(self, key)], key, key, "id")
        return self


class RulebookFile(RulebookKeys):
    """A rulebook in a file of its own."""

    version: int = Field(RULEBOOK_VERSION, ge=1)


def _require_different(names: Sequence[str], what: str, section: str, *key: str) -> None:
    folded = [fold(name) for name in names]
    for index, name in enumerate(folded):
        if name in folded[:index]:
            advice = f"an earlier {what} has this name too; give each its own"
            raise Misplaced(advice, section, index, *key)
