"""Damage and healing, whatever their cause. `terrain/steps/falling.py` has a fall's."""

from typing import Any

from table.rules.engine.context import RuleContext
from table.rules.engine.scene import Scene
from table.rules.state import Model


def take_health(context: RuleContext[Scene[Any]], model: Model, amount: int) -> float:
    """Take health without a word, and kill the model if that was all it had. Gives what is left."""
    health: float = context.scene.sheet(model).stats["health"]
    context.add(model, "health", -min(amount, health))
    context.point_at("hurt", model)
    if amount >= health:
        context.kill(model)
    return max(0, health - amount)


def hurt(context: RuleContext[Scene[Any]], model: Model, hits: int, cause: str = "") -> None:
    """Deal damage, and say so. `cause` follows the number, as "from the lava"."""
    if hits <= 0 or not context.scene.models[model.id].alive:
        return
    text = f"{model.name} takes {hits} {cause}".rstrip()
    if left := take_health(context, model, hits):
        context.upshot(model, f"takes {hits}")
    context.say(f"{text} and has {left:g} left." if left else f"{text} and dies.")


def heal(context: RuleContext[Scene[Any]], model: Model, amount: int) -> None:
    """Give health back to a living model, up to its full health."""
    sheet = context.scene.sheet(model)
    healed = min(amount, sheet.full_health - sheet.stats["health"])
    if healed > 0 and model.id not in context.killed:
        context.add(model, "health", healed)
        context.upshot(model, f"regains {healed:g}")
        context.say(f"{model.name} regains {healed:g} health.")
