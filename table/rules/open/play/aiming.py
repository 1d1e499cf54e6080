"""Before an action's dice: who attacks, whom, who is in cover, and who falls first."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from table.board.fields import Height, Name, Place, fold
from table.rules.engine.steps import BadStep, CellKey, find, find_name
from table.rules.engine.words import spoken
from table.rules.open.geometry import Aim
from table.rules.open.keys import Weapon
from table.rules.open.play.actors import Party, UnitStep, model_party, why_not
from table.rules.open.rulebook.amounts import Amount
from table.rules.open.rulebook.formulas import Calculator, Formula
from table.rules.open.rulebook.keys import ActionKind
from table.rules.open.scene import OpenContext, OpenScene
from table.rules.state import Model
from table.rules.terrain.bases import HAIR
from table.rules.terrain.steps.moving import measure

_SIGHT_WORK, _GAP_WORK = 150, 3
"""What a check costs, in sums."""


class AimedStep(UnitStep):
    """Who makes an action, with what, and at whom."""

    action: Name
    weapon: Name | None = None
    target: Name | None = None
    to: Place | None = None
    cell: CellKey | None = None
    z: Height | None = None
    altitude: Height = 0.0
    casualties: tuple[Name, ...] = ()

    def action_in(self, scene: OpenScene) -> ActionKind:
        return find(scene.table.actions, self.action, "action", "action")


@dataclass(frozen=True)
class Target:
    """What a stage is made for: a unit, or one model."""

    name: str
    models: tuple[Model, ...]
    """In casualty order."""
    cover: tuple[str, ...] = ()


@dataclass(frozen=True)
class Attack:
    """An action with a weapon, and what its formulas read of the table before the step."""

    scene: OpenScene
    action: ActionKind
    weapon: str | None
    """Its `key`."""
    calculator: Calculator

    def weapon_of(self, model: Model) -> Weapon | None:
        return self.scene.table.entries[model.id].arms.get(self.weapon or "")

    def read(self, model: Model, target: Target | None, name: str) -> Amount:
        owner, _, key = name.rpartition(".")
        if owner == "weapon":
            if (weapon := self.weapon_of(model)) and key != "used":
                return weapon.stats.get(key, 0)
            return self.scene.sheet(model).spent.used.count(self.weapon or "")
        if owner != "target" and name not in ("distance", "cover"):
            return self.scene.read(name, model)
        if target is None:
            return 0
        if owner:
            first = target.models[0]
            return len(target.models) if key == "models" else self.scene.read(f"model.{key}", first)
        if name == "cover":
            return len(target.cover)
        return round(min(self.gap(model, one) for one in target.models), 6)

    def reckon(self, formula: Formula, model: Model, target: Target | None) -> float:
        return self.calculator.value(formula, partial(self.read, model, target))

    def gap(self, model: Model, other: Model) -> float:
        self.calculator.spend(_GAP_WORK)
        return self.scene.geometry.gap(model, other)

    def is_allowed(self, model: Model, target: Target | None) -> bool:
        return bool(self.reckon(self.action.condition, model, target))

    def range_of(self, model: Model, target: Target | None) -> float:
        return self.reckon(self.action.range, model, target) if self.action.range else math.inf

    def in_range(self, model: Model, target: Target) -> list[Model]:
        farthest = self.range_of(model, target) + HAIR
        return [one for one in target.models if self.gap(model, one) <= farthest]

    def sees_any(self, model: Model, marks: Sequence[Model]) -> bool:
        for mark in marks:
            self.calculator.spend(_SIGHT_WORK)
            if mark.id == model.id or self.scene.geometry.sees(model, mark):
                return True
        return False


@dataclass(frozen=True)
class Engagement:
    """An action that has passed its tests."""

    attack: Attack
    actors: Party
    attackers: tuple[Model, ...]
    targets: tuple[Target, ...]
    """One, unless a template is used."""
    by_template: bool = False

    @cached_property
    def struck(self) -> list[Model]:
        return [model for target in self.targets for model in target.models]


def engage(
    context: OpenContext, scene: OpenScene, step: AimedStep, actors: Party, party: Party | None
) -> Engagement:
    """Refuses in the rulebook's order. `scene` is as before the step, and `party` its `target`."""
    action = step.action_in(scene)
    attack = Attack(scene, action, _weapon_key(scene, step.weapon), Calculator())
    armed = _passing(
        context,
        actors.models,
        lambda model: not step.weapon or attack.weapon_of(model),
        "no-weapon",
        lambda: f"{actors.name} has no {spoken(step.weapon or '')}.",
    )
    is_aimed = step.to or step.cell or (party and (action.range or party.unit != actors.unit))
    if is_aimed and (weapon := attack.weapon_of(armed[0])) and weapon.template:
        return _lay_template(context, attack, actors, armed, _aim(scene, step, party))
    party = _target_party(step, action, actors, party)
    target = Target(party.name, casualty_order(attack, actors, party, _chosen(context, step)))
    context.draw(struck=[model.id for model in party.models])
    attackers = _allowed(context, attack, actors, armed, target)
    if action.range:
        attackers = _reaching(context, attack, actors, attackers, target)
    target = _with_cover(attack, attackers, target)
    return Engagement(attack, actors, attackers, (target,))


