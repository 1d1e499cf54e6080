"""Hits, however they come."""

from collections.abc import Sequence

from table.rules.engine.words import listed
from table.rules.state import Model
from table.rules.terrain.ground import Feature
from table.rules.terrain.scene import TerrainContext


def hurt(context: TerrainContext, model: Model, hits: int, cause: str = "") -> None:
    """`cause` follows the number, as "from the lava"."""
    if hits <= 0 or not context.scene.models[model.id].alive:
        return
    health = context.scene.sheet(model).stats["health"]
    context.add(model, "health", -min(hits, health))
    context.point_at("hurt", model)
    text = f"{model.name} takes {hits} {cause}".rstrip()
    if hits >= health:
        context.kill(model)
        context.say(f"{text} and dies.")
    else:
        context.upshot(model, f"takes {hits}")
        context.say(f"{text} and has {health - hits:g} left.")


def heal(context: TerrainContext, model: Model, amount: int) -> None:
    sheet = context.scene.sheet(model)
    healed = min(amount, sheet.full_health - sheet.stats["health"])
    if healed > 0:
        context.add(model, "health", healed)
        context.upshot(model, f"regains {healed:g}")
        context.say(f"{model.name} regains {healed:g} health.")


def endanger(context: TerrainContext, model: Model, dangers: Sequence[Feature]) -> int:
    """One hit from each dangerous zone."""
    hurt(context, model, len(dangers), f"from the {listed(zone.name for zone in dangers)}")
    return len(dangers)
