"""Hits, however they come."""

from collections.abc import Sequence

from table.rules.engine.words import listed
from table.rules.state import Model
from table.rules.terrain.ground import Feature
from table.rules.terrain.scene import TerrainHearing


def hurt(hearing: TerrainHearing, model: Model, hits: int, cause: str = "") -> None:
    """`cause` follows the number, as "from the lava"."""
    if hits <= 0 or not hearing.scene.models[model.id].alive:
        return
    health = hearing.scene.sheet(model).stats["health"]
    hearing.add(model, "health", -min(hits, health))
    hearing.point_at("hurt", model)
    told = f"{model.name} takes {hits} {cause}".rstrip()
    if hits >= health:
        hearing.kill(model)
        hearing.say(f"{told} and dies.")
    else:
        hearing.upshot(model, f"takes {hits}")
        hearing.say(f"{told} and has {health - hits:g} left.")


def heal(hearing: TerrainHearing, model: Model, amount: int) -> None:
    sheet = hearing.scene.sheet(model)
    healed = min(amount, sheet.full_health - sheet.stats["health"])
    if healed > 0:
        hearing.add(model, "health", healed)
        hearing.upshot(model, f"regains {healed:g}")
        hearing.say(f"{model.name} regains {healed:g} health.")


def endanger(hearing: TerrainHearing, model: Model, dangers: Sequence[Feature]) -> int:
    """One hit from each dangerous zone."""
    hurt(hearing, model, len(dangers), f"from the {listed(zone.name for zone in dangers)}")
    return len(dangers)
