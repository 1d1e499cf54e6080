"""The steps of the terrain rules. A game takes them as they are, or wraps them in its own."""

from table.rules.engine.basics import BASIC_RULES
from table.rules.engine.step_game import Rule
from table.rules.terrain.steps import climbing, measuring, pathways, pieces, pushing

TERRAIN_RULES: dict[str, Rule] = {
    **BASIC_RULES,
    "distance": measuring.distance,
    "sight": measuring.sight_line,
    "template": measuring.template,
    "place-terrain": pieces.place_terrain,
    "door": pieces.door,
    "dismantle": pieces.dismantle,
    "push": pushing.push,
    "climb": climbing.climb,
    "fall": climbing.fall,
    "pathway": pathways.pathway,
    "breach": pathways.breach,
}
"""All but `move` and `next-turn`, which each game builds from its own limits."""