def _weapon_key(scene: OpenScene, name: str | None) -> str | None:
    if name is None:
        return None
    known = {key: one.id for entry in scene.table.model for key, one in entry.arms.items()}
    return str(
        fold(name if fold(name) in known else find_name(known.values(), name, "weapon", "weapon"))
    )


def _passing(
    context: OpenContext,
    models: tuple[Model, ...],
    test: Callable[[Model], object],
    word: str,
    why: Callable[[], str],
) -> tuple[Model, ...]:
    """Refuses if that leaves nobody. If the players overrule that, all pass."""
    passed = tuple(filter(test, models))
    if not passed:
        context.refuse(word, why())
    return passed or models


def _allowed(
    context: OpenContext,
    attack: Attack,
    actors: Party,
    armed: tuple[Model, ...],
    target: Target | None,
) -> tuple[Model, ...]:
    def why() -> str:
        reason = why_not(attack.action, partial(attack.read, armed[0], target))
        return f"{actors.name} cannot {spoken(attack.action.id)}: {reason}."

    return _passing(context, armed, lambda one: attack.is_allowed(one, target), "not-allowed", why)


def _reaching(
    context: OpenContext, attack: Attack, actors: Party, able: tuple[Model, ...], target: Target
) -> tuple[Model, ...]:
    marks = {model.id: attack.in_range(model, target) for model in able}
    pairs = ((model, one) for model in able for one in target.models)
    nearest, mark = min(pairs, key=lambda pair: attack.gap(*pair))
    context.draw(line=(nearest.at, mark.at))

    def too_far() -> str:
        gap, most = attack.gap(nearest, mark), attack.range_of(nearest, target)
        return _out_of_range(attack.scene, target.name, actors.name, gap, most)

    near = _passing(context, able, lambda one: marks[one.id], "out-of-range", too_far)
    return _passing(
        context,
        near,
        lambda one: attack.sees_any(one, marks[one.id] or target.models),
        "not-seen",
        lambda: f"{actors.name} cannot see any of {target.name} within range.",
    )


def _out_of_range(scene: OpenScene, what: str, who: str, gap: float, most: float) -> str:
    far, reach = (measure(scene, one).replace("step", "cell") for one in (gap, most))
    return f"{what} is {'just over ' * (far == reach)}{far} from {who}, and the range is {reach}."


def _target_party(step: AimedStep, action: ActionKind, actors: Party, party: Party | None) -> Party:
    if step.to or step.cell:
        advice = "only a weapon with a template is aimed at a spot; give `target` instead"
        raise BadStep(advice, "to" if step.to else "cell")
    if action.range and party is None:
        raise BadStep("this is missing; add it, or for a template `to` or `cell`", "target")
    if not action.range and party and party.unit != actors.unit:
        raise BadStep("an action with no `range` targets those who act; take this out", "target")
    return party if action.range and party else actors


