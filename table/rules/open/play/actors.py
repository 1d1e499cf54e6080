"""Who acts: the unit or the model that a step names, and whether the turn is theirs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from table.board.fields import Name
from table.rules.engine.steps import BadStep, Step, find_name
from table.rules.engine.turns import require_begun
from table.rules.engine.words import spoken
from table.rules.open.rulebook.amounts import Amount
from table.rules.open.rulebook.formulas import Calculator, FormulaError
from table.rules.open.rulebook.keys import Kind
from table.rules.open.scene import OpenContext, OpenScene
from table.rules.state import Model


class UnitStep(Step):
    """A step that a unit takes, or one model."""

    model: Name | None = None
    unit: Name | None = None

    def named(self) -> Iterator[tuple[str, str]]:
        """None: they may be units, so the step's own rule looks them up."""
        return iter(())


@dataclass(frozen=True)
class Party:
    """A unit, or one model of it, as a step names it."""

    name: str
    unit: str
    members: Sequence[Model]

    @property
    def models(self) -> tuple[Model, ...]:
        """Those that count."""
        return tuple(model for model in self.members if model.on_table)


def unit_party(scene: OpenScene, unit: str) -> Party:
    return Party(scene.unit_name(unit), unit, scene.members(unit))


def model_party(scene: OpenScene, model: Model) -> Party:
    return Party(model.name, scene.unit_of(model), [model])


def actors_of(scene: OpenScene, step: UnitStep) -> Party:
    if step.model and not step.unit:
        return model_party(scene, scene.model(step.model))
    if step.unit and not step.model:
        return unit_party(scene, find_name(scene.units, step.unit, "unit", "unit"))
    raise BadStep("say who acts with `model` or `unit`, and not both", "unit")


def target_of(scene: OpenScene, name: str) -> Party:
    name = find_name({**scene.models, **scene.units}, name, "model or unit", "target")
    model = scene.models.get(name)
    return model_party(scene, model) if model else unit_party(scene, name)


def require_present(context: OpenContext, *parties: Party, placed: bool = True) -> None:
    for party in parties:
        if not any(model.alive for model in party.members):
            gone = "has nobody left" if len(party.members) > 1 else "is dead"
            context.forbid("dead", f"{party.name} {gone}.")
    for party in parties:
        if placed and not party.models:
            context.forbid("away", f"{party.name} is not on the table; place it first.")


def take_turn(context: OpenContext, party: Party) -> None:
    require_begun(context)
    scene, model = context.scene, party.members[0]
    if not scene.state.turns.deploying and not scene.may_act(model):
        context.refuse("not-your-turn", f"{party.name} must wait: {scene.why_wait(model)}.")
    claim_turn(context, model)


def claim_turn(context: OpenContext, model: Model) -> None:
    """Where a side picks the unit, the turn belongs to the first that does anything in it."""
    scene = context.scene
    is_open = scene.table.play.order == "units" and scene.state.progress.unit is None
    if is_open and scene.keeps_turns and scene.may_act(model):
        context.update(progress=scene.state.progress.updated(unit=scene.unit_of(model)))


def require_phase(context: OpenContext, kind: Kind, advice: str = "") -> None:
    if not context.scene.is_phase(kind.phase):
        belongs = f"{spoken(kind.id)} belongs to the {kind.phase} phase"
        context.refuse(
            "wrong-phase", f"{belongs}, and this is the {context.scene.phase} phase.{advice}"
        )


def why_not(kind: Kind, read: Callable[[str], Amount]) -> str:
    """What failed its `if`: the last name read that, if it were otherwise, would pass it."""
    calculator, seen = Calculator(), dict[str, Amount]()
    calculator.value(kind.condition, lambda name: seen.setdefault(name, read(name)))

    def would_pass(name: str) -> bool:
        changed = {name: int(not seen[name])}
        with suppress(FormulaError):
            return bool(calculator.value(kind.condition, lambda one: changed.get(one, read(one))))
        return False

    if not seen:
        return "the rulebook does not allow it"
    name = next(filter(would_pass, reversed(seen)), next(reversed(seen)))
    if name.startswith("did."):
        return f'it has {"done" if seen[name] else "not done"} "{spoken(name[4:])}" this turn'
    if name == "weapon.used" and seen[name]:
        return "that weapon is used for this turn"
    if name == "model.engaged":
        return f"{'an' if seen[name] else 'no'} enemy threatens it"
    return f"the rulebook does not allow it while {name} is {seen[name]:g}"
