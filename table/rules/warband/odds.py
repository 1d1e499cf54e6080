"""Exact odds, summed over the faces of the dice. An area spell has far too many rolls to try."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product

from table.board.fields import fold
from table.rules.engine.steps import parse_step
from table.rules.game import Share
from table.rules.state import Model
from table.rules.step_data import StepData
from table.rules.terrain.sight import verdict
from table.rules.warband import spells
from table.rules.warband.casting import Cast, aimed, resist_empowering
from table.rules.warband.fighting import Attack, melee_roller
from table.rules.warband.keys import D20, Spell
from table.rules.warband.opposed_rolls import OpposedRoll, Roller, roller
from table.rules.warband.scene import WarbandScene
from table.rules.warband.shooting import Shoot, defence, in_the_line_of_fire

DIES, HURT, AFFECTED, RESISTS = "dies", "is hurt", "is affected", "resists"
CASTS, FAILS = "casts it", "fails"

_FACES = range(1, D20 + 1)
_ONE_FACE = Fraction(1, D20)


def chances(scene: WarbandScene, step: StepData) -> Iterable[Share] | None:
    """Of the dice alone: before any push, and any empowering that the step does not give."""
    match fold(step["do"]):
        case "attack" | "storm":
            return _melee(scene, parse_step(step, Attack))
        case "shoot":
            return _shot(scene, parse_step(step, Shoot))
        case "cast":
            return _spell(scene, parse_step(step, Cast))
        case "pick-up" | "prowl" | "recover" | "initiative" | "encounter":
            return ()
    return None


def _spread(
    scene: WarbandScene, first: Roller, second: Roller, *, ties_land: bool = False
) -> dict[int, Fraction]:
    """The chance of each amount of damage that the first deals."""
    counts: dict[int, int] = defaultdict(int)
    for faces in product(_FACES, _FACES):
        rolled = OpposedRoll(scene.table.options, first, second, faces)
        counts[rolled.damage if rolled.lead >= (0 if ties_land else 1) else 0] += 1
    return {amount: Fraction(count, D20 * D20) for amount, count in counts.items()}


def _harm(damage: int, health: int) -> str | None:
    return DIES if damage >= health else HURT if damage else None


def _melee(scene: WarbandScene, step: Attack) -> Iterator[Share]:
    pair = scene.model(step.model), scene.model(step.target)
    for model, foe in (pair, pair[::-1]):
        rollers = melee_roller(scene, model, foe), melee_roller(scene, foe, model)
        for damage, chance in _spread(scene, *rollers, ties_land=True).items():
            yield foe.id, _harm(damage, scene.stat(foe, "health")), chance


def _shot(scene: WarbandScene, step: Shoot) -> Iterator[Share]:
    model, target = scene.model(step.model), scene.model(step.target)
    aim = roller(scene, model, "shoot", modifier=step.modifier)
    obscured = verdict(scene.ground, scene.state.models, model, target) != "clear"
    crowd = in_the_line_of_fire(scene, model, target)
    for one in crowd:
        guard = defence(scene, one, obscured)
        for damage, chance in _spread(scene, aim, guard).items():
            yield one.id, _harm(damage, scene.stat(one, "health")), chance / len(crowd)


def _spell(scene: WarbandScene, step: Cast) -> Iterator[Share]:
    mage = scene.model(step.model)
    spell, mark = aimed(scene, step)
    needed, empower = spells.casting_number(scene, mage, spell), step.empower or 0
    totals = [spells.casting_roller(scene, mage).total(face) + empower for face in _FACES]
    for total in (total for total in totals if total < needed):
        backlash = spells.backlash(scene.table.house, needed - total)
        harm = _harm(backlash, scene.stat(mage, "health") - empower)
        yield mage.id, f"{FAILS} and {harm}" if harm else FAILS, _ONE_FACE
    successes = [total for total in totals if total >= needed]
    struck = spells.struck_by(scene, spell, mark)
    if mage not in struck:
        yield mage.id, CASTS, len(successes) * _ONE_FACE
    for model in struck:
        paid = resist_empowering(scene, step).get(model.id, 0) if spell.resist else 0
        will = roller(scene, model, "will")
        saves = [will.total(face) + paid >= total for face in _FACES for total in successes]
        resisted = Fraction(sum(saves) * spell.resist, D20 * D20)
        taken = len(successes) * _ONE_FACE - resisted
        health = scene.stat(model, "health") - paid - empower * (model is mage)
        upshots = [(upshot, taken * share) for upshot, share in _taken(scene, spell, model, health)]
        for upshot, chance in [(RESISTS, resisted), *upshots]:
            own = f"{CASTS} and {upshot}" if upshot in (DIES, HURT, RESISTS) else CASTS
            yield model.id, own if model is mage else upshot, chance


def _taken(
    scene: WarbandScene, spell: Spell, model: Model, health: int
) -> Iterator[tuple[str | None, Fraction]]:
    shots = {0: Fraction(1)}
    if spell.shot is not None:
        rollers = spells.spell_shot(spell), defence(scene, model)
        shots = _spread(scene, *rollers)
    fresh = spell.id not in scene.sheet(model).effects
    drained = max(0, -int(spell.effect.get("health", 0))) * fresh
    changed = AFFECTED if spell.heal or (spell.effect and fresh) else None
    for damage, chance in shots.items():
        yield _harm(damage + spell.damage + drained, health) or changed, chance
