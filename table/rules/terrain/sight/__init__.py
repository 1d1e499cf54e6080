"""Line of sight, computed from the outlines themselves. docs/geometry.md says how."""

from table.rules.terrain.sight.check import Sight, sight, verdict
from table.rules.terrain.sight.maps import stand_in, visibility_map
from table.rules.terrain.sight.occlusion import Verdict

__all__ = ["Sight", "Verdict", "sight", "stand_in", "verdict", "visibility_map"]
