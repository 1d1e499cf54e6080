"""Line of sight, computed from the outlines themselves. docs/geometry.md says how."""

from table.rules.terrain.sight.check import Sight, is_seen, sight, verdict
from table.rules.terrain.sight.maps import stand_in, visibility_map
from table.rules.terrain.sight.occlusion import Verdict

__all__ = ["Sight", "Verdict", "is_seen", "sight", "stand_in", "verdict", "visibility_map"]
