"""The steps `act` and `odds`."""

from collections.abc import Sequence

from table.board.fields import fold
from table.rules.engine.budgets import spend
from table.rules.engine.damage import heal, take_health
from table.rules.engine.turns import require_begun
from table.rules.engine.words import capital, counted, listed, short_list, spoken
from table.rules.open.play.actors import (
    actors_of,
    require_phase,
    require_present,
    take_turn,
    target_of,
)
from table.rules.open.play.aiming import Engagement, engage
from table.rules.open.play.modifiers import Act, counted_stages, modified
from table.rules.open.play.odds import Outlook, outlook
from table.rules.open.play.pools import apply_effect
from table.rules.open.play.stages import StageRoll, StageRoller
from table.rules.open.rulebook.formulas import TooMuchWork
from table.rules.open.rulebook.keys import Stage, names_read
from table.rules.open.scene import OpenContext, OpenScene
from table.rules.outcomes import Facts


def act(context: OpenContext, step: Act) -> Facts:
    engagement, stages = _prepared(context, step, in_turn=True)
    given = counted_stages(stages, step, len(engagement.targets))
    roller = StageRoller(context, step, engagement, stages, given)
    roller.roll_all()
    attack, scene = engagement.attack, engagement.attack.scene
    context.say(f"{spoken(attack.action.id)}: {_who(engagement)}.")
    for sentence in roller.sentences:
        context.say(sentence)
    for model in engagement.attackers:
        spent = scene.sheet(model).spent
        used = (*spent.used, attack.weapon) if attack.weapon else spent.used
        spend(context, model, did=(*spent.did, attack.action.key), used=used)
    before, after = _take_effect(context, engagement, roller.rolls)
    return {
        **_parties(engagement),
        "killed": sorted(context.killed),
        "stages": {stage.id: roller.totals(stage) for stage in stages},
        "damage": sum(max(0, before[one.id] - after[one.id]) for one in engagement.struck),
        "health": after,
    }


def odds(context: OpenContext, step: Act) -> Facts:
    engagement, stages = _prepared(context, step, in_turn=False)
    given = counted_stages(stages, step, len(engagement.targets))
    facts = _parties(engagement)
    try:
        means = outlook(engagement, stages, given)
    except TooMuchWork:
        context.forbid("too-many-dice", "That has too many dice to work out its odds.")
    cover = len(facts["cover"]) if "cover" in names_read(stages) else 0
    context.say(f"{_who(engagement, count=False)}: {_describe_odds(engagement, means, cover)}.")
    return {
        **facts,
        "damage_per_100": round(100 * means.damage, 2),
        "kills_per_100": round(100 * means.kills, 2),
    }


def deciders(scene: OpenScene, step: Act) -> set[str]:
    """Who acts, and the target's side if the step decides a stage that is theirs to throw."""
    sides = {actors_of(scene, step).members[0].side}
    named = {fold(name) for name in (*step.modifier, *step.successes)}
    stages = scene.table.stages_of(step.action_in(scene)) or ()
    if step.target and any(one.by == "target" and fold(one.id) in named for one in stages):
        sides.add(target_of(scene, step.target).members[0].side)
    return sides


def _prepared(
    context: OpenContext, step: Act, *, in_turn: bool
) -> tuple[Engagement, tuple[Stage, ...]]:
    scene = context.scene
    action, actors = step.action_in(scene), actors_of(scene, step)
    target = target_of(scene, step.target) if step.target else None
    stages = modified(scene.table, scene.table.stages_of(action) or (), step)
    require_present(context, actors, *filter(None, [target]))
    if in_turn:
        if action.any_turn:
            require_begun(context)
        else:
            take_turn(context, actors)
        require_phase(context, action)
    return engage(context, scene, step, actors, target), stages


def _parties(engagement: Engagement) -> Facts:
    return {
        "attackers": sorted(model.id for model in engagement.attackers),
        "targets": sorted(model.id for model in engagement.struck),
        "cover": sorted(name for target in engagement.targets for name in target.cover),
    }


def _take_effect(
    context: OpenContext, engagement: Engagement, rolls: Sequence[StageRoll]
) -> tuple[dict[str, int], dict[str, int]]:
    """Gives the health of the attackers and the targets, before and after."""
    scene = engagement.attack.scene
    models = {model.id: model for model in (*engagement.struck, *engagement.attackers)}
    before = {name: int(scene.sheet(model).stats["health"]) for name, model in models.items()}
    after = dict(before)
    for roll in rolls:
        for order in roll.pool.victims(engagement.targets) if roll.result.success else ():
            engagement.attack.calculator.spend(len(order))
            effect, amount = roll.pool.stage.effect, roll.result.value
            apply_effect(after, effect, amount, order, lambda one: scene.sheet(one).full_health)
    for name, model in models.items():
        if (lost := before[name] - after[name]) < 0:
            heal(context, model, -lost)
        elif lost and take_health(context, model, lost):
            context.upshot(model, f"takes {lost}")
            context.say(f"{model.name} takes {lost} and has {after[name]} left.")
    if dead := [models[name].name for name in context.killed]:
        fall = f"{len(dead)} fall: {listed(dead)}" if len(dead) > 1 else f"{dead[0]} falls"
        context.say(f"{fall}.")
    elif after == before and _has_effect(engagement):
        context.say("Nobody's health changes.")
    return before, after


def _has_effect(engagement: Engagement) -> bool:
    stages = engagement.attack.scene.table.stages_of(engagement.attack.action)
    return any(stage.effect for stage in stages or ())


def _who(engagement: Engagement, *, count: bool = True) -> str:
    """As "3 of Rifles against Mob, with the rifle"."""
    actors, first, attack = engagement.actors, engagement.attackers[0], engagement.attack
    words = first.name if engagement.by_template else actors.name
    if count and not engagement.by_template and len(engagement.attackers) < len(actors.models):
        words = f"{len(engagement.attackers)} of {actors.name}"
    if engagement.by_template:
        words += f", catching {short_list([target.name for target in engagement.targets])}"
    elif attack.action.range:
        is_friend = engagement.struck[0].side == first.side
        words += f" {'on' if is_friend else 'against'} {engagement.targets[0].name}"
    weapon = attack.weapon_of(first)
    return capital(words) + (f", with the {weapon.title}" if weapon else "")


def _describe_odds(engagement: Engagement, means: Outlook, cover: int) -> str:
    """As "7 of 10 can shoot; 4 of the target are in cover; about 3 will fall"."""
    struck, able = len(engagement.struck), len(engagement.attackers)
    clauses = []
    if (all_told := len(engagement.actors.models)) > 1 and not engagement.by_template:
        clauses.append(f"{able} of {all_told} can {spoken(engagement.attack.action.id)}")
    if cover:
        some = f"{cover} of the target {'is' if cover == 1 else 'are'}"
        clauses.append(f"{'the target is' if struck == 1 else some} in cover")
    if means.healed:
        clauses.append(f"about {_rough(means.healed)} health comes back")
    if means.damage > means.kills + 1e-9:
        clauses.append(f"about {_rough(means.damage)} damage")
    if means.kills and struck == 1:
        clauses.append(
            f"it falls {counted(min(max(round(100 * means.kills), 1), 100), 'time')} in 100"
        )
    elif means.kills:
        clauses.append(f"about {_rough(means.kills)} will fall")
    elif not means.healed:
        clauses.append("nobody can fall")
    return "; ".join(clauses)


def _rough(mean: float) -> str:
    return f"{max(round(mean, 0 if mean >= 2 else 1), 0.1):g}"
