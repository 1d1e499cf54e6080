"""The solo opponent's turn: one step to plan and move, and then another to attack.

The two are apart so that the table can wait for the squad to be moved before it asks for dice.
"""

from table.rules.duel.boosts import require_can_boost, take_boost
from table.rules.duel.fighting import require_can_attack, require_can_shoot
from table.rules.duel.moving import arrive, points
from table.rules.duel.rounds import require_turn, require_unmoved
from table.rules.duel.scene import DuelContext, DuelScene, whose
from table.rules.duel.tactics import Plan, Planner
from table.rules.engine.budgets import spend
from table.rules.engine.context import is_allowed
from table.rules.engine.dice_tests import draw_lot
from table.rules.engine.steps import ModelStep
from table.rules.engine.words import cell_name
from table.rules.outcomes import Facts
from table.rules.state import Model, cell_of
from table.rules.step_data import StepData


def plan(context: DuelContext, step: ModelStep, model: Model) -> Facts:
    planner = Planner(context.scene, model, lambda tied, _: tied[0])
    made = planner.plan()
    deeds = [
        f"{'march' if made.march else 'move'} to {cell_name(cell)}" for cell in made.route[-1:]
    ]
    deeds += [made.action] * (made.action != "move")
    context.say(f"{model.name} {made.why}: it would {' and '.join(deeds)}.")
    for tie in planner.ties:
        context.say(f"In play, a die would choose among {tie}.")
    return _shown(context, model, made)


def solo(context: DuelContext, step: ModelStep, model: Model) -> Facts:
    scene = context.scene
    if not scene.is_solo(model.side):
        context.forbid("not-solo", f"The solo opponent does not play {model.side}.")
    require_fresh(context, model)
    why = f"for {whose(model)} choice of"
    planner = Planner(scene, model, lambda tied, what: draw_lot(context, tied, f"{why} {what}"))
    made = planner.plan()
    facts = _shown(context, model, made)
    context.say(f"{model.name} {made.why}.")
    if made.march:
        context.say(take_boost(context, model, "march", "marches"))
    if made.route:
        arrive(context, scene.in_cell(model, made.route[-1]), len(made.route))
    for tie in planner.ties:
        context.say(f"A die chose among {tie}.")
    if made.target is None:
        context.say(take_boost(context, model, "defend", "defends"))
    elif made.action == "move":
        spend(context, model, over=True)
    else:
        spend(context, model, orders=StepData(do=made.action, target=made.target.id))
    return facts


def require_fresh(context: DuelContext, model: Model) -> None:
    require_turn(context, model)
    require_unmoved(context, model, "the solo opponent plans only a whole turn")
    require_can_boost(context, model, "march")


def _shown(context: DuelContext, model: Model, made: Plan) -> Facts:
    scene, target = context.scene, made.target
    if made.route:
        way = tuple(map(scene.grid.outline, made.route))
        context.draw(route=points(scene, model, made.route), area=way)
    if target:
        context.draw(struck=(target.id,))
    if target and made.action == "shoot":
        context.draw(line=(model.at, target.at))
    return {
        "action": made.action,
        "target": target.id if target else None,
        "march": made.march,
        "cell": list(made.route[-1] if made.route else cell_of(model)),
    }


def next_step(scene: DuelScene, model: Model) -> StepData:
    """Always one that will be allowed, whatever the players have corrected meanwhile."""
    if orders := scene.sheet(model).spent.orders:
        target = scene.models.get(str(orders["target"]))
        check = require_can_attack if orders.do == "attack" else require_can_shoot
        if target and target.on_table and is_allowed(scene, check, model, target):
            return StepData(model=model.id, **orders)
    do = "solo" if is_allowed(scene, require_fresh, model) else "end-turn"
    return StepData(do=do, model=model.id)
