"""Routes across a free board. docs/geometry.md says how they are found."""

from table.rules.terrain.routes.mover import Mover
from table.rules.terrain.routes.penalties import Route

__all__ = ["Mover", "Route"]