def _chosen(context: OpenContext, step: AimedStep) -> list[str]:
    chosen = [context.scene.model(name, "casualties") for name in step.casualties]
    for model in chosen:
        if not model.alive:
            context.refuse("dead", f"{model.name} is dead.")
    return list(dict.fromkeys(model.id for model in chosen))


def casualty_order(
    attack: Attack, actors: Party, party: Party, chosen: Sequence[str] = ()
) -> tuple[Model, ...]:
    scene, rule = attack.scene, attack.scene.table.play.casualties

    def rank(model: Model) -> tuple[int, bool, float]:
        sheet, gap = scene.sheet(model), 0.0
        if rule != "last":
            gap = round(min(attack.gap(one, model) for one in actors.models), 6)
        place = chosen.index(model.id) if model.id in chosen else len(chosen)
        return place, sheet.stats["health"] >= sheet.full_health, gap if rule == "nearest" else -gap

    return tuple(sorted(party.models[:: -1 if rule == "last" else 1], key=rank))


def _with_cover(attack: Attack, attackers: Sequence[Model], target: Target) -> Target:
    scene = attack.scene
    units = scene.unit_of(attackers[0]), scene.unit_of(target.models[0])
    attack.calculator.spend(len(scene.on_table))
    judge = scene.geometry.judge_among(
        tuple(model for model in scene.on_table if scene.unit_of(model) not in units)
    )

    def is_clear(viewer: Model, mark: Model) -> bool:
        pair = viewer.id, mark.id
        attack.calculator.spend(_SIGHT_WORK)
        if pair not in scene.verdicts:
            scene.verdicts[pair] = "clear" if viewer.id == mark.id else judge(viewer, mark)
        return scene.verdicts[pair] == "clear"

    cover = (one.id for one in target.models if not any(is_clear(by, one) for by in attackers))
    return Target(target.name, target.models, tuple(cover))


def _aim(scene: OpenScene, step: AimedStep, party: Party | None) -> Aim:
    if sum(map(bool, (step.to, step.cell, party))) > 1:
        raise BadStep("aim with only one of `target`, `to` and `cell`", "to" if step.to else "cell")
    if party:
        mark = party.models[0]
        return Aim(mark.at, scene.ground.footing(mark).surface, mark.altitude)
    if scene.grid is None and step.to is None:
        raise BadStep("this board has no grid; give `to` instead", "cell")
    at = step.to or (0, 0)
    if scene.grid:
        at = scene.grid.centre(step.cell or scene.grid.cell_at(at))
    return Aim(at, step.z, step.altitude)


def _lay_template(
    context: OpenContext, attack: Attack, actors: Party, armed: tuple[Model, ...], aim: Aim
) -> Engagement:
    scene = attack.scene
    templates = {
        model.id: weapon.template
        for model in armed
        if (weapon := attack.weapon_of(model)) and weapon.template
    }
    able = _allowed(context, attack, actors, tuple(m for m in armed if m.id in templates), None)

    def reaches(model: Model) -> bool:
        if templates[model.id].shape != "circle":
            return True
        return scene.geometry.gap_to_aim(model, aim) <= attack.range_of(model, None) + HAIR

    def too_far() -> str:
        gap, most = scene.geometry.gap_to_aim(able[0], aim), attack.range_of(able[0], None)
        return _out_of_range(scene, "that spot", able[0].name, gap, most)

    first = _passing(context, able, reaches, "out-of-range", too_far)[0]
    if templates[first.id].shape != "circle" and math.dist(first.at, aim.at) < HAIR:
        raise BadStep(f"that needs a direction; aim away from {first.name}", "to")
    laid = scene.geometry.lay(templates[first.id], first, aim)
    context.draw(**{key: getattr(laid, key) for key in laid.model_fields_set})
    covered = (model_party(scene, model) for model in scene.on_table if model.id in laid.struck)
    targets = (_with_cover(attack, [first], Target(one.name, one.models)) for one in covered)
    return Engagement(attack, actors, (first,), tuple(targets), by_template=True)
