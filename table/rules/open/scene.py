"""A moment on the open table: its units, who threatens whom, and what formulas read."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from table.board.fields import fold
from table.rules.engine.context import RuleContext
from table.rules.engine.objectives import Result
from table.rules.engine.words import capital, listed, spoken
from table.rules.open.geometry import Geometry
from table.rules.open.keys import OpenTable
from table.rules.open.rulebook.amounts import Amount, formula_name, parse_amount
from table.rules.open.rulebook.checking import LENGTHS
from table.rules.open.rulebook.formulas import Calculator, Formula, FormulaError
from table.rules.open.rulebook.keys import MoveKind
from table.rules.open.state import OpenSheet, OpenState
from table.rules.outcomes import Facts
from table.rules.state import Model
from table.rules.terrain.bases import HAIR
from table.rules.terrain.scene import TerrainScene
from table.rules.terrain.sight import Verdict

MOST_THREATS = 10_000
"""Each takes a check of sight."""


@dataclass(frozen=True)
class OpenScene(TerrainScene[OpenSheet]):
    """A state of the open table, for the rules to ask questions of."""

    table: OpenTable
    state: OpenState
    geometry_type: type[Geometry] = Geometry

    verdicts: dict[tuple[str, str], Verdict] = field(init=False, default_factory=dict)
    """Between units, kept because an action is ruled on again with each throw."""
    _own: dict[str, Mapping[str, Amount]] = field(init=False, default_factory=dict)
    _engaged: dict[str, int] = field(init=False, default_factory=dict)
    _threateners: dict[str, list[Model]] = field(init=False, default_factory=dict)

    @cached_property
    def geometry(self) -> Geometry:
        return self.geometry_type(self)

    @cached_property
    def units(self) -> Mapping[str, tuple[Model, ...]]:
        """Each unit's living models on the table, which are the only ones that count."""
        return {
            unit: tuple(model for name in names if (model := self.models[name]).on_table)
            for unit, names in self.table.units.items()
        }

    def unit_of(self, model: Model) -> str:
        return self.table.unit_of[model.id]

    def members(self, unit: str) -> list[Model]:
        """With the dead, and those that are not on the table."""
        return [self.models[name] for name in self.table.units[unit]]

    def unit_name(self, unit: str) -> str:
        if unit in self.models:
            return self.models[unit].name
        return capital(unit if " " in unit else spoken(unit))

    def side_of(self, unit: str) -> str:
        return self.models[self.table.units[unit][0]].side

    @property
    def keeps_turns(self) -> bool:
        return self.table.turns and self.state.progress.winners is None

    @property
    def phase(self) -> str | None:
        phases, phase = self.table.play.phases, self.state.progress.phase
        if not (phases and self.keeps_turns) or self.state.turns.deploying:
            return None
        return phase if phase in phases else phases[0]

    def is_phase(self, phase: str | None) -> bool:
        """Whether what belongs to that phase may be done now."""
        return not (phase and self.phase) or fold(phase) == fold(self.phase)

    def may_act(self, model: Model) -> bool:
        progress, unit = self.state.progress, self.unit_of(model)
        is_free = progress.unit in (None, unit) and unit not in progress.played
        return not self.keeps_turns or (self.state.turns.side == model.side and is_free)

    def why_wait(self, model: Model) -> str:
        progress = self.state.progress
        if progress.unit:
            return f"the turn belongs to {self.unit_name(progress.unit)}"
        if self.state.turns.side == model.side:
            return f"{self.unit_name(self.unit_of(model))} had a turn in this round"
        return super().why_wait(model)

    @property
    def result(self) -> Result | None:
        winners, points = self.state.progress.winners, self.state.progress.points
        if winners is None:
            return None
        if not winners:
            return Result(winner=None, text="Nobody is left: it is a draw")
        best = points.get(winners[0], 0)
        score = f" with {best:g} point{'s' * (best != 1)}" * bool(self.table.score)
        if len(winners) > 1:
            return Result(winner=None, text=f"{listed(winners)} draw{score}")
        return Result(winner=winners[0], text=f"{winners[0]} wins{score}")

    def read(self, name: str, model: Model | None = None) -> Amount:
        """What a name stands for, in any formula about that model."""
        owner, _, key = name.rpartition(".")
        if model and owner == "did":
            return self.sheet(model).spent.did.count(key)
        if model and owner == "model":
            return self._fact(model, key)
        return self.state.turns.round if key == "round" else LENGTHS[key] / self.table.scale

    def reckon(self, formula: Formula, model: Model | None = None, **names: float) -> float:
        """A formula that throws no dice, with any names that only it has."""
        return self._calculator.value(
            formula, lambda name: names[name] if name in names else self.read(name, model)
        )

    @cached_property
    def _calculator(self) -> Calculator:
        # These are worked out once for each model, so the limits on a rulebook bound the work.
        return Calculator(most_work=math.inf)

    def _fact(self, model: Model, key: str) -> Amount:
        match key:
            case "moved":
                return self.sheet(model).moved
            case "elevation":
                return self.elevation(model)
            case "models":
                return len(self.units[self.unit_of(model)])
            case "engaged":
                return self._enemies_on(self.unit_of(model))
        if model.id not in self._own:
            sheet, stats = self.sheet(model), self.stats(model)
            given = {name: n for name, n in stats.items() if n or name in sheet.stats}
            dice = {name: parse_amount(text) for name, text in self.dice_stats(model).items()}
            own = dict.fromkeys(sheet.traits, 1) | sheet.counters | given | dice
            self._own[model.id] = {formula_name(name): value for name, value in own.items()}
        return self._own[model.id].get(key, 0)

    def _enemies_on(self, unit: str) -> int:
        if unit not in self._engaged:
            enemies = {enemy.id for one in self.units[unit] for enemy in self.threateners(one)}
            self._engaged[unit] = len(enemies)
        return self._engaged[unit]

    def dice_stats(self, model: Model) -> dict[str, str]:
        """But for any that a correction has made a number."""
        dice = self.table.entries[model.id].dice_stats
        return {name: text for name, text in dice.items() if name not in self.sheet(model).stats}

    @cached_property
    def threat_ranges(self) -> Mapping[str, float] | None:
        """None if models threaten those that they are engaged with."""
        threat = self.table.play.threat
        return {one.id: self.reckon(threat, one) for one in self.on_table} if threat else None

    @cached_property
    def _farthest_threat(self) -> float:
        """Millimetres. A cell's corner is less than one and a half cells away."""
        farthest = max((self.threat_ranges or {}).values(), default=0)
        return farthest * self.geometry.millimetres * (1.5 if self.grid else 1)

    def require_showable(self) -> None:
        """Screens show threat and control in any state, so none is reached in which those fail."""
        for formula in self.table.fallible_formulas:
            for model in self.on_table:
                self.reckon(formula, model)
        threat = self.table.play.threat
        if threat and len(self.on_table) ** 2 > MOST_THREATS:
            near = (self.enemies_near(model, self._farthest_threat) for model in self.on_table)
            if sum(map(len, near)) > MOST_THREATS:
                advice = f"this makes over {MOST_THREATS:,} threats at once; shorten it"
                raise FormulaError(advice, threat)

    def threateners(self, model: Model) -> list[Model]:
        """The enemies that threaten it, or would if it stood as given."""
        if model is not self.models[model.id]:
            return self._threatening(model)
        if model.id not in self._threateners:
            self._threateners[model.id] = self._threatening(model)
        return self._threateners[model.id]

    def _threatening(self, model: Model) -> list[Model]:
        if (ranges := self.threat_ranges) is None:
            return self.engaged(model)
        return [
            enemy
            for enemy in self.enemies_near(model, self._farthest_threat)
            if ranges[enemy.id] > 0
            and self.geometry.gap(enemy, model) <= ranges[enemy.id] + HAIR
            and self.geometry.sees(enemy, model)
        ]

    def declared(self, model: Model) -> MoveKind | None:
        return self.table.moves.get(self.sheet(model).spent.declared or "")

    def most(self, model: Model, kind: MoveKind, roll: float = 0) -> float | None:
        """How far it may have moved in the whole turn, if it declares that now."""
        return self.reckon(kind.most, model, roll=roll) if kind.most else super().allowance(model)

    def allowance(self, model: Model) -> float | None:
        if not self.table.move:
            return super().allowance(model)
        sheet = self.sheet(model)
        most = sheet.spent.most if self.declared(model) else self.most(model, self.table.move[0])
        return None if most is None else max(0, round(most - sheet.moved, 6))

    def look(self, model: Model) -> Facts:
        facts = super().look(model)
        facts["stats"] = {**facts["stats"], **self.dice_stats(model)}
        if self.table.has_rulebook:
            threats = self.threateners(model) if model.on_table else []
            facts["moved"] = round(self.sheet(model).moved, 2)
            facts["threatened_by"] = sorted(enemy.id for enemy in threats)
        return facts


OpenContext: TypeAlias = RuleContext[OpenScene]
